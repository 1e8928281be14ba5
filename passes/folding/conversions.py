"""Ops that change how a number is represented."""

import numpy as np

from hlo_opt import Array, ElementType, Node

from .arrays import bits_of, compact
from .evaluator import Evaluator, kernel, pointwise, require
from .rounding import from_bits, narrow, pair, round_to_odd, to_bits, widen


def convert(x: Array, source: ElementType, target: ElementType) -> Array:
    if source is target:
        return x
    if target.is_complex:
        parts = (x.real, x.imag) if source.is_complex else (x, None)
        real, imag = (0 if p is None else convert(p, source.real, target.real) for p in parts)
        return pair(real, imag, target)
    if source.is_complex:
        # The specification ignores the imaginary part even here, and XLA does not.
        require(not target.is_bool or (x.real != 0) | (x.imag == 0))
        return convert(x.real, source.real, target)
    wide = widen(x, source)
    if target.is_integer and source.is_float:
        low, high = target.limits
        wide = np.trunc(wide)
        require((float(low) <= wide) & (wide < float(high + 1)))
        wide = widen(wide, target)
    elif target.is_float and not source.is_float:
        wide = _as_float(wide, source, target)
    return narrow(wide, target)


def _as_float(wide: Array, source: ElementType, target: ElementType) -> Array:
    """Integers as float64, such that rounding them to `target` rounds only once."""
    if source.bits < 64 or target.bits == 64:
        return wide.astype(np.float64)
    low = wide & wide.dtype.type(2**32 - 1)
    head, tail = np.asarray(wide - low, np.float64), np.asarray(low, np.float64)
    nearest = np.asarray(head + tail)
    error = tail - (nearest - head)
    return round_to_odd(nearest, error * nearest < 0, error != 0)


@pointwise("convert")
def _convert(node: Node, x: Array) -> Array:
    return convert(x, node.operands[0].dtype, node.dtype)


@pointwise("bitcast_convert")
def _reinterpret(node: Node, x: Array) -> Array:
    source, target = node.operands[0].dtype, node.dtype
    # The verifier lets a bitcast of one width drop a unit dimension; the specification does not.
    require(source.is_complex == target.is_complex and node.shape == node.operands[0].shape)
    return x if source is target else from_bits(to_bits(x, source), target)


@kernel("bitcast_convert")
def _bitcast(evaluator: Evaluator, node: Node, x: Array) -> Array:
    source, target = node.operands[0].dtype, node.dtype
    x = compact(x, keep=[node.rank])
    evaluator.spend(x.size * max(source.bits // target.bits, 1))
    if source.bits == target.bits:
        return _reinterpret(node, x)
    require(not source.is_complex and not target.is_complex)
    small, large = sorted((source.bits, target.bits))
    places = np.arange(0, large, small, dtype=np.uint64)
    if source.bits == large:
        return from_bits(to_bits(x, source)[..., None] >> places, target)
    return from_bits(np.bitwise_or.reduce(to_bits(x, source) << places, axis=-1), target)


@pointwise("reduce_precision")
def _reduce_precision(node: Node, x: Array) -> Array:
    info, wide = node.dtype.finfo, widen(x, node.dtype)
    exponent_bits, mantissa_bits = node.attrs["exponent_bits"], node.attrs["mantissa_bits"]
    # Subnormals are rounded as they are stored by some, and as if they were normal by others.
    is_subnormal = (wide != 0) & (np.abs(wide) < float(info.smallest_normal))
    require((exponent_bits >= info.nexp and mantissa_bits >= info.nmant) or ~is_subnormal)
    require(mantissa_bits > 0 or ~np.isnan(wide))
    result = wide
    if mantissa_bits < info.nmant:
        unit, bits = np.uint64(1 << 52 - mantissa_bits), bits_of(wide)
        bias = unit // np.uint64(2) - ((bits & unit) == 0)
        result = np.asarray((bits + bias) // unit * unit).view(np.float64)
    if exponent_bits < info.nexp:
        limit, size = 2 ** (exponent_bits - 1), np.abs(result)
        size = np.where(size >= 2.0**limit, np.inf, np.where(size < 2.0 ** (2 - limit), 0, size))
        result = np.copysign(size, result)
    return narrow(np.where(np.isnan(wide), wide, result), node.dtype)


@pointwise("complex")
def _complex(node: Node, real: Array, imag: Array) -> Array:
    return pair(real, imag, node.dtype)


@pointwise("real")
def _real(node: Node, x: Array) -> Array:
    return x.real if node.operands[0].dtype.is_complex else x


@pointwise("imag")
def _imag(node: Node, x: Array) -> Array:
    return x.imag if node.operands[0].dtype.is_complex else np.zeros((), x.dtype)
