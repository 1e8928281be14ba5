"""Definitions go into one registry, which a caller can make afresh."""

import subprocess
import sys

import pytest
from conftest import PROGRAM

from hlo_opt import Registry, UsageError, optimize, register_pipeline, rule, rules_of
from hlo_opt.ops import abs_, negate
from hlo_opt.patterns import X
from hlo_opt.support.aliases import RULES

NEGATION = PROGRAM.replace("return %1", "return %0")


def test_definitions_stay_in_their_registry():
    with Registry() as mine:
        register_pipeline("tidy")(lambda: "simplify")

        @rule(negate(X))
        def planted(x):
            return abs_(x)

    assert "stablehlo.negate" in optimize(NEGATION).text
    with pytest.raises(UsageError, match="tidy"):
        optimize(NEGATION, "tidy")
    with mine:
        assert "stablehlo.abs" in optimize(NEGATION, "tidy").text


def test_the_order_of_rules_does_not_depend_on_imports():
    script = """import hlo_opt_passes.rules.zeros, hlo_opt_passes.rules.slices, hlo_opt
hlo_opt.optimize("module {}", "")
print(*[rule.name for rule in hlo_opt.rules_of("simplify")])"""
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert names == [rule.name for rule in rules_of("simplify")]


@pytest.mark.parametrize(("old", "new"), RULES.items())
def test_an_older_name_of_a_rule_means_the_present_one(cli, old, new):
    assert cli("in.mlir", f"--optimize=disable={old}").code == 0
    assert cli("in.mlir", "--optimize", f"--explain={old}") == cli(
        "in.mlir", "--optimize", f"--explain={new}"
    )
