"""Programs that once went wrong. Those in `test/faults` say what must hold in comments:

- `// MUST: run-on T`: after `precompile`, target T's compiler gives the wanted values.
- `// MUST: keep-values P`: after pipeline P, the reference interpreter gives the same values.
- `// MUST: refuse P`: P exits 1 with a message. `survive P` also allows valid output.
- `// MUST: differ` or `agree`: hlo-equiv says so of NAME.mlir and NAME.after.mlir.
  `differ-or-unchecked` also allows it to make no check.
- `// FLAGS:` are more flags; `// INPUT n:` and `// WANT n:` are an argument and a result.
"""

import re
from pathlib import Path

import pytest
from directives import arrays, assert_wanted, assert_wanted_on
from running import run


def case(path):
    text = path.read_text(encoding="utf-8")
    kind, what = re.search(r"// MUST: (\S+) ?(.*)", text).groups()
    flags = "".join(re.findall(r"// FLAGS: (.*)", text)).split()
    marks = [pytest.mark.iree] * (what == "iree")
    return pytest.param(path, kind, what, flags, id=path.stem, marks=marks)


PATHS = sorted((Path(__file__).parents[1] / "faults").glob("*.mlir"))
CASES = [case(path) for path in PATHS if not path.name.endswith(".after.mlir")]
VERDICTS = {"agree": {0}, "differ": {3}, "differ-or-unchecked": {3, 4}}


def of_kind(*kinds):
    cases = [case for case in CASES if case.values[1] in kinds]
    return pytest.mark.parametrize(("path", "kind", "what", "flags"), cases)


@of_kind("run-on")
def test_runs_on_the_compiler(cli, judges, path, kind, what, flags):
    code, out, err = cli(path, f"--precompile=target={what}", *flags)
    assert code == 0, err
    assert_wanted_on(judges(what), out, path.read_text(encoding="utf-8"))


@of_kind("keep-values")
def test_keeps_values(cli, program, path, kind, what, flags):
    text = path.read_text(encoding="utf-8")
    code, out, err = cli(path, f"--pipeline={what}", *flags)
    assert code == 0, err
    for value in ("1.0", "2.0"):  # Each elided constant may hold its own values.
        out = out.replace("dense_resource<__elided__>", f"dense<{value}>", 1)
    engine = "xla" if "cholesky" in out else "interpreter"  # The interpreter lacks that op.
    results = run(out, *arrays(text, "INPUT"), engine=engine)
    if "// WANT" in text:
        assert_wanted(results, text)
    else:
        assert [x.tobytes() for x in results] == [
            x.tobytes() for x in run(text, *arrays(text, "INPUT"))
        ]


@of_kind("refuse", "survive")
def test_ends_with_a_message(cli, path, kind, what, flags):
    code, _, err = cli(path, f"--pipeline={what}", *flags)
    assert code == 1 or (code, kind) == (0, "survive")
    assert code == 0 or re.search(rf"{path.name}:\d+:\d+: error: ", err)
    assert not re.search(r"crash|Error\b|raised|failed", err.replace(path.name, ""))


@of_kind(*VERDICTS)
def test_verdict_of_the_check(equiv, path, kind, what, flags):
    texts = (p.read_text(encoding="utf-8") for p in (path, path.with_suffix(".after.mlir")))
    code, err = equiv(*texts, *flags)
    assert code in VERDICTS[kind], err


RIGHT_AS_WRITTEN = {
    "iree": """compile_last_of_top_k compile_running_sum_of_padded_input
        value_converts_merged_before_dot value_init_lost_over_unit_dimension
        value_nan_times_mask_on_iree value_one_hot_cross_entropy value_one_hot_from_a_call
        value_weighted_sum_of_ui8""",
    "xla": "value_nan_times_mask_on_xla",
}


@pytest.mark.parametrize("pipeline", ["optimize", "inline,simplify"])
@pytest.mark.parametrize(
    ("engine", "name"),
    [
        pytest.param(engine, name, marks=[pytest.mark.iree] * (engine == "iree"))
        for engine, names in RIGHT_AS_WRITTEN.items()
        for name in names.split()
    ],
)
def test_no_target_breaks_nothing(cli, judges, engine, name, pipeline):
    [path] = [case.values[0] for case in CASES if case.id == name]
    out = cli(path, f"--pipeline={pipeline}").out
    assert_wanted_on(judges(engine), out, path.read_text(encoding="utf-8"))
