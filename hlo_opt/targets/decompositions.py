"""The functions that a compiler never reads, as it has a kernel for the composites they define."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from hlo_opt.rewrite.function import Function, function_of
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node


@dataclass(frozen=True)
class Outside:
    """Holds every op that is in none of these functions, also those that are yet to be made."""

    functions: set[Function]

    def __contains__(self, node: object) -> bool:
        return isinstance(node, Node) and function_of(node) not in self.functions


def kept_decompositions(graph: Graph, keeps: Mapping[str, bool]) -> set[Function]:
    """The functions that are reached only through composites which a target `keeps`."""
    kept = {op for op in graph.nodes("stablehlo.composite") if keeps[str(op.attrs["name"])]}

    def reached(starts: Iterable[Function | None]) -> set[Function]:
        found, pending = set[Function](), list(starts)
        while pending:
            if (function := pending.pop()) and function not in found:
                found.add(function)
                pending += [graph.callee(op) for op in function.body.walk() if op not in kept]
        return found

    if not (inside := reached(map(graph.callee, kept))):
        return inside
    others = (f for f in graph.functions if f not in inside or not graph.is_only_called(f))
    return inside - reached([*others, *graph.entry_points])
