"""Edits of a prepared program that show how far the guarantees let its results move.

Each says whether it found anything to change.
"""

import math
from random import Random

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.analysis import arithmetic, constant_terms, roundings
from hlo_opt.check.engine_workarounds import constant, convert
from hlo_opt.ir.bindings import Value, hlo, walk
from hlo_opt.ir.types import element_type, type_from_mlir
from hlo_opt.ops import other_dims

_REDUCTIONS = ("stablehlo.reduce", "stablehlo.reduce_window")
_F32 = element_type("f32")


def drop_zero_inits(module: ir.Module) -> bool:
    """Starts each sum from -0.0 in place of 0.0, which is the same as leaving it out."""
    sums = [op for op in walk(module) if op.name in _REDUCTIONS and _is_float_sum(op)]
    for op in sums:
        init = op.operands[1]
        with ir.InsertionPoint(op):
            zero = constant(0, type_from_mlir(init.type))
            op.operands[1] = hlo.select(_compare(init, zero, "EQ"), hlo.negate(zero), init)
    dots = [op for op in walk(module) if op.name == "stablehlo.dot_general" and _is_float(op)]
    for op in dots:
        type = type_from_mlir(op.result.type)
        dims = hlo.DotDimensionNumbers(op.attributes["dot_dimension_numbers"])
        shape = type_from_mlir(op.operands[0].type).shape
        terms = math.prod(shape[d] for d in dims.lhs_contracting_dimensions)
        with ir.InsertionPoint.after(op):
            counts = type.with_dtype(_F32)
            signs = hlo.dot_general(ir.Type.parse(counts.text), *map(_signs, op.operands), dims)
            is_negative = _compare(signs, constant(-terms, counts), "EQ")
            size = hlo.abs(op.result)
            signed = hlo.select(is_negative, hlo.negate(size), op.result)
        op.result.replace_all_uses_except(signed, [size.owner.operation, signed.owner.operation])
    return bool(sums or dots)


def _compare(a: Value, b: Value, direction: str) -> Value:
    return hlo.compare(a, b, hlo.ComparisonDirectionAttr.get(direction))


def _is_float(op: ir.Operation) -> bool:
    dtypes = [type_from_mlir(value.type).dtype for value in (*op.operands, *op.results)]
    return all(dtype.is_float and dtype.bits >= 8 for dtype in dtypes)


def _signs(value: Value) -> Value:
    """1 or -1, by the sign bit."""
    type = type_from_mlir(value.type).with_dtype(_F32)
    integers = type.with_dtype(element_type("i32"))
    bits = hlo.bitcast_convert(ir.Type.parse(integers.text), convert(value, _F32))
    is_negative = _compare(bits, constant(0, integers), "LT")
    return hlo.select(is_negative, constant(-1, type), constant(1, type))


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
        fits = _compare(start, inside, "EQ")
        op.operands[place] = hlo.select(fits, start, constant(max(x.shape), wide))
    return True


def sign_nans(module: ir.Module, sign: float) -> bool:
    """Gives this sign to each NaN from arithmetic whose bits are read."""
    ops = arithmetic(module)
    for op in ops:
        with ir.InsertionPoint.after(op):
            is_nan = _compare(op.result, op.result, "NE")
            nan = constant(math.copysign(math.nan, sign), type_from_mlir(op.result.type))
            signed = hlo.select(is_nan, nan, op.result)
        op.result.replace_all_uses_except(signed, [is_nan.owner.operation, signed.owner.operation])
    return bool(ops)


def spoil_failed_factors(module: ir.Module) -> bool:
    """Changes what LAPACK gives for a matrix that is not positive definite, which means nothing."""
    calls = [op for op in walk(module) if "potrf" in str(op.attributes.get("call_target_name"))]
    for op in (op for op in calls if len(op.results) == 2):
        status = op.results[1]
        for result in op.results:
            type = type_from_mlir(result.type)
            with ir.InsertionPoint.after(op):
                failed = _compare(status, constant(0, type_from_mlir(status.type)), "NE")
                flags = ir.Type.parse(type.with_dtype(element_type("i1")).text)
                where = hlo.broadcast_in_dim(flags, failed, list(range(status.type.rank)))
                spoilt = hlo.select(where, constant(-1, type), result)
            kept = [failed.owner.operation, spoilt.owner.operation]
            result.replace_all_uses_except(spoilt, kept)
    return bool(calls)


def round_dot_operands(module: ir.Module) -> bool:
    """Rounds as a dot's algorithm says, which engines on the CPU may leave out."""
    dots = [op for op in walk(module) if "algorithm" in op.attributes and _is_float(op)]
    changed = False
    for op in dots:
        asked = hlo.DotAlgorithm(op.attributes["algorithm"])
        for place, precision in enumerate((asked.lhs_precision_type, asked.rhs_precision_type)):
            name, value = str(precision), op.operands[place]
            digits = 10 if name == "tf32" else element_type(name).finfo.nmant
            held = type_from_mlir(value.type).dtype.finfo
            if asked.num_primitive_operations == 1 and digits < held.nmant:
                with ir.InsertionPoint(op):
                    op.operands[place] = hlo.reduce_precision(value, held.nexp, digits)
                changed = True
    return changed


def nudge_constant_terms(module: ir.Module, seed: int) -> bool:
    """Changes each constant that is added to a value by a rounding or two."""
    random, terms = Random(seed), constant_terms(module)
    for op, place in terms:
        type = type_from_mlir(op.result.type)
        factor = 1 + float(type.dtype.finfo.eps) * random.choice((-2, -1, 1, 2))
        with ir.InsertionPoint(op):
            op.operands[place] = hlo.multiply(op.operands[place], constant(factor, type))
    return bool(terms)


def nudge_results(module: ir.Module, seed: int, everywhere: bool) -> bool:
    """Changes the result of each op that rounds by a rounding or two."""
    random, ops = np.random.default_rng(seed), roundings(module, everywhere)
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
