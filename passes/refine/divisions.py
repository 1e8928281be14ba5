"""Holds back integer divisions, as jaxlib's refinement crashes when it folds one by zero."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt import HloError, attribute_value, type_from_mlir, walk

from .sizes import gives_an_extent

_DIVISIONS = {"stablehlo.divide", "stablehlo.remainder"}
_BARRIER, _MARK = "stablehlo.optimization_barrier", "hlo_opt.divisor"


@contextmanager
def holding_divisions(module: ir.Module) -> Iterator[Callable[[], bool]]:
    """Gives a function that frees those which have proved safe, and says whether there were any.

    The others stay as they are, or are an error if a shape depends on one that has no value.
    """
    for op in walk(module):
        if op.name in _DIVISIONS and _is_integer(op.result) and not _is_safe(op, op.operands[1]):
            divisor, mark = op.operands[1], {_MARK: ir.UnitAttr.get()}
            with ir.InsertionPoint(op), op.location:
                barrier = ir.Operation.create(_BARRIER, [divisor.type], [divisor], dict(mark))
            op.operands[1] = barrier.result

    def release() -> bool:
        safe = [(op, divisor) for op, divisor in _held(module) if _is_safe(op, divisor)]
        for op, divisor in safe:
            op.operands[1] = divisor
        return bool(safe)

    yield release
    for op, divisor in _held(module):
        if (fault := _fault(op, divisor)) and gives_an_extent(op.result):
            raise HloError(f"the input shapes do not suit the program: a size {fault}", at=op)
    for barrier in filter(_is_barrier, walk(module)):
        barrier.result.replace_all_uses_with(barrier.operands[0])
        barrier.erase()


def _held(module: ir.Module) -> list[tuple[ir.Operation, Any]]:
    """Each division with its real divisor."""
    barriers = filter(_is_barrier, walk(module))
    return [(use.owner.operation, op.operands[0]) for op in barriers for use in op.result.uses]


def _is_barrier(op: ir.Operation) -> bool:
    return op.name == _BARRIER and _MARK in op.attributes


def _is_integer(value: Any) -> bool:
    return type_from_mlir(value.type).dtype.is_integer


def _is_safe(op: ir.Operation, divisor: Any) -> bool:
    if (elements := _elements(divisor)) is None or _fault(op, divisor):
        return False
    return -1 not in elements or _elements(op.operands[0]) is not None


def _fault(op: ir.Operation, divisor: Any) -> str | None:
    """Why the specification gives it no value, if constants show that."""
    if (below := _elements(divisor)) is None:
        return None
    if 0 in below:
        return "is divided by zero"
    lowest = type_from_mlir(divisor.type).dtype.limits[0]
    if op.name == "stablehlo.divide" and -1 in below:
        above = _elements(op.operands[0])
        if above is not None and ((above == lowest) & (below == -1)).any():
            return f"overflows, in {lowest} / -1"
    return None


def _elements(value: Any) -> Any:
    """Those of a literal, and only one of a splat; None for any other value."""
    if isinstance(op := value.owner, ir.Block) or op.operation.name != "stablehlo.constant":
        return None
    if not isinstance(literal := op.attributes["value"], ir.DenseElementsAttr):
        return None
    if literal.is_splat:
        literal = ir.DenseElementsAttr.get_splat(
            ir.RankedTensorType.get([], value.type.element_type), literal.get_splat_value()
        )
    return np.array(attribute_value(literal))
