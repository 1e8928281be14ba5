"""Gaussian elimination and its kin, one column at a time."""

import math

from hlo_opt import Node
from hlo_opt.ops import Extent

from ..builders import I32, index, least
from .matrix import COLUMN, ROW, Matrix, for_each, or_nan, sqrt, where


def first_largest(sizes: Matrix, j: Node) -> Matrix:
    """The row, from `j` on, of the largest element of a column. Row `j` if one is NaN."""
    is_left = sizes.rows >= j
    return (is_left & ~(sizes < where(is_left, sizes, 0).max(ROW))).first()


def swap_rows(a: Matrix, j: Node, p: Matrix) -> Matrix:
    """Exchanges row `j` with row `p`, which is another for each matrix."""
    is_p = a.rows.equals(p)
    return where(a.rows.equals(j), where(is_p, a, 0).sum(ROW), where(is_p, a.row(j), a))


def lu(a: Matrix) -> list[Matrix]:
    """L and U in one matrix, and the row that each step took as its pivot, counted from 0."""
    count = least(*a.shape[ROW:])

    def eliminate(j: Node, a: Matrix, pivots: Matrix) -> list[Matrix]:
        p = first_largest(a.column(j).magnitude, j)
        a = swap_rows(a, j, p)
        top, column = a.row(j), a.column(j)
        pivot = top.column(j)
        factors = where(pivot.magnitude.equals(0), column, column / pivot)
        rest = where(a.columns > j, a - factors * top, where(a.columns < j, a, factors))
        return [where(a.rows > j, rest, a), where(pivots.rows.equals(j), p, pivots)]

    return for_each(count, eliminate, a, a.filled(0, count, 1, I32))


def permutation_of(pivots: Matrix, size: Extent) -> Matrix:
    """The order of the rows after the exchanges that `lu` made."""
    zeros = pivots.filled(0, size, 1)
    return for_each(
        pivots.shape[ROW], lambda j, x: [swap_rows(x, j, pivots.row(j))], zeros + zeros.rows
    )[0]


def cholesky(a: Matrix) -> Matrix:
    """The lower factor, from the lower triangle. All NaN if a pivot is not positive, as on XLA."""

    def eliminate(j: Node, a: Matrix) -> list[Matrix]:
        column = a.column(j)
        pivot = column.row(j).real
        root = where(pivot > 0, sqrt(pivot), math.nan)
        column = where(a.rows.equals(j), root, where(a.rows > j, column / root, 0))
        return [where(a.columns > j, a - column * column.H, where(a.columns < j, a, column))]

    [factor] = for_each(a.shape[ROW], eliminate, a)
    corner = factor.row(a.shape[ROW] - 1).column(a.shape[ROW] - 1).real
    return or_nan(corner.equals(corner), factor)


def solve_triangular(a: Matrix, b: Matrix, is_lower: bool, has_unit_diagonal: bool) -> Matrix:
    """The x for which a x = b."""
    last = index(a.shape[ROW] - 1)

    def substitute(step: Node, x: Matrix) -> list[Matrix]:
        j = step if is_lower else last - step
        column = a.column(j)
        row = x.row(j) if has_unit_diagonal else x.row(j) / column.row(j)
        is_later = x.rows > j if is_lower else x.rows < j
        return [where(x.rows.equals(j), row, where(is_later, x - column * row, x))]

    return for_each(a.shape[ROW], substitute, b)[0]


def solve_tridiagonal(below: Matrix, diagonal: Matrix, above: Matrix, b: Matrix) -> list[Matrix]:
    """The solution, with partial pivoting, and the pivots. Each step works on two rows."""
    n, width = b.shape[ROW:]
    last, zero = index(n - 1), b.filled(0, 1, 1)
    # A row holds three neighbouring coefficients, and then its right-hand sides.
    system = below.beside(diagonal, where(above.rows < last, above, 0), b)

    def advanced(row: Matrix) -> Matrix:
        return row.lines(COLUMN, 1, 2).beside(zero, row.lines(COLUMN, 3, width))

    def eliminate(i: Node, upper: Matrix, row: Matrix) -> list[Matrix]:
        following = system.row(i + 1)
        swaps = following.column(0).magnitude > row.column(0).magnitude
        top, bottom = where(swaps, following, row), where(swaps, row, following)
        return [upper.with_row(i, top), advanced(bottom - top * (bottom.column(0) / top.column(0)))]

    upper, row = for_each(n - 1, eliminate, b.filled(0, n, width + 3), advanced(system.row(0)))
    upper = upper.with_row(last, row)

    def substitute(step: Node, x: Matrix, near: Matrix, far: Matrix) -> list[Matrix]:
        row = upper.row(last - step)
        rest = row.lines(COLUMN, 3, width) - row.column(1) * near - row.column(2) * far
        solved = rest / row.column(0)
        return [x.with_row(last - step, solved), solved, near]

    none = b.filled(0, 1, width)
    return [for_each(n, substitute, b.filled(0, n, width), none, none)[0], upper.column(0)]
