"""With a target, the equivalence check also gives the output to that target's compiler."""

import json
from pathlib import Path

import pytest

FAULTS = Path(__file__).parents[1] / "faults"
CHECK = ("--check-equivalence", "--save-inputs=saved.npz")


def taking(*forms):
    """A pipeline for a target that is IREE, but claims to take more."""
    Path("mine.toml").write_text(f"version = 1\nextends = 'iree'\nforms = {list(forms)}")
    return "--precompile=target=mine.toml"


@pytest.mark.iree
def test_agreement_names_the_compiler(cli, program):
    code, _, err = cli(program, "--precompile=target=iree", *CHECK, "--report=report.json")
    assert code == 0
    assert "@main agrees on the reference interpreter and IREE" in err
    [function] = json.loads(Path("report.json").read_text())["inputs"][0]["check"]["functions"]
    assert function["engines"] == ["interpreter", "iree"]


@pytest.mark.iree
def test_wrong_value_is_blamed_on_its_rule(cli, program, monkeypatch):
    monkeypatch.setattr("hlo_opt_passes.expansions.extensions._dropped_converts", lambda x: [])
    code, out, err = cli(
        FAULTS / "value_one_hot_cross_entropy.mlir", taking("mask-product"), *CHECK
    )
    assert (code, out) == (3, "")
    assert "@main differs on the reference interpreter and IREE" in err
    assert "before 1.75, after -1.75" in err
    assert "when rule 'sum-of-products' fires here" in err
    assert "agrees" not in err


@pytest.mark.iree
def test_refusal_has_the_message_and_the_place(cli, program):
    source = FAULTS / "compile_sine_of_f64.mlir"
    line = 1 + source.read_text().partition("stablehlo.sine")[0].count("\n")
    code, out, err = cli(source, taking("libm-in-f64"), *CHECK, "--report=report.json")
    assert (code, out) == (1, "")
    assert f"f64.mlir:{line}:8: error: IREE does not compile the output's @main: undefined" in err
    assert "no pass is the cause" in err
    assert json.loads(Path("report.json").read_text())["inputs"][0]["check"]["verdict"] == "refused"


@pytest.mark.iree
def test_what_cannot_be_compared_must_still_compile(cli, program):
    source = FAULTS / "compile_rng_of_i32.mlir"
    assert cli(source, taking(), *CHECK).code == 4
    assert cli(source, taking("wide-rng"), *CHECK).code == 1


def test_xla_keeps_its_own_values(cli, program):
    source = FAULTS / "value_folded_window_with_padding.mlir"
    code, _, err = cli(source, "--precompile=target=xla", *CHECK)
    assert code == 0
    assert "XLA gives the input other values than the interpreter does" in err


def test_missing_compiler_gets_a_remark(cli, program, monkeypatch):
    monkeypatch.setattr("hlo_opt.jobs.checking.is_installed", lambda engine: False)
    code, _, err = cli(program, "--precompile=target=iree", *CHECK)
    assert code == 0
    assert "remark: whether IREE compiles the output and gives these results is not checked" in err
    assert "pip install iree-base-compiler" in err


@pytest.mark.parametrize("settings", ["engine = ''", ""])
def test_no_compiler_if_the_user_says_so(cli, program, settings):
    Path("mine.toml").write_text(f"version = 1\nextends = 'iree'\n{settings}")
    flags = [] if settings else ["--engine=interpreter"]
    code, _, err = cli(program, "--precompile=target=mine.toml", *CHECK, *flags)
    assert (code, "IREE" in err) == (0, False)


MASKED = """
// INPUT 0: dense<[0x7FC00000, 2.0]> : tensor<2xf32>
// INPUT 1: dense<[false, true]> : tensor<2xi1>
func.func @main(%x: tensor<2xf32>, %p: tensor<2xi1>) -> tensor<2xf32> {
  %mask = stablehlo.convert %p : (tensor<2xi1>) -> tensor<2xf32>
  %0 = stablehlo.multiply %x, %mask : tensor<2xf32>
  return %0 : tensor<2xf32>
}
"""


def test_xla_as_a_reference_may_lose_a_masked_nan(cli, program, equiv):
    program.write_text(MASKED)
    exact = cli(program, "--expand=target=iree").out
    assert equiv(MASKED, exact, "--engine=xla")[0] == 0
    assert equiv(exact, MASKED, "--engine=xla")[0] == 3
