"""The ops that can run in another layout, and how."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from hlo_opt import DotDimensions, Node, splat_value
from hlo_opt import ops as o
from hlo_opt.ops import ELEMENTWISE_OPS

from ..analysis.views import VIEW_OPS
from .layout import Axis, Layout, layout_of, there_and_back, without

LONGEST_ROUTE = 4
"""How many views to look through: one more than a collapsed chain can have."""

MAX_CONSTANT = 1 << 14
"""Larger constants are weights, and are not copied for the sake of a layout."""

CONSTANTS = frozenset({"stablehlo.constant", "arith.constant"})
POINTWISE = ELEMENTWISE_OPS | CONSTANTS | {o.iota.name}
BATCH_NORM = "stablehlo.batch_norm_inference"
STRUCTURAL = frozenset({BATCH_NORM}).union(
    op.name for op in (o.concatenate, o.pad, o.reduce_window, o.reverse, o.slice_)
)
UNIFORM = ELEMENTWISE_OPS - {o.select.name, o.clamp.name, o.bitcast_convert.name}
"""The ops whose operands all have the result's shape."""


def is_plain(node: Node) -> bool:
    """Annotations may speak of dimensions, so an op that has any keeps its layout."""
    for x in node.results + node.operands:
        if not (x.type.size and x.type.is_plain):
            return False
    return not node.annotations


def is_free(value: Node) -> bool:
    """Whether it is a splat that can be made anew in any shape, with no annotation lost."""
    depth = 0
    while value.op in VIEW_OPS and not value.annotations and depth < LONGEST_ROUTE:
        value, depth = value.operands[0], depth + 1
    return value.op in CONSTANTS and not value.annotations and splat_value(value) is not None


class Member(NamedTuple):
    """How one op changes."""

    operands: Sequence[int]
    """Those that take the layout."""
    layout: Layout
    result: Layout


def laid_out(node: Node) -> Sequence[int]:
    """The operands that have a layout: all but scalar bounds, predicates and fillers."""
    if node.op == BATCH_NORM:
        return [0]
    if node.op in (o.reduce.name, o.reduce_window.name, o.pad.name):
        return range(len(node.operands) // 2)
    if node.op in (o.select.name, o.clamp.name):
        return [i for i, operand in enumerate(node.operands) if operand.rank == node.rank]
    return range(len(node.operands))


def member(node: Node, layout: Layout, side: int = 0) -> Member | None:
    """How the op runs in `layout`, if it can. Of a dot, only one `side` does."""
    if not is_plain(node):
        return None
    if node.op in UNIFORM:
        return _throughout(len(node.operands), layout)
    if node.op == o.dot_general.name:
        result = _of_product(node.attrs["dot_dimension_numbers"], node.rank, layout, side)
        return Member([side], layout, result) if result else None
    if node.op == o.reduce.name:
        result = without(layout, node.attrs["dimensions"])
        return Member(laid_out(node), layout, result) if result else None
    return Member(laid_out(node), layout, layout) if _fits(node, layout) else None


@lru_cache(maxsize=1 << 12)
def _throughout(operands: int, layout: Layout) -> Member:
    return Member(range(operands), layout, layout)


@lru_cache(maxsize=1 << 12)
def _of_product(numbers: DotDimensions, rank: int, layout: Layout, side: int) -> Layout | None:
    """The layout of a dot's result, whose free dimensions follow those of the operand."""
    batch, contracting = numbers[side::2]
    bound = {*batch, *contracting}
    if not bound <= layout.places.keys():
        return None
    free = [d for d in range(layout.rank) if d not in bound]
    start = rank - len(free) if side else len(batch)
    axes = [Axis((d,)) for d in range(rank)]
    axes[start : start + len(free)] = [
        Axis(tuple(start + free.index(d) for d in dims), extent)
        for dims, extent in layout.axes
        if bound.isdisjoint(dims)
    ]
    return layout_of(rank, tuple(axes))


def _fits(node: Node, layout: Layout) -> bool:
    if node.op in CONSTANTS:
        return node.size <= MAX_CONSTANT and node.value is not None
    if node.op == o.concatenate.name:
        return layout.leads(node.attrs["dimension"]) is not None
    if len(node.operands) == 1 and node.operands[0].rank != node.rank:  # A bitcast between widths.
        return False
    places = [layout.places.get(d, -1) for d in _worked_on(node)]
    # A window is read in the order of its dimensions.
    return -1 not in places and (node.op != o.reduce_window.name or places == sorted(places))


def _worked_on(node: Node) -> Sequence[int]:
    """The dimensions along which the op is not elementwise."""
    if node.op in ELEMENTWISE_OPS:
        return ()
    if node.op == o.slice_.name:
        whole = node.operands[0].shape
        return [d for d, n in enumerate(node.shape) if n != whole[d]]
    if node.op == o.pad.name:
        return [d for d in range(node.rank) if any(sizes[d] for sizes in node.attrs.values())]
    if node.op == o.reduce_window.name:
        return [d for d, window in o.windows_of(node).items() if window != (1, 1, 1, 1, 0, 0)]
    if node.op == BATCH_NORM:
        return [node.attrs["feature_index"]]
    if node.op == o.reverse.name:
        return tuple(node.attrs["dimensions"])
    return [node.attrs["iota_dimension"]]


def rebuilt(node: Node, operands: Sequence[Node], change: Member) -> Node:
    """The op in its new layout, on operands that are in it."""
    if (values := node.value) is not None:
        for _, order in there_and_back(change.layout, node.shape)[1]:
            values = values if order is None else values.transpose(order)
        return o.constant(values.reshape(change.layout.shape(node.shape)), node.dtype)
    types = [x.type.with_shape(change.result.shape(x.shape)) for x in node.results]
    return node.rebuild(operands, types, **_attributes(node, change))


def _attributes(node: Node, change: Member) -> dict[str, Any]:
    layout, attrs = change.layout, node.attrs

    def moved(name: str, others: Iterable[Any]) -> list[Any]:
        """An attribute with an entry for each dimension; regrouped ones take `others`."""
        entries = {layout.places.get(d): entry for d, entry in enumerate(attrs[name])}
        return [entries.get(d, other) for d, other in enumerate(others)]

    if node.op in ELEMENTWISE_OPS:
        return {}
    if node.op in (o.reduce.name, o.reverse.name):
        old = set(attrs["dimensions"])
        return {"dimensions": [d for d, axis in enumerate(layout.axes) if old & set(axis.dims)]}
    if node.op == o.dot_general.name:
        dims, (side,) = list(attrs["dot_dimension_numbers"]), change.operands
        dims[side::2] = [[layout.places[d] for d in part] for part in dims[side::2]]
        return {"dot_dimension_numbers": dims}
    if node.op == BATCH_NORM:
        return {"feature_index": layout.places[attrs["feature_index"]]}
    if node.op == o.reduce_window.name:
        names = (name for name in attrs if attrs[name] is not None)
        rank = len(layout.axes)
        return {name: moved(name, [(0, 0) if name == "padding" else 1] * rank) for name in names}
    shape = layout.shape(node.shape)
    if node.op == o.slice_.name:
        whole = {
            "start_indices": [0] * len(shape),
            "limit_indices": shape,
            "strides": [1] * len(shape),
        }
        return {name: moved(name, others) for name, others in whole.items()}
    if node.op == o.pad.name:
        return {name: moved(name, [0] * len(shape)) for name in attrs}
    return {name: layout.leads(d) for name, d in attrs.items()}  # A concatenate or an iota.
