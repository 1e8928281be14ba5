"""A difference is traced to the first op at which intermediate values part."""

import re

import pytest
from functions import function, with_constant

from hlo_opt import optimize
from hlo_opt.check import divergence

TYPE = "tensor<6x6xf32>"
LAYER = """func.func private @layer(%x: $T, %w: $T) -> $T {
  %t = stablehlo.transpose %w, dims = [1, 0] : ($T) -> $T
  %d = stablehlo.dot_general %x, %t, contracting_dims = [1] x [0] : ($T, $T) -> $T
  %h = stablehlo.tanh %d : $T
  %r = stablehlo.add %x, %h : $T
  return %r : $T
}"""
MODEL = f"""func.func @main(%x: $T, %v: $T, %w: $T) -> $T {{
  %a = call @layer(%x, %v) : ($T, $T) -> $T
  %n = stablehlo.negate %a : $T
  %m = stablehlo.negate %n : $T
  %c = stablehlo.constant dense<0.75> : $T
  %s = stablehlo.multiply %m, %c : $T
  %e = stablehlo.subtract %s, %x : $T
  %b = call @last(%e, %w) : ($T, $T) -> $T
  %y = stablehlo.sine %b : $T
  return %y : $T
}}
{LAYER}
{LAYER.replace("@layer", "@last")}
"""
NOTE = r"a\.mlir:(\d+):\d+: note: intermediate values first part here: (.*)"


def planted(line, old, new):
    lines = MODEL.split("\n")
    assert old in lines[line - 1]
    lines[line - 1] = lines[line - 1].replace(old, new)
    return "\n".join(lines).replace("$T", TYPE)


BEFORE = MODEL.replace("$T", TYPE)


@pytest.mark.parametrize("is_optimised", [False, True])
@pytest.mark.parametrize(
    ("line", "old", "new", "named"),
    [
        (5, "0.75", "0.8", 6),
        (7, "%s, %x", "%x, %s", 7),
        (7, "subtract", "add", 7),
        (7, "%s, %x", "%s, %v", 7),
        (22, "tanh", "sine", 22),
        (22, "tanh %d : $T", "reshape %d : ($T) -> $T", 22),
    ],
)
def test_first_op_is_named(equiv, line, old, new, named, is_optimised):
    after = planted(line, old, new)
    code, err = equiv(BEFORE, optimize(after).text if is_optimised else after)
    assert code == 3
    assert int(re.search(NOTE, err)[1]) == named


def test_places_in_both_files(equiv):
    located = BEFORE.replace(f"%d : {TYPE}", f'%d : {TYPE} loc("model.py":70:1)')
    line, text = re.search(NOTE, equiv(located, "\n" + planted(22, "tanh", "sine"))[1]).groups()
    assert line == "22"
    assert text.startswith(
        "this stablehlo.tanh (in the call at line 8) and the stablehlo.sine of the program after "
        "(at b.mlir:23, in the call at b.mlir:9) differ by "
    )


def test_wrong_permutation(equiv):
    assert re.search(NOTE, equiv(BEFORE, planted(20, "[1, 0]", "[0, 1]"))[1])[1] == "20"


def test_rounding_before_the_fault_is_passed_over(equiv):
    thirds = planted(5, "0.75", "3.0").replace("multiply", "divide")
    after = planted(22, "tanh", "sine").replace("0.75", "0.33333337")
    assert re.search(NOTE, equiv(thirds, after, "--engine=xla")[1])[1] == "22"


def test_rewrite_that_only_rounds_otherwise_is_passed_over(equiv):
    def scaled(inner, outer, last):
        return function(f"""%a = stablehlo.constant dense<{inner}> : $T
            %b = stablehlo.constant dense<{outer}> : $T
            %s = stablehlo.multiply %x, %a : $T
            %t = stablehlo.multiply %s, %b : $T
            %r = stablehlo.{last} %t : $T""")

    err = equiv(scaled(0.3, 0.7, "sine"), scaled(0.7, 0.3, "tanh"), "--fast-math=reassoc")[1]
    assert re.search(NOTE, err)[1] == "6"


def test_op_that_magnifies_noise_is_not_named(equiv):
    def inverted(shift, last):
        body = f"""%c = stablehlo.constant dense<{shift}> : $T
            %one = stablehlo.constant dense<1.0> : $T
            %s = stablehlo.subtract %x, %c : $T
            %q = stablehlo.divide %one, %s : $T
            %r = stablehlo.{last} %q : $T"""
        return function(body, head="// INPUT 0: dense<[1.00001, 2.0, 3.0, 4.0]> : tensor<4xf32>\n")

    err = equiv(inverted(1.0, "abs"), inverted(1.0000001, "negate"), "--engine=xla")[1]
    assert re.search(NOTE, err)[1] == "7"


def test_sign_of_a_zero(equiv):
    err = equiv(with_constant("add", "0.0"), with_constant("add", "-0.0"))[1]
    assert re.search(NOTE, err)[2].endswith("differ in their bits")


def test_nothing_is_said_of_unrelated_programs(equiv):
    other = function("%r = stablehlo.add %x, %x : $T")
    code, err = equiv(function("%r = stablehlo.sine %x : $T"), other)
    assert code == 3
    assert not re.search(NOTE, err)


def test_memory_is_bounded(equiv, monkeypatch):
    monkeypatch.setattr(divergence, "BATCH", 4 * 36)
    assert re.search(NOTE, equiv(BEFORE, planted(22, "tanh", "sine"))[1])[1] == "22"
    monkeypatch.setattr(divergence, "MAX_BATCHES", 2)
    code, err = equiv(BEFORE, planted(22, "tanh", "sine"))
    assert code == 3
    assert not re.search(NOTE, err)
