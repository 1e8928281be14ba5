"""Edits of a prepared program that show how far the guarantees let its results move.

Each says whether it found anything to change.
"""

from random import Random

from jaxlib.mlir import ir

from hlo_opt.check.analysis import constant_terms
from hlo_opt.check.plain import constant
from hlo_opt.ir.bindings import hlo, walk
from hlo_opt.ir.types import type_from_mlir

_REDUCTIONS = ("stablehlo.reduce", "stablehlo.reduce_window")


def drop_zero_inits(module: ir.Module) -> bool:
    """Starts each sum from -0.0 in place of 0.0, which is the same as leaving it out."""
    sums = [op for op in walk(module) if op.name in _REDUCTIONS and _is_float_sum(op)]
    for op in sums:
        init = op.operands[1]
        with ir.InsertionPoint(op):
            zero = constant(0, type_from_mlir(init.type))
            is_zero = hlo.compare(init, zero, hlo.ComparisonDirectionAttr.get("EQ"))
            op.operands[1] = hlo.select(is_zero, hlo.negate(zero), init)
    return bool(sums)


def _is_float_sum(op: ir.Operation) -> bool:
    body = [inner.operation.name for inner in op.regions[0].blocks[0]]
    is_sum = body == ["stablehlo.add", "stablehlo.return"] and len(op.results) == 1
    return is_sum and type_from_mlir(op.result.type).dtype.real.is_float


def nudge_constant_terms(module: ir.Module, seed: int) -> bool:
    """Changes each constant that is added to a value by a rounding or two."""
    random, terms = Random(seed), constant_terms(module)
    for op, place in terms:
        type = type_from_mlir(op.result.type)
        factor = 1 + float(type.dtype.finfo.eps) * random.choice((-2, -1, 1, 2))
        with ir.InsertionPoint(op):
            op.operands[place] = hlo.multiply(op.operands[place], constant(factor, type))
    return bool(terms)
