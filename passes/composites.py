"""Composites become calls of their decompositions."""

from collections.abc import Sequence
from typing import Annotated

from hlo_opt import RANDOM_COMPOSITES, Graph, Node, build, register_graph_pass, suggest, warn

from .fitting import DEFAULT, TargetOption


@register_graph_pass("legalize-composite-to-call")
def legalize_composite_to_call(
    graph: Graph,
    except_: Annotated[Sequence[str], "Composites to keep, by name."] = (),
    target: TargetOption = DEFAULT,
) -> None:
    """Replaces each composite by a call of its decomposition, unless the target takes it."""
    names = {op: op.attrs["name"] for op in graph.nodes("stablehlo.composite")}
    for name in except_:
        if name not in names.values():
            hint = suggest(name, names.values())
            warn(f"except={name} matches no composite{hint}", graph.modules[0])
    decompose(
        graph, [op for op, n in names.items() if n not in except_ and not target.composites[n]]
    )


def decompose(graph: Graph, composites: Sequence[Node]) -> None:
    if random := next((op for op in composites if op.attrs["name"] in RANDOM_COMPOSITES), None):
        warn(
            f"composite '{random.attrs['name']}' decomposes into a constant, so every run gives "
            "the same numbers; pass them in as an argument, or list the composite in a target file",
            random,
        )
    for op in (op for op in composites if not op.dead):
        types = [result.type for result in op.results]
        call = build("func.call", op.operands, types, {"callee": op.attrs["decomposition"]})
        call.annotations = op.annotations
        graph.replace(op, call)
