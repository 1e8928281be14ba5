"""The lowerings of linear algebra, on hard matrices, beside LAPACK as JAX calls it."""

from functools import cache

import jax
import numpy as np
import pytest
from jax.lax import linalg
from running import run

from hlo_opt import optimize

DTYPES = ["float32", "float64", "complex64"]
SHAPES = [(9, 9), (12, 5), (4, 7)]
CASES = pytest.mark.parametrize(("shape", "dtype"), [*zip(SHAPES, DTYPES, strict=True)])


@pytest.fixture(autouse=True)
def doubles():
    with jax.enable_x64(True):
        yield


@cache
def hard(m, n, dtype):
    """A batch: ordinary, ill-conditioned, rank-deficient, graded, huge, tiny and degenerate."""
    random, info, k = np.random.default_rng(m * n), np.finfo(dtype), min(m, n)

    def normal(*shape):
        return random.normal(size=shape) + (1j * random.normal(size=shape) if "c" in dtype else 0)

    def with_singular_values(values):
        return np.linalg.qr(normal(m, k))[0] * values @ np.linalg.qr(normal(n, k))[0].T

    return np.stack(
        [
            normal(m, n),
            with_singular_values(np.geomspace(1, info.eps, k)),
            with_singular_values(np.arange(k) < k // 2),
            normal(m, n) * np.geomspace(1, info.eps**2, n),
            normal(m, n) * float(info.max) ** 0.75,
            normal(m, n) * float(info.tiny) ** 0.75,
            np.ones((m, n)),
            np.zeros((m, n)),
            np.eye(m, n)[::-1],
        ]
    ).astype(dtype)


def lowered(function, *arrays, platform="cpu"):
    text = jax.jit(function).trace(*arrays).lower(lowering_platforms=(platform,)).as_text()
    assert "custom_call" in text
    return run(optimize(text, "precompile{target=xla}").text, *arrays, engine="xla")


def assert_small(error, a, size=None):
    """Within a few roundings of the largest element of each matrix, or else of `size`."""
    size = abs(a).max((1, 2)) if size is None else size
    worst = abs(error).reshape(len(a), -1).max(1)
    assert (worst <= 4 * max(a.shape[1:]) * np.finfo(a.dtype).eps * size).all(), worst


def assert_orthonormal(q, a):
    assert_small(q.conj().mT @ q - np.eye(q.shape[-1]), a, 1)


def assert_like_lapack(function, *arrays, platform="cpu"):
    wanted = jax.tree.leaves(jax.jit(function)(*arrays))
    for got, want in zip(lowered(function, *arrays, platform=platform), wanted, strict=True):
        np.testing.assert_allclose(got, want, rtol=2e-4, atol=2e-5)


@CASES
def test_lu(shape, dtype):
    a, k = hard(*shape, dtype), min(shape)
    factors, pivots, order = lowered(linalg.lu, a)
    lower, upper = np.tril(factors, -1)[..., :k] + np.eye(shape[0], k), np.triu(factors)[:, :k]
    assert_small(lower @ upper - np.take_along_axis(a, order[..., None], 1), a)
    assert abs(lower).max() < 1.5
    np.testing.assert_array_equal(pivots[[0, 4, -2, -1]], linalg.lu(a)[1][[0, 4, -2, -1],])


@CASES
@pytest.mark.parametrize("pivoting", [False, True])
def test_qr(shape, dtype, pivoting):
    a = hard(*shape, dtype)
    q, r, *order = lowered(lambda a: linalg.qr(a, pivoting=pivoting), a)
    assert_orthonormal(q, a)
    assert_small(q @ r - (np.take_along_axis(a, order[0][:, None], 2) if order else a), a)
    assert_small((r - linalg.qr(a, pivoting=pivoting)[1])[:1], a[:1])


@pytest.mark.parametrize(("n", "dtype"), [(16, "float32"), (40, "float64"), (6, "complex64")])
def test_eigh(n, dtype):
    a = hard(n, n, dtype)
    a = np.concatenate([a + a.conj().mT, a[:4] @ a[:4].conj().mT])
    vectors, values = lowered(linalg.eigh, a)
    assert_orthonormal(vectors, a)
    assert_small(a @ vectors - vectors * values[:, None], a)
    assert_small(values - linalg.eigh(a)[1], a, abs(values).max(1))


@CASES
@pytest.mark.parametrize("is_full", [False, True])
def test_svd(shape, dtype, is_full):
    a, k = hard(*shape, dtype), min(shape)
    u, values, vh = lowered(lambda a: linalg.svd(a, full_matrices=is_full), a)
    assert_orthonormal(u, a)
    assert_orthonormal(vh.mT, a)
    assert_small(u[..., :k] * values[:, None] @ vh[:, :k] - a, a)
    assert_small(values - linalg.svd(a, compute_uv=False), a, values[:, 0])


def test_a_matrix_that_is_not_finite_spoils_only_its_own_results():
    a = np.stack([np.eye(3, dtype="f4")] * 3)
    a[0, 1, 0], a[1, 2, 2] = np.nan, np.inf
    for values in lowered(lambda a: (linalg.eigh(a)[1], linalg.svd(a, compute_uv=False)), a):
        np.testing.assert_array_equal(values, [[np.nan] * 3, [np.nan] * 3, [1] * 3])


def test_info_counts_to_the_first_zero_pivot():
    def info(a):
        types = [jax.ShapeDtypeStruct(*x) for x in [(a.shape, "f4"), ((2, 3), "i4"), ((2,), "i4")]]
        return jax.ffi.ffi_call("lapack_sgetrf_ffi", types)(a)[2]

    a = np.stack([np.eye(3), np.diag([1, 0, 0])]).astype("f4")
    assert lowered(info, a)[0].tolist() == [0, 2]


def test_tridiagonal_solve_pivots_and_reports_a_singular_matrix():
    below, diagonal, above, b = np.random.default_rng(0).normal(size=(4, 3, 6, 2))
    diagonal[0], diagonal[1], below[1] = 0, 0, 0
    assert_like_lapack(linalg.tridiagonal_solve, below[..., 0], diagonal[..., 0], above[..., 0], b)


def test_reductions_to_condensed_forms():
    def reductions(a):
        return linalg.hessenberg(a), linalg.tridiagonal(a), linalg.tridiagonal(a, lower=False)

    assert_like_lapack(reductions, hard(5, 5, "complex64")[:1])


@pytest.mark.skipif(not hasattr(linalg, "ormqr"), reason="this JAX does not emit the call")
def test_multiplying_by_q():
    def products(a):
        factors = jax.numpy.linalg.qr(a[..., :3], "raw")
        sides = [{"left": left, "transpose": t} for left in (False, True) for t in (False, True)]
        return [linalg.ormqr(factors[0].mT, factors[1], a, **side) for side in sides]

    assert_like_lapack(products, hard(5, 5, "complex64")[:1])


@pytest.mark.parametrize("platform", ["cuda", "tpu"])
def test_other_platforms(platform):
    def everything(a):
        square = a[..., :4]
        positive = square @ square.conj().mT + np.eye(4, dtype="f4")
        vectors, values = linalg.eigh(
            positive + np.tri(4, k=-1), lower=False, symmetrize_input=False
        )
        results = [linalg.lu(a), linalg.qr(a), linalg.cholesky(positive), abs(vectors), values]
        u, s, vh = linalg.svd(a, full_matrices=False)
        return results, s, u * s[:, None] @ vh, linalg.tridiagonal_solve(*a.mT[0, :3], square[0])

    assert_like_lapack(everything, hard(4, 7, "complex64")[:1], platform=platform)


@pytest.mark.parametrize("shape", [(4, 7), (7, 4)])
def test_the_gpu_routine_that_takes_only_tall_matrices(shape):
    def product(a):
        u, s, vh = linalg.svd(a, full_matrices=False, algorithm=linalg.SvdAlgorithm.QR)
        return s, u * s[:, None] @ vh

    assert_like_lapack(product, hard(*shape, "complex64")[:1], platform="cuda")


def test_the_code_does_not_grow_with_the_matrix():
    def lines(n):
        everything = jax.jit(lambda a: (linalg.lu(a), linalg.qr(a), linalg.eigh(a), linalg.svd(a)))
        return optimize(everything.lower(np.eye(n, dtype="f4")), "legalize").text.count("\n")

    assert lines(5) == lines(500)
