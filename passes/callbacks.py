"""Calls back into Python that give nothing, such as `jax.debug.print`, and their tokens."""

from collections.abc import Sequence

from hlo_opt import CustomCall, Graph, Node, Target, lowering, register_graph_pass
from hlo_opt.patterns import any_of

from .analysis.names import CUSTOM_CALL, FRONTEND, SHARDINGS
from .analysis.regions import EVERY_TYPE, orders_effects
from .fitting import DEFAULT, TargetOption
from .rules.branches import drop_branch_results
from .rules.loops import drop_invariant_carries

_MAKERS = "stablehlo.after_all", "stablehlo.create_token"


@lowering(
    any_of(CUSTOM_CALL)(),
    **EVERY_TYPE,
    consumes=[*SHARDINGS, FRONTEND, "mhlo.backend_config"],
    warns="the target cannot call back into Python, so debug prints and other callbacks without "
    "results are dropped, with their tokens",
)
def drop_callback(root: Node, *, target: Target) -> Sequence[Node] | None:
    """@xla_ffi_python_cpu_callback(token, ...) -> token"""
    name, tokens = CustomCall(root).target, list(filter(orders_effects, root.operands))
    if not (name.startswith("xla_") and "_python_" in name) or target.custom_calls[name]:
        return None
    if any(x.uses and not (tokens and x.type is tokens[0].type) for x in root.results):
        return None
    if not all(x.type.is_opaque and "tensor" not in x.type.text for x in root.results):
        return None
    return [tokens[0] if x.uses else x for x in root.results]


@register_graph_pass("drop-callbacks")
def drop_callbacks(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Drops debug prints and other host callbacks without results, if the target lacks them."""
    may_know_them = target.other_custom_calls and not target.engine
    if may_know_them or not any(graph.nodes(CUSTOM_CALL)):
        return
    if not graph.apply([drop_callback], target=target):
        return
    for op in reversed([op for op in graph.nodes() if op.regions]):
        op.update_purity()
    graph.apply([drop_invariant_carries, drop_branch_results])
    for function in graph.entry_points:
        results = function.body.results
        is_idle = [x.op in ("argument", *_MAKERS) and orders_effects(x) for x in results]
        if not graph.callers(function):
            graph.remove_results(function, [i for i, idle in enumerate(is_idle) if idle])
    for op in reversed(list(graph.nodes(*_MAKERS))):
        if not op.uses:
            graph.remove(op)
    for function in graph.entry_points:
        unused = [x.index for x in function.body.arguments if orders_effects(x) and not x.uses]
        if not graph.callers(function):
            graph.remove_arguments(function, unused)
