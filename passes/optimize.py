"""The optimising passes. Each runs the rules that have joined its group."""

from collections.abc import Sequence
from typing import Annotated

from hlo_opt import Graph, Node, Rule, Target, register_graph_pass, rules_of, select_rules

from .analysis.sizes import hides_size
from .expansions.complex_pairs import split_complex
from .fitting import DEFAULT, MustFit, TargetOption

Only = Annotated[Sequence[str], "Run only these rules or families."]
Disable = Annotated[Sequence[str], "Leave out these rules or families."]
MaxWork = Annotated[int, "The most element-operations that one fold may take."]
MaxGrowth = Annotated[int, "The most bytes by which one fold may grow the constants."]
MAX_WORK, MAX_GROWTH = 1 << 24, 1 << 16
MAX_ROUNDS = 8
"""Of expanding and optimising. Each may show the number of trips of loops one level deeper."""


def _chosen(rules: list[Rule], only: Sequence[str], disable: Sequence[str]) -> list[Rule]:
    left_out = select_rules(disable, rules)
    return [rule for rule in (select_rules(only, rules) if only else rules) if rule not in left_out]


def optimising_rules(only: Sequence[str], disable: Sequence[str]) -> list[Rule]:
    """Those that a pipeline's options choose, for all of its passes."""
    groups = "fold", "simplify", "assign-layouts", "inline", "choose-forms"
    return _chosen(rules_of(*groups), only, disable)


def keeps_sizes(new: Node) -> bool:
    return not hides_size(new)


@register_graph_pass("simplify")
def simplify(graph: Graph, only: Only = (), disable: Disable = ()) -> None:
    """Applies algebraic rules and merges common ops, until nothing changes."""
    Target(DEFAULT).optimize(graph, _chosen(rules_of("simplify"), only, disable), keeps_sizes)


@register_graph_pass("fold")
def fold(graph: Graph, max_work: MaxWork = MAX_WORK, max_growth: MaxGrowth = MAX_GROWTH) -> None:
    """Computes the ops whose operands are all constants."""
    Target(DEFAULT).optimize(graph, rules_of("fold"), max_work=max_work, max_growth=max_growth)


@register_graph_pass("assign-layouts")
def assign_layouts(graph: Graph) -> None:
    """Gives each cluster of elementwise ops and reductions the layout with the cheapest border."""
    Target(DEFAULT).optimize(graph, rules_of("assign-layouts"))


@register_graph_pass("rewrite-to-fixed-point")
def rewrite_to_fixed_point(
    graph: Graph,
    target: TargetOption = DEFAULT,
    only: Only = (),
    disable: Disable = (),
    max_work: MaxWork = MAX_WORK,
    max_growth: MaxGrowth = MAX_GROWTH,
) -> None:
    """Runs fold, simplify and assign-layouts together, making nothing that the target lacks."""
    rules = [rule for rule in optimising_rules(only, disable) if rule.joins != "choose-forms"]
    target.optimize(graph, rules, keeps_sizes, max_work=max_work, max_growth=max_growth)


@register_graph_pass("expand-and-optimize")
def expand_and_optimize(
    graph: Graph,
    target: TargetOption = DEFAULT,
    only: Only = (),
    disable: Disable = (),
    max_work: MaxWork = MAX_WORK,
    max_growth: MaxGrowth = MAX_GROWTH,
    must_fit: MustFit = True,
) -> None:
    """Applies the expansions that wait for the optimiser, and optimises what they make."""
    for _ in range(MAX_ROUNDS):
        if not target.expand(graph, late=True, must_fit=must_fit) | split_complex(graph, target):
            break
        target.expand(graph, late=False, must_fit=must_fit)
        rewrite_to_fixed_point(graph, target, only, disable, max_work, max_growth)
