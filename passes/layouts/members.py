"""The ops that can run in another layout, and how."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hlo_opt import Node, splat_value
from hlo_opt.ops import (
    ELEMENTWISE_OPS,
    clamp,
    concatenate,
    constant,
    dot_general,
    iota,
    pad,
    reduce,
    reverse,
    select,
    slice_,
)

from ..analysis.views import VIEW_OPS
from .layout import Axis, Layout, there_and_back

LONGEST_ROUTE = 4
"""How many views to look through: one more than a collapsed chain can have."""

MAX_CONSTANT = 1 << 14
"""Larger constants are weights, and are not copied for the sake of a layout."""

CONSTANTS = frozenset({"stablehlo.constant", "arith.constant"})
POINTWISE = ELEMENTWISE_OPS | CONSTANTS | {iota.name}
STRUCTURAL = frozenset(op.name for op in (concatenate, pad, reverse, slice_))


def is_plain(node: Node) -> bool:
    """Annotations may speak of dimensions, so an op that has any keeps its layout."""
    values = (*node.results, *node.operands)
    return not node.annotations and all(x.size and x.type.is_plain for x in values)


def is_free(value: Node) -> bool:
    """Whether it is a splat that can be made anew in any shape, with no annotation lost."""
    for _ in range(LONGEST_ROUTE):
        if value.annotations or value.op not in VIEW_OPS:
            break
        value = value.operands[0]
    return value.op in CONSTANTS and not value.annotations and splat_value(value) is not None


class Member(NamedTuple):
    """How one op changes."""

    operands: Sequence[int]
    """Those that take the layout."""
    layout: Layout
    result: Layout


def laid_out(node: Node) -> Sequence[int]:
    """The operands that have a layout: all but scalar bounds, predicates and fillers."""
    if node.op in (reduce.name, pad.name):
        return range(len(node.operands) // 2)
    if node.op in (select.name, clamp.name):
        return [i for i, operand in enumerate(node.operands) if operand.rank == node.rank]
    return range(len(node.operands))


def member(node: Node, layout: Layout, side: int = 0) -> Member | None:
    """How the op runs in `layout`, if it can. Of a dot, only one `side` does."""
    if not is_plain(node):
        return None
    if node.op == dot_general.name:
        result = _of_product(node, layout, side)
        return result and Member([side], layout, result)
    if node.op == reduce.name:
        result = layout.without(node.attrs["dimensions"])
        return result and Member(laid_out(node), layout, result)
    return Member(laid_out(node), layout, layout) if _fits(node, layout) else None


def _of_product(dot: Node, layout: Layout, side: int) -> Layout | None:
    """The layout of a dot's result, whose free dimensions follow those of the operand."""
    batch, contracting = dot.attrs["dot_dimension_numbers"][side::2]
    if any(layout.place(d) is None for d in (*batch, *contracting)):
        return None
    bound = {*batch, *contracting}
    free = [d for d in range(layout.rank) if d not in bound]
    start = dot.rank - len(free) if side else len(batch)
    axes = [Axis((d,)) for d in range(dot.rank)]
    axes[start : start + len(free)] = [
        Axis(tuple(start + free.index(d) for d in dims), extent)
        for dims, extent in layout.axes
        if bound.isdisjoint(dims)
    ]
    return Layout(dot.rank, tuple(axes))


def _fits(node: Node, layout: Layout) -> bool:
    if node.op in CONSTANTS:
        return node.size <= MAX_CONSTANT and node.value is not None
    if node.op == concatenate.name:
        return layout.leads(node.attrs["dimension"]) is not None
    if len(node.operands) == 1 and node.operands[0].rank != node.rank:  # A bitcast between widths.
        return False
    return all(layout.place(d) is not None for d in _worked_on(node))


def _worked_on(node: Node) -> Sequence[int]:
    """The dimensions along which the op is not elementwise."""
    if node.op in ELEMENTWISE_OPS:
        return ()
    if node.op == slice_.name:
        return [d for d, n in enumerate(node.shape) if n != node.operands[0].shape[d]]
    if node.op == pad.name:
        return [d for d in range(node.rank) if any(sizes[d] for sizes in node.attrs.values())]
    if node.op == reverse.name:
        return tuple(node.attrs["dimensions"])
    return [node.attrs["iota_dimension"]]


def rebuilt(node: Node, operands: Sequence[Node], change: Member) -> Node:
    """The op in its new layout, on operands that are in it."""
    if (values := node.value) is not None:
        for _, order in there_and_back(change.layout, node.shape)[1]:
            values = values if order is None else values.transpose(order)
        return constant(values.reshape(change.layout.shape(node.shape)), node.dtype)
    types = [x.type.with_shape(change.result.shape(x.shape)) for x in node.results]
    return node.rebuild(operands, types, **_attributes(node, change))


def _attributes(node: Node, change: Member) -> dict[str, Any]:
    layout, attrs = change.layout, node.attrs

    def moved(name: str, others: Iterable[int]) -> list[int]:
        """An attribute with an entry for each dimension; regrouped ones take `others`."""
        entries = {layout.place(d): entry for d, entry in enumerate(attrs[name])}
        return [entries.get(d, other) for d, other in enumerate(others)]

    if node.op in ELEMENTWISE_OPS:
        return {}
    if node.op in (reduce.name, reverse.name):
        old = set(attrs["dimensions"])
        return {"dimensions": [d for d, axis in enumerate(layout.axes) if old & set(axis.dims)]}
    if node.op == dot_general.name:
        dims, (side,) = list(attrs["dot_dimension_numbers"]), change.operands
        dims[side::2] = [[layout.place(d) for d in part] for part in dims[side::2]]
        return {"dot_dimension_numbers": dims}
    shape = layout.shape(node.shape)
    if node.op == slice_.name:
        whole = {
            "start_indices": [0] * len(shape),
            "limit_indices": shape,
            "strides": [1] * len(shape),
        }
        return {name: moved(name, others) for name, others in whole.items()}
    if node.op == pad.name:
        return {name: moved(name, [0] * len(shape)) for name in attrs}
    return {name: layout.leads(d) for name, d in attrs.items()}  # A concatenate or an iota.
