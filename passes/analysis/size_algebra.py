"""Tells which dynamic sizes are equal, by writing each as a number times unknown extents.

PyTorch computes a size anew at each use: it divides an element count, or chooses between the
extents of a broadcast's operands. An extent that is divided by is assumed not to be 0. Arithmetic
on extents is assumed not to overflow, unless it would with every extent at 1.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import NamedTuple

from hlo_opt import Node, splat_value

from .sizes import Size, size_of

DEEPEST = 64


@dataclass(eq=False)
class Unknown:
    least: int
    """Its value when every extent is 1, or 0 if it may be any integer."""
    choices: tuple["Monomial", ...] = ()
    """The sizes of which it is the first that is not 1."""


class Monomial(NamedTuple):
    number: int = 1
    powers: frozenset[tuple[Unknown, int]] = frozenset()

    @property
    def least(self) -> int:
        return self.number * prod(x.least**n for x, n in self.powers)

    @property
    def is_extent(self) -> bool:
        return 0 < self.least < 2**31

    @property
    def unknown(self) -> Unknown | None:
        """The one that this is, if it is no product."""
        is_single = self.number == 1 and [n for _, n in self.powers] == [1]
        return next(iter(self.powers))[0] if is_single else None


def is_same_size(a: Size | None, b: Size) -> bool:
    reader = _Reader()
    return a is not None and reader.read(b) == reader.read(a)


def are_extents(*sizes: Node) -> bool:
    """Whether they are computed from extents alone, in ways that give no negative number."""
    reader = _Reader()
    return all(reader.read(size).is_extent for size in sizes)


def regrouping(old: Node, new: Node) -> list[tuple[list[int], list[int]]]:
    """The runs of dimensions that a reshape turns into each other, without those of extent 1."""
    reader = _Reader()
    dims = [[d for d, n in enumerate(x.shape) if n != 1] for x in (old, new)]
    a, b = ([reader.read(size_of(x, d)) for d in dims[i]] for i, x in enumerate((old, new)))
    cuts = [(0, 0)]
    for i, j in ((i, j) for i in range(1, len(a)) for j in range(1, len(b))):
        is_cut = _product(a[:i]) == _product(b[:j]) or _product(a[i:]) == _product(b[j:])
        if is_cut and i > cuts[-1][0] and j > cuts[-1][1]:
            cuts.append((i, j))
    cuts.append((len(a), len(b)))
    return [(dims[0][i:k], dims[1][j:m]) for (i, j), (k, m) in pairwise(cuts)]


def _product(factors: Iterable[Monomial]) -> Monomial:
    number, powers = 1, Counter[Unknown]()
    for factor in factors:
        number *= factor.number
        powers.update(dict(factor.powers))
    return Monomial(number, frozenset(powers.items()))


def _quotient(a: Monomial, b: Monomial) -> Monomial | None:
    """None if there may be a remainder."""
    ours, theirs = Counter(dict(a.powers)), Counter(dict(b.powers))
    is_exact = a.number % b.number == 0 and theirs <= ours
    return Monomial(a.number // b.number, frozenset((ours - theirs).items())) if is_exact else None


class _Reader:
    def __init__(self) -> None:
        self._known: dict[Node, Monomial] = {}
        self._unknowns: dict[Hashable, Unknown] = {}

    def read(self, size: Size, depth: int = DEEPEST) -> Monomial:
        if not isinstance(size, Node):
            return Monomial(size) if isinstance(size, int) else self._unknown(size, Unknown(1))
        if size not in self._known:
            found = self._compute(size, depth - 1) if depth else None
            self._known[size] = found or self._unknown(size, Unknown(0))
        return self._known[size]

    def _unknown(self, name: Hashable, new: Unknown) -> Monomial:
        return Monomial(1, frozenset({(self._unknowns.setdefault(name, new), 1)}))

    def _compute(self, op: Node, depth: int) -> Monomial | None:
        name, dtype = op.op.removeprefix("stablehlo."), op.dtype
        if not (op.type.is_static and op.size == 1 and dtype.is_integer):
            return None
        if op.value is not None:
            return Monomial(int(op.value.item()))
        if name == "get_dimension_size":
            extent = self.read(size_of(op.operands[0], op.attrs["dimension"]), depth)
            if extent.unknown:  # However it was computed, a tensor has it.
                extent.unknown.least = extent.unknown.least or 1
            return extent
        is_widened = name == "convert" and dtype.holds(op.operands[0].dtype)
        is_unchanged = name in ("add", "subtract") and splat_value(op.operands[1]) == 0
        if name == "reshape" or is_widened or is_unchanged:
            return self.read(op.operands[0], depth)
        if name == "select":
            return self._choice(op, depth)
        if dtype.bits < 32 or name not in ("add", "convert", "divide", "multiply"):
            return None
        terms = [self.read(x, depth) for x in op.operands]
        if not all(x.is_extent for x in terms):
            return None
        if name == "add":
            found = self._unknown((name, frozenset(terms)), Unknown(sum(x.least for x in terms)))
        elif name == "divide":
            found = _quotient(*terms) or self._unknown((name, *terms), Unknown(terms[0].least))
        else:
            found = _product(terms)
        return found if found.is_extent else None

    def _choice(self, op: Node, depth: int) -> Monomial | None:
        """select(own == 1, other, own) is the extent that two operands are broadcast to."""
        test, other, own = op.operands
        if test.attrs.get("comparison_direction") != "EQ" or splat_value(test.operands[1]) != 1:
            return None
        tested, *terms = (self.read(x, depth) for x in (test.operands[0], own, other))
        if tested != terms[0]:
            return None
        lists = (x.unknown.choices if x.unknown and x.unknown.choices else [x] for x in terms)
        choices = tuple(dict.fromkeys(x for each in lists for x in each))
        least = max(x.least for x in terms) * all(x.is_extent for x in terms)
        return self._unknown(("first", choices), Unknown(least, choices)) if choices[1:] else tested
