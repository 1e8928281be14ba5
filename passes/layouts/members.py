"""The ops that can run in another layout, and how."""

from collections.abc import Sequence
from typing import Any

from hlo_opt import Node
from hlo_opt.ops import ELEMENTWISE_OPS, concatenate, constant, iota, pad, reduce, reverse, slice_

from .layout import Layout, there_and_back

MAX_CONSTANT = 1 << 14
"""Larger constants are weights, and are not copied for the sake of a layout."""

CONSTANTS = frozenset({"stablehlo.constant", "arith.constant"})
POINTWISE = ELEMENTWISE_OPS | CONSTANTS | {iota.name}
STRUCTURAL = frozenset(op.name for op in (concatenate, pad, reverse, slice_))


def is_plain(node: Node) -> bool:
    """Annotations may speak of dimensions, so an op that has any keeps its layout."""
    values = (*node.results, *node.operands)
    return not node.annotations and all(x.size and not x.type.traits for x in values)


def laid_out(node: Node) -> Sequence[int]:
    """The operands that take the op's layout: all but scalar bounds, predicates and fillers."""
    if node.op in (reduce.name, pad.name):
        return range(len(node.operands) // 2)
    return [i for i, operand in enumerate(node.operands) if operand.rank == node.rank]


def result_layout(node: Node, layout: Layout) -> Layout | None:
    """The layout of the op's results when it runs in `layout`; None if it cannot."""
    if not is_plain(node):
        return None
    if node.op == reduce.name:
        return layout.without(node.attrs["dimensions"])
    if node.op in CONSTANTS:
        return layout if node.size <= MAX_CONSTANT and node.value is not None else None
    if len(node.operands) == 1 and node.operands[0].rank != node.rank:  # A bitcast between widths.
        return None
    return None if any(layout.place(d) is None for d in _worked_on(node)) else layout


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
    return list(node.attrs.values())  # The one dimension of a concatenate or an iota.


def rebuilt(node: Node, operands: Sequence[Node], layout: Layout, result: Layout) -> Node:
    """The op in `layout`, on operands that are in it."""
    if (values := node.value) is not None:
        for _, order in there_and_back(layout, node.shape)[1]:
            values = values if order is None else values.transpose(order)
        return constant(values.reshape(layout.shape(node.shape)), node.dtype)
    types = [x.type.with_shape(result.shape(x.shape)) for x in node.results]
    return node.rebuild(operands, types, **_attributes(node, layout))


def _attributes(node: Node, layout: Layout) -> dict[str, Any]:
    def moved(name: str, others: int | None) -> list[int]:
        """An attribute with an entry for each dimension; None stands for the whole extent."""
        entries = node.attrs[name]
        return [
            entries[dims[0]] if extent is None else extent if others is None else others
            for dims, extent in layout.axes
        ]

    if node.op in ELEMENTWISE_OPS:
        return {}
    if node.op in (reduce.name, reverse.name):
        old = set(node.attrs["dimensions"])
        return {"dimensions": [d for d, axis in enumerate(layout.axes) if old & set(axis.dims)]}
    if node.op == slice_.name:
        whole = {"start_indices": 0, "limit_indices": None, "strides": 1}
        return {name: moved(name, others) for name, others in whole.items()}
    if node.op == pad.name:
        return {name: moved(name, 0) for name in node.attrs}
    return {name: layout.place(dimension) for name, dimension in node.attrs.items()}
