"""Private functions: dead ones go, equal ones merge, and signatures lose what nothing uses."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from hlo_opt import Function, Graph, Node, body_fingerprint, function_of, global_rule

from ..analysis.regions import orders_effects
from ..inline import inline_calls


@global_rule()
def drop_dead_functions(graph: Graph) -> bool:
    """a private function that no entry point reaches -> nothing"""
    return graph.remove_unused_functions()


@global_rule()
def merge_equal_functions(graph: Graph) -> bool:
    """private f, g with the same signature and body -> f"""
    private, first, changed = _private(graph), dict[Hashable, Function](), False
    pending = list(private)
    for function in (f for f in pending if not f.dead):
        attrs = {n: v for n, v in function.attrs.items() if n not in ("sym_name", "function_type")}
        key = function.region, repr(sorted(attrs.items())), body_fingerprint(function)
        twin = first.setdefault(key, function)
        if twin is not function and not twin.dead:
            callers = map(function_of, graph.callers(function))  # Those may now be equal too.
            pending += [caller for caller in dict.fromkeys(callers) if caller in private]  # type: ignore[misc]
            graph.retarget(function, twin.name)
            graph.remove(function)
            changed = True
    return changed


@global_rule()
def trim_signatures(graph: Graph) -> bool:
    """private f(x, unused) -> (y, unused) becomes f(x) -> y"""
    private, trimmed = _private(graph), False
    pending = dict(private)
    with graph.listening() as changed:
        while pending:
            if _trim(graph, pending.popitem()[0]):
                graph.settle()  # That may leave other arguments and results unused.
                arguments = (x for x in changed if x.op == "argument")
                owners = (*map(graph.callee, changed), *map(function_of, arguments))
                pending |= {f: None for f in owners if f and f in private}
                changed.clear()
                trimmed = True
    return trimmed


@global_rule(joins="inline")
def inline_freed_calls(graph: Graph) -> bool:
    """call(f) -> f's body, once f is no longer recursive or can take the call's annotations"""
    return any(graph.nodes("func.call")) and inline_calls(graph)


def _private(graph: Graph) -> dict[Function, None]:
    """Those that are no entry point, and that only calls and composites refer to."""
    entries = set(graph.entry_points)
    return {f: None for f in graph.functions if f not in entries and graph.is_only_called(f)}


def _trim(graph: Graph, function: Function) -> bool:
    calls, body = graph.callers(function), function.body
    # Any other attribute of a call may describe its operands or results by their places.
    if not calls or any(call.attrs.keys() != {"callee"} or call.annotations for call in calls):
        return False
    used = (any(call.results[i].uses for call in calls) for i in range(len(body.results)))
    if results := _unneeded(body.results, used, function.result_attrs):
        graph.remove_results(function, results)
    uses = (x.uses for x in body.arguments)
    if arguments := _unneeded(body.arguments, uses, function.argument_attrs):
        graph.remove_arguments(function, arguments)
    return bool(results or arguments)


def _unneeded(
    values: Sequence[Node], uses: Iterable[int], attrs: Sequence[Mapping[str, Any]]
) -> list[int]:
    rows = enumerate(zip(values, uses, attrs, strict=True))
    return [i for i, (x, used, notes) in rows if not (used or notes or orders_effects(x))]
