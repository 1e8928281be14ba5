"""Inlining. jaxlib's pass of that name leaves every call in place."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Annotated

from hlo_opt import Function, Graph, HloError, Node, function_of, register_graph_pass

from .analysis.names import FRONTEND, SHARDINGS
from .expansions.bits import convert_scalar_as_signed
from .expansions.extensions import extend_in_two_steps
from .expansions.sort_forms import separate_slice_from_sort

BOUNDARIES = {"inlineable", "_xla_compute_type", "_xla_stream_annotation"}
"""These front-end attributes ask XLA to treat the call as a unit."""
MAX_OPS = 5_000_000
Callees = Mapping[Function, Sequence[Function]]


@register_graph_pass("inline")
def inline(
    graph: Graph,
    max_ops: Annotated[int, "Refuse to make a function larger than this."] = MAX_OPS,
) -> None:
    """Replaces calls by their callees' bodies, and drops the functions left unused."""
    inline_calls(graph, max_ops)


def inline_calls(graph: Graph, max_ops: int = MAX_OPS) -> bool:
    """Works from the top down, so that the work is that of writing the result once."""
    callees: dict[Function, list[Function]] = {function: [] for function in graph.functions}
    calls = defaultdict(list)
    for call in graph.nodes("func.call"):
        if (callee := graph.callee(call)) and (caller := function_of(call)):
            callees[caller].append(callee)
            calls[caller].append(call)
    finite = set(_callees_first(callees))
    inlinable = {f for f in callees if _may_inline(f) and not _is_recursive(f, callees, finite)}
    callees = {f: [g for g in called if g in inlinable] for f, called in callees.items()}
    sizes: dict[Function, int] = {}
    for f in _callees_first(callees):  # A callee's function op, its return and the call all go.
        sizes[f] = 1 + len(f.body.walk()) + sum(sizes[callee] - 3 for callee in callees[f])
    changed = False

    def is_wanted(call: Node) -> bool:
        callee = graph.callee(call) if call.op == "func.call" else None
        return callee is not None and callee in inlinable and _can_annotate(call, callee)

    # Entry points first: most other functions are then gone, and need no work.
    for functions in (graph.entry_points, graph.functions):
        for function in (f for f in functions if not f.dead and callees[f] and f in calls):
            if sizes[function] > max_ops:
                raise HloError(
                    f"inlining would make @{function.name} larger than {max_ops:,} ops; "
                    "mark its callees no_inline, or raise inline{max-ops=N}",
                    at=function,
                )
            changed |= graph.inline(calls.pop(function), is_wanted, _annotate) > 0
        graph.remove_unused_functions()
    if changed:  # IREE's faulty patterns do not look through a call, but may now reach an op.
        graph.apply([convert_scalar_as_signed, extend_in_two_steps, separate_slice_from_sort])
    return changed


def _callees_first(callees: Callees) -> Iterator[Function]:
    """Without those that lead to a recursion."""
    order = TopologicalSorter(callees)
    with suppress(CycleError):
        order.prepare()
    while ready := order.get_ready():
        yield from ready
        order.done(*ready)


def _is_recursive(function: Function, callees: Callees, finite: Container[Function]) -> bool:
    seen, pending = set(), list(callees[function])
    while pending and function not in seen:
        if (callee := pending.pop()) not in seen and callee not in finite:
            seen.add(callee)
            pending += callees[callee]
    return function in seen


def _may_inline(function: Function) -> bool:
    """Shardings on a function's signature would have nowhere to go."""
    tables = function.attrs, *function.argument_attrs, *function.result_attrs
    return all(map({"no_inline", FRONTEND, *SHARDINGS}.isdisjoint, tables))


def _can_annotate(call: Node, callee: Function) -> bool:
    """Whether the callee's ops can take over all that is written on the call."""
    if not (names := {*call.attrs, *call.annotations} - {"callee"}):
        return True
    frontend = call.annotations.get(FRONTEND, {})
    ops, results = callee.body.ops, callee.body.results
    if names - {FRONTEND, *SHARDINGS} or frontend.keys() & BOUNDARIES or not ops:
        return False
    own = (item for op in ops for item in op.annotations.get(FRONTEND, {}).items())
    if any(frontend.get(name, value) != value for name, value in own):
        return False
    producer = next((op for op in ops if results and op.results == results), None)
    return all(
        producer
        and producer.annotations.get(name, call.annotations[name]) == call.annotations[name]
        for name in names & SHARDINGS
    )


def _annotate(call: Node, op: Node, copy: Node) -> None:
    """Front-end attributes go to every op of the body, and shardings to the one that ends it."""
    is_last = op.region and op.results == op.region.results
    added = {name: value for name, value in call.annotations.items() if is_last}
    if frontend := call.annotations.get(FRONTEND):
        added[FRONTEND] = frontend | op.annotations.get(FRONTEND, {})
    copy.annotations = {**op.annotations, **added}
