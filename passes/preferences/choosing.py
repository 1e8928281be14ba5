"""The pass that gives ops the forms that a target prefers.

This is the last pass that optimises, since `simplify` would take each form back to the smallest.
"""

from collections.abc import Container
from typing import Any

from hlo_opt import CONSTANT_OPS, Graph, Node, Rule, merge_common_ops, register_graph_pass, rule
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..expansions.barriers import BARRIER
from ..fitting import DEFAULT, TargetOption
from ..folding.fold import fold_weights
from ..layouts import CONVOLUTIONS_ABSORB
from ..optimize import (
    MAX_GROWTH,
    MAX_WORK,
    Disable,
    MaxGrowth,
    MaxWork,
    Only,
    keeps_sizes,
    optimising_rules,
)
from .narrow_weights import VIEWS, pack_narrow_weight
from .sibling_dots import merge_sibling_dots

NO_LIMIT = 1 << 62
_PACKING = *VIEWS, o.convert


@rule(any_of(*_PACKING)(any_of(*CONSTANT_OPS)()), joins="choose-forms")
def pack_weight(root: Node, *, older: Container[Node] = ()) -> list[Node] | None:
    """view(W) -> constant, of any size, where a preferred form has made the view"""
    return None if root in older else fold_weights(root, NO_LIMIT, NO_LIMIT)


@register_graph_pass("choose-forms")
def choose_forms(
    graph: Graph,
    target: TargetOption = DEFAULT,
    only: Only = (),
    disable: Disable = (),
    max_work: MaxWork = MAX_WORK,
    max_growth: MaxGrowth = MAX_GROWTH,
) -> None:
    """Rewrites dots, convolutions and reductions into the forms that the target prefers."""
    rules, changed = optimising_rules(only, disable), False
    older = set(graph.nodes(*(op.name for op in _PACKING)))
    decided: set[object] = set()
    fits = target.limits.allow

    def enabled(*wanted: Rule) -> list[Rule]:
        return [each for each in wanted if each in rules]

    def prefer(stage: str) -> bool:
        if has_fired := target.prefer(graph, stage, rules, decided):
            graph.apply(enabled(pack_weight, pack_narrow_weight), allows=fits, older=older)
            for op in graph.nodes(BARRIER):
                if not op.uses and op.operands and op.operands[0].op in CONSTANT_OPS:
                    graph.remove(op)
        return has_fired

    if prefer("layout"):
        kept = [r for r in rules if r.joins != "choose-forms" and r not in CONVOLUTIONS_ABSORB]
        limits: dict[str, Any] = {"max_work": max_work, "max_growth": max_growth}
        target.optimize(graph, kept, keeps_sizes, keeps_convolutions=True, **limits)
    while prefer("algorithm"):
        changed = True
    if target.prefers[merge_sibling_dots.name]:
        changed |= graph.apply(enabled(merge_sibling_dots), allows=fits)
    if prefer("kernel") or changed:
        views = [each for each in rules if each.family == "collapse"]
        target.optimize(graph, [*enabled(merge_common_ops), *views], keeps_sizes)
