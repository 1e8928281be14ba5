"""One static entry point for each of several sizes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from hlo_opt import (
    CONSTANT_OPS,
    DYNAMIC,
    Graph,
    HloError,
    InputShapes,
    Node,
    Syntax,
    register_graph_pass,
    splat_value,
)

from ..fitting import DEFAULT, TargetOption
from ..inline import inline_calls
from . import ShapeOption, assertion_messages, refine, roots

SHARED_BITS = 8 * 1024
"""A constant of this size is a weight. Smaller ones are copied, as they may hold sizes."""


@register_graph_pass("specialize")
def specialize(
    graph: Graph,
    sizes: Annotated[Sequence[int], "Each is for all that input-shape leaves dynamic."],
    input_shape: ShapeOption = (),
    target: TargetOption = DEFAULT,
) -> None:
    """Replaces a dynamic @main by a static @main_N for each size N. They share the weights."""
    if not sizes or min(sizes) < 1:
        raise HloError("specialize needs sizes of at least 1, as in specialize{sizes=1,4,16}")
    inline_calls(graph)
    given, messages, copies = InputShapes.parse(input_shape), assertion_messages(graph), {}
    for function in roots(graph):
        types = [x.type for x in function.body.arguments]
        if not any(DYNAMIC in type.shape for type in given.resolve(messages, types).apply(types)):
            problem = f"no argument of @{function.name} has a dynamic size left to specialise"
            raise HloError(problem, at=function)
        for op in filter(_is_weight, function.body.walk()) if len(set(sizes)) > 1 else ():
            if weight := graph.callee(graph.outline([op], "weight")):
                graph.update(weight, {**weight.attrs, "no_inline": Syntax("unit")})
        attrs = {"sym_visibility": "public", "hlo_opt.specialization_of": function.name}
        for size in dict.fromkeys(sizes):
            if (name := f"{function.name}_{size}") in function.table:
                raise HloError(f"there is already a function @{name}", at=function.table[name])
            copy = graph.add_function(name, function.body, {**function.attrs, **attrs}, function)
            copies[copy] = replace(given.resolve(messages, types, size), everything=size)
        if graph.referrers(function):
            raise HloError(
                f"@{function.name} is also called, so it cannot be replaced", at=function
            )
        graph.remove(function)
    refine(graph, copies, target)


def _is_weight(op: Node) -> bool:
    is_large = op.op in CONSTANT_OPS and op.size * op.dtype.bits >= SHARED_BITS
    return is_large and splat_value(op) is None
