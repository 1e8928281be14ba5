"""What exporters leave behind, lowered, run by XLA, and compared with NumPy in float64."""

import itertools
import math
import re

import jax
import jax.extend.backend
import jax.numpy as jnp
import numpy as np
import pytest

from hlo_opt import Type, element_type, tensor

LAPACK = {"s": "f32", "d": "f64", "c": "complex<f32>", "z": "complex<f64>"}
ELEMENTS = {element_type(n).numpy: element_type(n) for n in [*LAPACK.values(), "i32"]}


def type_of(array) -> Type:
    return tensor(array.shape, ELEMENTS[array.dtype])


def on_xla(text, inputs):
    backend = jax.extend.backend.get_backend("cpu")
    with jax.enable_x64():
        executable = backend.compile_and_load(
            text, backend.devices()[:1], jax.extend.backend.get_compile_options(1, 1)
        )
        return [np.asarray(r) for r in executable.execute(jax.device_put(list(inputs)))]


@pytest.fixture
def run(cli, program):
    """Legalises a program, sees that only StableHLO is left, and runs it."""

    def run(text, inputs, *options):
        program.write_text(text)
        code, out, err = cli(program, "--pipeline=legalize", *options)
        assert code == 0, err
        assert not [w for w in ("custom_call", "chlo.", "shape.", "tensor<?") if w in out], out
        return on_xla(out, inputs)

    return run


def calls(target, inputs, results, *attributes):
    """A program that makes the call once for each set of attributes, and returns everything."""
    operands = ", ".join(f"%a{i}" for i in range(len(inputs)))
    types, each = ", ".join(str(type_of(x)) for x in inputs), ", ".join(map(str, results))
    parameters = ", ".join(f"%a{i}: {type_of(x)}" for i, x in enumerate(inputs))
    body = "\n".join(
        f"%r{n}:{len(results)} = stablehlo.custom_call @{target}({operands}) {{{attrs}}}"
        f" : ({types}) -> ({each})"
        for n, attrs in enumerate(attributes)
    )
    values = ", ".join(f"%r{n}#{i}" for n in range(len(attributes)) for i in range(len(results)))
    every = ", ".join([each] * len(attributes))
    return f"func.func @main({parameters}) -> ({every}) {{\n{body}\nreturn {values} : {every}\n}}"


def flags(**letters):
    entries = ", ".join(f"{name} = {ord(letter)} : ui8" for name, letter in letters.items())
    return f"mhlo.backend_config = {{{entries}}}"


def layouts(operands, results):
    def listed(orders):
        return ", ".join(f"dense<{list(o) or ''}> : tensor<{len(o)}xindex>" for o in orders)

    return f"operand_layouts = [{listed(operands)}], result_layouts = [{listed(results)}]"


def column_major(rank):
    return [rank - 2, rank - 1, *range(rank - 3, -1, -1)] if rank else []


def normal(shape, dtype="f32", seed=0):
    real, imaginary = np.random.default_rng(seed).normal(size=(2, *shape))
    dtype = element_type(dtype)
    return np.asarray(real + 1j * imaginary if dtype.is_complex else real, dtype.numpy)


def wide(x):
    return x.astype(np.result_type(x, np.float64))


def assert_close(actual, expected):
    tolerance = 50 * np.finfo(actual.dtype).eps if actual.dtype.kind != "i" else 0
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def exported(function, *shapes):
    scope = jax.export.SymbolicScope()
    specs = [jax.export.symbolic_shape(shape, scope=scope) for shape in shapes]
    arguments = [jax.ShapeDtypeStruct(spec, np.float32) for spec in specs]
    return jax.export.export(jax.jit(function))(*arguments).mlir_module()


@pytest.mark.parametrize("batch", [(), (2, 3)])
@pytest.mark.parametrize("letter", LAPACK)
def test_potrf(run, letter, batch):
    m = normal((*batch, 4, 4), LAPACK[letter])
    whole = (m @ m.conj().mT + 4 * np.eye(4)).astype(m.dtype)
    whole = (whole + whole.conj().mT) / 2
    factor, below = np.linalg.cholesky(wide(whole)), np.tri(4, dtype=bool)
    for uplo, read, expected in (("L", below, factor), ("U", below.T, factor.conj().mT)):
        a = np.where(read, whole, m)
        types = [type_of(a), tensor(batch, element_type("i32"))]
        order = column_major(a.ndim)
        attributes = f"{flags(uplo=uplo)}, {layouts([order], [order, order[2:]])}"
        result, info = run(calls(f"lapack_{letter}potrf_ffi", [a], types, attributes), [a])
        assert_close(result, np.where(read, expected, m))
        assert not info.any()


