"""Planted faults are caught, and pinned on the right pass, rule and line."""

import re
from pathlib import Path

import pytest

INPUTS = Path(__file__).parents[1] / "check" / "Inputs"
PLUGIN = f"--load-plugin={INPUTS / 'wrong_rules.py'}"
VICTIMS = {
    re.search(r"func.func @(\w+)", text)[1]: text
    for text in (INPUTS / "victims.mlir").read_text().split("// -----")
}
TRANSFORMER = Path(__file__).parents[2] / "examples" / "transformer.mlir"
CHECK = ("--check-equivalence", "--save-inputs=saved.npz")


@pytest.mark.parametrize("name", VICTIMS)
def test_wrong_rule_is_blamed(cli, program, name):
    program.write_text(VICTIMS[name])
    pipeline = f"--pipeline=inline,wrong{{rule={name}}},collapse-shape-ops,cse"
    code, _, err = cli(program, PLUGIN, pipeline, *CHECK, "-o", "out.mlir")
    line = VICTIMS[name][: VICTIMS[name].index("%r =")].count("\n") + 1
    assert code == 3
    assert re.search(
        rf"in.mlir:{line}:\d+: error: the results first change in pass 'wrong' \(number 2 of the "
        rf"pipeline\), when rule '{name.replace('_', '-')}' fires here",
        err,
    )
    assert "--rewrite-limit=2 replays" in err
    assert not Path("out.mlir").exists()


def test_replay(cli, program):
    program.write_text(VICTIMS["plus_zero"])
    command = (program, PLUGIN, "--wrong=rule=plus_zero", *CHECK)
    code, out, err = cli(*command)
    assert (code, out) == (3, "")
    assert "before 0.0, after -0.0" in err
    assert re.search(r"  - %\d = stablehlo.add .*\n  \+ %\d becomes %\d", err)
    replay = "--inputs=saved.npz", "--save-inputs=again.npz"
    assert cli(*command, *replay, "--rewrite-limit=1").code == 0
    assert cli(*command, *replay, "--rewrite-limit=2").code == 3


def test_fast_math_excuses_only_what_it_names(cli, program):
    program.write_text(VICTIMS["plus_zero"])
    command = (program, PLUGIN, "--wrong=rule=plus_zero", *CHECK)
    assert cli(*command, "--fast-math=nsz").code == 0
    assert cli(*command, "--fast-math=nnan,ninf").code == 3


def test_swapped_subtract_in_a_transformer(cli):
    pipeline = "--pipeline=legalize-composite-to-call,inline,swap-subtract,collapse-shape-ops,cse"
    code, out, err = cli(TRANSFORMER, PLUGIN, pipeline, *CHECK)
    assert (code, out) == (3, "")
    assert "differs on XLA" in err
    assert "first change in pass 'swap-subtract' (number 3 of the pipeline)\n" in err


def test_lost_function(cli, program):
    code, _, err = cli(program, PLUGIN, "--cse", "--hide", *CHECK)
    assert code == 3
    assert "@main differs: it is no longer an entry point" in err
    assert "pass 'hide'" in err
