"""Finds the calls and composites that have no effect, so that they may be merged or dropped."""

from collections import defaultdict
from collections.abc import Mapping

from hlo_opt.rewrite.node import Node

CALLEE = {"func.call": "callee", "stablehlo.composite": "decomposition"}


def callee_of(node: Node) -> str | None:
    """The name of the function that a call or a composite runs."""
    return node.attrs[CALLEE[node.op]].value if node.op in CALLEE else None


def mark_pure_calls(functions: Mapping[str, Node]) -> None:
    """Works up from the functions that call nothing, so a recursive one is never marked."""
    calls: dict[str, list[tuple[Node, str]]] = defaultdict(list)
    for name, function in functions.items():
        for node in function.subtree():
            if (callee := callee_of(node)) and not _is_random(node):
                calls[callee].append((node, name))
    ready = [name for name in calls if name in functions and functions[name].regions[0].is_pure]
    while ready:
        callers = {}
        for call, caller in calls.pop(ready.pop(), ()):
            callers[caller] = functions[caller].regions[0]
            _mark(call)
        ready += [name for name, body in callers.items() if name in calls and body.is_pure]


def _is_random(node: Node) -> bool:
    """LiteRT's random composites decompose into constants, but draw anew where they are kept."""
    return "name" in node.attrs and any(w in node.attrs["name"].value for w in ("random", "rng"))


def _mark(call: Node) -> None:
    call.pure = not call.regions
    parent = call.region.owner if call.region else None
    while parent is not None and parent.region is not None:
        parent.update_purity()
        parent = parent.region.owner
