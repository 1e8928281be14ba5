"""Reads values in index notation, where reshapes, transposes and broadcasts disappear."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf

from hlo_opt import DYNAMIC, Decline, Node
from hlo_opt.ops import other_dims

from ..analysis.factors import Factor, Factoring, factoring_of, flat, leaves
from ..analysis.monoids import combining_op
from ..analysis.size_algebra import regrouping
from ..analysis.sizes import undecided_dims
from .scalars import BROADCASTS, RESHAPES, VIEWS, kind, number

_NEUTRAL = {"multiply": 1, "add": 0, "maximum": -inf, "and": 1, "or": 0}
_NEUTRAL_ON_RIGHT = _NEUTRAL | {"divide": 1, "subtract": 0}


def require(condition: object, reason: str, nearness: int = 1) -> None:
    if not condition:
        raise Decline(reason, nearness)


class Term:
    """A value with indices, as in x[b, (h, d)]. Each index is a `Factor` of a dimension."""

    def __init__(self, node: Node, axes: Factoring | None = None) -> None:
        self.node, self.axes = node, factoring_of(node.shape) if axes is None else axes
        self.kind = kind(node)

    @property
    def indices(self) -> set[Factor]:
        return set(flat(self.axes))

    @cached_property
    def operands(self) -> list["Term"]:
        """Those of an elementwise op."""
        fits = all(x.shape in ((), self.node.shape) for x in self.node.operands)
        require(fits, "an op mixes static and dynamic extents", 0)
        return [Term(x, self.axes if x.rank else ()) for x in self.node.operands]

    @cached_property
    def behind(self) -> "Term | None":
        """The operand, if the op only moves it, casts it or leaves it as it is."""
        node, name = self.node, self.kind
        if node.op in VIEWS:
            axes = _viewed(node, self.axes)
            return None if axes is None else Term(node.operands[0], axes)
        if name == "convert":
            old, new = node.operands[0].dtype, node.dtype
            is_cast = old == new or (old.is_float and new.is_float and new.bits >= 16)
            return self.operands[0] if is_cast else None
        if name == "select" and (choice := number(node.operands[0])) is not None:
            return self.operands[1 if choice else 2]
        if name in _NEUTRAL_ON_RIGHT and number(node.operands[1]) == _NEUTRAL_ON_RIGHT[name]:
            return self.operands[0]
        is_neutral = name in _NEUTRAL and number(node.operands[0]) == _NEUTRAL[name]
        return self.operands[1] if is_neutral else None

    @cached_property
    def chain(self) -> list["Term"]:
        """The terms that hold exactly these elements, from this one back to their source."""
        chain = [self]
        while (term := chain[-1].behind) and chain[-1].node.dtype.holds(term.node.dtype):
            chain.append(term)
        return chain

    @cached_property
    def core(self) -> "Term":
        """The op that computes these elements, if rounding is ignored."""
        term = self
        while term.behind:
            term = term.behind
        return term

    def inputs(self) -> tuple[list["Term"], list[Factor]]:
        """The operands of any op, and the new indices that it sums or reduces over."""
        node, free = self.node, iter(self.axes)
        if node.op in VIEWS:
            return [self.behind] if self.behind else [], []
        if self.kind == "reduce":
            summed, batch = [node.attrs["dimensions"]], [()]
        elif self.kind == "dot_general":
            numbers = node.attrs["dot_dimension_numbers"]
            batch, summed = numbers[:2], numbers[2:]
        elif self.kind == "dot" and node.operands[1].rank:
            batch, summed = [(), ()], [[node.operands[0].rank - 1], [0]]
        else:
            return self.operands, []
        over = factoring_of(tuple(node.operands[0].shape[d] for d in summed[0]))
        shared, terms = [next(free) for _ in batch[0]], []
        for x, its_batch, its_summed in zip(node.operands, batch, summed, strict=False):
            axes = dict(zip([*its_batch, *its_summed], [*shared, *over], strict=True))
            axes |= {d: next(free) for d in other_dims(x.rank, its_batch, its_summed)}
            terms.append(Term(x, [axes[d] for d in range(x.rank)]))
        return terms, flat(over)

    def reduces(self, combiner: str) -> bool:
        """Whether it is a reduction by this op, from that op's neutral element."""
        node = self.node
        is_one = self.kind == "reduce" and combining_op(node.regions[0]) == f"stablehlo.{combiner}"
        return is_one and number(node.operands[1]) == _NEUTRAL[combiner]

    def equals(self, other: "Term", over: Sequence[Factor] = ()) -> bool:
        """Whether both are the same element. To that end, `over` is renamed to other indices."""
        ours, theirs = self.chain[-1], other.chain[-1]
        if ours.node is not theirs.node:
            return False
        mine, unbound = flat(ours.axes), set(leaves(over)) - theirs.indices
        groups = _regrouped(flat(theirs.axes), [index.size for index in mine])
        for index, group in zip(mine, groups or (), strict=False):
            if index in unbound:
                index.parts = group
        return flat(ours.axes) == flat(theirs.axes)

    def nearby(self, through: Sequence[str], depth: int) -> Iterator["Term"]:
        """The terms that lead to this one through these kinds of op, the nearest first."""
        level = [self]
        for _ in range(depth):
            yield from level
            level = [x for term in level if term.core.kind in through for x in term.core.operands]


def _viewed(view: Node, axes: Factoring) -> Factoring | None:
    shape = view.operands[0].shape
    if view.op in BROADCASTS:
        pairs = list(zip(shape, view.attrs["broadcast_dimensions"], strict=True))
        fits = all(n in (1, view.shape[d]) for n, d in pairs)
        may_expand = DYNAMIC in shape and undecided_dims(view)
        return [axes[d] if n != 1 else () for n, d in pairs] if fits and not may_expand else None
    if view.op not in RESHAPES:
        return [axes[view.attrs["permutation"].index(d)] for d in range(view.rank)]
    if DYNAMIC not in shape:
        return _regrouped(flat(axes), shape)
    found: dict[int, list[Factor]] = {}
    for old, new in regrouping(view.operands[0], view):
        indices = flat([axes[d] for d in new])
        if (groups := _dynamically_regrouped(indices, [shape[d] for d in old])) is None:
            return None
        found.update(zip(old, groups, strict=True))
    return [found.get(d, []) for d in range(len(shape))]


def _dynamically_regrouped(indices: list[Factor], shape: list[int]) -> list[list[Factor]] | None:
    """Of two dynamic extents only the product is known, so no index is split between them."""
    sizes = [index.size for index in indices]
    if len(shape) == 1 and (DYNAMIC in shape) == (DYNAMIC in sizes):
        return [indices]
    if shape.count(DYNAMIC) > 1:
        return None
    if sizes == [DYNAMIC] and DYNAMIC in shape:
        indices[0].parts = [Factor(n) for n in shape]
    return _regrouped(leaves(indices), shape)


def _regrouped(indices: list[Factor], shape: Sequence[int]) -> list[list[Factor]] | None:
    """The indices of each dimension of another shape. They are split where it cuts them."""
    pending, groups = indices[::-1], [list[Factor]() for _ in shape]
    for extent, group in zip(shape, groups, strict=True):
        while extent != 1:
            if not pending or extent * (index := pending.pop()).size <= 0:
                return None
            if extent % index.size == 0:
                group.append(index)
                extent //= index.size
            elif index.size % extent == 0:
                index.parts = [Factor(extent), Factor(index.size // extent)]
                pending += index.parts[::-1]
            else:
                return None
    return None if pending else groups
