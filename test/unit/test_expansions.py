"""Expansions whose originals no engine can judge, run and compared with NumPy."""

from itertools import product
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from hlo_opt.check.engines import interpreter

NAMES = {"float32": "f32", "float64": "f64", "complex64": "complex<f32>"}
NAMES |= {"complex128": "complex<f64>"}
TARGET = """version = 1
extends = "iree"
ops = ["!stablehlo.einsum", "!stablehlo.batch_norm_*"]
"""


def type_of(x):
    return f"tensor<{''.join(f'{n}x' for n in x.shape)}{NAMES[x.dtype.name]}>"


def random(shape, dtype):
    parts = np.random.default_rng(0).normal(size=(2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def flip(x):
    return x.swapaxes(-1, -2)


@pytest.fixture
def expect(cli, program):
    """Expands one op, and checks that its result is within 100 roundings of `expected`."""
    Path("target.toml").write_text(TARGET)

    def check(op, inputs, expected):
        types, result = [type_of(x) for x in inputs], type_of(expected)
        arguments = ", ".join(f"%{c}: {type}" for c, type in zip("abcde", types, strict=False))
        part = type_of(expected.real)  # The interpreter cannot hand back complex numbers.
        program.write_text(
            f"""func.func @main({arguments}) -> ({part}, {part}) {{
              %0 = {op} : ({", ".join(types)}) -> {result}
              %1 = stablehlo.real %0 : ({result}) -> {part}
              %2 = stablehlo.imag %0 : ({result}) -> {part}
              return %1, %2 : {part}, {part}
            }}"""
        )
        passes = "expand{target=target.toml},check-target{target=target.toml}"
        code, out, err = cli(program, f"--pipeline={passes}")
        assert code == 0, err
        real, imag = interpreter.load(out.encode())(inputs)
        actual = real + 1j * imag
        tolerance = 100 * np.finfo(expected.dtype).eps
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)

    return check


@pytest.mark.parametrize("kind", ["FFT", "IFFT", "RFFT", "IRFFT"])
@pytest.mark.parametrize("lengths", [[1], [4], [5], [6], [3, 2, 5]])
def test_fft(expect, kind, lengths):
    last = lengths[-1] // 2 + 1 if kind == "IRFFT" else lengths[-1]
    x = random([2, *lengths[:-1], last], np.float64 if kind == "RFFT" else np.complex128)
    expected = getattr(np.fft, f"{kind.lower()}n")(x, lengths, range(1, x.ndim))
    expect(f"stablehlo.fft %a, type = {kind}, length = {lengths}", [x], expected)


@pytest.mark.parametrize(
    ("lower", "dtype"), list(product([True, False], ["float32", "complex128"]))
)
def test_cholesky_reads_one_triangle(expect, lower, dtype):
    x = random([2, 4, 4], dtype)
    a = x @ flip(x).conj() + np.eye(4, dtype=dtype)
    factor, read = np.linalg.cholesky(a), np.tri(4, dtype=bool)
    a = np.where(read if lower else read.T, a, np.nan)
    op = f'"stablehlo.cholesky"(%a) {{lower = {str(lower).lower()}}}'
    expect(op, [a], factor if lower else flip(factor).conj())


def test_cholesky_fails_one_matrix_at_a_time(expect):
    a = np.array([[[4, 0], [0, 9]], [[1, 1], [1, 1]], [[-1, 0], [0, 1]]], np.float32)
    expected = np.full_like(a, np.nan)
    expected[0] = np.sqrt(a[0])
    expect('"stablehlo.cholesky"(%a) {lower = true}', [a], expected)


@pytest.mark.parametrize("transposition", ["NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"])
@pytest.mark.parametrize(("left", "lower", "unit"), list(product([True, False], repeat=3)))
def test_triangular_solve_reads_one_triangle(expect, left, lower, unit, transposition):
    a, b = random([2, 3, 3], complex) + 4 * np.eye(3), random([2, 3, 2], complex)
    read = np.tri(3, k=-unit, dtype=bool)
    read = read if lower else read.T
    m = np.where(read, a, 0) + unit * np.eye(3)
    m = {"NO_TRANSPOSE": m, "TRANSPOSE": flip(m), "ADJOINT": flip(m).conj()}[transposition]
    b = b if left else flip(b).copy()
    flags = f"left_side = {left}, lower = {lower}, unit_diagonal = {unit}".lower()
    flags += f", transpose_a = #stablehlo<transpose {transposition}>"
    op, inverse = f'"stablehlo.triangular_solve"(%a, %b) {{{flags}}}', np.linalg.inv(m)
    expect(op, [np.where(read, a, np.nan), b], inverse @ b if left else b @ inverse)


@pytest.mark.parametrize("config", ["abc->ca", "ba", "ab,bc->c", "cb,ba", "ab,ad->dba", "a,a->"])
def test_einsum(expect, config):
    terms = config.partition("->")[0].split(",")
    xs = [random([2 + "abcd".index(c) for c in term], np.float32) for term in terms]
    op = "einsum %a, %b" if len(xs) == 2 else "unary_einsum %a"
    expect(f'stablehlo.{op}, config = "{config}"', xs, np.array(np.einsum(config, *xs)))


def test_complex_bitcast_between_widths(expect):
    narrow = random([3, 2], np.complex64)
    wide = narrow.view(np.complex128).reshape(3)
    expect("stablehlo.bitcast_convert %a", [narrow], wide)
    expect("stablehlo.bitcast_convert %a", [wide], narrow)


@pytest.mark.parametrize(("products", "seen"), [(1, ml_dtypes.bfloat16), (6, np.float32)])
def test_dot_algorithm_keeps_its_roundings(expect, products, seen):
    a, b = random([2, 8], np.float32), random([8, 3], np.float32)
    op = f"""stablehlo.dot_general %a, %b, contracting_dims = [1] x [0], algorithm = <
        lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32,
        lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = {products},
        allow_imprecise_accumulation = false>"""
    expect(op, [a, b], a.astype(seen).astype(np.float32) @ b.astype(seen).astype(np.float32))


def test_batch_norm_inference(expect):
    x, (scale, offset, mean, root) = random([5, 3], np.float32), random([4, 3], np.float32)
    attributes = "epsilon = 0.5 : f32, feature_index = 1 : i64"
    op = f'"stablehlo.batch_norm_inference"(%a, %b, %c, %d, %e) {{{attributes}}}'
    expected = scale * (x - mean) / np.sqrt(root**2 + 0.5) + offset
    expect(op, [x, scale, offset, mean, root**2], expected)
