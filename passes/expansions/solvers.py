"""Cholesky factors and triangular systems, as loops that eliminate one column at a time."""

import math

from hlo_opt import Node, element_type, expansion
from hlo_opt import ops as o
from hlo_opt.patterns import LEFT, LOWER, TRANSPOSITION, UNIT, A, B

from .indices import I32, repeat

ROW, COLUMN = -2, -1


@expansion(o.cholesky(A, LOWER))
def expand_cholesky(a: Node, lower: bool) -> Node:
    """cholesky(a) -> for each j: l = a[:, j] / sqrt(a[j, j]); a -= l · lᴴ; a[:, j] = l"""
    if not a.size:
        return a
    n = a.shape[ROW]

    def eliminate(j: Node, x: Node) -> list[Node]:
        column = _line(x, COLUMN, j)
        pivot = _real(_line(column, ROW, j))
        root = _over(
            o.cast(o.select(o.compare(pivot, 0, "GT"), o.sqrt(pivot), math.nan), x.dtype), column
        )
        below = o.select(_is(column, ROW, "GT", j), column / root, 0)
        column = o.select(_is(column, ROW, "EQ", j), root, below)
        rest = x - _over(column, x) * _over(_flip(_conjugate(column)), x)
        return [_advance(x, COLUMN, j, _over(column, x), "GT", rest)]

    [factor] = repeat(n, eliminate, _widen(a if lower else _flip(a)))
    # A failure reaches the last pivot. Callers expect it to fill the matrix, as it does on XLA.
    last = o.constant(n - 1, I32)
    corner = _over(_real(_line(_line(factor, COLUMN, last), ROW, last)), factor)
    factor = o.select(o.compare(corner, corner, "EQ"), factor, math.nan)
    return o.cast(factor if lower else _flip(factor), a.dtype)


@expansion(o.triangular_solve(A, B, LEFT, LOWER, UNIT, TRANSPOSITION))
def expand_triangular_solve(
    a: Node, b: Node, left: bool, lower: bool, unit: bool, transposition: str
) -> Node:
    """triangular_solve(a, b) -> for each j: b[j] /= a[j, j]; b[later] -= a[later, j] · b[j]"""
    if not b.size:
        return b
    a, n = _widen(a), a.shape[ROW]
    if transposition == "ADJOINT":
        a = _conjugate(a)
    if (transposition != "NO_TRANSPOSE") == left:  # x · a = b is aᵀ · xᵀ = bᵀ.
        a, lower = _flip(a), not lower

    def substitute(step: Node, x: Node) -> list[Node]:
        j = step if lower else n - 1 - step
        column, row = _line(a, COLUMN, j), _line(x, ROW, j)
        row = _over(row if unit else row / _over(_line(column, ROW, j), row), x)
        return [_advance(x, ROW, j, row, "GT" if lower else "LT", x - _over(column, x) * row)]

    [x] = repeat(n, substitute, _widen(b if left else _flip(b)))
    return o.cast(x if left else _flip(x), b.dtype)


def _advance(x: Node, axis: int, j: Node, line: Node, later: str, rest: Node) -> Node:
    """`x` with `line` at `j`, and `rest` in the lines that are still to come."""
    return o.select(_is(x, axis, "EQ", j), line, o.select(_is(x, axis, later, j), rest, x))


def _is(x: Node, axis: int, direction: str, j: Node) -> Node:
    """How each element's row or column compares with `j`."""
    return o.compare(o.iota(x.shape, I32, x.rank + axis), j, direction)


def _line(x: Node, axis: int, j: Node) -> Node:
    """Row or column `j` of each matrix, as a matrix."""
    starts, sizes = [o.constant(0, I32)] * x.rank, list(x.shape)
    starts[axis], sizes[axis] = j, 1
    return o.dynamic_slice(x, starts, sizes)


def _over(line: Node, x: Node) -> Node:
    return o.broadcast_in_dim(line, x.shape, range(x.rank))


def _flip(x: Node) -> Node:
    return o.transpose(x, [*range(x.rank - 2), x.rank - 1, x.rank - 2])


def _widen(x: Node) -> Node:
    return x if x.dtype.bits >= 32 else o.cast(x, element_type("f32"))


def _real(x: Node) -> Node:
    return o.real(x) if x.dtype.is_complex else x


def _conjugate(x: Node) -> Node:
    return o.complex_(o.real(x), -o.imag(x)) if x.dtype.is_complex else x
