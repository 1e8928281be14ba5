"""Edits of a prepared program that show how far the guarantees let its results move.

Each says whether it found anything to change.
"""

from random import Random

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.analysis import constant_terms, roundings
from hlo_opt.check.plain import constant, convert
from hlo_opt.ir.bindings import hlo, walk
from hlo_opt.ir.types import element_type, type_from_mlir
from hlo_opt.ops import other_dims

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


def select_masks(module: ir.Module) -> bool:
    """Spells each converted boolean as select(p, 1, 0), lest XLA take NaN * false for 0."""
    masks = [op for op in walk(module) if op.name == "stablehlo.convert" and _is_mask(op)]
    for op in masks:
        type = type_from_mlir(op.result.type)
        with ir.InsertionPoint(op):
            mask = hlo.select(op.operands[0], constant(1, type), constant(0, type))
        op.result.replace_all_uses_with(mask)
    return bool(masks)


def _is_mask(op: ir.Operation) -> bool:
    source, result = (type_from_mlir(x.type).dtype for x in (op.operands[0], op.result))
    return source.is_bool and result.is_float


def drop_partial_windows(module: ir.Module) -> bool:
    """Moves each scatter window that is partly out of bounds wholly outside, as XLA has it."""
    scatters = [op for op in walk(module) if op.name == "stablehlo.scatter"]
    return sum(map(_drop_partial_windows, scatters)) > 0


def _drop_partial_windows(op: ir.Operation) -> bool:
    place = len(op.results)
    x, indices, update = (type_from_mlir(op.operands[i].type) for i in (0, place, -1))
    dims = hlo.ScatterDimensionNumbers(op.attributes["scatter_dimension_numbers"])
    windowed = other_dims(x.rank, dims.inserted_window_dims, dims.input_batching_dims)
    sizes = {d: update.shape[k] for d, k in zip(windowed, dims.update_window_dims, strict=True)}
    moved = dims.scattered_dims_to_operand_dims
    if not (x.is_static and indices.size > 0 and any(sizes.get(d, 1) > 1 for d in moved)):
        return False
    wide = indices.with_dtype(element_type("i64"))
    vector = [len(moved) if d == dims.index_vector_dim else 1 for d in range(indices.rank)]
    last = np.reshape([x.shape[d] - sizes.get(d, 1) for d in moved], vector)
    with ir.InsertionPoint(op):
        start = convert(op.operands[place], wide.dtype)
        inside = hlo.clamp(constant(0, wide), start, constant(last, wide))
        fits = hlo.compare(start, inside, hlo.ComparisonDirectionAttr.get("EQ"))
        op.operands[place] = hlo.select(fits, start, constant(max(x.shape), wide))
    return True


def nudge_constant_terms(module: ir.Module, seed: int) -> bool:
    """Changes each constant that is added to a value by a rounding or two."""
    random, terms = Random(seed), constant_terms(module)
    for op, place in terms:
        type = type_from_mlir(op.result.type)
        factor = 1 + float(type.dtype.finfo.eps) * random.choice((-2, -1, 1, 2))
        with ir.InsertionPoint(op):
            op.operands[place] = hlo.multiply(op.operands[place], constant(factor, type))
    return bool(terms)


def nudge_results(module: ir.Module, seed: int) -> bool:
    """Changes the result of each op that rounds by a rounding or two."""
    random, ops = np.random.default_rng(seed), roundings(module)
    for op in ops:
        type = type_from_mlir(op.result.type)
        # Its own factor for each element, or in a large tensor for each column.
        factors = type.with_shape(type.shape if type.size <= 4096 else type.shape[-1:])
        steps = random.choice((-2, -1, 1, 2), factors.shape)
        with ir.InsertionPoint.after(op):
            factor = constant(1 + float(type.dtype.finfo.eps) * steps, factors)
            dims = list(range(type.rank - factors.rank, type.rank))
            nudged = hlo.multiply(op.result, hlo.broadcast_in_dim(op.result.type, factor, dims))
        op.result.replace_all_uses_except(nudged, nudged.owner.operation)
    return bool(ops)
