"""Where IREE fails on an optimization_barrier, and where it needs one."""

from collections.abc import Sequence

from hlo_opt import Node, Region, build, expansion, form
from hlo_opt.ops import (
    bitcast_convert,
    case,
    dynamic_slice,
    dynamic_update_slice,
    if_,
    reshape,
    scatter,
    slice_,
    sort,
    while_,
)
from hlo_opt.patterns import any_of

BARRIER = "stablehlo.optimization_barrier"
_CONTROL_FLOW = {op.name for op in (case, if_, while_)}
_IN_PLACE = {op.name for op in (dynamic_update_slice, scatter, sort, while_)}
_ALIASING = {BARRIER, *(op.name for op in (bitcast_convert, dynamic_slice, reshape, slice_))}


def barrier(x: Node) -> Node:
    """Keeps a compiler from matching the op that computes `x` together with its user."""
    return build(BARRIER, [x], x.type)


def _is_carried(x: Node) -> bool:
    while (op := x.owner or x).op in _ALIASING and max(op.attrs.get("strides") or [1]) == 1:
        x = op.operands[x.index]
    holder = x.region.owner if x.op == "argument" and x.region else op
    return holder is not None and holder.op in _CONTROL_FLOW


@form(any_of(BARRIER)())
def barrier_on_carried_value(root: Node) -> bool:
    """optimization_barrier of a value that a loop carries, or that a loop or branch gives"""
    # IREE does not wait for such a value, and then drops the work that computes it.
    return any(map(_is_carried, root.operands))


@expansion(barrier_on_carried_value, dynamic=True, quantized=True, opaque=True)
def pass_by_barrier(root: Node) -> Sequence[Node]:
    """optimization_barrier(carried, x) -> carried, optimization_barrier(x)"""
    return [x if _is_carried(x) else barrier(x) for x in root.operands]


def _updated(body: Region) -> set[Node]:
    """The values whose buffers an op may write its result into."""
    found = set()
    for op in (inner for top in body.ops for inner in top.subtree() if inner.op in _IN_PLACE):
        for x in op.operands[: len(op.results)]:
            while x.op in (bitcast_convert.name, reshape.name):
                x = x.operands[0]
            found.add(x)
    return found


def _overwritten(root: Node) -> set[Node]:
    shared = {x for x in root.operands if x.op == "argument" and x.uses > 1}
    return shared and shared & _updated(root.region) if root.region else set()


@form(any_of("func.return")(), contextual=True)
def returned_and_updated(root: Node) -> bool:
    """a function that returns an argument, and also updates, scatters into or sorts it"""
    # IREE does not count the return as a use, and so works in the argument's own buffer.
    return bool(_overwritten(root))


@expansion(returned_and_updated, dynamic=True, quantized=True, opaque=True)
def return_through_barrier(root: Node) -> Node:
    """return x, update(x) -> return optimization_barrier(x), update(x)"""
    shared = _overwritten(root)
    return root.rebuild([barrier(x) if x in shared else x for x in root.operands])
