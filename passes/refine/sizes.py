"""The sizes of an entry point's arguments, and the values from which other sizes come."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from jaxlib.mlir import ir

from hlo_opt import DYNAMIC, HloError, InputShapes, Type, attribute_value, type_from_mlir

from ..analysis.names import CUSTOM_CALL, TAKE_SHAPES

_FIRST_SIZE = {
    "stablehlo.dynamic_iota": 0,
    "stablehlo.dynamic_conv": 2,
    "stablehlo.dynamic_gather": 2,
    "stablehlo.dynamic_pad": 2,
}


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


def size_operands(op: ir.Operation) -> range:
    """The places of the operands that refinement needs as constants."""
    if op.name in (CUSTOM_CALL, "func.call"):
        is_assertion = attribute_value(op.attributes.get("call_target_name")) == "shape_assertion"
        return range(len(op.operands) if is_assertion or is_dynamic(op) else 0)
    return range(_FIRST_SIZE.get(op.name, 1), len(op.operands) if op.name in TAKE_SHAPES else 0)


def size_uses(value: Any) -> dict[ir.Operation, set[int]]:
    """The size operands, by op, that are this static integer or are computed from it."""
    seen, pending, places = {value}, [value], defaultdict(set)
    while pending:
        for use in pending.pop().uses:
            op = use.owner.operation
            if use.operand_number in size_operands(op):
                places[op].add(use.operand_number)
            elif not is_dynamic(op):
                integers = {r for r in op.results if _is_integral(r)}
                pending += integers - seen
                seen |= integers
    return places


def gives_an_extent(value: Any) -> bool:
    """Whether a dynamic extent comes from this integer. In x[i : i + 2], none comes from i."""
    return any(
        any(DYNAMIC in type_from_mlir(result.type).shape for result in op.results)
        and (op.name != "stablehlo.real_dynamic_slice" or not found >= {1, 2})
        for op, found in size_uses(value).items()
    )


def _is_integral(value: Any) -> bool:
    dtype = type_from_mlir(value.type).dtype
    return dtype.is_integer or dtype.is_bool


def check_extents(ops: Sequence[ir.Operation]) -> None:
    """jaxlib's refinement puts a negative size into a type, and its verifier lets that pass."""
    for op in ops:
        for type in (result.type for result in op.results):
            if isinstance(type, ir.RankedTensorType) and min(type.shape, default=0) < 0:
                sizes = [n for n in type.shape if n < 0 and not type.is_dynamic_size(n)]
                if sizes:
                    problem = f"{op.name} would have the negative size {sizes[0]}"
                    raise HloError(f"the input shapes do not suit the program: {problem}", at=op)
