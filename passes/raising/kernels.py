"""Turns what a matcher has found into a composite, with its operands in the documented layout."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, wraps
from inspect import signature
from math import prod
from typing import Any, NamedTuple

import numpy as np

from hlo_opt import DYNAMIC, Decline, Node, Rule, copy_ops, function_of, lowering
from hlo_opt import ops as o
from hlo_opt.patterns import any_of, where

from ..analysis.factors import Factor, Factoring, flat, leaves, shape_of
from .scalars import VIEWS, is_standardized, kind
from .terms import Term, require

PREFIX = "hlo_opt."
MOST_OPS = 300


class Operand(NamedTuple):
    """A term, or else the number that stands in for one which the program leaves out."""

    term: Term | float
    layout: Factoring
    factor: float = 1
    """A power of two, of either sign, that the kernel's operand has. -1 inverts a boolean."""


class Kernel(NamedTuple):
    operands: Sequence[Operand]
    layout: Factoring
    attributes: Mapping[str, Any]


Find = Callable[[Term], Kernel]


class Matcher(NamedTuple):
    """A match has one of the `anchors`, at most its `reach` in arithmetic ops before the end."""

    find: Find
    raises: Rule
    anchors: Iterable[str]
    reach: Callable[[Node], int]


MATCHERS: dict[str, Matcher] = {}


def matcher(
    roots: Sequence[Any], anchors: Iterable[str], reach: int | Callable[[Node], int]
) -> Callable[[Find], Find]:
    """Defines the rule `raise-NAME` for the function NAME, whose matches may end in a cast."""

    def define(find: Find) -> Find:
        @wraps(find)
        def raise_(root: Node, *, may_copy: Callable[[Node], bool] | None = None) -> Node:
            outline = Outline(root, find)
            if op := next((x for x in outline.shared if not (may_copy and may_copy(x))), None):
                raise needed_elsewhere(op)
            return outline.build(PREFIX + find.__name__)

        # The rule is reported at the matcher's line, but has parameters of its own.
        raise_.__signature__ = signature(raise_, follow_wrapped=False)  # type: ignore[attr-defined]
        raise_.__name__ = f"raise_{find.__name__}"
        pattern = where(any_of(*roots, o.convert)(), lambda root: root.dtype.is_float)
        made = lowering(pattern, dynamic=True)(raise_)
        of_anchor = reach if callable(reach) else lambda op: reach * bool(kind(op))
        MATCHERS[find.__name__] = Matcher(find, made, tuple(anchors), of_anchor)
        return find

    return define


def needed_elsewhere(op: Node) -> Decline:
    return Decline(f"{op} is needed elsewhere too, so it would be computed twice", 5)


def is_raised(op: Node) -> bool:
    holder = function_of(op)
    return holder is not None and holder.name.startswith(PREFIX)


def along(root: Term, over: Sequence[Factor]) -> tuple[Factoring, int]:
    """The root's layout with these indices as one dimension, and the number of that."""
    wanted = set(leaves(over))
    dims = [d for d, axis in enumerate(root.axes) if wanted.intersection(leaves(axis))]
    require(dims, "it reduces over a single element", 2)
    merged = flat(root.axes[dims[0] : dims[-1] + 1])
    require(set(merged) == wanted, "it does not reduce over whole, adjacent dimensions", 3)
    return [*root.axes[: dims[0]], merged, *root.axes[dims[-1] + 1 :]], dims[0]


class Outline:
    """The ops between a kernel's operands and its root. Declines if they cannot be taken out."""

    def __init__(self, root: Node, find: Find) -> None:
        require(not is_raised(root), "it is raised already", -1)
        require(0 not in root.shape and not root.type.is_bounded, "it is empty or bounded", 0)
        self.root = Term(root)
        self.kernel = find(self.root)
        require(self.root.indices == set(flat(self.kernel.layout)), "its result is broadcast", 0)
        options = {i: _sources(x.term, x.layout) for i, x in self._given()}
        self.ops = _between(root, {terms[0].node for terms in options.values()})
        uses = Counter(x for op in self.ops for x in _data(op))
        self.cuts = {i: self._best(options[i], x.layout, uses) for i, x in self._given()}
        cuts = {term.node for term in self.cuts.values()}
        require(not any(x.dtype.is_integer for x in cuts), "an operand holds integers", 4)
        self.ops = self.ops if cuts.isdisjoint(self.ops) else _between(root, cuts)
        is_same = root.dtype == self.cuts[0].node.dtype
        require(is_same or self.root.kind != "convert", "the cast is not to the input's type", 0)
        work = set[Node]()
        for op in self.ops:
            is_first = not cuts.isdisjoint(op.operands)
            if not work.isdisjoint(_data(op)) or (is_first and not Term(op).behind):
                work.add(op)
            elif is_first:
                cuts.add(op)
        inner = [op for op in self.ops[:-1] if op in work]
        self.shared = [op for op in inner if op.uses > uses[op]]
        require(all(op.region is root.region for op in inner), "it starts outside its region", 5)
        require(_is_measurable(self.kernel.layout), "two dynamic dimensions would be merged", 5)

    def _given(self) -> list[tuple[int, Any]]:
        return [(i, x) for i, x in enumerate(self.kernel.operands) if isinstance(x.term, Term)]

    def _best(self, terms: list[Term], layout: Factoring, uses: Counter[Node]) -> Term:
        """Of the terms that no op of the match bypasses, one in the result's type and in shape."""
        count = next((n for n, term in enumerate(terms, 1) if uses[term.node] > 1), len(terms))
        dtype = self.root.node.dtype
        return max(terms[:count], key=lambda x: (x.node.dtype == dtype, _alike(x.axes, layout)))

    def build(self, name: str) -> Node:
        root, (operands, layout, attributes) = self.root, self.kernel

        def decomposition(*arguments: Node) -> Node:
            copies = {}
            for i, term in self.cuts.items():
                x = _arranged(arguments[i], operands[i].layout, term.axes)
                copies[term.node] = _times(x, 1 / operands[i].factor)
            is_static = all(op.type.is_static for op in self.ops if op.op in VIEWS)
            shapes = {} if is_static else _shapes(self.ops, copies)
            for op in (op for op in self.ops if not op.owner):
                if op in shapes:
                    copies[op.operands[1]] = shapes[op]
                copy_ops([op], copies)
            return _arranged(copies[root.node], root.axes, layout)

        values = []
        for i, (given, its_layout, factor) in enumerate(operands):
            if term := self.cuts.get(i):
                values.append(_times(_arranged(term.node, term.axes, its_layout), factor))
            else:
                values.append(o.constant(given, root.node.dtype, shape_of(its_layout)))
        real = np.float64 if root.node.dtype.bits == 64 else np.float32
        attributes = {k: real(v) if isinstance(v, float) else v for k, v in attributes.items()}
        return _arranged(o.composite(name, values, decomposition, attributes), layout, root.axes)


