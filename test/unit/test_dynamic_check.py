"""Dynamic programs are checked at two sets of sizes, and a failure is replayed at its own."""

import numpy as np
import pytest
from commands import write
from functions import function, unary

TYPE = "tensor<?xf32>"
SIZE = "%n = stablehlo.get_dimension_size %x, dim = 0 : ($T) -> tensor<i32>"
TIMES = """%f = stablehlo.convert %n : (tensor<i32>) -> tensor<f32>
    %r = chlo.broadcast_multiply %x, %f : ($T, tensor<f32>) -> $T"""
SCALED = function(f"{SIZE}\n{TIMES}", TYPE)
TRIPLED = function(f"%n = stablehlo.constant dense<3> : tensor<i32>\n{TIMES}", TYPE)
PLUGIN = """
from jaxlib.mlir import ir
import hlo_opt

@hlo_opt.register_pass("assume-three")
def assume_three(module):
    "Takes every size for 3."
    for op in hlo_opt.walk(module):
        if op.name == "stablehlo.get_dimension_size":
            value = {"value": ir.Attribute.parse("dense<3> : tensor<i32>")}
            at = ir.InsertionPoint(op)
            three = ir.Operation.create("stablehlo.constant", [op.result.type], [], value, ip=at)
            op.result.replace_all_uses_with(three.result)
"""


def test_fault_at_the_second_sizes(equiv):
    code, err = equiv(SCALED, TRIPLED)
    assert code == 3
    assert "the sizes were: arg0 is tensor<8xf32>" in err
    assert "it agrees where arg0 is tensor<3xf32>" in err
    assert np.load("saved.npz")["arg0"].shape == (8,)
    assert equiv(SCALED, TRIPLED, "--inputs=saved.npz", "--save-inputs=again.npz")[0] == 3


def test_blame_replays_at_the_sizes_that_failed(cli, program):
    write(program, SCALED)
    write("three.py", PLUGIN)
    flags = "--pipeline=cse,assume-three,cse", "--check-equivalence", "--save-inputs=saved.npz"
    code, _, err = cli(program, "--load-plugin=three.py", *flags)
    assert code == 3
    assert "first change in pass 'assume-three'" in err


@pytest.mark.parametrize(
    ("after", "flag"),
    [
        (unary("abs", TYPE), "--input-shape=5"),
        (unary("abs", TYPE), "--inputs=five.npz"),
        (unary("abs", "tensor<5xf32>"), "--seed=0"),
    ],
)
def test_fixed_sizes(equiv, after, flag):
    np.savez("five.npz", np.ones(5))
    code, err = equiv(unary("abs", TYPE), after, flag)
    assert code == 0
    assert "one set of sizes was checked, as the flags, the inputs or the program after fix" in err


def test_other_side_fixes_some_sizes(equiv):
    code, err = equiv(unary("abs", "tensor<?x?xf32>"), unary("abs", "tensor<7x?xf32>"))
    assert code == 0
    assert "first arg0 is tensor<7x5xf32>; then arg0 is tensor<7x6xf32>" in err


@pytest.mark.parametrize("dtype", ["f32", "!quant.uniform<i8:f32, 0.25>"])
def test_only_one_set_suits(equiv, dtype):
    body = f"""{SIZE}
        %four = stablehlo.constant dense<4> : tensor<i32>
        %ok = stablehlo.compare EQ, %n, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.custom_call @shape_assertion(%ok) {{api_version = 2 : i32,
            error_message = "not four", has_side_effect = true}} : (tensor<i1>) -> ()
        %r = stablehlo.add %x, %x : $T"""
    code, err = equiv(*[function(body, f"tensor<?x{dtype}>")] * 2)
    assert code == 0
    assert "as no other that was tried suits it: arg0 is tensor<4x" in err


def test_quantised(equiv):
    def rounded(scale):
        stored = f"tensor<?x!quant.uniform<i8:f32, {scale}>>"
        body = f"""%q = stablehlo.uniform_quantize %x : ($T) -> {stored}
            %r = stablehlo.uniform_dequantize %q : ({stored}) -> $T"""
        return function(body, TYPE)

    code, err = equiv(rounded(0.25), rounded(0.25))
    assert code == 0
    assert "two sets of sizes" in err
    assert equiv(rounded(0.25), rounded(0.5))[0] == 3