def test_potrf_reports_each_matrix_that_is_not_positive_definite(run):
    diagonals = [[1, 2], [-1, 2], [1, -2], [1, 0], [1, np.nan]]
    a = np.array([np.diag(d) for d in diagonals], np.float32)
    text = calls("lapack_spotrf_ffi", [a], [type_of(a), "tensor<5xi32>"], flags(uplo="L"))
    assert (run(text, [a])[1] > 0).tolist() == [False, True, True, True, True]


@pytest.mark.parametrize(("side", "batch", "scaled"), [("L", (), False), ("R", (2,), True)])
@pytest.mark.parametrize("letter", LAPACK)
def test_trsm(run, letter, side, batch, scaled):
    dtype = LAPACK[letter]
    a = normal((*batch, 3, 3), dtype) + 4 * np.eye(3, dtype=np.float32)
    b = normal((*batch, *((3, 2) if side == "L" else (2, 3))), dtype, seed=1)
    inputs = [a, b, normal((), dtype, seed=2)][: 2 + scaled]
    forms = list(itertools.product("LU", "NTC", "NU"))
    orders = layouts([column_major(x.ndim) for x in inputs], [column_major(b.ndim)])
    attributes = [f"{flags(side=side, uplo=u, trans_x=t, diag=d)}, {orders}" for u, t, d in forms]
    results = run(calls(f"lapack_{letter}trsm_ffi", inputs, [type_of(b)], *attributes), inputs)
    for (uplo, trans, diag), result in zip(forms, results, strict=True):
        m = (np.tril if uplo == "L" else np.triu)(wide(a))
        m = np.where(np.eye(3), 1, m) if diag == "U" else m
        inverse = np.linalg.inv({"N": m, "T": m.mT, "C": m.conj().mT}[trans])
        expected = inverse @ b if side == "L" else b @ inverse
        assert_close(result, expected * inputs[2] if scaled else expected)


def stored_as(x, order):
    """The tensor whose buffer, in this layout, holds `x` in column-major order."""
    major_first = list(order[::-1])
    return x.mT.reshape([x.shape[d] for d in major_first]).transpose(np.argsort(major_first))


def assert_same_as_lapack(run, text, inputs, dynamic):
    jnp.linalg.cholesky(np.eye(2))  # This loads LAPACK's routines.
    expected = on_xla(text, inputs)
    options = ["--input-shape=5"] if dynamic else []
    text = text.replace("tensor<5x", "tensor<?x") if dynamic else text
    for actual, wanted in zip(run(text, inputs, *options), expected, strict=True):
        assert_close(actual, wanted)


@pytest.mark.parametrize(
    ("order", "dynamic"),
    [
        (None, False),
        ((1, 0), False),
        ((2, 1, 0), True),
        ((0, 1, 2), False),
        ((1, 0, 2), True),
        ((2, 3, 0, 1), False),
        ((0, 3, 1, 2), True),
    ],
    ids=str,
)
def test_lapack_sees_buffers_whatever_their_layouts(run, order, dynamic):
    batch = (5, 2)[: len(order) - 2] if order else (5,)
    rank, m = len(batch) + 2, normal((*batch, 3, 3), "complex<f32>")
    a = stored_as(m * ~np.eye(3, dtype=bool) + 9 * np.eye(3, dtype="f"), order or (2, 1, 0))
    b = normal((*batch, 3, 2), "complex<f32>", seed=1)
    others = [order, tuple(range(rank))]

    def settings(operands, results, **letters):
        given = f", {layouts(operands, results)}" if order else ""
        return flags(**letters) + given

    # A program for each, as XLA merges calls that differ only in the layouts of their results.
    types = [type_of(a), tensor(batch, element_type("i32"))]
    for other, uplo in zip(others, "LU", strict=True):
        given = settings([order], [other, range(rank - 2)], uplo=uplo)
        assert_same_as_lapack(run, calls("lapack_cpotrf_ffi", [a], types, given), [a], dynamic)
    for right, trans in zip(others, "NC", strict=True):
        given = settings([order, right], [order], side="L", uplo="U", trans_x=trans, diag="N")
        text = calls("lapack_ctrsm_ffi", [a, b], [type_of(b)], given)
        assert_same_as_lapack(run, text, [a, b], dynamic)


def test_exported_cholesky_solve_with_a_dynamic_batch(run):
    def solve(a, b):
        return jax.lax.linalg.triangular_solve(
            jnp.linalg.cholesky(a), b, left_side=True, lower=True
        )

    m, b = normal((2, 3, 3)), normal((2, 3, 1))
    a = m @ m.mT + np.eye(3, dtype=np.float32)
    [result] = run(exported(solve, "b,3,3", "b,3,1"), [a, b], "--input-shape=2")
    assert_close(result, np.linalg.solve(np.linalg.cholesky(wide(a)), b))