def _times(x: Node, factor: float) -> Node:
    if factor == -1:
        return ~x if x.dtype.is_bool else -x
    return x if factor == 1 else x * factor


def _sources(term: Term, layout: Factoring) -> list[Term]:
    """The terms that may be the operand, the earliest first."""
    chain = (x for x in reversed(term.chain) if _is_measurable(x.axes))
    found = [x for x in chain if x.indices == set(flat(layout))]
    require(found, f"{term.node} does not vary along the dimensions that a kernel expects", 4)
    return found


def _data(op: Node) -> Sequence[Node]:
    """Without the shape of a dynamic view, which a decomposition works out for itself."""
    return [op.owner] if op.owner else op.operands[:1] if op.op in VIEWS else op.operands


def _between(root: Node, cuts: set[Node]) -> list[Node]:
    found: dict[Node, None] = {}
    pending, seen = [(root, False)], set(cuts)
    while pending:
        op, is_ready = pending.pop()
        if is_ready:
            found[op] = None
        elif op not in seen:
            is_result = op.owner and not is_standardized(op)
            if op.op == "argument" or is_result or len(seen) > MOST_OPS:
                raise Decline(f"it also depends on {op}", 4)
            seen.add(op)
            pending += [(op, True), *((x, False) for x in reversed(_data(op)))]
    return list(found)


def _shapes(ops: list[Node], copies: Mapping[Node, Node]) -> dict[Node, Node]:
    """The shape of each dynamic view, from the operands that its result is combined with."""
    terms = {ops[-1]: Term(ops[-1])}
    for op in reversed(ops):
        require(op in terms or op.type.is_static, "a dynamic reshape cannot be followed", 5)
        for term in terms[op].inputs()[0] if op in terms else ():
            known = terms.setdefault(term.node, term)
            for ours, theirs in zip(term.axes, known.axes, strict=True):
                few, many = sorted((leaves(ours), leaves(theirs)), key=len)
                if _dynamic(few) and few != many:
                    require(len(few) == 1, "a dynamic reshape cannot be followed", 5)
                    few[0].parts = many
    sizes: dict[Factor, o.Extent] = {}
    for old, new in copies.items():
        sizes = _sizes(new, terms[old].axes) | sizes if old in terms else sizes
    views = [op for op in ops if op.op in VIEWS and op.operands[1:]]
    shape = cache(o.shape_tensor)
    return {op: shape(tuple(_extents(terms.get(op, Term(op)).axes, sizes))) for op in views}


def _dynamic(axis: Sequence[Factor]) -> list[Factor]:
    return [index for index in leaves(axis) if index.size == DYNAMIC]


def _is_measurable(axes: Factoring) -> bool:
    """Whether the size of each index follows from the shape."""
    return all(len(_dynamic(axis)) < 2 for axis in axes)


def _sizes(x: Node, axes: Factoring) -> dict[Factor, o.Extent]:
    sizes: dict[Factor, o.Extent] = {}
    for axis, extent in zip(axes, o.extents(x), strict=True):
        if isinstance(extent, Node) and len(dynamic := _dynamic(axis)) == 1:
            others = prod(index.size for index in leaves(axis) if index not in dynamic)
            sizes[dynamic[0]] = extent if others == 1 else extent / others
    return sizes


def _extents(axes: Factoring, sizes: Mapping[Factor, o.Extent]) -> list[o.Extent]:
    is_known = all(index in sizes for index in flat(axes) if index.size == DYNAMIC)
    require(is_known, "a dynamic extent does not follow from the operands", 5)
    return [o.extent_product(sizes.get(i, i.size) for i in leaves(axis)) for axis in axes]


def _alike(old: Factoring, new: Factoring) -> bool:
    return list(map(leaves, old)) == list(map(leaves, new))


def _arranged(x: Node, old: Factoring, new: Factoring) -> Node:
    """`x` with its indices in another order and grouping."""
    if _alike(old, new):
        return x
    sizes, wanted = _sizes(x, old), flat(new)
    if flat(old) != wanted:
        dims, goal = list(map(leaves, old)), [leaves(axis) for axis in new if axis]
        if sorted(map(len, dims)) != sorted(map(len, goal)) or any(d not in dims for d in goal):
            dims, goal = [[index] for index in flat(old)], [[index] for index in wanted]
            x = _arranged(x, old, dims)
        x, old = o.transpose(x, [dims.index(axis) for axis in goal]), goal
    return x if _alike(old, new) else o.reshape_to(x, _extents(new, sizes))
