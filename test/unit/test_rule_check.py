"""`hlo-check-rule` finds planted faults, and none in the built-in rules."""

import re
import shlex
from pathlib import Path

import pytest

from hlo_opt.cli import check_rule, main
from hlo_opt.support.registry import registry

WRONG = Path(__file__).parents[1] / "check" / "Inputs" / "wrong_rules.py"
BEYOND_THE_GENERATOR = {
    "concatenate-reshapes", "drop-repacking", "drop-unseen-add-zero", "fold-batch-norm",
    "fold-scaled-resource", "fused-panels-of-32", "hint-extents-that-stay", "reduce-in-lanes",
    "merge-result-scale", "move-input-scale-into-weights", "static-convolution", "static-gather",
    "static-pad", "static-slice",
}  # fmt: skip
"""`test_lit_values.py` checks these, as it does every rule, on their firings in lit tests."""
HEADER = """\
from hlo_opt import FastMath, rule, ops as o
from hlo_opt.patterns import ANY, BODY, C, DIMS, INIT, X, Y, splat
"""
TRANSFORMER = Path(__file__).parents[2] / "examples" / "transformer.mlir"
MODEL = """\
func.func @main(%x: tensor<20x9xf32>) -> tensor<20x9xf32> {
  %0 = stablehlo.tanh %x : tensor<20x9xf32>
  %1 = stablehlo.abs %0 : tensor<20x9xf32>
  %2 = stablehlo.add %0, %1 : tensor<20x9xf32>
  return %2 : tensor<20x9xf32>
}
"""


@pytest.fixture
def check(program, capfd):
    def run(*args, plugin=None):
        if plugin:
            Path("mine.py").write_text(HEADER + plugin)
            args = ("--load-plugin", Path("mine.py").resolve(), *args)
        return main("hlo-check-rule", check_rule.command, [*map(str, args)]), *capfd.readouterr()

    return run


def run_line(test):
    """The arguments that a printed lit test gives hlo-opt, with the test saved as a file."""
    Path("found.mlir").write_text(test)
    return shlex.split(re.search(r"RUN: hlo-opt (.*) \|", test)[1].replace("%s", "found.mlir"))


def test_built_in_rules_hold(check):
    code, out, err = check("--all", "--examples", 8)
    assert (code, out) == (0, "")
    held = set(re.findall(r"^(\S+): held on", err, re.MULTILINE))
    simplifying = {name for name, rule in registry().rules.items() if rule.joins and rule.pattern}
    assert simplifying - held <= BEYOND_THE_GENERATOR
    assert "not checked, as it has no pattern: merge-common-ops" in err


def test_every_planted_fault_is_found(check):
    code, out, err = check("--load-plugin", WRONG)
    assert code == 3
    assert "sound: held on 200 programs, with bf16 complex<f32> " in err
    assert err.endswith("24 wrong, 1 held, 0 not checked\n")
    assert out.count("// RUN:") == 24


@pytest.mark.parametrize(
    ("pattern", "body", "shown"),
    [
        ("X + X", "o.full_like(x, 0) if x.dtype.is_bool else None", "tensor<i1>"),
        ("o.maximum(X, 0)", "x if x.dtype.is_integer and x.dtype.bits == 4 else None", "i4>"),
        (
            "o.compare(-X, 0, 'GT', ANY)",
            "o.compare(x, 0, 'LT') if x.dtype.is_signed else None",
            "negate",
        ),
        ("X / 4", "o.shift_right_arithmetic(x, 2) if x.dtype.is_integer else None", "tensor<i"),
        ("X * splat(C)", "x if c == 1 and x.dtype.is_complex else None", "complex<f32>"),
        ("o.abs_(X)", "x if x.uses > 1 and x.type is root.type else None", "return %1, %0"),
        ("o.abs_(X)", "x if x.op == o.reverse.name and x.type is root.type else None", "reverse"),
        ("o.reduce([X], [INIT], DIMS, BODY)", "x if x.type is root.type else None", "reduce"),
    ],
)
def test_counter_example_fails_as_a_lit_test(check, cli, pattern, body, shown):
    names = "root, x, c" if "(C)" in pattern else "root, x"
    code, out, _ = check(plugin=f"@rule({pattern})\ndef mine({names}): return {body}")
    assert code == 3
    assert shown in out
    failed = cli(*run_line(out))
    assert failed.code == 3
    assert "on the INPUT lines" in failed.err


