"""A module's size, and an estimate of the work of running it once."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.cost.flops import ALIASING, flops
from hlo_opt.cost.op_counts import count_ops
from hlo_opt.cost.trips import trip_count
from hlo_opt.ir.bindings import walk
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.diagnostics import HloError, listening
from hlo_opt.ir.symbols import entry_points, symbol_tables
from hlo_opt.ir.types import Type, type_from_mlir
from hlo_opt.rewrite.firing import RuleError
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, Region
from hlo_opt.rewrite.purity import callee_of
from hlo_opt.targets.custom_calls import CUSTOM_CALL, lower, target_of


@dataclass(frozen=True)
class Cost:
    """`dataclasses.asdict` makes it fit for JSON."""

    ops: Mapping[str, int]
    """By name, without modules, functions and terminators.

    A function's ops count once for each call of it, so inlining adds none.
    """
    flops: int
    """Of one run of each entry point, taking the costliest branches. Integer ops count too."""
    bytes_written: int
    """Of the same run, if no two ops were fused. Constants and reshapes write nothing."""
    constant_bytes: int
    """As stored: a splat is one element."""
    uncounted: Mapping[str, int]
    """What the estimates leave out, and how many ops that concerns."""


def measure(module: ir.Module) -> Cost:
    """Leaves the module as it is. Its context must be active."""
    with listening(lambda diagnostic: None):
        functions = {function.origin: function for function in _lowered(module).functions}
    totals: list[_Work] = []
    uncounted: Counter[str] = Counter()
    for table in symbol_tables(module):
        lifted = {name: functions[op] for name, op in table.items() if op in functions}
        totals += map(_Estimate(lifted, uncounted).of_function, entry_points(table))
    work = _sum(totals)
    return Cost(
        dict(sorted(count_ops(module).items())),
        work.flops,
        work.bytes,
        sum(_stored_bytes(op) for op in walk(module) if op.name in CONSTANT_OPS),
        dict(sorted(uncounted.items())),
    )


def _lowered(module: ir.Module) -> Graph:
    """With custom calls lowered, except where that fails. It is never written back."""
    failed: set[str] = set()
    asked: list[str] = []

    def keep(target: str) -> bool:
        asked.append(target)
        return target in failed

    while True:
        graph = Graph(module)
        try:
            if any(node.op == CUSTOM_CALL for node in graph.nodes()):
                lower(graph, keep)
        except (HloError, RuleError):
            if not asked or asked[-1] in failed:
                return Graph(module)
            failed.add(asked[-1])
        else:
            return graph


class _Work(NamedTuple):
    flops: int = 0
    bytes: int = 0


def _sum(parts: Iterable[_Work]) -> _Work:
    return _Work(*map(sum, zip(*parts, strict=True)))


def _times(count: int, work: _Work) -> _Work:
    return _Work(count * work.flops, count * work.bytes)


class _Estimate:
    def __init__(self, functions: Mapping[str, Node], uncounted: Counter[str]) -> None:
        self.functions, self.uncounted = functions, uncounted
        self.begun: set[str] = set()
        self.done: dict[str, _Work] = {}

    def of_function(self, entry: str) -> _Work:
        """Does callees first, with a stack of its own, as calls may nest deeper than Python's."""
        pending = [(entry, False)]
        while pending:
            name, is_ready = pending.pop()
            if is_ready:
                self.done[name] = self._of_region(self.functions[name].regions[0])
            elif name not in self.begun and name in self.functions:
                self.begun.add(name)
                callees = filter(None, map(callee_of, self.functions[name].subtree()))
                pending += [(name, True), *((callee, False) for callee in callees)]
        return self._of_call(entry)

    def _of_call(self, name: str) -> _Work:
        if name not in self.done:
            self.uncounted[f"{'recursive ' * (name in self.begun)}call of @{name}"] += 1
        return self.done.get(name, _Work())

    def _of_region(self, region: Region) -> _Work:
        return _sum([self._of_op(op) for op in region.ops])

    def _of_op(self, op: Node) -> _Work:
        if callee := callee_of(op):
            return self._of_call(callee)
        regions = [self._of_region(region) for region in op.regions]
        if op.op == "stablehlo.while":
            if (trips := trip_count(op)) is None:
                self.uncounted["loop with unknown trips (taken as one)"] += 1
                trips = 1
            return _sum([_times(trips + 1, regions[0]), _times(trips, regions[1])])
        if op.op in ("stablehlo.if", "stablehlo.case"):
            return _Work(*map(max, zip(*regions, strict=True)))
        if op.op in ("sdy.manual_computation", "sdy.named_computation"):
            return regions[0]
        if op.op in ALIASING:
            return _Work()
        types = [x.type for x in (*op.operands, *op.results)]
        if any(not t.is_static and t.text.startswith("tensor") for t in types):
            self.uncounted["op on dynamic shapes"] += 1
            return _Work()
        if (count := flops(op, [region.flops for region in regions])) is None:
            name = f"@{target_of(op)}" if op.op == CUSTOM_CALL else op.op
            self.uncounted[f"FLOPs of {name}"] += 1
        return _Work(count or 0, sum(_bytes(x.type, x.size) for x in op.results))


def _bytes(type: Type, elements: int) -> int:
    bits = 8 if type.dtype.is_bool else type.dtype.bits
    return -(-elements * bits // 8) if type.is_static else 0


def _stored_bytes(constant: ir.Operation) -> int:
    type = type_from_mlir(constant.result.type)
    try:
        is_splat = getattr(constant.attributes["value"], "is_splat", False)
    except TypeError:  # The bindings cannot hand out a dense attribute of complex type.
        text = str(constant.get_asm(large_elements_limit=1, use_local_scope=True))
        is_splat = "dense<(" in text
    return _bytes(type, 1 if is_splat else type.size)