@pytest.mark.parametrize("dtype", ["f32", "i32"])
def test_top_k_keeps_the_order_of_ties(run, dtype):
    x = np.array([[1, 3, 3, -2, 1], [0, 0, 0, 7, -7]], element_type(dtype).numpy)
    forms = [f"mhlo.attributes = {{k = 3{more}}}" for more in ("", ", largest = false")]
    results = run(calls("mhlo.topk", [x], [type_of(x[:, :3]), "tensor<2x3xi32>"], *forms), [x])
    for keys, values, indices in ((-x, *results[:2]), (x, *results[2:])):
        np.testing.assert_array_equal(indices, np.argsort(keys, stable=True)[:, :3])
        np.testing.assert_array_equal(values, np.take_along_axis(x, indices, 1))


@pytest.mark.parametrize(
    ("function", "sign", "axis", "least"),
    [
        (lambda x: jax.lax.top_k(x, 2), -1, 1, 2),
        (lambda x: jax.lax.top_k(x, x.shape[0]), -1, 1, 3),
        (lambda x: jax.lax.approx_max_k(x, 2), -1, 1, 2),
        (lambda x: jax.lax.approx_max_k(x, x.shape[0]), -1, 1, 3),
        (lambda x: jax.lax.approx_min_k(x.T, 2, reduction_dimension=0), 1, 0, 2),
        (lambda x: jax.lax.approx_max_k(x, 2, aggregate_to_topk=False), -1, 1, 2),
    ],
)
def test_exported_top_k(run, function, sign, axis, least):
    x = normal((3, 600))
    scope = jax.export.SymbolicScope(["b <= 600"])
    spec = jax.ShapeDtypeStruct(jax.export.symbolic_shape("b,600", scope=scope), np.float32)
    text = jax.export.export(jax.jit(function))(spec).mlir_module()
    values, indices = run(text, [x], "--input-shape=3")
    x = x if axis else x.T
    assert values.shape[axis] >= least
    expected = np.argsort(sign * x, axis).take(range(values.shape[axis]), axis)
    np.testing.assert_array_equal(indices, expected)
    np.testing.assert_array_equal(values, np.take_along_axis(x, expected, axis))


@pytest.mark.parametrize(
    "name", ["acos", "acosh", "asin", "asinh", "atan", "atanh", "cosh", "erf", "sinh", "tan"]
)
def test_encoded_functions(run, name):
    x = np.linspace(-0.9, 0.9, 7, dtype=np.float32) + np.float32(2 * (name == "acosh"))
    [result] = run(calls(f"mhlo.{name}", [x], [type_of(x)], "mhlo.version = 1"), [x])
    assert_close(result, [getattr(math, name)(value) for value in x])


def test_exported_dynamic_window(run):
    def running_sum(x):
        return jax.lax.reduce_window(x, 0.0, jax.lax.add, x.shape, (1,), [(x.shape[0] - 1, 0)])

    x = normal((5,))
    text = exported(running_sum, "b")
    assert "dynamic_reduce_window" in text
    assert_close(run(text, [x], "--input-shape=5")[0], np.cumsum(wide(x)))


@pytest.mark.parametrize("rows", [1, 3])
def test_chlo_lowered_on_dynamic_shapes_holds_at_any_size(run, cli, program, rows):
    program.write_text("""
      func.func @main(%x: tensor<?x4xf32>, %y: tensor<?x1xf32>) -> tensor<?x4xf32> {
        %0 = chlo.erf %x : tensor<?x4xf32> -> tensor<?x4xf32>
        %1 = chlo.broadcast_add %0, %y : (tensor<?x4xf32>, tensor<?x1xf32>) -> tensor<?x4xf32>
        return %1 : tensor<?x4xf32>
      }""")
    lowered = cli(program, "--legalize-chlo").out
    assert "chlo." not in lowered
    x, y = normal((rows, 4)), normal((3, 1), seed=1)
    [result] = run(lowered, [x, y], f"--input-shape=arg0={rows}x4,arg1=3x1")
    assert_close(result, np.vectorize(math.erf)(wide(x)) + y)


def test_violated_assertion_gives_its_own_message(cli, program):
    program.write_text(exported(jnp.add, "b,2", "b,2"))
    code, out, err = cli(program, "--refine-shapes", "--input-shape=arg0=3x2,arg1=4x2")
    assert (code, out) == (1, "")
    assert "Found inconsistency between dimension size args[1].shape[0] (= 4)" in err


@pytest.mark.parametrize("flags", ["--inline", "--optimize", "--precompile --input-shape=2"])
def test_dynamic_export_keeps_the_names_of_its_arguments(cli, program, flags):
    program.write_text(exported(lambda tokens, mask: tokens * mask, "b,4", "b,4"))
    out = cli(program, *flags.split()).out
    [signature] = [line for line in out.splitlines() if "func.func" in line]
    assert re.findall(r'loc\("(\w+)"\)', signature) == ["tokens", "mask"]
