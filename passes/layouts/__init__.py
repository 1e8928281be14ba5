"""Each cluster of elementwise ops and reductions runs in the layout with the cheapest border.

A layout is an order and a grouping of dimensions. `clusters` finds what could change together,
`border` counts what that would save, and this module carries out the best of those plans.
"""

from collections.abc import Callable, Iterable, Sequence

from hlo_opt import Graph, Node, Target, global_rule, merge_common_ops, new_ops, splat_value
from hlo_opt.ops import constant, convolution, dot_general

from ..analysis.views import REARRANGING, VIEW_OPS, apply, move_of
from ..rules.convolutions import (
    absorb_input_transpose,
    absorb_kernel_transpose,
    absorb_output_transpose,
)
from ..rules.dots import absorb_transpose_into_dot, absorb_transpose_of_dot
from .border import Borders, LayoutChange, route
from .clusters import clusters
from .layout import there_and_back
from .members import Member, is_free, rebuilt

CONVOLUTIONS_ABSORB = [absorb_input_transpose, absorb_kernel_transpose, absorb_output_transpose]
_FIXED_BY = {"dots": dot_general.name, "convolution_layout": convolution.name}
COUNTED_ON = [
    merge_common_ops,
    *CONVOLUTIONS_ABSORB,
    absorb_transpose_into_dot,
    absorb_transpose_of_dot,
]
"""The rules that remove the views which a plan takes to be free."""


@global_rule(joins="assign-layouts")
def choose_layouts(
    graph: Graph, *, keeps_convolutions: bool = False, limited: Target | None = None
) -> bool:
    """view(f(view(x), ...)) -> f(x, ...), for whole clusters, where the border gets cheaper"""
    views = list(graph.nodes(*VIEW_OPS))
    if not any(view.op in REARRANGING for view in views):
        return False
    absorbing = {dot_general.name} if keeps_convolutions else {dot_general.name, convolution.name}
    if limited:  # These absorb no transpose where the target has one layout for them.
        absorbing -= {_FIXED_BY[key] for key in limited.limits.keys if key in _FIXED_BY}

    def is_taken(plan: LayoutChange) -> bool:
        """Half of a plan would only add views."""
        made = (new_ops(_laid_out(op, change)) for op, change in plan.members.items())
        return limited is None or all(limited.takes(op) for ops in made for op in ops)

    if not (plans := _best_plans(Borders(views, graph.uses, absorbing), views, is_taken)):
        return False
    before = _cost(views)
    members = {node: change for plan in plans for node, change in plan.members.items()}
    outlets = {view for plan in plans for view in plan.outlets}
    for op in (op for op in graph.nodes() if (op in outlets or op in members) and not op.dead):
        new = apply(*route(op, (), op.region)) if op in outlets else _laid_out(op, members[op])
        graph.try_replace(op, new)
    graph.apply(COUNTED_ON)
    # The target, or a limit on rewrites, may have refused a part.
    return _cost(graph.nodes(*VIEW_OPS)) < before


def _laid_out(root: Node, change: Member) -> Sequence[Node]:
    """f(x) -> view⁻¹(f(view(x)))"""
    indices, layout, result = change
    operands = list(root.operands)
    for index in indices:
        x = operands[index]
        if is_free(x):
            operands[index] = constant(splat_value(x), x.dtype, layout.shape(x.shape))
        else:
            operands[index] = apply(*route(x, there_and_back(layout, x.shape)[0], root.region))
    results = zip(root.results, rebuilt(root, operands, change).results, strict=True)
    return [apply(new, there_and_back(result, old.shape)[1]) for old, new in results]


def _cost(views: Iterable[Node]) -> tuple[int, int]:
    static = [view for view in views if view.type.is_static and not is_free(view)]
    return len(static), sum(move_of(view).written for view in static)


def _best_plans(
    borders: Borders, views: Sequence[Node], is_taken: Callable[[LayoutChange], bool]
) -> list[LayoutChange]:
    """The plans that save most, among those that leave each other's counts true."""
    plans = filter(None, map(borders.plan, clusters(views, borders.users)))
    chosen: list[LayoutChange] = []
    changed: set[Node] = set()
    needed: set[Node] = set()
    for plan in sorted(plans, key=lambda plan: plan.saving, reverse=True):
        is_apart = changed.isdisjoint(plan.changes | plan.relies_on)
        if is_apart and needed.isdisjoint(plan.changes) and is_taken(plan):
            chosen.append(plan)
            changed |= plan.changes
            needed |= plan.relies_on
    return chosen
