"""Gives dots, convolutions and reductions the forms that a target's compiler is fast at.

This is the last pass that optimises, since `simplify` would take each form back to the smallest.
"""

from collections.abc import Container
from typing import Any

from hlo_opt import CONSTANT_OPS, Graph, Node, Rule, merge_common_ops, register_graph_pass
from hlo_opt import ops as o

from ..fitting import DEFAULT, TargetOption
from ..folding.fold import fold_constants
from ..layouts import CONVOLUTIONS_ABSORB
from ..optimize import MAX_GROWTH, MAX_WORK, Disable, Only, keeps_sizes, optimising_rules
from .sibling_dots import merge_sibling_dots

NO_LIMIT = 1 << 62
_PACKING = frozenset(op.name for op in (o.transpose, o.reshape, o.slice_, o.pad, o.convert))


class _Packing(Container[Node]):
    """The ops that a preference has put around a constant."""

    def __init__(self, graph: Graph) -> None:
        self.older = set(graph.nodes(*_PACKING))

    def __contains__(self, op: object) -> bool:
        is_new = isinstance(op, Node) and op.op in _PACKING and op not in self.older
        return is_new and all(x.op in CONSTANT_OPS for x in op.operands)  # type: ignore[attr-defined]


@register_graph_pass("choose-forms")
def choose_forms(
    graph: Graph, target: TargetOption = DEFAULT, only: Only = (), disable: Disable = ()
) -> None:
    """Rewrites dots, convolutions and reductions into the forms that the target prefers."""
    rules, packing, changed = optimising_rules(only, disable), _Packing(graph), False
    decided: set[object] = set()

    def enabled(*wanted: Rule) -> list[Rule]:
        return [rule for rule in wanted if rule in rules]

    def prefer(stage: str) -> bool:
        if has_fired := target.prefer(graph, stage, rules, decided):
            graph.apply(
                enabled(fold_constants), only=packing, max_work=NO_LIMIT, max_growth=NO_LIMIT
            )
        return has_fired

    if prefer("layout"):
        kept = [r for r in rules if r.joins != "choose-forms" and r not in CONVOLUTIONS_ABSORB]
        limits: dict[str, Any] = {"max_work": MAX_WORK, "max_growth": MAX_GROWTH}
        target.optimize(graph, kept, keeps_sizes, keeps_convolutions=True, **limits)
    while prefer("algorithm"):
        changed = True
    if target.prefers[merge_sibling_dots.name]:
        changed |= graph.apply(enabled(merge_sibling_dots), target=target)
    if prefer("kernel") or changed:
        views = [rule for rule in rules if rule.family == "collapse"]
        target.optimize(graph, [*enabled(merge_common_ops), *views], keeps_sizes)
