"""What a partition puts on a target: FLOPs, the bytes that cross, and the ops that cut it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from jaxlib.mlir import ir

from hlo_opt.cost.measure import bytes_of, flops_by_function
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.diagnostics import INPUT, listening, position_of
from hlo_opt.rewrite.function import FUNCTION, Function, callee_of
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import ARGUMENT, Node
from hlo_opt.targets.target import Target

MARK = "hlo_opt.target"
"""The attribute of a function that is a part. It holds the target's name."""


@dataclass(frozen=True)
class Cut:
    """One of the host's ops that feeds a part, uses its results, or holds its call."""

    op: str
    reason: str
    line: int | None
    parts: Sequence[str]


@dataclass(frozen=True)
class Part:
    name: str
    ops: int
    flops: int
    """In one run of the program. The bytes are those of one call."""
    bytes_in: int
    argument_bytes: int
    """Those of `bytes_in` that are the program's own arguments, as weights often are."""
    bytes_out: int


@dataclass(frozen=True)
class Partition:
    target: str
    flops: int
    total_flops: int
    uncounted: Mapping[str, int]
    parts: Sequence[Part]
    cuts: Sequence[Cut]


def partition_of(module: ir.Module, target: Target) -> Partition:
    """Leaves the module as it is. Its context must be active."""
    with listening(lambda diagnostic: None):
        graph, name = Graph(module), Path(target.name).name.removesuffix(".toml")
        calls = {f: graph.callers(f) for f in graph.functions if f.attrs.get(MARK) == name}
        parts_at: dict[Node, dict[str, None]] = {}
        for part, sites in calls.items():
            for op in (op for call in sites for op in _neighbours(graph, call)):
                parts_at.setdefault(op, {})[part.name] = None
        cuts = [_cut(op, target, list(parts)) for op, parts in parts_at.items()]
        flops, uncounted = flops_by_function(module, {part.name for part in calls})
    entries = set(graph.entry_points)
    parts = [_part(f, sites, flops, entries) for f, sites in calls.items()]
    return Partition(name, sum(p.flops for p in parts), flops.total(), uncounted, parts, cuts)


def _part(f: Function, calls: Sequence[Node], flops: Counter[str], entries: set[Function]) -> Part:
    passed = calls[0].operands if calls else ()
    given = [x for x in passed if x.op == ARGUMENT and x.region and x.region.owner in entries]
    ops = sum(op.op not in CONSTANT_OPS for op in f.body.ops)
    sides = f.body.arguments, given, f.body.results
    return Part(f.name, ops, flops[f"@{f.name}"], *map(_bytes, sides))


def _bytes(values: Iterable[Node]) -> int:
    return sum(bytes_of(leaf, leaf.size) for x in values for leaf in x.type.leaves)


def _neighbours(graph: Graph, call: Node) -> Iterator[Node]:
    holders = [call.region.owner] if call.region and call.region.owner else []
    for op in (*(x.owner or x for x in call.operands), *holders, *graph.users(call)):
        is_border = op.op in (ARGUMENT, FUNCTION, *CONSTANT_OPS) or op.op.endswith(".return")
        if not is_border and not ((callee := graph.callee(op)) and MARK in callee.attrs):
            yield op


def _cut(op: Node, target: Target, parts: Sequence[str]) -> Cut:
    position = position_of(op.location)
    line = position.line if position and position.file == INPUT and position.line else None
    return Cut(op.op, _reason(op, target), line, parts)


def _reason(op: Node, target: Target) -> str:
    """The first thing that the target refuses: of the op, in it, or of the types that it reads."""
    for inner in op.subtree():
        for kind, name, _ in target.refusals(inner):
            what = "the op" if name == op.op else f"{kind} {name}".strip()
            return f"the target lacks {what}"
    for x in op.operands:
        for kind, name, _ in target.refusals(Node(FUNCTION, (), [x.type])):
            return f"the target lacks its operand's {kind} {name}".strip()
    if op.op == "func.call":
        return f"the target cannot run all of @{callee_of(op)}"
    return "it has a token or a type that cannot cross, counts a loop, or is in too small a group"
