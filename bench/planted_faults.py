"""The faults that `mutants.py` plants. Each says whether it suits an op, and then changes it."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.flow import MOVING
from hlo_opt.ir.bindings import Value, hlo
from hlo_opt.ir.constants import CONSTANT_OPS, Literal, literal_of
from hlo_opt.ir.traits import full_names
from hlo_opt.ir.types import Type, type_from_mlir

FACTORS = 0.5, 0.9, 1.1, 1.5, 2.0
DIRECTIONS = "EQ", "NE", "LT", "LE", "GT", "GE"
_ORDERED = full_names("subtract divide power atan2 remainder concatenate select dot_general")
_ACTIVATIONS = full_names("tanh logistic exponential chlo.erf chlo.erfc")


class Fault(NamedTuple):
    suits: Callable[[ir.Operation], object]
    plant: Callable[[ir.Operation, Random], str]
    """Gives a few words on what it did."""


def _type(value: Value) -> Type:
    return type_from_mlir(value.type)


def _is_float(op: ir.Operation) -> bool:
    return len(op.results) == 1 and _type(op.result).dtype.is_float


def _is_constant(value: Value) -> bool:
    while not isinstance(value, ir.BlockArgument):
        if value.owner.operation.name not in MOVING | {"stablehlo.dynamic_broadcast_in_dim"}:
            return value.owner.operation.name in CONSTANT_OPS
        value = value.owner.operands[0]
    return False


def constant(number: float, type: Type) -> Value:
    return hlo.constant(Literal(type, np.array(number, type.dtype.numpy)).attribute)


def _reshaped(value: Value, type: Type) -> Value:
    return hlo.reshape(ir.Type.parse(type.text), value)


def _can_swap(op: ir.Operation) -> bool:
    if op.name not in _ORDERED or len(op.operands) < 2 or not _is_float(op):
        return False
    a, b = list(op.operands)[-2:]
    return bool(a.type == b.type and a != b)


def _swap(op: ir.Operation, random: Random) -> str:
    last = len(op.operands) - 1
    op.operands[last - 1], op.operands[last] = op.operands[last], op.operands[last - 1]
    return op.name


def _is_scalable(op: ir.Operation) -> bool:
    if op.name not in CONSTANT_OPS or not _is_float(op) or not [*op.result.uses]:
        return False
    splat = literal_of(op).splat
    return splat is None or 0 < abs(float(splat)) < float("inf")


def _scale(op: ir.Operation, random: Random) -> str:
    """For one of its users."""
    use, factor = random.choice([*op.result.uses]), random.choice(FACTORS)
    with ir.InsertionPoint.after(op):
        scaled = hlo.multiply(op.result, constant(factor, _type(op.result)))
    use.owner.operands[use.operand_number] = scaled
    return f"{literal_of(op)} times {factor}"


def _kept(op: ir.Operation) -> list[Value]:
    """The operands that could take the op's place."""
    data = [x for x in op.operands if x.type == op.result.type]
    return [x for x in data if not _is_constant(x)] or data


def _drop(op: ir.Operation, random: Random) -> str:
    op.result.replace_all_uses_with(random.choice(_kept(op)))
    return op.name


def _is_add(op: ir.Operation) -> bool:
    """No engine runs a collective whose body is anything but a sum or the like."""
    is_collective = op.parent and op.parent.name in full_names("all_reduce reduce_scatter")
    return op.name == "stablehlo.add" and _is_float(op) and not is_collective


def _is_activation(op: ir.Operation) -> bool:
    is_relu = op.name in full_names("maximum minimum clamp") and any(map(_is_constant, op.operands))
    return (op.name in _ACTIVATIONS or is_relu) and _is_float(op)


def _has_axes(op: ir.Operation, name: str) -> bool:
    if op.name != name or not _is_float(op) or not _type(op.operands[0]).is_static:
        return False
    return sum(n > 1 for n in _type(op.operands[0]).shape) > 1


def _dims(op: ir.Operation, name: str) -> list[int]:
    return list(ir.DenseI64ArrayAttr(op.attributes[name]))


def _is_partial_reduction(op: ir.Operation) -> bool:
    return (
        _has_axes(op, "stablehlo.reduce") and 1 < _type(op.result).size < _type(op.operands[0]).size
    )


def _move_axis(op: ir.Operation, random: Random) -> str:
    """The operand is reshaped, so that the result keeps its type whatever the extents are."""
    x, dims, kept = _type(op.operands[0]), _dims(op, "dimensions"), _type(op.result).size
    is_last = dims[-1] >= max(d for d, n in enumerate(x.shape) if n > 1)
    with ir.InsertionPoint(op):
        matrix = x.with_shape((x.size // kept, kept) if is_last else (kept, x.size // kept))
        op.operands[0] = _reshaped(op.operands[0], matrix)
    op.attributes["dimensions"] = ir.DenseI64ArrayAttr.get([int(not is_last)])
    _retype(op, x.with_shape([kept]))
    return f"{dims} of {x}"


def _permute(op: ir.Operation, random: Random) -> str:
    x, order = _type(op.operands[0]), _dims(op, "permutation")
    i, j = random.sample([place for place, d in enumerate(order) if x.shape[d] > 1], 2)
    order[i], order[j] = order[j], order[i]
    op.attributes["permutation"] = ir.DenseI64ArrayAttr.get(order)
    _retype(op, x.with_shape(x.shape[d] for d in order))
    return f"{order} of {x}"


def _retype(op: ir.Operation, type: Type) -> None:
    wanted = _type(op.result)
    op.result.set_type(ir.Type.parse(type.text))
    with ir.InsertionPoint.after(op):
        restored = _reshaped(op.result, wanted)
    op.result.replace_all_uses_except(restored, restored.owner.operation)


def _is_data_comparison(op: ir.Operation) -> bool:
    """A wrong test of a loop's counter or of a size would make a program that does not run."""
    return op.name == "stablehlo.compare" and _type(op.result).rank > 0


def _redirect(op: ir.Operation, random: Random) -> str:
    old = hlo.ComparisonDirectionAttr(op.attributes["comparison_direction"]).value
    new = random.choice([direction for direction in DIRECTIONS if direction != old])
    op.attributes["comparison_direction"] = hlo.ComparisonDirectionAttr.get(new)
    return f"{old} to {new} on {_type(op.operands[0])}"


def _used_arguments(op: ir.Operation) -> list[Value]:
    if op.name != "func.func" or "private" in str(op.attributes.get("sym_visibility")):
        return []
    return [x for x in op.regions[0].blocks[0].arguments if [*x.uses] and _type(x).is_plain]


def _ignore(op: ir.Operation, random: Random) -> str:
    argument, value = random.choice(_used_arguments(op)), random.randrange(2)
    with ir.InsertionPoint.at_block_begin(op.regions[0].blocks[0]):
        argument.replace_all_uses_with(constant(value, _type(argument)))
    return f"argument {argument.arg_number} ({_type(argument)}) is {value}"


FAULTS = {
    "swapped operands": Fault(_can_swap, _swap),
    "changed constant": Fault(_is_scalable, _scale),
    "dropped add": Fault(_is_add, _drop),
    "dropped mask": Fault(lambda op: op.name == "stablehlo.select" and _is_float(op), _drop),
    "dropped activation": Fault(_is_activation, _drop),
    "wrong axis": Fault(_is_partial_reduction, _move_axis),
    "wrong permutation": Fault(lambda op: _has_axes(op, "stablehlo.transpose"), _permute),
    "wrong comparison": Fault(_is_data_comparison, _redirect),
    "ignored argument": Fault(_used_arguments, _ignore),
}
