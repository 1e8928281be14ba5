"""`--check-firings` catches a wrong rewrite where it happens, and lets right ones pass."""

import json
import re
from pathlib import Path

import pytest

import hlo_opt
from hlo_opt import ops
from hlo_opt.patterns import X

INPUTS = Path(__file__).parents[1] / "check" / "Inputs"
WRONG, SUBTLE = (f"--load-plugin={INPUTS / name}_rules.py" for name in ("wrong", "subtle"))
CHECK = "--check-firings"
# The sign of a zero is lost in the exponential.
HIDDEN = """\
func.func @main(%x: tensor<256x1024xf32>) -> tensor<256x1024xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<256x1024xf32>
  %0 = stablehlo.negate %x : tensor<256x1024xf32>
  %1 = stablehlo.negate %0 : tensor<256x1024xf32>
  %2 = stablehlo.add %1, %zero : tensor<256x1024xf32>
  %3 = stablehlo.exponential %2 : tensor<256x1024xf32>
  return %3 : tensor<256x1024xf32>
}
"""
RANDOM = """\
func.func @main(%a: tensor<f64>, %b: tensor<f64>) -> tensor<4xf64> {
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM
    : (tensor<f64>, tensor<f64>, tensor<1xi64>) -> tensor<4xf64>
  return %0 : tensor<4xf64>
}
"""


def victims(name):
    parts = (INPUTS / name).read_text().split("// -----")
    return [pytest.param(m[1], p, id=m[1]) for p in parts if (m := re.search(r"func @(\w+)", p))]


def place(text):
    line = text[: re.search(r"%r\b.* =", text).start()].count("\n") + 1
    return rf"in.mlir:{line}:\d+"


def report(cli, *arguments):
    outcome = cli("in.mlir", *arguments, CHECK, "--report=report.json")
    return outcome, json.loads(Path("report.json").read_text())["inputs"][0]["firing_check"]


@pytest.mark.parametrize(("name", "text"), victims("victims.mlir"))
def test_wrong_rule_is_caught(cli, program, name, text):
    program.write_text(text)
    code, _, err = cli(program, WRONG, f"--pipeline=inline,wrong{{rule={name}}}", CHECK)
    assert code == 3
    assert re.search(rf"{place(text)}: error: rule '{name.replace('_', '-')}' changes values", err)


@pytest.mark.parametrize(("name", "text"), victims("subtle_victims.mlir"))
def test_rule_is_judged_on_what_it_relies_on(cli, program, name, text):
    program.write_text(text)
    outcome, right = report(cli, SUBTLE, f"--subtle=rule={name}")
    assert outcome.code == 0, outcome.err
    assert right["rules"][name.replace("_", "-")]["agreed"] == 1
    code, _, err = cli(program, SUBTLE, f"--subtle=rule={name} wrong=true", CHECK)
    assert code == 3
    assert re.search(rf"{place(text) if '%r' in text else ''}: error: rule '.*' changes val", err)


def test_fault_that_no_result_shows(cli, program):
    program.write_text(HIDDEN)
    command = WRONG, "--wrong=rule=plus_zero", "--check-equivalence"
    (code, _, err), found = report(cli, *command, "-o", "out.mlir")
    assert code == 3
    assert not Path("out.mlir").exists()
    assert "@main agrees" in err
    assert "in.mlir:5:8: error: rule 'plus-zero' changes values when it fires here" in err
    assert re.search(r"  - %\d = stablehlo.add .*tensor<256x1024xf32>\n  \+ %\d becomes %\d", err)
    assert "with smaller shapes, the rewrite differs on the reference interpreter" in err
    assert "before 0.0, after -0.0" in err
    assert "--rewrite-limit=2 replays" in err
    assert found["verdict"] == found["rules"]["plus-zero"]["verdict"] == "differ"
    assert found["rules"]["plus-zero"]["rewrite_limit"] == 2
    assert cli(program, *command[:2], CHECK, "--rewrite-limit=1").code == 0


def test_rule_gets_only_the_flags_that_it_needs(cli, program):
    program.write_text(HIDDEN)
    assert cli(program, WRONG, "--wrong=rule=plus_zero", "--fast-math", CHECK).code == 3
    outcome, found = report(cli, "--optimize", "--fast-math")
    assert (outcome.code, found["rules"]["drop-add-zero"]["agreed"]) == (0, 1)


