"""Helpers for hiding and finding a value's producer, and the barriers that IREE gets wrong."""

from collections.abc import Container, Sequence

from hlo_opt import Node, build, element_type, expansion, form
from hlo_opt.ops import (
    bitcast_convert,
    case,
    dynamic_slice,
    full,
    full_like,
    if_,
    reshape,
    select,
    slice_,
    while_,
)
from hlo_opt.patterns import any_of

BARRIER = "stablehlo.optimization_barrier"
_CONTROL_FLOW = {op.name for op in (case, if_, while_)}
_ALIASING = {BARRIER, *(op.name for op in (bitcast_convert, dynamic_slice, reshape, slice_))}


def barrier(x: Node) -> Node:
    """Keeps a compiler from matching the op that computes `x` together with its user."""
    return build(BARRIER, [x], x.type)


def opaque_true() -> Node:
    return barrier(full([], True, element_type("i1")))


def copied(x: Node) -> Node:
    """`x` in a buffer of its own."""
    return select(opaque_true(), x, full_like(x, 0))


def look_through(x: Node, ops: Container[str]) -> Node:
    """Follows first operands up to the first value that none of `ops` produces."""
    while x.op in ops:
        x = x.operands[0]
    return x


def is_carried(x: Node) -> bool:
    while (op := x.owner or x).op in _ALIASING and max(op.attrs.get("strides") or [1]) == 1:
        x = op.operands[x.index]
    holder = x.region.owner if x.op == "argument" and x.region else op
    return holder is not None and holder.op in _CONTROL_FLOW


@form(any_of(BARRIER)())
def barrier_on_carried_value(root: Node) -> bool:
    """optimization_barrier of a value that a loop carries, or that a loop or branch gives"""
    # IREE does not wait for such a value, and then drops the work that computes it.
    return any(map(is_carried, root.operands))


@expansion(barrier_on_carried_value, dynamic=True, quantized=True, opaque=True)
def pass_by_barrier(root: Node) -> Sequence[Node]:
    """optimization_barrier(carried, x) -> carried, optimization_barrier(x)"""
    return [x if is_carried(x) else barrier(x) for x in root.operands]
