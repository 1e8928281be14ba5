"""Results whose buffers IREE reuses or frees too soon."""

from hlo_opt import CONSTANT_OPS, Node, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from .barriers import BARRIER, barrier, look_through

RETURN = any_of("func.return")()
_VIEWS = {o.bitcast_convert.name, o.reshape.name}
_IN_PLACE = {op.name for op in (o.dynamic_update_slice, o.scatter, o.sort, o.while_)}


def _overwritten(root: Node) -> set[Node]:
    shared = {x for x in root.operands if x.op == "argument" and x.uses > 1}
    if not shared or root.region is None:
        return set()
    ops = (op for top in root.region.ops for op in top.subtree() if op.op in _IN_PLACE)
    return shared & {look_through(x, _VIEWS) for op in ops for x in op.operands[: len(op.results)]}


@form(RETURN, contextual=True)
def returned_and_updated(root: Node) -> bool:
    """a function that returns an argument, and also updates, scatters into or sorts it"""
    return bool(_overwritten(root))


@expansion(returned_and_updated, dynamic=True, quantized=True, opaque=True)
def keep_returned_argument(root: Node) -> Node:
    """return x, update(x) -> return optimization_barrier(x), update(x)"""
    shared = _overwritten(root)
    return root.rebuild([barrier(x) if x in shared else x for x in root.operands])


def is_counted(loop: Node) -> bool:
    """Whether the loop is `for i in range(a, b, step)`, which IREE compiles differently."""
    (cond, body), test = loop.regions, loop.regions[0].results[0]
    if test.op != o.compare.name or test.attrs["comparison_direction"] != "LT":
        return False
    counter, limit = test.operands
    is_fixed = limit.region is not cond or limit.op in CONSTANT_OPS
    if counter not in cond.arguments or not counter.dtype.is_signed or not is_fixed:
        return False
    step = body.results[counter.index]
    return step.op == o.add.name and step.operands[0] is body.arguments[counter.index]


def _live_across_loop(root: Node) -> tuple[Node | None, set[Node]]:
    """The last loop that gives a result, and the results that were ready before it."""
    ops = root.region.ops if root.region else []
    owners = {look_through(x, _VIEWS) for x in root.operands}
    loops = [op for op in ops if op.op == o.while_.name and not owners.isdisjoint(op.results)]
    if not loops or is_counted(loops[-1]) or not loops[-1].regions[0].is_pure:
        return None, set()
    earlier = set(ops[: ops.index(loops[-1])])
    exported = [x for x in root.operands if x.op != "argument" and x.type.is_plain]
    sources = {x: look_through(x, _VIEWS | {BARRIER}) for x in exported}
    early = {x for x, y in sources.items() if (y.owner or y) in earlier or y.op == "argument"}
    return loops[-1], {x for x in early if x.op not in CONSTANT_OPS and x.size}


@form(RETURN)
def returned_across_loop(root: Node) -> bool:
    """a function that returns a result of an uncounted loop, and a value from before it"""
    return bool(_live_across_loop(root)[1])


@expansion(returned_across_loop, dynamic=True, quantized=True, opaque=True)
def copy_after_loop(root: Node) -> Node:
    """return x, while (p) {...} -> return select(p, 0, x), while (p) {...}, as p is now false"""
    loop, early = _live_across_loop(root)
    [false] = loop.regions[0](*loop.results) if loop else []
    return root.rebuild([o.select(false, 0, x) if x in early else x for x in root.operands])
