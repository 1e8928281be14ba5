"""Eigenvalues and singular values by Jacobi rotations, n / 2 of them at a time.

In round r, row i is rotated with row (r - i) mod n. Each pair meets once in n rounds, a sweep.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from hlo_opt import Node
from hlo_opt import ops as o

from ..builders import I32, least, scalar
from .householder import multiply_by_q, qr
from .matrix import COLUMN, ROW, Matrix, iterate, or_nan, pair, scale_for, sqrt, where

MAX_SWEEPS = 60
"""Convergence is quadratic, and takes 5 to 25."""
SLACK = 4
"""Rounding may keep an element near the threshold, so only one this far above it delays the end."""


class Rotation(NamedTuple):
    """Each row becomes c row - s partner. Keeping 1 - c avoids a bias where c rounds to 1."""

    partners: Node
    s: Matrix
    one_minus_c: Matrix

    def times(self, x: Matrix) -> Matrix:
        return x - (self.s * x.rows_at(self.partners) + self.one_minus_c * x)


def _rotation(partners: Node, own: Matrix, other: Matrix, b: Matrix, is_due: Matrix) -> Rotation:
    """Makes [[own, b], [conj(b), other]] diagonal, by the smaller of the two angles that do."""
    delta, partner = (other - own) / 2, _as_column(partners, b)
    length = delta.magnitude + abs(pair(delta, abs(b)))
    t = where(is_due, b / where(delta < 0, -length, length), 0)
    t = where(b.rows < partner, t, -t.rows_at(partners).conjugate)  # So that the two agree exactly.
    secant = sqrt(t.squared + 1)
    return Rotation(partners, t / secant, t.squared / (secant * (secant + 1)))


def _as_column(partners: Node, x: Matrix) -> Matrix:
    shape = x.rows.shape
    return Matrix((o.broadcast_to(partners, shape, [len(shape) + ROW]),), shape)


def _diagonalise(
    x: Matrix,
    measure: Callable[[Matrix, Node], tuple[Matrix, Matrix]],
    rotate: Callable[[Matrix, Rotation, Matrix], Matrix],
    tolerance: float | Node,
    largest: Matrix,
) -> list[Matrix]:
    """x once a whole sweep had nothing to do, the product of the rotations, and whether it did.

    `measure` gives the diagonal of a Hermitian matrix, and each row's element at its partner. That
    is negligible beside the two on the diagonal, or far below the `largest` element of all.
    """
    n = x.shape[ROW]
    size, floor = o.cast(scalar(n), I32), largest * float(x.dtype.finfo.eps) ** 3

    def step(r: Node, x: Matrix, product: Matrix, busy_until: Matrix) -> list[Matrix]:
        partners = o.remainder(r + size - o.ramp([n], I32, 0), size)
        own, b = measure(x, partners)
        other = own.rows_at(partners)
        threshold = sqrt(own.magnitude) * sqrt(other.magnitude) * tolerance + floor
        excess = where(b.rows.equals(_as_column(partners, b)), 0, b.magnitude)
        rotation = _rotation(partners, own, other, b, excess > threshold)
        is_busy = (excess > threshold * SLACK).max(ROW)
        busy_until = where(is_busy, r + size + 1, busy_until)
        return [rotate(x, rotation, excess > threshold), rotation.times(product), busy_until]

    def more(r: Node, x: Matrix, product: Matrix, busy_until: Matrix) -> Node:
        last = o.reduce_with(o.maximum, busy_until.node, 0, range(len(x.shape)))
        return o.compare(r, o.minimum(last, size * MAX_SWEEPS), "LT")

    x, product, busy_until = iterate(more, step, x, x.identity(n, n), x.filled(0, 1, 1, I32) + size)
    return [x, product, ~(busy_until > size * MAX_SWEEPS) & (largest < math.inf)]


def _sorting(keys: Matrix) -> Matrix:
    """The permutation matrix that puts a column in ascending order."""
    comes_first = (keys < keys.T) | (keys.equals(keys.T) & (keys.rows < keys.T.columns))
    places = where(comes_first, keys.filled(1, 1, 1, I32), 0).sum(ROW)
    return where(keys.rows.equals(places), keys.filled(1, 1, 1), 0)


def hermitian(a: Matrix) -> Matrix:
    """The matrix that a lower triangle stands for."""
    return where(a.rows > a.columns, a, where(a.rows < a.columns, a.H, a.real))


def eigh(a: Matrix) -> list[Matrix]:
    """A Hermitian matrix's eigenvectors, its eigenvalues in ascending order, and their validity."""
    a = a / (scale := scale_for(a.magnitude.max(ROW, COLUMN)))

    def measure(a: Matrix, partners: Node) -> tuple[Matrix, Matrix]:
        at_partner = a.columns.equals(_as_column(partners, a))
        return a.real.diagonal(), where(at_partner, a, 0).sum(COLUMN)

    def rotate(a: Matrix, rotation: Rotation, is_due: Matrix) -> Matrix:
        is_due = is_due | is_due.rows_at(rotation.partners)  # Rounding makes a slightly asymmetric.
        is_cleared = a.columns.equals(_as_column(rotation.partners, a)) & is_due
        a = where(is_cleared, 0, rotation.times(rotation.times(a).H))
        return where(a.rows.equals(a.columns), a.real, a)  # No rotation would remove the rest.

    largest, epsilon = a.magnitude.max(ROW, COLUMN), float(a.dtype.finfo.eps)
    a, product, is_valid = _diagonalise(a, measure, rotate, epsilon / 2, largest)
    order = _sorting(values := a.real.diagonal())
    vectors, values = (order @ product).H, (order * values.T).sum(COLUMN) * scale
    return [or_nan(is_valid, vectors), or_nan(is_valid, values), is_valid]


def svd(a: Matrix, is_full: bool) -> list[Matrix]:
    """U, the singular values in descending order, V, and their validity.

    The columns are rotated until they are orthogonal, which gives U S. Its QR factors then give a
    U that is orthonormal even where singular values are zero.
    """
    m, n = a.shape[ROW:]
    if isinstance(m, int) and isinstance(n, int) and m < n:
        v, values, u, is_valid = svd(a.H, is_full)
        return [u, values, v, is_valid]
    a, k = a / (scale := scale_for(a.magnitude.max(ROW, COLUMN))), least(m, n)

    def measure(x: Matrix, partners: Node) -> tuple[Matrix, Matrix]:
        return x.squared.sum(COLUMN), (x * x.rows_at(partners).conjugate).sum(COLUMN)

    tolerance = o.sqrt(o.cast(scalar(m), a.dtype)) * (float(a.dtype.finfo.eps) / 2)
    x, product, is_valid = _diagonalise(
        a.H, measure, lambda x, turn, _: turn.times(x), tolerance, a.squared.max(ROW, COLUMN)
    )
    lengths = sqrt(x.squared.sum(COLUMN))
    order = _sorting(-lengths)
    values = (order * lengths.T).sum(COLUMN).lines(ROW, 0, k) * scale
    factors, taus = qr((order @ x).lines(ROW, 0, k).H)
    start = a.identity(m, m if is_full else k)
    start = where(factors.real.diagonal() < 0, -start, start)  # So that R has no negative diagonal.
    v = (order @ product).lines(ROW, 0, n if is_full else k).H
    return [
        *(or_nan(is_valid, x) for x in (multiply_by_q(factors, taus, start), values, v)),
        is_valid,
    ]
