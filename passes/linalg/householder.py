"""Householder reflections I - tau v vᴴ, with LAPACK's signs and its way of storing them."""

import math
from typing import NamedTuple

from hlo_opt import Node

from ..builders import greatest, index, least
from .elimination import first_largest, swap_rows
from .matrix import COLUMN, ROW, Matrix, for_each, scale_for, sqrt, where


class Reflection(NamedTuple):
    v: Matrix
    tau: Matrix

    @property
    def inverse(self) -> "Reflection":
        return Reflection(self.v, self.tau.conjugate)

    def times(self, a: Matrix) -> Matrix:
        return a - self.v * (self.tau * (self.v.conjugate * a).sum(ROW))


def reflection_for(x: Matrix, j: Node) -> tuple[Reflection, Matrix]:
    """The reflection whose inverse clears a column below row `j`, and that column with v there."""
    tail = where(x.rows >= j, x, 0)
    tail = tail / (scale := scale_for(tail.magnitude.max(ROW)))
    alpha, norm = tail.row(j), sqrt(tail.squared.sum(ROW))
    beta = where(alpha.real < 0, norm, -norm)
    is_clear = where(x.rows > j, tail, tail - tail.real).magnitude.max(ROW).equals(0)
    v = where(x.rows.equals(j), 1, where(is_clear | (x.rows < j), 0, tail / (alpha - beta)))
    stored = where(is_clear | (x.rows < j), x, where(x.rows > j, v, beta * scale))
    return Reflection(v, where(is_clear, 0, (beta - alpha) / beta)), stored


def _store(
    j: Node, a: Matrix, reflected: Matrix, column: Matrix, taus: Matrix, tau: Matrix
) -> list[Matrix]:
    a = where(a.columns > j, reflected, where(a.columns < j, a, column))
    return [a, where(taus.rows.equals(j), tau, taus)]


def _clear_column(j: Node, a: Matrix, taus: Matrix) -> list[Matrix]:
    reflection, column = reflection_for(a.column(j), j)
    return _store(j, a, reflection.inverse.times(a), column, taus, reflection.tau)


def qr(a: Matrix) -> list[Matrix]:
    """R with the reflections of Q below it, and their taus."""
    count = least(*a.shape[ROW:])
    return for_each(count, _clear_column, a, a.filled(0, count, 1))


def pivoted_qr(a: Matrix, leading: Matrix) -> list[Matrix]:
    """As `qr`, taking the longest column next; and the columns' order, counted from 0.

    The columns that are not zero in `leading` come first.
    """
    count = least(*a.shape[ROW:])

    def step(j: Node, a: Matrix, taus: Matrix, order: Matrix, leading: Matrix) -> list[Matrix]:
        rest = where((a.rows >= j) & (a.columns >= j), a, 0)
        lengths = (rest / scale_for(rest.magnitude.max(ROW, COLUMN))).squared.sum(ROW).T
        p = first_largest(where(leading.equals(0), lengths, math.inf), j)
        swapped = swap_rows(a.T, j, p).T
        return [*_clear_column(j, swapped, taus), swap_rows(order, j, p), swap_rows(leading, j, p)]

    order = leading.rows.like(leading)
    return for_each(count, step, a, a.filled(0, count, 1), order, leading)[:3]


def multiply_by_q(a: Matrix, taus: Matrix, c: Matrix, is_adjoint: bool = False) -> Matrix:
    """Q c or Qᴴ c, for the Q that `qr` has stored."""
    last = index(taus.shape[ROW] - 1)

    def reflect(step: Node, c: Matrix) -> list[Matrix]:
        j = step if is_adjoint else last - step
        v = where(a.rows.equals(j), 1, where(a.rows > j, a.column(j), 0))
        reflection = Reflection(v, taus.row(j))
        return [(reflection.inverse if is_adjoint else reflection).times(c)]

    return for_each(taus.shape[ROW], reflect, c)[0]


def hessenberg(a: Matrix) -> list[Matrix]:
    """Qᴴ a Q with the reflections of Q below its subdiagonal, and their taus."""
    count = greatest(a.shape[ROW] - 1, 0)

    def step(j: Node, a: Matrix, taus: Matrix) -> list[Matrix]:
        reflection, column = reflection_for(a.column(j), j + 1)
        reflected = reflection.inverse.times(reflection.inverse.times(a.H).H)
        return _store(j, a, reflected, column, taus, reflection.tau)

    return for_each(count, step, a, a.filled(0, count, 1))
