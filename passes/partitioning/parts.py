"""How a function is marked as a part, and how to rewrite only some functions."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, cast

from hlo_opt import Function, Graph, Node, Rule, Syntax, Target, function_of

MARK = "hlo_opt.target"


def is_part(function: Function) -> bool:
    return MARK in function.attrs


def mark(graph: Graph, function: Function, target: Target) -> None:
    graph.update(
        function, {**function.attrs, MARK: target_name(target), "no_inline": Syntax("unit")}
    )


def target_name(target: Target) -> str:
    return Path(target.name).name.removesuffix(".toml")


def free_names(graph: Graph, target: Target) -> Iterator[str]:
    """Names for new parts, which are also safe as the names of files."""
    stem = re.sub(r"\W", "_", target_name(target), flags=re.ASCII)[:100]
    used = {name.lower() for function in graph.functions for name in function.table}
    return (name for n in count() if (name := f"{stem}_{n}").lower() not in used)


def with_callees(graph: Graph, functions: Iterable[Function]) -> set[Function]:
    pending = list(found := set(functions))
    while pending:
        callees = set(filter(None, map(graph.callee, pending.pop().body.walk()))) - found
        found |= callees
        pending += callees
    return found


def expand_within(graph: Graph, functions: Iterable[Function], target: Target) -> None:
    target.expand(cast(Graph, _Within(graph, set(functions))))


class _Within:
    """Stands for a graph, but its rules start only from the ops of some functions."""

    def __init__(self, graph: Graph, functions: set[Function]) -> None:
        self._graph, self._functions = graph, functions

    def __getattr__(self, name: str) -> Any:
        return getattr(self._graph, name)

    def __contains__(self, op: Node) -> bool:
        return function_of(op) in self._functions

    def apply(self, rules: Iterable[Rule], **settings: Any) -> bool:
        return self._graph.apply(rules, only=self, **settings)
