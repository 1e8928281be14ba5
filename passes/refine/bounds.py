"""Turns bounded tensors into dynamic ones, which jaxlib's refinement can make static."""

import re
from collections.abc import Iterable
from math import prod
from typing import Any

from jaxlib.mlir import ir

from hlo_opt import DYNAMIC, Graph, HloError, InputShapes, Node, lowering, type_from_mlir, walk
from hlo_opt.ops import broadcast_in_dim, broadcast_to, extents, reshape, reshape_to
from hlo_opt.patterns import X, any_of

from .sizes import argument_types


def drop_bounds(module: ir.Module, entries: Iterable[ir.Operation], shapes: InputShapes) -> None:
    """Does nothing unless an entry point takes a bounded tensor."""
    bounded = [f for f in entries if any(type.is_bounded for type in argument_types(f))]
    if not bounded:
        return
    for function in bounded:
        _check_sizes(function, shapes)
    for op in walk(module):
        blocks = [block for region in op.regions for block in region]
        for value in (*op.results, *(a for block in blocks for a in block.arguments)):
            value.set_type(_unbounded(value.type))
        if op.name == "func.func":
            old = ir.FunctionType(ir.TypeAttr(op.attributes["function_type"]).value)
            new = ir.FunctionType.get(
                [*map(_unbounded, old.inputs)], [*map(_unbounded, old.results)]
            )
            op.attributes["function_type"] = ir.TypeAttr.get(new)
    graph = Graph(module)
    graph.apply([resize_at_run_time])
    graph.write_back()


@lowering(any_of(reshape, broadcast_in_dim)(X), dynamic=True, quantized=True)
def resize_at_run_time(root: Node, x: Node) -> Node | None:
    """reshape or broadcast_in_dim of one extent that has lost its bound -> the dynamic op"""
    if root.type.is_static or x.type.is_static:
        return None
    size: Any = extents(x)[x.shape.index(DYNAMIC)]
    if root.op == "stablehlo.reshape":  # In both products, DYNAMIC counts as -1.
        size = size * -prod(x.shape) / -prod(root.shape)
    shape = [size if n == DYNAMIC else n for n in root.shape]
    if root.op == "stablehlo.reshape":
        return reshape_to(x, shape)
    return broadcast_to(x, shape, root.attrs["broadcast_dimensions"])


def _check_sizes(function: ir.Operation, shapes: InputShapes) -> None:
    arguments = function.regions[0].blocks[0].arguments
    sized = shapes.apply([type_from_mlir(x.type, drop_bounds=True) for x in arguments])
    for index, (old, new) in enumerate(zip(argument_types(function), sized, strict=True)):
        bounds = re.findall(r"\d+|\?", old.text.rpartition("bounds")[2]) if old.is_bounded else []
        if any(
            bound != "?" and n > int(bound) for n, bound in zip(new.shape, bounds, strict=False)
        ):
            raise HloError(f"arg{index} is {old}, so it cannot be {new}", at=function)


def _unbounded(type: Any) -> Any:
    if isinstance(type, ir.TupleType):
        return ir.TupleType.get_tuple([_unbounded(type.get_type(i)) for i in range(type.num_types)])
    if type_from_mlir(type).is_bounded:
        return ir.RankedTensorType.get(type.shape, type.element_type)
    return type
