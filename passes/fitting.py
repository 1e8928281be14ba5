"""The passes that fit a program to a target, and the one that says what still does not fit."""

from typing import Annotated, Any

from hlo_opt import (
    Diagnostic,
    Graph,
    HloError,
    Refusal,
    Target,
    diagnose,
    register_graph_pass,
    warn,
)

TargetOption = Annotated[Target, "iree, xla, default, or a FILE.toml."]
DEFAULT: Any = "default"
SHOWN_PLACES = 3
COLLECTIVES = frozenset(
    f"stablehlo.{name}"
    for name in """all_gather all_reduce all_to_all collective_broadcast collective_permute
    collective_reduce cross-replica-sum reduce_scatter""".split()  # noqa: SIM905
)
DEVICE_IDS = ("stablehlo.partition_id", "stablehlo.replica_id")


@register_graph_pass("lower-custom-calls")
def lower_custom_calls(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Turns the known custom calls into plain StableHLO, unless the target takes them."""
    target.lower_custom_calls(graph)


@register_graph_pass("expand")
def expand(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Rewrites the ops and forms of ops that the target lacks in terms of others."""
    target.expand(graph)


@register_graph_pass("check-target")
def check_target(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Fails, with a list by kind, if the program has anything that the target cannot take."""
    found: dict[Refusal, list[Any]] = {}
    for node in (*graph.functions, *graph.nodes()):
        for refusal in dict.fromkeys(target.refusals(node)):
            found.setdefault(refusal, []).append(node)
    for op in graph.module.body:
        if (name := op.operation.name) != "builtin.module" and not target.ops[name]:
            found.setdefault(Refusal("op", name), []).append(op)

    if target.other_custom_calls and (calls := [r for r in found if r.kind == "custom call"]):
        places = [found.pop(refusal) for refusal in calls]
        names = ", ".join(f"@{refusal.name}" for refusal in calls)
        warn(f"these custom calls stay, and the compiler must know them: {names}", places[0][0])
    if found:
        raise HloError(*(_error(target, refusal, places) for refusal, places in found.items()))


def _error(target: Target, refusal: Refusal, places: list[Any]) -> Diagnostic:
    what, way_out = _explain(refusal)
    count = f" ({len(places)} places)" if len(places) > 1 else ""
    notes = [diagnose("note", "also here", place) for place in places[1:SHOWN_PLACES]]
    message = f"target '{target.name}' does not take {what}{count}; {way_out}"
    return diagnose("error", message, places[0], notes)


def _explain(refusal: Refusal) -> tuple[str, str]:
    """What is refused, and what the user can do."""
    kind, name, form = refusal
    add_expansion = "if precompile leaves it, change the export or add an expansion in a plug-in"
    if form is not None:
        return f"{form.description} (form '{name}')", form.way_out or add_expansion
    if kind == "custom call":
        return f"custom call @{name}", "add a lowering in a plug-in, or list it in a target file"
    if kind == "composite":
        return f"composite '{name}'", "run legalize, or list it in a target file"
    if kind == "dynamic shape":
        return "dynamic shapes", "give the sizes with --input-shape"
    if name == "quantised":
        return "quantised types", "run stablehlo-legalize-quant-to-math, which changes signatures"
    if kind == "element type":
        return f"element type {name}", "export the model with another type"
    if name.startswith(
        ("sdy.", "stablehlo.all_", "stablehlo.collective_", "stablehlo.reduce_scatter")
    ):
        return name, "it needs several devices, so export the model for one"
    return name, add_expansion
