"""Makes a prepared program compute in a wider floating-point type."""

import re
from functools import cache, partial

from hlo_opt.check import interface
from hlo_opt.check.engines import Side
from hlo_opt.check.interface import function_named
from hlo_opt.check.prepare import TESTED
from hlo_opt.ir.traits import full_names
from hlo_opt.ir.types import ElementType, Type, element_type, opaque
from hlo_opt.ops import convert, dot_general, get_tuple_element, reduce_precision, tuple_
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.uses import values_in

_BOUND = full_names("bitcast_convert constant custom_call rng_bit_generator")
"""These ops keep their types, with conversions around them."""
_FLOAT = re.compile(r"(?<=[<x])b?f\d\w*(?=>)")


def widened(side: Side, name: str, wide: ElementType) -> Side | None:
    """A copy with the same arguments and wider results. None if no type is narrower than `wide`."""
    if copy := side.variant(name, partial(_widen, wide=wide)):
        results = [_wider(type, wide) for type in side.program.results]
        copy.program = copy.program._replace(results=results)
    return copy


def _wider(type: Type, wide: ElementType) -> Type:
    def widen(text: str) -> str:
        return _FLOAT.sub(lambda found: found[0] if found[0] == "f64" else wide.name, text)

    if type.is_opaque:
        return opaque(widen(type.text))
    return type.with_dtype(element_type(widen(f"<{type.dtype}>")[1:-1]))


def _widen(graph: Graph, wide: ElementType) -> None:
    """Puts a conversion on each side of what keeps its type, and then changes all other types."""
    wider = cache(partial(_wider, wide=wide))
    main, tested = function_named(graph, "main"), function_named(graph, TESTED)
    functions = [f for f in graph.functions if f is not main and graph.is_only_called(f)]
    if all(
        wider(x.type) is x.type
        for f in functions
        for x in values_in(f)
        if (x.owner or x).op not in _BOUND
    ):
        return
    graph.remove(main)
    fixed = set[Node]()

    def converted(x: Node) -> Node:
        fixed.add(x)
        if parts := [converted(get_tuple_element(x, i, t)) for i, t in enumerate(x.type.members)]:
            return tuple_(parts)
        return x if wider(x.type) is x.type else convert(x, x.dtype)

    bound = list(tested.body.arguments)
    for op in (op for function in functions for op in function.body.walk()[::-1] if not op.dead):
        if op.op == reduce_precision.name:
            graph.replace(op, op.operands[0])
        elif op.op == dot_general.name and op.attrs["algorithm"]:
            graph.rebuild(op, op.operands, algorithm=None)
        elif op.op in _BOUND:
            operands = [x if wider(x.type) is x.type else convert(x, x.dtype) for x in op.operands]
            fixed.update(set(operands) - set(op.operands))
            bound += (graph.rebuild(op, operands) if operands else op).results
    for x in bound:
        if x.uses and wider(x.type) is not x.type:
            graph.replace(x, converted(x))
    fixed.update(bound)
    for function in functions:
        for x in values_in(function):
            if x not in fixed and wider(x.type) is not x.type:
                graph.set_type(x, wider(x.type))
        graph.update(function)
    interface.wrap(graph, tested)
