"""Tells which dynamic sizes are equal, by writing each as a number times unknown extents.

PyTorch computes a size anew at each use: it divides an element count, or chooses between the
extents of a broadcast's operands. An extent that is divided by is assumed not to be 0, and one that
is converted to fit 32 bits, as the result of `get_dimension_size` does.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any, NamedTuple

from hlo_opt import Node, splat_value

from .sizes import FARTHEST, Size, size_of


class Monomial(NamedTuple):
    number: int = 1
    powers: frozenset[tuple[Hashable, int]] = frozenset()
    """Of each unknown. One that is a node may be any integer; a tuple follows from extents."""

    @property
    def is_extent(self) -> bool:
        return 0 < self.number < 2**31 and all(isinstance(x, tuple) for x, _ in self.powers)


def is_same_size(a: Size | None, b: Size) -> bool:
    reader = _Reader()
    return a is not None and reader.read(a) == reader.read(b)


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


def _unknown(name: Hashable) -> Monomial:
    return Monomial(1, frozenset({(name, 1)}))


def _product(factors: Iterable[Monomial]) -> Monomial:
    number, powers = 1, Counter[Hashable]()
    for factor in factors:
        number *= factor.number
        powers.update(dict(factor.powers))
    return Monomial(number, frozenset(powers.items()))


def _quotient(a: Monomial, b: Monomial) -> Monomial | None:
    """None if there may be a remainder."""
    ours, theirs = Counter(dict(a.powers)), Counter(dict(b.powers))
    is_exact = a.number % b.number == 0 and theirs <= ours
    return Monomial(a.number // b.number, frozenset((ours - theirs).items())) if is_exact else None


def _choices(size: Monomial) -> tuple[Monomial, ...]:
    """The sizes of which this is the first that is not 1."""
    name: Any = next(iter(size.powers), [None])[0]
    is_choice = size == _unknown(name) and isinstance(name, tuple) and name[0] == "first"
    return name[1:] if is_choice else (size,)


class _Reader:
    def __init__(self) -> None:
        self._known: dict[Node, Monomial] = {}

    def read(self, size: Size, depth: int = FARTHEST) -> Monomial:
        if not isinstance(size, Node):
            return Monomial(size) if isinstance(size, int) else _unknown(size)
        if size not in self._known:
            self._known[size] = (depth and self._compute(size, depth - 1)) or _unknown(size)
        return self._known[size]

    def _compute(self, op: Node, depth: int) -> Monomial | None:
        name, dtype = op.op.removeprefix("stablehlo."), op.dtype
        if not (op.type.is_static and op.size == 1 and dtype.is_integer):
            return None
        if op.value is not None:
            return Monomial(int(op.value.item()))
        if name == "get_dimension_size":
            return self.read(size_of(op.operands[0], op.attrs["dimension"]), depth)
        is_widened = name == "convert" and dtype.holds(op.operands[0].dtype)
        is_unchanged = name in ("add", "subtract") and splat_value(op.operands[1]) == 0
        if name == "reshape" or is_widened or is_unchanged:
            return self.read(op.operands[0], depth)
        if name == "select":
            return self._choice(op, depth)
        if dtype.bits < 32 or name not in ("add", "convert", "divide", "multiply"):
            return None
        operands = [self.read(x, depth) for x in op.operands]
        if not all(x.is_extent for x in operands):
            return None
        if name == "add":
            return _unknown(("sum", frozenset(operands)))
        found = _quotient(*operands) if name == "divide" else _product(operands)
        return found if found and found.is_extent else None

    def _choice(self, op: Node, depth: int) -> Monomial | None:
        """select(own == 1, other, own) is the extent that two operands are broadcast to."""
        test, other, own = op.operands
        if test.attrs.get("comparison_direction") != "EQ" or splat_value(test.operands[1]) != 1:
            return None
        tested, first, second = (self.read(x, depth) for x in (test.operands[0], own, other))
        choices = dict.fromkeys((*_choices(first), *_choices(second)))
        if tested != first:
            return None
        if len(choices) == 1:
            return first
        return _unknown(("first", *choices)) if first.is_extent and second.is_extent else None
