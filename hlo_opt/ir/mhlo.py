"""Turns MHLO into StableHLO, undoing the fusions and layouts of a compiled program."""

from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.ir.bindings import Value, hlo, register_mhlo_passes, run_native, walk
from hlo_opt.ir.diagnostics import HloError

_LAYOUT_HINTS = ("xla_shape", "result_layout", "source_layout")


def to_stablehlo(module: ir.Module) -> None:
    ops = walk(module)
    shapes = [str(op.attributes["xla_shape"]) for op in ops if "xla_shape" in op.attributes]
    is_tiled = any("T(" in shape for shape in shapes)
    for op in reversed(ops):
        if op.name == "mhlo.fusion":
            _replace(op, _unfuse(op))
        elif op.name == "mhlo.copy" and op.operands[0].type == op.result.type:
            _replace(op, [op.operands[0]])
        elif op.name == "mhlo.bitcast":
            _replace(op, [_bitcast(op, is_tiled)])
        else:  # Layout hints change no value, and a rewrite would make them stale.
            for hint in _LAYOUT_HINTS:
                if hint in op.attributes:
                    del op.attributes[hint]
    register_mhlo_passes()
    run_native(module, "hlo-legalize-to-stablehlo", verify=True)


def _replace(op: ir.Operation, values: list[Value]) -> None:
    if [value.type for value in values] != list(op.results.types):
        raise HloError(f"this {op.name} does not give the types that it declares", at=op)
    for result, value in zip(op.results, values, strict=True):
        result.replace_all_uses_with(value)
    op.erase()


def _unfuse(fusion: ir.Operation) -> list[Value]:
    block = fusion.regions[0].blocks[0]
    if list(block.arguments.types) != [operand.type for operand in fusion.operands]:
        raise HloError("the operands of this fusion do not match its parameters", at=fusion)
    for argument, operand in zip(block.arguments, fusion.operands, strict=True):
        argument.replace_all_uses_with(operand)
    *body, terminator = block.operations
    for inner in body:
        inner.move_before(fusion)
    return list(terminator.operands)


def _bitcast(op: ir.Operation, is_tiled: bool) -> Value:
    """Lowers a bitcast to a transpose into memory order, a reshape and a transpose back."""
    source, result = ir.ShapedType(op.operands[0].type), ir.ShapedType(op.result.type)
    inward, outward = _order(op, "source_layout", source), _order(op, "result_layout", result)
    if is_tiled or inward is None or outward is None:
        raise HloError(
            "this bitcast depends on the device's memory layout; use a dump from before "
            "XLA's optimisations",
            at=op,
        )
    stored = [result.shape[axis] for axis in outward]
    with ir.InsertionPoint(op), op.location:
        value = _transpose(op.operands[0], inward)
        value = hlo.reshape(ir.RankedTensorType.get(stored, source.element_type), value)
        value = _transpose(value, np.argsort(outward).tolist())
        return value if value.type == result else hlo.bitcast_convert(result, value)


def _order(op: ir.Operation, layout: str, type: ir.ShapedType) -> list[int] | None:
    """The axes from major to minor."""
    if layout not in op.attributes:
        return None
    minor_to_major: Any = ir.DenseIntElementsAttr(op.attributes[layout])
    order = [int(axis) for axis in minor_to_major][::-1]
    return order if sorted(order) == list(range(type.rank)) else None


def _transpose(value: Value, order: list[int]) -> Value:
    return value if order == sorted(order) else hlo.transpose(value, order)
