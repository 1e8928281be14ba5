"""Counts a module's ops, those of a function once for each call of it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import walk
from hlo_opt.ir.symbols import entry_points, symbol_tables
from hlo_opt.rewrite.purity import CALLEE

_STRUCTURE = {"builtin.module", "func.func", "func.return", "stablehlo.return", "sdy.return"}


def count_ops(module: ir.Module) -> Counter[str]:
    """A function that nothing calls counts once, and a recursive call adds nothing."""
    counts = Counter(op.name for op in walk(module))
    for functions in symbol_tables(module):
        bodies = {name: walk(function) for name, function in functions.items()}
        callees = {name: _callees(ops) for name, ops in bodies.items()}
        entries = entry_points(functions)
        copies, done = Counter(entries.keys()), set()
        for name in _callers_first(callees, [*entries, *functions]):
            done.add(name)
            copies[name] = times = copies[name] or 1
            for callee in callees[name]:
                copies[callee] += times * (callee not in done)
            for op in bodies[name] if times > 1 else ():
                counts[op.name] += times - 1
    return Counter({name: count for name, count in counts.items() if name not in _STRUCTURE})


def _callees(ops: Iterable[ir.Operation]) -> list[str]:
    calls = [op for op in ops if op.name in CALLEE]
    return [ir.FlatSymbolRefAttr(op.attributes[CALLEE[op.name]]).value for op in calls]


def _callers_first(callees: Mapping[str, Sequence[str]], roots: Sequence[str]) -> list[str]:
    """Reverse postorder, with a stack of its own, as calls may nest deeper than Python's."""
    order: list[str] = []
    begun: set[str] = set()
    pending = [(name, False) for name in reversed(roots)]
    while pending:
        name, is_finished = pending.pop()
        if is_finished:
            order.append(name)
        elif name not in begun and name in callees:
            begun.add(name)
            pending += [(name, True), *((callee, False) for callee in callees[name])]
    return order[::-1]
