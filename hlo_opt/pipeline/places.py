"""Options that name ops and values as the user sees them: as `%name`, or by their locations.

Values are pinned before the first pass, each behind a barrier. No rewrite looks through that, so a
name means the same value wherever its pass stands in the pipeline.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from jaxlib.mlir import ir

import hlo_opt.ops  # noqa: F401 - Lifting needs the ops' definitions.
from hlo_opt.ir.bindings import Value
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.source import Source
from hlo_opt.ir.ssa_names import values_by_name
from hlo_opt.rewrite.function import CALLEE, Function, function_of
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, build
from hlo_opt.rewrite.uses import values_in
from hlo_opt.support.usage import suggest

BARRIER = "stablehlo.optimization_barrier"
VALUE, WANTED = "hlo_opt.value", "hlo_opt.wanted_as"
"""The annotations of a pin: the value's name, and the options that have yet to use it."""
_PIECE = re.compile(r'"((?:[^"\\]|\\.)*)"((?::\d+){0,2})')


class Place(str):
    """The type of an option that names ops: `%name`, a kind of op, or a pattern on the location."""

    def matches(self, op: Node) -> bool:
        return self._scope(op) is not None

    @property
    def _is_ssa_name(self) -> bool:
        return bool(re.match(r"(@.+:)?%", self))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """`layer_1` is not in `layer_10`. The match runs on to the end of its part of a path."""
        if self._is_ssa_name:
            return re.compile(f"^{re.escape(self)}$")
        parts = (re.escape(p) + r"(?!\d)" * p[-1:].isdigit() for p in re.split(r"\.?\*", self))
        return re.compile(f"{'.*?'.join(parts)}[^/]*")

    def _scope(self, op: Node) -> tuple[str, bool] | None:
        """The name that matches, up to the end of the match, and whether that is all of it."""
        if self in (op.op, kind := op.op.rpartition(".")[2]):
            return kind, True
        for piece in _pieces(op):
            if found := self._pattern.search(piece):
                return piece[: found.end()], found.end() == len(piece)
        return None


class ValueName(Place):
    """The type of an option that names values of the input: of a scope, those that leave it."""

    def values(self, function: Function) -> dict[str, Node]:
        """The values in a function, by their own names."""
        found = {name: op for name, op in pins(function).items() if self in op.annotations[WANTED]}
        if not found:
            raise HloError(f"'{self}' names no value that @{function.name} still computes")
        return found

    def _release(self, graph: Graph) -> None:
        for pin in [op for op in graph.nodes(BARRIER) if self in op.annotations.get(WANTED, ())]:
            (wanted := list(pin.annotations[WANTED])).remove(self)
            if wanted:
                graph.update(pin, annotations={**pin.annotations, WANTED: tuple(wanted)})
            elif not pin.dead:
                graph.replace(pin, pin.operands[0])


def release(graph: Graph, places: Sequence[Place]) -> None:
    """After a pass, removes the pins that no later one wants."""
    for place in places:
        if isinstance(place, ValueName):
            place._release(graph)


def _pieces(op: Node) -> Iterator[str]:
    """The names and the places in files that a location holds."""
    return map("".join, _PIECE.findall(str(op.location)))


def pins(function: Function) -> dict[str, Node]:
    ops = function.body.ops
    return {str(op.annotations[VALUE]): op for op in ops if VALUE in op.annotations}


def mark(places: Sequence[Place], module: ir.Module, source: Source) -> None:
    """Makes what the options name recognisable to later passes. Each must name something."""
    spelt = values_by_name([place for place in places if place._is_ssa_name], module, source)
    for place, value in spelt.items():
        if any(type(each) is Place for each in places if each == place):
            if isinstance(value.owner, ir.Block):
                raise HloError(f"{place} is an argument; name the ops that use it", at=value)
            op = value.owner.operation
            op.location = ir.Location.name(place, op.location)
    graph, wanted = Graph(module), dict[Node, tuple[str, list[str]]]()
    for place in places:
        if not isinstance(place, ValueName):
            _matching(graph, place)
            continue
        found = _spelt(graph, place, spelt) if place in spelt else _leaving(graph, place)
        for value, name in found.items():
            wanted.setdefault(value, (name, []))[1].append(str(place))
    for value, (name, options) in wanted.items():
        pin = build(BARRIER, [value], value.type)
        pin.annotations = {VALUE: name, WANTED: tuple(options)}
        graph.replace(value, pin)
    _bring_to_entry_points(graph)
    graph.write_back()


def _matching(graph: Graph, place: Place) -> dict[Node, tuple[str, bool]]:
    if found := {op: scope for op in graph.nodes() if (scope := place._scope(op))}:
        return found
    parts = {part for op in graph.nodes() for name in _pieces(op) for part in name.split("/")}
    hint = suggest(place, {*parts, *(op.op.rpartition(".")[2] for op in graph.nodes())})
    raise HloError(f"no op of the input has '{place}' as its kind or in its location{hint}")


def _spelt(graph: Graph, place: Place, spelt: Mapping[Place, Value]) -> dict[Node, str]:
    def native(x: Node) -> object:
        op = x.owner or x
        return op.handle if op.op == "argument" else op.handle.results[x.index]

    values = (x for function in graph.functions for x in values_in(function))
    value = next((x for x in values if native(x) == spelt[place]), None)
    if value is None or not _is_outermost(value):
        problem = "is inside a loop, a branch or a reduction; name a result of that op instead"
        raise HloError(f"{place} {problem}", at=value)
    return {value: str(place)}


def _leaving(graph: Graph, place: Place) -> dict[Node, str]:
    """The results of matching ops, except those that only go on to another op of their scope."""
    scopes, found = _matching(graph, place), {}
    for op, scope in scopes.items():
        for x in op.results if _is_outermost(op) and op.op not in CONSTANT_OPS else ():
            users = graph.users(x)
            is_inner = (scopes.get(u) == scope and not (scope[1] and u.op == op.op) for u in users)
            if x.type.text.startswith("tensor") and not all(is_inner):
                found[x] = scope[0]
    if not found:
        problem = "matches only constants, unused ops, and ops inside loops or branches"
        raise HloError(f"'{place}' {problem}", at=next(iter(scopes)))
    return found


def _is_outermost(value: Node) -> bool:
    return value.region is not None and isinstance(value.region.owner, Function)


def _bring_to_entry_points(graph: Graph) -> None:
    """Inlines the calls that lead to a pin, and numbers the pins that then share a name."""
    for _ in graph.functions:
        holders = {function_of(op) for op in graph.nodes(BARRIER) if VALUE in op.annotations}
        if not graph.inline(op for op in graph.nodes(*CALLEE) if graph.callee(op) in holders):
            break
    graph.remove_unused_functions()
    for function in graph.functions:
        marked = [op for op in function.body.ops if VALUE in op.annotations]
        counts, seen = Counter(op.annotations[VALUE] for op in marked), Counter[str]()
        for op in marked:
            if counts[name := op.annotations[VALUE]] > 1:
                graph.update(op, annotations={**op.annotations, VALUE: f"{name}@{seen[name]}"})
                seen[name] += 1
