"""Custom calls that nothing depends on."""

from hlo_opt import CustomCall, Graph, Node, global_rule

from ..analysis.names import CUSTOM_CALL
from ..analysis.regions import orders_effects


@global_rule()
def drop_unused_custom_calls(graph: Graph) -> bool:
    """a custom call with no effect, whose results have no users -> nothing"""
    changed = False
    for call in reversed(list(graph.nodes(CUSTOM_CALL))):
        if not call.dead and not call.uses and not _may_have_effect(call):
            graph.remove(call)
            changed = True
    return changed


def _may_have_effect(call: Node) -> bool:
    """A call without results is there for its effect, even if its exporter does not say so."""
    if (
        not call.results
        or call.attrs.get("has_side_effect")
        or call.attrs.get("called_computations")
    ):
        return True
    if CustomCall(call).target.startswith("check."):
        return True
    return any(orders_effects(x) or "memref" in x.type.text for x in call.operands + call.results)
