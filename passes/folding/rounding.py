"""Every element type computes in a wide one that holds it, and is rounded back once."""

from typing import Any

import numpy as np

from hlo_opt import Array, ElementType

from .arrays import bits_of
from .evaluator import require


def widen(x: Array, dtype: ElementType) -> Array:
    """The same values as int64, uint64 (booleans too), float64 or complex128."""
    if dtype.real.is_float:
        return x.astype(np.complex128 if dtype.is_complex else np.float64, copy=False)
    return x.astype(np.int64 if dtype.is_signed else np.uint64, copy=False)


def narrow(wide: Any, dtype: ElementType) -> Array:
    """Wide values in a type of their kind: floats are rounded to even, and integers wrap."""
    x = np.asarray(wide)
    if dtype.is_integer and dtype.bits < 8:
        return from_bits(x, dtype)
    if not dtype.is_float or dtype.bits >= 32:
        return x.astype(dtype.numpy, copy=False)
    # ml_dtypes goes through float32, which would round twice.
    single = x.astype(np.float32)
    result = round_to_odd(single, np.abs(single) > np.abs(x), single != x).astype(dtype.numpy)
    if dtype.bits < 8:  # These have neither infinities nor NaN.
        require(np.isfinite(x))
    if not dtype.finfo.nmant:  # With no mantissa there is no even, and no zero either.
        require(result.astype(np.float64) == x)
    return result


def round_to_odd(nearest: Array, is_beyond: Array, is_inexact: Array) -> Array:
    """Turns rounding to nearest into rounding to odd, which a later rounding cannot notice."""
    odd = (bits_of(nearest) - is_beyond) | (is_inexact & ~np.isnan(nearest))
    return np.asarray(odd).view(nearest.dtype)


def to_bits(x: Array, dtype: ElementType) -> Array:
    """The bits of each element that is not complex, as uint64."""
    return np.asarray(bits_of(x).astype(np.uint64) & np.uint64(2**dtype.bits - 1))


def from_bits(bits: Any, dtype: ElementType) -> Array:
    """The elements whose bits are the low ones of these integers."""
    low = np.asarray(bits).astype(np.uint64) & np.uint64(2**dtype.bits - 1)
    return np.asarray(low).astype(f"u{dtype.numpy.itemsize}").view(dtype.numpy)


def pair(real: Any, imag: Any, dtype: ElementType) -> Array:
    """Complex numbers from their parts; `real + 1j * imag` would spread NaN and lose -0.0."""
    result = np.empty(np.broadcast_shapes(np.shape(real), np.shape(imag)), dtype.numpy)
    result.real, result.imag = real, imag
    return result
