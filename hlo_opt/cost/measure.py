"""A module's size, and an estimate of the work of running it once."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.cost.flops import ALIASING, flops
from hlo_opt.cost.op_counts import callers_first, count_ops
from hlo_opt.cost.trips import trip_count
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.diagnostics import HloError, listening
from hlo_opt.ir.types import Type
from hlo_opt.rewrite.firing import RuleError
from hlo_opt.rewrite.function import Function, callee_of
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, Region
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
    flops_by_op: Mapping[str, int]
    """A call, a composite or a known custom call counts as the ops that it stands for."""


def measure(module: ir.Module) -> Cost:
    """Leaves the module as it is. Its context must be active."""
    with listening(lambda diagnostic: None):
        graph = Graph(module)
        ops, stored = count_ops(graph), sum(map(stored_bytes, graph.nodes(*CONSTANT_OPS)))
        estimate = _Estimate(_lowered(graph, module))
    work = _sum(map(estimate.of_call, estimate.graph.entry_points))
    uncounted = dict(sorted(estimate.uncounted.items()))
    by_op = {name: count for name, count in sorted(work.by_op.items()) if count}
    return Cost(dict(sorted(ops.items())), work.flops, work.bytes, stored, uncounted, by_op)


def flops_by_function(
    module: ir.Module, names: Container[str]
) -> tuple[Counter[str], Mapping[str, int]]:
    """As `flops_by_op` and `uncounted`, but all that these functions do counts for `@NAME`."""
    estimate = _Estimate(_lowered(Graph(module), module), names)
    work = _sum(map(estimate.of_call, estimate.graph.entry_points))
    return Counter(work.by_op), dict(sorted(estimate.uncounted.items()))


def _lowered(graph: Graph, module: ir.Module) -> Graph:
    """With custom calls lowered, except where that fails. It is never written back."""
    failed: set[str] = set()
    asked: list[str] = []

    def keep(target: str) -> bool:
        asked.append(target)
        return target in failed

    while any(graph.nodes(CUSTOM_CALL)):
        try:
            lower(graph, keep)
            break
        except (HloError, RuleError):
            graph = Graph(module)
            if not asked or asked[-1] in failed:
                break
            failed.add(asked[-1])
    return graph


class _Work(NamedTuple):
    flops: int = 0
    bytes: int = 0
    by_op: Mapping[str, int] = {}


def _sum(parts: Iterable[_Work]) -> _Work:
    written, by_op = 0, Counter[str]()
    for part in parts:
        written += part.bytes
        for name, count in part.by_op.items():
            by_op[name] += count
    return _Work(by_op.total(), written, by_op)


def _times(count: int, work: _Work) -> _Work:
    by_op = {name: count * each for name, each in work.by_op.items()}
    return _Work(count * work.flops, count * work.bytes, by_op)


class _Estimate:
    def __init__(self, graph: Graph, whole: Container[str] = ()) -> None:
        self.graph, self.uncounted = graph, Counter[str]()
        self._done: dict[Function | None, _Work] = {}
        for function in reversed(callers_first(graph, graph.entry_points)):
            work = self._of_region(function.body)
            if function.name in whole:
                work = work._replace(by_op={f"@{function.name}": work.flops})
            self._done[function] = work

    def of_call(self, function: Function | None, name: str = "") -> _Work:
        if function not in self._done:
            self.uncounted[f"{'recursive ' * bool(function)}call of @{name}"] += 1
        return self._done.get(function, _Work())

    def _of_region(self, region: Region) -> _Work:
        return _sum([self._of_op(op) for op in region.ops])

    def _of_op(self, op: Node) -> _Work:
        if callee := callee_of(op):
            return self.of_call(self.graph.callee(op), callee)
        regions = [self._of_region(region) for region in op.regions]
        if op.op == "stablehlo.while":
            if (trips := trip_count(op)) is None:
                self.uncounted["loop with unknown trips (taken as one)"] += 1
                trips = 1
            return _sum([_times(trips + 1, regions[0]), _times(trips, regions[1])])
        if op.op in ("stablehlo.if", "stablehlo.case"):
            costliest = max(regions, key=lambda region: region.flops)
            return costliest._replace(bytes=max(region.bytes for region in regions))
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
        written = sum(bytes_of(x.type, x.size) for x in op.results)
        return _Work(count or 0, written, {op.op: count or 0})


def bytes_of(type: Type, elements: int) -> int:
    bits = 8 if type.dtype.is_bool else type.dtype.bits
    return -(-elements * bits // 8) if type.is_static else 0


def stored_bytes(constant: Node) -> int:
    is_splat = getattr(constant.attrs["value"].attribute, "is_splat", False)
    return bytes_of(constant.type, 1 if is_splat else constant.size)
