"""Conditions that fail a run, and where they point."""

from pathlib import Path

import pytest

MODEL = """\
// A comment, so that the function is not on the first line.
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %1 = stablehlo.add %x, %0 : tensor<2xf32>
  %2 = stablehlo.custom_call @my.kernel(%1) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
"""
KERNEL = "5:8: error: stablehlo.custom_call @my.kernel is forbidden"


@pytest.mark.parametrize(
    ("shut", "message", "open"),
    [
        ("--forbid=add", "4:8: error: stablehlo.add is forbidden", "--forbid=abs"),
        ("--forbid=abs,stablehlo.add", "4:8: error: stablehlo.add is", "--forbid=chlo.*"),
        ("--forbid=custom_call", KERNEL, "--forbid=composite"),
        ("--forbid=my.kernel", KERNEL, "--forbid=my"),
        ("--forbid=@my.*", KERNEL, "--forbid=@add"),
        ("--max-ops=2", "2:1: error: the program has 3 ops, over the budget of 2", "--max-ops=3"),
        ("--max-flops=1", "2:1: error: the program has 2 FLOPs", "--max-flops=2"),
        ("--max-constant-bytes=7", "2:1: error: the program has 8 b", "--max-constant-bytes=1KiB"),
        ("--precompile --Werror", "5:8: error: these custom calls stay", "--precompile"),
    ],
)
def test_gate(cli, program, shut, message, open):
    program.write_text(MODEL)
    code, _, err = cli(program, *shut.split(), "-o", "out")
    assert (code, Path("out").exists()) == (1, False)
    assert err.startswith(f"in.mlir:{message}")
    assert (cli(program, open, "-o", "out").code, Path("out").exists()) == (0, True)


def test_gates_judge_the_result(cli):
    assert cli("in.mlir", "--optimize", "--forbid=negate", "--max-ops=0").code == 0


@pytest.mark.parametrize("flag", ["--forbid=stablehlo.negat", "--max-ops=few", "--max-flops=-1"])
def test_mistyped_gate_is_refused(cli, flag):
    assert cli("in.mlir", flag).code == 2


def test_check_points_at_the_first_change(cli):
    code, out, err = cli("in.mlir", "--optimize", "--check")
    assert (code, out) == (1, "")
    assert err.startswith("in.mlir:2:8: error: the pipeline would change this program")


def test_check_ignores_layout_and_comments(cli, program):
    program.write_text(MODEL)
    assert cli(program, "--cse", "--diff") == (0, "", "")


def test_diff_shows_the_change_without_the_weights(cli, program):
    weights = f'%w = stablehlo.constant dense<"0x{"0123" * 5000}00"> : tensor<10001xi8>\n  %0 ='
    program.write_text(program.read_text().replace("%0 =", weights))
    code, out, _ = cli(program, "--optimize", "--diff")
    assert code == 1
    assert out.startswith("--- in.mlir\tbefore\n+++ in.mlir\tafter\n@@")
    assert "\n+    return %arg0" in out
    assert len(out) < 2000


@pytest.mark.parametrize("names", ["abs add", "abs, add", " add\tabs\n", "abs;add", "add,"])
def test_forbid_takes_any_separator(cli, program, names):
    program.write_text(MODEL)
    code, _, err = cli(program, "--forbid", names)
    assert (code, err.splitlines()[0]) == (1, "in.mlir:4:8: error: stablehlo.add is forbidden")


@pytest.mark.parametrize(
    ("flag", "problem"),
    [
        ("--check", "--check has no pipeline, so it finds no change"),
        ("--diff", "--diff has no pipeline, so it finds no change"),
        ("--forbid= ", "--forbid has a list with no name in it"),
    ],
)
def test_gate_that_checks_nothing_says_so(cli, flag, problem):
    assert cli("in.mlir", flag)[::2] == (0, f"hlo-opt: warning: {problem}\n")
    assert cli("in.mlir", flag, "--Werror") == (1, "", f"hlo-opt: error: {problem}\n")
