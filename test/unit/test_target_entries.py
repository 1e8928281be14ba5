"""Each entry of a shipped target is one that the compiler still needs.

`test/targets/TARGET/NAME.mlir` is a program that the target refuses for NAME: a form, an op, an
element type or a custom call. The compiler must fail on it as it is, and get it right after
`precompile`, unless it has the line `// MUST: refuse`. Where the reference interpreter cannot
say what is right, `// WANT n:` lines do. `// TAKEN BY:` names a supported XLA that gets it right.
"""

from contextlib import nullcontext
from fnmatch import fnmatchcase
from importlib.metadata import version
from pathlib import Path

import pytest
from differential import AGREES, FAILS, WRONG, Result
from directives import assert_wanted_on

from hlo_opt.check.worker import CannotCheck
from hlo_opt.support.registry import registry
from hlo_opt.support.toml import read_toml
from hlo_opt.targets.files import LISTS

FOLDER = Path(__file__).parents[1] / "targets"
CASES = [
    pytest.param(path, id=f"{target}-{path.stem}", marks=[pytest.mark.iree] * (target == "iree"))
    for target in ("iree", "xla")
    for path in sorted((FOLDER / target).glob("*.mlir"))
]


def name_of(path):
    return path.stem.rstrip("0123456789").removesuffix(".") if path.stem[-2] == "." else path.stem


@pytest.mark.parametrize("path", CASES)
def test_entry(cli, judges, path):
    target, text = path.parent.name, path.read_text(encoding="utf-8")
    code, _, err = cli(path, f"--check-target=target={target}", "--Werror")
    assert code == 1
    assert {"dynamic-shape": "dynamic shape"}.get(name := name_of(path), name) in err.replace(
        str(path), ""
    )

    code, out, err = cli(path, f"--precompile=target={target}")
    is_refused = "// MUST: refuse" in text
    assert (code, "error: target" in err) == (is_refused, is_refused)

    judge = judges(target)
    is_needed = f"// TAKEN BY: jaxlib {version('jaxlib').rpartition('.')[0]}\n" not in text
    if "// WANT" in text:
        with pytest.raises((AssertionError, CannotCheck)) if is_needed else nullcontext():
            assert_wanted_on(judge, text, text)
        if not is_refused:
            assert_wanted_on(judge, out, text)
    else:
        assert judge.results([text], "")[0].outcome in ((WRONG, FAILS) if is_needed else (AGREES,))
        if not is_refused:
            assert judge.results([text], f"precompile{{target={target}}}") == [Result(AGREES)]


@pytest.mark.parametrize("target", ["iree", "xla"])
def test_every_entry_has_a_program(target):
    settings = read_toml(registry().targets[target])
    tested = {name_of(path) for path in (FOLDER / target).glob("*.mlir")}
    refused = {key: [e[1:] for e in settings.get(key, ()) if e[0] == "!"] for key in LISTS}
    forms = [
        name for name in registry().forms if any(fnmatchcase(name, e) for e in refused["forms"])
    ]
    entries = [e.replace("?quant.*", "quantised") for key in LISTS for e in refused[key]]
    assert [e for e in entries + forms if not any(fnmatchcase(n, e) for n in tested)] == []
