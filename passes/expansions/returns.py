"""Results whose buffers IREE reuses or frees too soon, unless they pass through a barrier."""

from collections import Counter

from hlo_opt import CONSTANT_OPS, Node, expansion, form
from hlo_opt.ops import bitcast_convert, dynamic_update_slice, reshape, scatter, sort, while_
from hlo_opt.patterns import any_of

from .barriers import BARRIER, barrier, is_carried

RETURN = any_of("func.return")()
_IN_PLACE = {op.name for op in (dynamic_update_slice, scatter, sort, while_)}


def _buffer(x: Node) -> Node:
    while x.op in (bitcast_convert.name, reshape.name):
        x = x.operands[0]
    return x


def _overwritten(root: Node) -> set[Node]:
    shared = {x for x in root.operands if x.op == "argument" and x.uses > 1}
    if not shared or root.region is None:
        return set()
    ops = (op for top in root.region.ops for op in top.subtree() if op.op in _IN_PLACE)
    return shared.intersection(_buffer(x) for op in ops for x in op.operands[: len(op.results)])


@form(RETURN, contextual=True)
def returned_and_updated(root: Node) -> bool:
    """a function that returns an argument, and also updates, scatters into or sorts it"""
    return bool(_overwritten(root))


@expansion(returned_and_updated, dynamic=True, quantized=True, opaque=True)
def keep_returned_argument(root: Node) -> Node:
    """return x, update(x) -> return optimization_barrier(x), update(x)"""
    return _through_barriers(root, _overwritten(root))


def _live_across_loop(root: Node) -> set[Node]:
    counts = Counter(_buffer(x).owner for x in root.operands)
    loops = {op for op, count in counts.items() if op and op.op == while_.name and count > 1}
    if not loops or root.region is None:
        return set()
    ops = root.region.ops
    earlier = set(ops[: max((place for place, op in enumerate(ops) if op in loops), default=0)])
    computed = {op for op in earlier if op.op not in (BARRIER, *CONSTANT_OPS)}
    sources = {x: _buffer(x) for x in root.operands if not is_carried(x)}
    return {x for x, source in sources.items() if (source.owner or source) in computed}


@form(RETURN)
def returned_across_loop(root: Node) -> bool:
    """a function that returns several results of a loop, and a value from before it"""
    return bool(_live_across_loop(root))


@expansion(returned_across_loop, dynamic=True, quantized=True, opaque=True)
def keep_value_across_loop(root: Node) -> Node:
    """return x, while(...) -> return optimization_barrier(x), while(...)"""
    return _through_barriers(root, _live_across_loop(root))


def _through_barriers(root: Node, values: set[Node]) -> Node:
    return root.rebuild([barrier(x) if x in values else x for x in root.operands])