def test_counter_example_is_smallest_and_passes_once_mended(check, cli):
    plugin = "@rule(X + 0.0)\ndef mine(x): return x"
    _, out, err = check(plugin=plugin)
    assert err.endswith(
        "mine.py:3: error: rule 'mine' is wrong: result 0 should be 0.0, but becomes -0.0\n"
    )
    assert "// INPUT 0: dense<-0.0> : tensor<f32>\n" in out
    assert "@mine(%arg0: tensor<f32>) -> tensor<f32>" in out
    assert check(plugin=plugin)[1] == out
    assert check(plugin=f"{plugin} if x.dtype.is_integer else None")[:2] == (0, "")
    assert cli(*run_line(out)).code == 0


def test_declared_flags_are_granted(check):
    plugin = "@rule(X * 0.0, needs={})\ndef mine(x): return o.full_like(x, 0)"
    assert check(plugin=plugin.format("FastMath.NSZ | FastMath.NNAN"))[0] == 0
    code, out, _ = check(plugin=plugin.format("FastMath.NSZ"))
    assert code == 3
    assert " --fast-math=nsz " in out


@pytest.mark.parametrize("needs", ["FastMath.NNAN", "FastMath.REASSOC"])
def test_flags_excuse_no_wrong_rule(check, needs):
    assert check(plugin=f"@rule(X - Y, needs={needs})\ndef mine(x, y): return x + y")[0] == 3


@pytest.mark.parametrize(
    ("body", "code", "message"),
    [
        ("x if x.shape[0] < 0 else None", 3, "it failed: IndexError: tuple index out of range"),
        ("o.not_(x)", 3, "its result is invalid: 'stablehlo.not' op"),
        ("-x", 3, "rewriting does not end"),
        ("None", 4, "not checked, as it never fired: mine"),
    ],
)
def test_other_faults(check, body, code, message):
    outcome = check(plugin=f"@rule(-X)\ndef mine(x): return {body}")
    assert outcome[0] == code
    assert message in outcome[2]


def test_counter_example_from_a_model(check, cli):
    """No made-up program has so long a dimension, and the rule asks for a second user."""
    Path("model.mlir").write_text(MODEL)
    plugin = (
        "@rule(o.abs_(X))\ndef mine(x): return x if x.uses > 1 and x.shape[1:] == (9,) else None"
    )
    assert check(plugin=plugin)[0] == 4
    code, out, err = check("--from=in.mlir", "--from=model.mlir", plugin=plugin)
    assert code == 3
    assert "rule 'mine' is wrong: result 0 at " in err
    assert "tanh" not in out
    failed = cli(*run_line(out))
    assert failed.code == 3
    assert "on the INPUT lines" in failed.err


def test_counter_example_from_a_model_is_shrunk(check, cli):
    Path("model.mlir").write_text(MODEL)
    code, out, _ = check("--from=model.mlir", plugin="@rule(o.abs_(X))\ndef mine(x): return x")
    assert code == 3
    assert "@mine(%arg0: tensor<6x6xf32>)" in out
    assert cli(*run_line(out)).code == 3


def test_rules_on_a_model(check):
    code, out, err = check("choose-layouts", "--from", TRANSFORMER)
    assert (code, out) == (0, ""), err
    assert "choose-layouts: held on " in err
    code, _, err = check("cancel-negations", "cancel-nots", "--from=in.mlir")
    assert code == 4
    assert "cancel-negations: held on 1 firing, with 1 distinct rewrite\n" in err
    assert "not checked, as it never fired: cancel-nots" in err


def test_rule_that_another_forestalls_runs_alone(check):
    assert check("--from=in.mlir", plugin="@rule(-(-X))\ndef mine(x): return x + x")[0] == 3


def test_bad_model(check):
    Path("bad.mlir").write_text("func.func @main(")
    for name in ("bad.mlir", "absent.mlir"):
        code, _, err = check("negation", "--from", name)
        assert code == 1
        assert name in err
    assert check("negation", "--pipeline=optimize")[0] == 2
    assert check("negation", "--from=in.mlir", "--pipeline=absent")[0] == 2


def test_usage(check):
    assert check()[0] == 2
    code, _, err = check("merge-transpose")
    assert code == 2
    assert "did you mean 'merge-transposes'?" in err
    assert "merge-reversals: held on 5 programs" in check("reversal", "--examples=5")[2]
