"""Long and deep programs exhaust no stack."""

import re
import subprocess
import sys

import pytest
from shapes import SHAPES

A, B = "tensor<2x3xf32>", "tensor<3x2xf32>"


def optimise(text, pipeline, *flags):
    command = [sys.executable, "-m", "hlo_opt", f"--pipeline={pipeline}", *flags]
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def chain(lines):
    body = "\n".join(f"%v{i + 1} = {line.format(f'%v{i}')}" for i, line in enumerate(lines))
    return f"func.func @main(%v0: {A}) -> {A} {{\n{body}\nreturn %v{len(lines)} : {A}\n}}"


THERE = f"stablehlo.transpose {{}}, dims = [1, 0] : ({A}) -> {B}"
BACK = f"stablehlo.reshape {{}} : ({B}) -> {A}"
SINE = f"stablehlo.sine {{}} : {A}"


def test_an_op_moves_through_ten_thousand_shape_ops():
    result = optimise(chain([THERE, BACK] * 5000 + [SINE]), "reorder-elementwise")
    assert "%0 = stablehlo.sine %arg0" in result
    assert result.count("stablehlo.") == 10_001


def test_a_call_chain_five_thousand_deep_is_inlined():
    bodies = [f"call @f{i + 1}(%x) : ({A}) -> {A}" for i in range(5000)] + [SINE.format("%x")]
    text = "\n".join(
        f"func.func {'private' * bool(i)} @f{i}(%x: {A}) -> {A} {{ %r = {body} return %r : {A} }}"
        for i, body in enumerate(bodies)
    )
    result = optimise(text, "inline", "--mlir-print-debuginfo")
    assert result.count("func.func") == result.count("stablehlo.sine") == 1


def test_regions_three_hundred_deep_are_rewritten_and_copied():
    scalar = "tensor<f32>"
    body = f"%r0 = stablehlo.reshape %a : ({scalar}) -> {scalar}"
    for depth in range(300):
        body = f"""%r{depth + 1} = "stablehlo.case"(%i) ({{ {body}
            stablehlo.return %r{depth} : {scalar} }}) : (tensor<i32>) -> {scalar}"""
    text = f"""func.func @main(%x: {A}, %z: {scalar}, %i: tensor<i32>) -> {scalar} {{
        %r = stablehlo.reduce(%x init: %z) across dimensions = [0, 1] : ({A}, {scalar}) -> {scalar}
        reducer(%a: {scalar}, %b: {scalar}) {{ {body}
            stablehlo.return %r300 : {scalar} }}
        return %r : {scalar} }}"""
    result = optimise(text, "collapse-shape-ops,canonicalize-reduction")
    assert result.count("stablehlo.case") == 300
    assert "tensor<6x1xf32>" in result and "stablehlo.return %arg3" in result


@pytest.mark.parametrize(("shape", "results"), [("chained_loops", ":2"), ("chained_cases", "")])
def test_dead_values_leave_a_long_chain_of_control_flow(shape, results):
    """Each op passes on a value that is dead only once the next op has dropped it."""
    result = optimise("\n".join(SHAPES[shape][0](150)), "optimize")
    assert re.findall(r"^    %\d+(:\d)? = .*(?:while|case)", result, re.M) == [results] * 150
