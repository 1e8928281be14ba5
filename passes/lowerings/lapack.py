"""The LAPACK routines that StableHLO has an op for, as JAX calls them on the CPU."""

from collections.abc import Sequence

from hlo_opt import CustomCall, Node, custom_call, element_type
from hlo_opt import ops as o

from ..analysis.names import FRONTEND
from .column_major import as_read, as_written
from .signatures import as_results, checked, data_operands

I32 = element_type("i32")
_TYPES = {"s": "f32", "d": "f64", "c": "complex<f32>", "z": "complex<f64>"}
_TRANSPOSES = {"N": "NO_TRANSPOSE", "T": "TRANSPOSE", "C": "ADJOINT"}


@custom_call(*(f"lapack_{letter}potrf_ffi" for letter in _TYPES), consumes=[FRONTEND])
def lower_potrf(call: CustomCall) -> Sequence[Node]:
    """@lapack_?potrf_ffi(a) -> cholesky(a) over one triangle of a, and the first bad pivot"""
    [a] = data_operands(call, 1)
    _check_square(call, a)
    lower = _flag(call, "uplo", "LU") == "L"
    [a] = as_read(call, [a])
    factor = _annotated(call, o.cholesky(a, lower))

    matrix = [a.rank - 2, a.rank - 1]
    row, column = (o.ramp(o.extents(a), I32, d) for d in matrix)
    result = o.select(o.compare(row, column, "GE" if lower else "LE"), factor, a)

    # A compiler that fills a failed factor with NaN, as XLA does, makes that pivot the first.
    is_positive = o.compare(o.real(factor) if a.dtype.is_complex else factor, 0, "GT")
    none = I32.limits[1]
    bad = o.select(o.compare(row, column, "EQ") & ~is_positive, row + 1, none)
    first = o.reduce_with(o.minimum, bad, none, matrix)
    return _results(call, result, o.select(o.compare(first, none, "EQ"), 0, first))


@custom_call(*(f"lapack_{letter}trsm_ffi" for letter in _TYPES), consumes=[FRONTEND])
def lower_trsm(call: CustomCall) -> Sequence[Node]:
    """@lapack_?trsm_ffi(a, b, alpha) -> triangular_solve(a, alpha * b)"""
    a, b, *alpha = data_operands(call, 2, 3)
    _check_square(call, a)
    left = _flag(call, "side", "LR") == "L"
    free = b.rank - 1 if left else b.rank - 2
    square = b.type.with_shape(a.shape[-1] if d == free else n for d, n in enumerate(b.shape))
    if not a.type.may_equal(square):
        call.fail(f"{a.type} cannot stand on the {'left' if left else 'right'} of {b.type}")
    if alpha and alpha[0].type is not a.type.with_shape(()):
        call.fail(f"expected alpha to be {a.type.with_shape(())}, but got {alpha[0].type}")
    a, b, *alpha = as_read(call, [a, b, *alpha])
    solution = o.triangular_solve(
        a,
        b * alpha[0] if alpha else b,
        left_side=left,
        lower=_flag(call, "uplo", "LU") == "L",
        unit_diagonal=_flag(call, "diag", "NU") == "U",
        transpose_a=_TRANSPOSES[_flag(call, "trans_x", "NTC")],
    )
    return _results(call, _annotated(call, solution))


def _results(call: CustomCall, *values: Node) -> Sequence[Node]:
    return as_results(call, as_written(call, *checked(call, values)))


def _check_square(call: CustomCall, a: Node) -> None:
    dtype = _TYPES[call.target.removeprefix("lapack_")[0]]
    flipped = a.type.with_shape([*a.shape[:-2], *a.shape[:-3:-1]])
    if a.rank < 2 or a.dtype.name != dtype or not a.type.may_equal(flipped):
        call.fail(f"expected square matrices of {dtype}, but got {a.type}")


def _flag(call: CustomCall, name: str, letters: str) -> str:
    """JAX writes each of LAPACK's letters as its character code."""
    code = call.config.get(name)
    found = [letter for letter in letters if ord(letter) == code]
    if not found:
        choices = " or ".join(f"{ord(letter)} ('{letter}')" for letter in letters)
        call.fail(f"expected {name} to be {choices}, but got {'none' if code is None else code}")
    return found[0]


def _annotated(call: CustomCall, node: Node) -> Node:
    """Gives a new op the call's front-end attributes, but for the one that describes the call."""
    entries = call.node.annotations.get(FRONTEND, {})
    if kept := {name: value for name, value in entries.items() if name != "num_batch_dims"}:
        node.annotations = {FRONTEND: kept}
    return node
