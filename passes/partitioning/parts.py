"""How a function is marked as a part, and named."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from hlo_opt import Function, Graph, Syntax, Target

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
