"""Turns bounded tensors into dynamic ones, which jaxlib's refinement can make static."""

import re
from collections.abc import Iterable
from math import prod
from typing import Any

from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

from hlo_opt import DYNAMIC, HloError, InputShapes, type_from_mlir, walk

from .sizes import argument_types

_STATIC_ONLY = "stablehlo.reshape", "stablehlo.broadcast_in_dim"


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
    for op in walk(module):
        if op.name in _STATIC_ONLY and not type_from_mlir(op.result.type).is_static:
            with ir.InsertionPoint(op), op.location:
                op.result.replace_all_uses_with(_dynamic_form(op))
            op.erase()


def _dynamic_form(op: ir.Operation) -> Any:
    """Of a reshape or a broadcast, which may have one bounded extent but no dynamic one."""
    build: Any = stablehlo
    [x], [result] = op.operands, op.results
    old, new = (type_from_mlir(value.type).shape for value in (x, result))

    def vector(n: int) -> Any:
        return build.constant(ir.Attribute.parse(f"dense<{n}> : tensor<1xi32>"))

    size = build.get_dimension_size(x, old.index(DYNAMIC))
    size = build.reshape(ir.Type.parse("tensor<1xi32>"), size)
    if op.name == "stablehlo.reshape":  # In both products, DYNAMIC counts as -1.
        size = build.divide(build.multiply(size, vector(-prod(old))), vector(-prod(new)))
    shape = build.concatenate([size if n == DYNAMIC else vector(n) for n in new], 0)
    attrs = {name: op.attributes[name] for name in op.attributes}
    name = op.name.replace(".", ".dynamic_")
    return ir.Operation.create(name, [result.type], [x, shape], attrs).result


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
