"""Finds the calls and composites that have no effect, so that they may be merged or dropped."""

from collections import defaultdict

from hlo_opt.ir.traits import RANDOM_COMPOSITES
from hlo_opt.rewrite.function import CALLEE, FUNCTION, Function, function_of
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.rewriter import Rewriter


def mark_pure_calls(graph: Rewriter) -> bool:
    """Works up from the functions that call nothing, so a recursive one is never marked."""
    calls: dict[Function | None, list[Node]] = defaultdict(list)
    for call in graph.nodes(*CALLEE) if graph.functions[1:] else ():
        if not call.pure and not call.regions and call.attrs.get("name") not in RANDOM_COMPOSITES:
            calls[graph.callee(call)].append(call)
    before, ready = graph.changes, [f for f in calls if f and f.body.is_pure]
    while ready:
        marked = calls.pop(ready.pop(), [])
        for call in marked:
            _mark(graph, call)
        callers = dict.fromkeys(map(function_of, marked))
        ready += [f for f in callers if f and f in calls and f.body.is_pure]
    return graph.changes != before


def _mark(graph: Rewriter, op: Node) -> None:
    op.pure = True
    graph.touch(op)
    while (holder := op.region and op.region.owner) and holder.op != FUNCTION:
        op = holder
        op.update_purity()
