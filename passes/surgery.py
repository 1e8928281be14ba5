"""Passes that change what an entry point takes, gives or is called."""

from collections.abc import Sequence
from typing import Annotated

from hlo_opt import Function, Graph, HloError, Node, ValueName, inputs, register_graph_pass, suggest

from .expansions.barriers import BARRIER
from .rules.functions import drop_dead_functions, trim_signatures
from .rules.loops import drop_unused_carries

Entry = Annotated[str, "The entry point, if there are several and it is not main."]
Values = Annotated[Sequence[ValueName], "Each is %name, a kind of op, or a pattern on locations."]


@register_graph_pass("keep-results", edits_signature=True)
def keep_results(
    graph: Graph,
    indices: Annotated[Sequence[int], "In the order in which they are to be returned."],
    function: Entry = "",
) -> None:
    """Returns only these results, and drops the ops that the others needed."""
    entry = _entry(graph, function)
    count = len(entry.body.results)
    if not indices or len(set(indices)) < len(indices):
        raise HloError("keep-results needs indices, each once, as in keep-results{indices=0,2}")
    if stray := [index for index in indices if not 0 <= index < count]:
        problem = f"@{entry.name} has no result {stray[0]}; it has {count}, numbered from 0"
        raise HloError(problem, at=entry)
    graph.keep_results(entry, indices)
    _prune(graph)


@register_graph_pass("drop-unused-arguments", edits_signature=True)
def drop_unused_arguments(graph: Graph) -> None:
    """Removes the arguments of entry points that no result and no effect depends on."""
    _prune(graph)
    for entry in graph.entry_points:
        if unused := [x.index for x in entry.body.arguments if not x.uses]:
            graph.remove_arguments(_editable(graph, entry), unused)


@register_graph_pass("add-results", edits_signature=True)
def add_results(graph: Graph, at: Values, function: Entry = "") -> None:
    """Also returns these intermediate values, after the results that there are."""
    entry = _entry(graph, function)
    values = _named(entry, at)
    graph.add_results(entry, list(values.values()), names=list(values))


@register_graph_pass("extract", edits_signature=True)
def extract(graph: Graph, from_: Values = (), to: Values = (), function: Entry = "") -> None:
    """Keeps the slice from some values to others. It takes those, and any arguments it needs."""
    if not from_ and not to:
        raise HloError("extract needs from=, to= or both, as in extract{from=%3 to=%9}")
    entry = _entry(graph, function)
    sources, sinks = _named(entry, from_), _named(entry, to)
    count = len(entry.body.arguments)
    if sinks:
        old = len(entry.body.results)
        graph.add_results(entry, list(sinks.values()), names=list(sinks))
        graph.remove_results(entry, range(old))
    added = graph.add_arguments(entry, [x.type for x in sources.values()], names=list(sources))
    for value, argument in zip(sources.values(), added, strict=True):
        graph.replace(value, argument)
    needed = set(entry.body.results)
    for op in entry.body.ops[::-1]:  # Effects go too: they belong to the whole program.
        if not needed.isdisjoint(op.results):
            needed.update(inputs(op))
        elif not op.dead:
            graph.remove(op)
    _prune(graph)
    if idle := [name for name, x in zip(sources, added, strict=True) if not x.uses]:
        raise HloError(f"the results of the slice do not depend on {idle[0]}", at=entry)
    used = [x.index for x in entry.body.arguments[:count] if x.uses]
    graph.keep_arguments(entry, [*(x.index for x in added), *used])


@register_graph_pass("rename-entry", edits_signature=True)
def rename_entry(graph: Graph, to: Annotated[str, "The new name."], function: Entry = "") -> None:
    """Gives the entry point another name."""
    entry, name = _entry(graph, function), to.removeprefix("@")
    if not name:
        raise HloError("rename-entry needs a name, as in rename-entry{to=decode}")
    if entry.table.get(name, entry) is not entry:
        raise HloError(f"there is already a function @{name}", at=entry.table[name])
    if not entry.is_public:  # It was an entry point by its name alone.
        graph.update(entry, {**entry.attrs, "sym_visibility": "public"})
    if name != entry.name:
        graph.rename(entry, name)


def _entry(graph: Graph, name: str) -> Function:
    entries = {f.name: f for f in graph.entry_points if f.region is graph.modules[0].regions[0]}
    wanted = name.removeprefix("@") or (next(iter(entries)) if len(entries) == 1 else "main")
    if wanted not in entries:
        hint = suggest(wanted, entries) if name else ""
        choices = f"; choose with function={'|'.join(entries)}" * bool(entries)
        raise HloError(f"there is no entry point @{wanted}{hint or choices}")
    return _editable(graph, entries[wanted])


def _editable(graph: Graph, entry: Function) -> Function:
    if graph.callers(entry) or not graph.is_only_called(entry):
        raise HloError(f"@{entry.name} is also called, so it cannot be edited; inline it", at=entry)
    return entry


def _named(entry: Function, options: Sequence[ValueName]) -> dict[str, Node]:
    return {name: x for option in options for name, x in option.values(entry).items()}


def _prune(graph: Graph) -> None:
    """Drops what is unused, also in callees and loops. A barrier without a user has no effect."""
    while True:
        graph.apply([drop_unused_carries, trim_signatures, drop_dead_functions])
        if not (idle := [op for op in graph.nodes(BARRIER) if not op.uses and not op.annotations]):
            return
        for op in idle:
            graph.remove(op)
