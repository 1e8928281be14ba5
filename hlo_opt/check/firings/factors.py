"""Extents as products of factors, which are shared where dimensions must shrink together."""

from collections.abc import Iterable
from math import prod


class Factor:
    """A whole dimension, or a part of one that a reshape splits off."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.is_fixed = size < 1
        self.parts: list[Factor] | None = [] if size == 1 else None
        """The factors that it has turned out to be the product of, the major one first."""

    def shrunk(self, most: int) -> int:
        return prod(f.size if f.is_fixed else min(f.size, most) for f in _leaves([self]))

    def become(self, *parts: "Factor") -> None:
        self.parts = list(parts)
        if self.is_fixed:
            fix(parts)


def _leaves(factors: Iterable[Factor]) -> list[Factor]:
    found, pending = [], list(factors)[::-1]
    while pending:
        if (factor := pending.pop()).parts is None:
            found.append(factor)
        else:
            pending += factor.parts[::-1]
    return found


def fix(factors: Iterable[Factor]) -> None:
    for factor in _leaves(factors):
        factor.is_fixed = True


def unify(left: Iterable[Factor], right: Iterable[Factor]) -> None:
    """Unifies two products, factor by factor. Factors that do not divide keep their size."""
    left, right = _leaves(left), _leaves(right)
    for end in (0, -1):
        while left and right:
            a, b = sorted((left[end], right[end]), key=lambda factor: factor.size)
            if a.size < 1 or b.size % a.size:
                break
            if a is not b:
                b.become(*[a, Factor(b.size // a.size)][:: end or 1])
            left, right = _leaves(left), _leaves(right)
            del left[end], right[end]
    fix(left + right)
