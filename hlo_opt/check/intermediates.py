"""Lists the values that a function computes, and makes it return them. This runs in the worker."""

import zlib
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from hlo_opt.check.interface import function_named
from hlo_opt.check.prepare import Bound, static_main
from hlo_opt.check.program import tensors_in
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.diagnostics import Position, native_errors, position_of
from hlo_opt.ir.types import Type
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import ARGUMENT, Node, Region, copy_ops, region
from hlo_opt.rewrite.uses import inputs

MAX_OPS = 30_000
MAX_ELEMENTS = 1 << 25
"""The largest value that is traced."""
_SKIPPED = CONSTANT_OPS | {"stablehlo.reshape", "stablehlo.broadcast_in_dim", "stablehlo.broadcast"}
Calls = dict[Node, Position | None]
"""For each value, the place of the outermost call that leads to it."""


class Intermediate(NamedTuple):
    op: str
    """The op's name, or "" for an argument."""
    form: int
    """A hash of the op with its attributes, and with the constants that it is given."""
    operand_types: tuple[Type, ...]
    type: Type
    operands: tuple[int, ...]
    """The listed values that it is computed from, through any that are not listed."""
    position: Position | None = None
    call: Position | None = None
    """The call in the entry point that leads to it."""


class Survey(NamedTuple):
    values: list[Intermediate]
    """In topological order."""
    roots: tuple[int, ...]
    """The indices of the values that make up the result."""


def survey(bytecode: bytes, name: str, types: Sequence[Type], bind: Bound, result: int) -> Survey:
    """Lists the values that one result depends on. A loop or a branch counts as one op."""
    with new_context(allow_unregistered=True), native_errors():
        return _list(*_inlined(static_main(bytecode, name, types, bind)), result)[0]


def expose(graph: Graph, result: int, numbers: range) -> None:
    """Makes `main` give these values of its survey."""
    body, calls = _inlined(graph)
    nodes = _list(body, calls, result)[1]
    graph.remove(function_named(graph, "main"))
    graph.add_function("main", body.rebuild([nodes[i] for i in numbers], body.arguments))


def _list(body: Region, calls: Calls, result: int) -> tuple[Survey, list[Node]]:
    root = body.results[tensors_in(x.type for x in body.results)[result][0]]
    needed = {root}
    for op in reversed(body.ops):
        needed.update(() if needed.isdisjoint(op.results) else inputs(op))
    values: list[Intermediate] = []
    nodes: list[Node] = []
    sources: dict[Node, tuple[int, ...]] = {}
    for x in filter(needed.__contains__, chain(body.arguments, *(op.results for op in body.ops))):
        op = x.owner or x
        sources[x] = tuple(dict.fromkeys(i for y in inputs(op) for i in sources[y]))
        if 0 < x.size <= MAX_ELEMENTS and op.op not in _SKIPPED:
            name, types = "" if op.op == ARGUMENT else op.op, tuple(y.type for y in op.operands)
            place = (position_of(op.location), calls[x]) if name else ()
            values.append(Intermediate(name, _form(op), types, x.type, sources[x], *place))
            sources[x] = (len(nodes),)
            nodes.append(x)
    return Survey(values, sources[root]), nodes


def _form(op: Node) -> int:
    parts = [x.op for x in op.subtree()], op.attrs, list(map(_constant, op.operands))
    return zlib.crc32(repr(parts).encode())


def _constant(x: Node) -> object:
    """A splat's element or a checksum, if the value is a constant in some shape."""
    while x.op in _SKIPPED and x.operands:
        x = x.operands[0]
    if x.value is None:
        return None
    return zlib.crc32(x.value.tobytes()) if (splat := x.attrs["value"].splat) is None else splat


def _inlined(graph: Graph) -> tuple[Region, Calls]:
    """A copy of the body of `main` without calls."""
    body, calls = function_named(graph, "main").body, Calls()

    def copy(body: Region, arguments: Sequence[Node], call: Position | None) -> list[Node]:
        copies = dict(zip(body.arguments, arguments, strict=True))
        for op in body.ops:
            if callee := graph.callee(op):
                operands = [copies[x] for x in op.operands]
                results = copy(callee.body, operands, call or position_of(op.location))
                copies.update(zip(op.results, results, strict=True))
            else:
                copy_ops([op], copies)
                calls.update((copies[x], call) for x in op.results)
            if len(calls) > MAX_OPS:
                raise CannotCheck("it has too many ops")
        return [copies[x] for x in body.results]

    return region([x.type for x in body.arguments], lambda *xs: copy(body, xs, None)), calls
