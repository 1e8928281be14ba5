"""The routines of linear algebra that JAX calls: LAPACK's, those of the GPUs, and the TPU's."""

from collections.abc import Sequence

from hlo_opt import DYNAMIC, CustomCall, Node
from hlo_opt import ops as o

from ..analysis.names import FRONTEND
from ..builders import I32, entries, greatest
from ..linalg import elimination, householder, jacobi
from ..linalg.matrix import COLUMN, ROW, Matrix, where
from .routines import GPUS, Routine, lapack, routine, solver
from .signatures import as_results, data_operands

_TRANSPOSES = {"N": "NO_TRANSPOSE", "T": "TRANSPOSE", "C": "ADJOINT"}


@routine(*lapack("potrf"), *solver("potrf"))
def lower_potrf(call: CustomCall) -> Sequence[Node]:
    """@lapack_?potrf_ffi(a) -> cholesky(a) over one triangle of a, and the first bad pivot"""
    potrf = Routine(call, 1, is_square=True)
    [a], is_lower = potrf.operands, potrf.is_lower
    factor = Matrix.of(_annotated(call, o.cholesky(a, is_lower)))
    is_other = factor.rows < factor.columns if is_lower else factor.rows > factor.columns
    # A compiler that fills a failed factor with NaN, as XLA does, makes that pivot the first.
    info = (~(factor.real.diagonal() > 0)).first() + 1
    return potrf.results(where(is_other, Matrix.of(a), factor), info)


@routine(*lapack("trsm"))
def lower_trsm(call: CustomCall) -> Sequence[Node]:
    """@lapack_?trsm_ffi(a, b, alpha) -> triangular_solve(a, alpha * b)"""
    trsm = Routine(call, 2, 3, is_square=True)
    (a, b, *alpha), left = trsm.operands, trsm.letter("side", "LR") == "L"
    free = b.rank - 1 if left else b.rank - 2
    square = b.type.with_shape(a.shape[-1] if d == free else n for d, n in enumerate(b.shape))
    if not a.type.may_equal(square):
        call.fail(f"{a.type} cannot stand on the {'left' if left else 'right'} of {b.type}")
    if alpha and alpha[0].type is not a.type.with_shape(()):
        call.fail(f"expected alpha to be {a.type.with_shape(())}, but got {alpha[0].type}")
    solution = o.triangular_solve(
        a,
        b * alpha[0] if alpha else b,
        left_side=left,
        lower=trsm.is_lower,
        unit_diagonal=trsm.letter("diag", "NU") == "U",
        transpose_a=_TRANSPOSES[trsm.letter("trans_x", "NTC")],
    )
    return trsm.results(_annotated(call, solution))


def _annotated(call: CustomCall, node: Node) -> Node:
    """Gives a new op the call's front-end attributes, but for the one that describes the call."""
    entries = call.node.annotations.get(FRONTEND, {})
    if kept := {name: value for name, value in entries.items() if name != "num_batch_dims"}:
        node.annotations = {FRONTEND: kept}
    return node


@routine(*lapack("getrf"), *solver("getrf"), "LuDecomposition")
def lower_getrf(call: CustomCall) -> Sequence[Node]:
    """@lapack_?getrf_ffi(a) -> Gaussian elimination with partial pivoting"""
    getrf = Routine(call, 1)
    factors, pivots = elimination.lu(a := Matrix.of(*getrf.operands))
    if call.target == "LuDecomposition":
        return getrf.results(factors, pivots, elimination.permutation_of(pivots, a.shape[ROW]))
    diagonal = factors.diagonal().lines(ROW, 0, pivots.shape[ROW])
    return getrf.results(factors, pivots + 1, _first_zero(diagonal))


def _first_zero(pivots: Matrix) -> Matrix:
    """LAPACK's `info` for a singular matrix, which counts from 1."""
    return pivots.magnitude.equals(0).first() + 1


