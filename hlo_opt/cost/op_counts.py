"""Counts a program's ops, those of a function once for each call of it."""

from collections import Counter
from collections.abc import Sequence

from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.graph import Graph

_STRUCTURE = {"builtin.module", "func.func", "func.return", "stablehlo.return", "sdy.return"}


def count_ops(graph: Graph) -> Counter[str]:
    """A function that nothing calls counts once, and a recursive call adds nothing."""
    counts = Counter(op.op for op in graph.modules[0].subtree())
    copies, done = Counter(graph.entry_points), set()
    for function in callers_first(graph, [*graph.entry_points, *graph.functions]):
        done.add(function)
        times = copies[function] or 1
        for callee in _callees(graph, function):
            copies[callee] += times * (callee not in done)
        for op in function.body.walk() if times > 1 else ():
            counts[op.op] += times - 1
    return Counter({name: count for name, count in counts.items() if name not in _STRUCTURE})


def _callees(graph: Graph, function: Function) -> list[Function]:
    return list(filter(None, map(graph.callee, function.body.walk())))


def callers_first(graph: Graph, roots: Sequence[Function]) -> list[Function]:
    """Reverse postorder, with a stack of its own, as calls may nest deeper than Python's."""
    order, begun = [], set()
    pending = [(function, False) for function in reversed(roots)]
    while pending:
        function, is_finished = pending.pop()
        if is_finished:
            order.append(function)
        elif function not in begun:
            begun.add(function)
            pending += [(function, True), *((f, False) for f in _callees(graph, function))]
    return order[::-1]
