"""Sizes that have no value, or a negative one, at the given input shape."""

import pytest

PROGRAM = """\
func.func @main(%x: tensor<?xf32>) -> {result} {{
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %excess = stablehlo.subtract %n, %four : tensor<i32>
  %c = stablehlo.constant dense<{constant}> : tensor<i32>
  %size = stablehlo.{op} %c, %excess : tensor<i32>
  %shape = stablehlo.reshape %size : (tensor<i32>) -> tensor<1xi32>
  %y = stablehlo.{use} -> {result}
  return %y : {result}
}}"""
IOTA = "dynamic_iota %shape, dim = 0 : (tensor<1xi32>)"
BROADCAST = "dynamic_broadcast_in_dim %c, %shape, dims = [] : (tensor<i32>, tensor<1xi32>)"
LOWEST = -(2**31)


@pytest.fixture
def refine(cli, program):
    def run(n, op, constant, use, result="tensor<?xi32>"):
        program.write_text(PROGRAM.format(op=op, constant=constant, use=use, result=result))
        return cli(program, "--refine-shapes", f"--input-shape={n}")

    return run


@pytest.mark.parametrize("use", [IOTA, BROADCAST])
@pytest.mark.parametrize(
    ("n", "op", "constant", "line", "problem"),
    [
        (4, "divide", 7, 6, "a size is divided by zero"),
        (4, "remainder", 7, 6, "a size is divided by zero"),
        (3, "divide", LOWEST, 6, f"a size overflows, in {LOWEST} / -1"),
        (3, "multiply", 1, 8, "would have the negative size -1"),
        (2, "divide", 7, 8, "would have the negative size -3"),
    ],
)
def test_impossible_size_is_refused(refine, n, op, constant, use, line, problem):
    code, out, err = refine(n, op, constant, use)
    assert (code, out) == (1, "")
    assert err.startswith(f"in.mlir:{line}:")
    assert "error: the input shapes do not suit the program" in err
    assert problem in err


@pytest.mark.parametrize(
    ("n", "op", "constant", "size"),
    [
        (6, "divide", 7, 3),
        (6, "remainder", 7, 1),
        (3, "divide", -7, 7),
        (3, "remainder", LOWEST, 0),
    ],
)
def test_computed_divisor(refine, n, op, constant, size):
    code, out, err = refine(n, op, constant, IOTA)
    assert (code, err) == (0, "")
    assert f"-> tensor<{size}xi32>" in out
    assert "barrier" not in out


@pytest.mark.parametrize("op", ["divide", "remainder"])
def test_data_that_is_divided_by_zero_is_left_to_the_compiler(refine, op):
    code, out, err = refine(4, op, 7, "negate %size : (tensor<i32>)", "tensor<i32>")
    assert (code, err) == (0, "")
    assert f"stablehlo.{op}" in out
    assert "barrier" not in out