@routine(*(f"{gpu}_lu_pivots_to_permutation" for gpu in GPUS))
def lower_pivots_to_permutation(call: CustomCall) -> Sequence[Node] | None:
    """@cu_lu_pivots_to_permutation(pivots) -> iota, with each row exchanged for its pivot's"""
    [pivots] = data_operands(call, 1)
    if pivots.dtype is not I32 or not pivots.rank or [t.rank for t in call.types] != [pivots.rank]:
        call.fail(f"expected vectors of i32, but got {pivots.type} and {call.types}")
    size: o.Extent = call.types[0].shape[-1]
    if places := call.config.get("indices_of_shape_operands"):
        size = entries(call.operands[places[0]])[-1]
    elif size == DYNAMIC:
        return None
    return as_results(call, [elimination.permutation_of(Matrix.of_vectors(pivots), size).tensor(1)])


@routine(*lapack("gtsv"), *(f"{gpu}sparse_gtsv2_ffi" for gpu in GPUS))
def lower_gtsv(call: CustomCall) -> Sequence[Node]:
    """@lapack_?gtsv_ffi(dl, d, du, b) -> elimination with partial pivoting, two rows at a time"""
    gtsv = Routine(call, 4)
    *diagonals, b = gtsv.operands
    for diagonal in diagonals:
        gtsv.expect(diagonal, b.type.with_shape(b.shape[:-1]))
    x, info = Matrix.of(b), Matrix.of(b).filled(0, 1, 1, I32)
    if b.shape[ROW]:
        below, middle, above = map(Matrix.of_vectors, diagonals)
        x, pivots = elimination.solve_tridiagonal(below, middle, above, x)
        info = _first_zero(pivots)
    return gtsv.results(None, None, None, x, info) if "lapack" in call.target else gtsv.results(x)


@routine(*lapack("geqrf"), *solver("geqrf"), "Qr")
def lower_geqrf(call: CustomCall) -> Sequence[Node]:
    """@lapack_?geqrf_ffi(a) -> a Householder reflection for each column"""
    geqrf = Routine(call, 1)
    return geqrf.results(*householder.qr(Matrix.of(*geqrf.operands)))


@routine(*lapack("geqp3"), *(f"{gpu}hybrid_geqp3" for gpu in GPUS))
def lower_geqp3(call: CustomCall) -> Sequence[Node]:
    """@lapack_?geqp3_ffi(a, leading) -> a Householder reflection for each longest column"""
    geqp3 = Routine(call, 2)
    a, leading = geqp3.operands
    geqp3.expect(leading, a.type.with_shape([*a.shape[:-2], a.shape[-1]]).with_dtype(I32))
    factors, taus, order = householder.pivoted_qr(Matrix.of(a), Matrix.of_vectors(leading))
    return geqp3.results(factors, order + 1, taus)


@routine(*lapack("orgqr", "ungqr"), *solver("orgqr"), "ProductOfElementaryHouseholderReflectors")
def lower_orgqr(call: CustomCall) -> Sequence[Node]:
    """@lapack_?orgqr_ffi(a, taus) -> the identity, reflected by each column of a"""
    orgqr = Routine(call, 2)
    a, taus = _reflections(orgqr)
    return orgqr.results(householder.multiply_by_q(a, taus, a.identity(*a.shape[ROW:])))


@routine(*lapack("ormqr", "unmqr"), *solver("ormqr"))
def lower_ormqr(call: CustomCall) -> Sequence[Node]:
    """@lapack_?ormqr_ffi(a, taus, c) -> c, reflected by each column of a"""
    ormqr = Routine(call, 3)
    (a, taus), c, left = _reflections(ormqr), ormqr.operands[2], ormqr.switch("left")
    *batch, m, _ = ormqr.operands[0].shape
    ormqr.expect(
        c, ormqr.operands[0].type.with_shape([*batch, *[m, DYNAMIC][:: 1 if left else -1]])
    )
    x, is_adjoint = Matrix.of(c), ormqr.switch("transpose") == left  # c Q is (Qᴴ cᴴ)ᴴ.
    x = householder.multiply_by_q(a, taus, x if left else x.H, is_adjoint)
    return ormqr.results(x if left else x.H)


