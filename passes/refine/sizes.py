"""Gives an entry point's arguments their sizes."""

from collections.abc import Sequence
from typing import Any

from jaxlib.mlir import ir

from hlo_opt import DYNAMIC, HloError, InputShapes, Type, type_from_mlir, warn

from ..analysis.names import CUSTOM_CALL, TAKE_SHAPES


def argument_types(function: ir.Operation) -> list[Type]:
    return [type_from_mlir(a.type) for a in function.regions[0].blocks[0].arguments]


def static_signature(name: str, function: ir.Operation, shapes: InputShapes) -> list[Type]:
    types = shapes.apply(argument_types(function))
    problems = [
        f"arg{index} of @{name} is still {type}; give its sizes with "
        f"--input-shape arg{index}={'x'.join('N' if n == DYNAMIC else str(n) for n in type.shape)}"
        for index, type in enumerate(types)
        if DYNAMIC in type.shape
    ]
    if problems:
        raise HloError(*problems, at=function)
    return types


def is_dynamic(op: ir.Operation) -> bool:
    types = [value.type for value in (*op.operands, *op.results)]
    return any(isinstance(type, ir.ShapedType) and not type.has_static_shape for type in types)


def bind_sizes(function: ir.Operation, types: Sequence[Type], shapes: InputShapes) -> None:
    """Older JAX exports take each symbolic size as a leading scalar, which becomes a constant."""
    block, declared = function.regions[0].blocks[0], argument_types(function)
    pairs = [
        zip(old.shape, new.shape, strict=True) for old, new in zip(declared, types, strict=True)
    ]
    sizes = {size for pair in pairs for extent, size in pair if extent == DYNAMIC}
    is_leading = True
    for index, (argument, type) in enumerate(zip(block.arguments, types, strict=True)):
        is_leading &= not type.rank and type.dtype.is_signed
        size = shapes.value_of(index, type)
        if size is None and is_leading and sizes and _decides_a_shape(argument):
            if len(sizes) > 1:
                problem = f"arg{index} is a size; say which with --input-shape arg{index}=N"
                raise HloError(problem, at=function)
            [size] = sizes
            warn(f"arg{index} is taken to be the size {size}, and is no longer read", function)
        if size is not None:
            value = ir.Attribute.parse(f"dense<{size}> : {type}")
            with ir.InsertionPoint.at_block_begin(block), function.location:
                op = ir.Operation.create(
                    "stablehlo.constant", [argument.type], [], {"value": value}
                )
            argument.replace_all_uses_with(op.result)


def _decides_a_shape(argument: Any) -> bool:
    seen, pending = {argument}, [argument]
    while pending:
        for use in pending.pop().uses:
            op = use.owner.operation
            if op.name in TAKE_SHAPES or op.name == CUSTOM_CALL:
                if is_dynamic(op) and use.operand_number >= (op.name != "stablehlo.dynamic_iota"):
                    return True
            elif not is_dynamic(op):
                integers = {r for r in op.results if type_from_mlir(r.type).dtype.is_integer}
                pending += integers - seen
                seen |= integers
    return False
