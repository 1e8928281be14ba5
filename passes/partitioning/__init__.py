"""Splits a program between a target and the host."""

from collections.abc import Sequence
from typing import Annotated

from hlo_opt import (
    Function,
    Graph,
    HloError,
    InputShapes,
    Node,
    Region,
    Target,
    UsageError,
    merge_common_ops,
    register_graph_pass,
    register_pipeline,
    warn,
)

from ..composites import decompose, legalize_composite_to_call
from ..fitting import TargetOption, expand
from ..inline import inline_calls
from ..lowerings.chlo import legalize_chlo
from ..lowerings.constants import legalize_constants
from ..lowerings.shape_ops import legalize_shape_ops
from ..optimize import expand_and_optimize, rewrite_to_fixed_point
from ..raising import raise_
from ..refine import ShapeOption, refine_shapes, refine_static_entries
from ..shardings import drop_shardings
from .outlining import CONTROL_FLOW, outline_region
from .parts import free_names, is_part, mark, with_callees
from .placement import Placement

MinOps = Annotated[int, "Leave a group of fewer ops than this on the host."]


@register_pipeline("partition")
def partition(target: TargetOption, min_ops: MinOps = 1, input_shape: ShapeOption = ()) -> str:
    """Fits what it can to a target, and outlines that into functions. The rest is the host's."""
    if min_ops < 1:
        raise UsageError(f"option 'min-ops' of 'partition' must be at least 1, not {min_ops}")
    shapes = str(InputShapes.parse(input_shape))
    options = f"target={target}" + f" input-shape={shapes}" * bool(shapes)
    return f"safe-cse,prepare-parts{{{options}}},outline-parts{{target={target} min-ops={min_ops}}}"


@register_graph_pass("prepare-parts")
def prepare_parts(graph: Graph, target: TargetOption, input_shape: ShapeOption = ()) -> None:
    """Legalises, expands and optimises for a target, and leaves what that still refuses.

    Parts must stay fit for their own targets, so a program that has some is only expanded.
    """
    if parts := list(filter(is_part, graph.functions)):
        if input_shape:
            raise HloError("the program has parts already; give its sizes first", at=parts[0])
        target.expand(graph, skip=with_callees(graph, parts))
        return
    legalize_composite_to_call(graph, target=target)
    inline_calls(graph)
    if input_shape:
        refine_shapes(graph, input_shape, target)
    else:
        refine_static_entries(graph, target)
    if unfit := [op for op in graph.nodes("stablehlo.composite") if not target.takes(op)]:
        decompose(graph, unfit)  # The target knows their names, but not these types.
        inline_calls(graph)
    legalize_shape_ops(graph, target)
    drop_shardings(graph, target)
    legalize_constants(graph)
    target.lower_custom_calls(graph)
    legalize_chlo(graph, target)
    if target.raises:
        raise_(graph, target=target)
    expand(graph, target, late=False, must_fit=False)
    rewrite_to_fixed_point(graph, target)
    expand_and_optimize(graph, target, must_fit=False)
    expand(graph, target, must_fit=False)
    graph.remove_unused_functions()


@register_graph_pass("outline-parts")
def outline_parts(graph: Graph, target: TargetOption, min_ops: MinOps = 1) -> None:
    """Moves the largest connected groups of ops that a target takes as they are into functions."""
    graph.apply([merge_common_ops])  # This also finds the calls that have no effect.
    placement, names = Placement(graph, target), free_names(graph, target)
    seen = with_callees(graph, filter(is_part, graph.functions))
    pending: list[tuple[Region, Sequence[Node]]] = []
    calls: dict[Function, Node] = {}

    def visit(function: Function | None) -> None:
        if function and function not in seen and not placement.runs(function):
            seen.add(function)
            pending.append((function.body, ()))

    for function in graph.entry_points:
        visit(function)
    for body, pinned in pending:
        for call in outline_region(graph, body, placement, min_ops, names, pinned):
            if part := graph.callee(call):
                mark(graph, part, target)
                calls[part] = call
                seen.add(part)
        for op in body.ops:
            if op.op == "func.call":
                visit(graph.callee(op))
            elif op.op == "stablehlo.while":  # The host runs the loop, so it counts and tests.
                pending.append((op.regions[1], _counters(op.regions[1])))
            elif op.op in CONTROL_FLOW:
                pending += [(branch, ()) for branch in op.regions]
    _fit_borders(graph, calls, target)


def _counters(body: Region) -> list[Node]:
    steps = (x for x in body.results if not x.rank and x.dtype.is_integer)
    return [x for x in steps if any(operand in body.arguments for operand in x.operands)]


def _fit_borders(graph: Graph, calls: dict[Function, Node], target: Target) -> None:
    """An op may have gained a form, as it now reads an argument or gives a result."""
    if unfit := [part for part in calls if not target.takes(part)]:
        target.expand(graph, skip=set(graph.functions) - set(unfit))
        graph.apply([merge_common_ops])
    for part in unfit:
        if refusal := next((r for op in part.subtree() for r in target.refusals(op)), None):
            problem = f"by itself it has the {refusal.kind} '{refusal.name}'"
            warn(f"a group of ops stays on the host, as {problem}", calls[part])
            graph.inline(graph.callers(part))
            graph.remove(part)