def _reflections(called: Routine) -> tuple[Matrix, Matrix]:
    a, taus = called.operands[:2]
    called.expect(taus, a.type.with_shape([*a.shape[:-2], DYNAMIC]))
    if any(DYNAMIC != n < taus.shape[-1] for n in a.shape[ROW:]):
        called.call.fail(f"{a.type} cannot hold {taus.shape[-1]} reflections")
    return Matrix.of(a), Matrix.of_vectors(taus)


@routine(*lapack("gehrd"))
def lower_gehrd(call: CustomCall) -> Sequence[Node] | None:
    """@lapack_?gehrd_ffi(a) -> a Householder reflection from both sides for each column"""
    gehrd = Routine(call, 1, is_square=True)
    a = Matrix.of(*gehrd.operands)
    if (call.config.get("low"), call.config.get("high")) != (1, a.shape[ROW]):
        return None
    return gehrd.results(*householder.hessenberg(a), a.filled(0, 1, 1, I32))


@routine(*lapack("sytrd", "hetrd"), *solver("sytrd"))
def lower_sytrd(call: CustomCall) -> Sequence[Node]:
    """@lapack_?sytrd_ffi(a) -> the Hessenberg form of the matrix that one triangle stands for"""
    sytrd = Routine(call, 1, is_square=True)
    a = Matrix.of(*sytrd.operands)
    a = a if sytrd.is_lower else a.reversed(ROW, COLUMN)
    reduced, taus = householder.hessenberg(jacobi.hermitian(a))
    below = where(a.rows.equals(a.columns + 1), reduced.real, 0).sum(ROW).T
    vectors = [reduced.real.diagonal(), below.lines(ROW, 0, greatest(a.shape[ROW] - 1, 0)), taus]
    a = where(a.rows < a.columns, a, where(a.rows > a.columns, reduced, reduced.real))
    if not sytrd.is_lower:
        a, vectors = a.reversed(ROW, COLUMN), [x.reversed(ROW) for x in vectors]
    return sytrd.results(a, *vectors, a.filled(0, 1, 1, I32))


@routine(*lapack("syevd", "heevd"), *solver("syevd"), "Eigh")
def lower_syevd(call: CustomCall) -> Sequence[Node]:
    """@lapack_?syevd_ffi(a) -> Jacobi rotations from both sides, until a is diagonal"""
    syevd = Routine(call, 1, is_square=True)
    a = Matrix.of(*syevd.operands)
    vectors, values, is_valid = jacobi.eigh(jacobi.hermitian(a if syevd.is_lower else a.H))
    return syevd.results(vectors, values, *[_info(is_valid)] * (call.target != "Eigh"))


@routine(*lapack("gesdd"), *lapack("gesvd"), *solver("gesdd", "gesvd", "gesvdj", "gesvdp"))
def lower_gesvd(call: CustomCall) -> Sequence[Node]:
    """@lapack_?gesdd_ffi(a) -> Jacobi rotations of the columns, until they are orthogonal"""
    gesvd = Routine(call, 1)
    if call.target.startswith("lapack_"):
        mode = gesvd.letter("mode", "ASN")
    else:
        mode = (
            ("A" if gesvd.switch("full_matrices") else "S") if gesvd.switch("compute_uv") else "N"
        )
    u, values, v, is_valid = jacobi.svd(Matrix.of(*gesvd.operands), is_full=mode == "A")
    factors = [u, v if call.target.endswith(("gesvdj_ffi", "gesvdp_ffi")) else v.H]
    factors = factors[::-1] if call.config.get("transposed") else factors
    return gesvd.results(None, values, *([None] * 2 if mode == "N" else factors), _info(is_valid))


def _info(is_valid: Matrix) -> Matrix:
    return where(is_valid, 0, is_valid.filled(1, 1, 1, I32))