def test_equal_rewrites_are_checked_once(cli, program):
    body = "".join(f"%{i + 1} = stablehlo.negate %{i} : tensor<2xf32>\n" for i in range(6))
    signature = "func.func @main(%0: tensor<2xf32>) -> tensor<2xf32>"
    program.write_text(f"{signature} {{\n{body}return %6 : tensor<2xf32>\n}}")
    code, out, err = cli(program, "--optimize", CHECK)
    assert (code, out) == cli(program, "--optimize")[:2]
    assert err == (
        "in.mlir: remark: 1 distinct rewrite agreed, covering 3 firings of 1 rule: "
        "1 on the reference interpreter\n"
    )
    assert "no rule fired" in cli(program, CHECK).err


def test_what_cannot_be_judged_is_not_agreement(cli, program):
    program.write_text(RANDOM)
    (code, out, err), found = report(cli, "--expand=target=iree")
    assert (code, out) == (4, "")
    assert re.search(r"in.mlir:3:8: error: cannot check 1 firing of rule '.*': .*rng is ran", err)
    assert found["verdict"] == "unchecked"
    assert found["rules"]["wide-rng-from-f32"]["agreed"] == 0


def test_result_that_is_always_nan_is_not_agreement(cli, program):
    @hlo_opt.rule(ops.tanh(X(ops.atan2())))
    def mine(x):
        return x

    program.write_text(
        """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
          %nan = stablehlo.constant dense<0x7FC00000> : tensor<2xf32>
          %0 = stablehlo.atan2 %x, %nan : tensor<2xf32>
          %1 = stablehlo.tanh %0 : tensor<2xf32>
          return %1 : tensor<2xf32>
        }"""
    )
    code, _, err = cli(program, "--simplify=only=mine", CHECK)
    assert code == 4
    assert "cannot check 1 firing of rule 'mine': a result was NaN" in err


def test_lowering_that_is_a_definition_is_not_counted(cli, program):
    program.write_text(
        """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
          %0 = stablehlo.custom_call @softmax(%x) : (tensor<2xf32>) -> tensor<2xf32>
          return %0 : tensor<2xf32>
        }"""
    )
    (code, _, err), found = report(cli, "--lower-custom-calls")
    assert code == 0
    assert "1 firing of rule 'lower-softmax' had nothing to be compared with" in err
    assert "covering 0 of 1 firing" in err
    assert found["rules"]["lower-softmax"]["verdict"] is None


def test_loop_that_never_ends_is_judged(cli, program):
    program.write_text(
        """func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
          %0:2 = stablehlo.while(%a = %x, %b = %y) : tensor<f32>, tensor<f32>
          cond {
            %p = stablehlo.compare LE, %a, %a : (tensor<f32>, tensor<f32>) -> tensor<i1>
            stablehlo.return %p : tensor<i1>
          } do {
            %1 = stablehlo.add %a, %b : tensor<f32>
            stablehlo.return %1, %b : tensor<f32>, tensor<f32>
          }
          return %0#0 : tensor<f32>
        }"""
    )
    outcome, found = report(cli, "--optimize")
    assert (outcome.code, found["rules"]["drop-invariant-carries"]["agreed"]) == (0, 1)


def test_invalid_rewrite_is_the_rules_error(cli, program):
    @hlo_opt.rule(ops.exponential(X))
    def mine(x):
        return hlo_opt.build(ops.transpose.name, [x], x.type, {"permutation": [5, 0]})

    program.write_text(HIDDEN)

    @hlo_opt.register_graph_pass("only-mine")
    def only_mine(graph):
        graph.apply([mine])

    code, _, err = cli(program, "--only-mine", CHECK)
    assert code == 1
    assert "rule 'mine' left invalid IR" in err


def test_settings_file_and_python(cli, program):
    Path("settings.toml").write_text("check-firings = true\nseed = 3")
    assert "1 distinct rewrite agreed" in cli(program, "--optimize", "--config=settings.toml").err
    assert "does nothing" not in cli(program, CHECK, "--seed=1").err
    assert "--rtol does nothing" in cli(program, CHECK, "--rtol=1").err

    @hlo_opt.rule(ops.exponential(X))
    def mine(x):
        return x

    assert hlo_opt.optimize(program, check_firings=True).report.firing_check["verdict"] == "agree"
    with pytest.raises(hlo_opt.ResultsDiffer, match="6:8: rule 'mine' changes values"):
        hlo_opt.optimize(HIDDEN, check_firings=True)
