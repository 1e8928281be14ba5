"""Compares one result of two programs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import ElementType
from hlo_opt.rewrite.rule import FastMath


@dataclass(frozen=True)
class Tolerance:
    """An element may be off by `atol + rtol * |before|`. With both 0, the bits must be the same."""

    rtol: float = 0.0
    atol: float = 0.0
    signed_zeros: bool = True
    fast_math: FastMath = FastMath.EXACT

    def __str__(self) -> str:
        return f"rtol {self.rtol:.2g}, atol {self.atol:.2g}" if self.rtol or self.atol else "exact"


def roundings(epsilon: float) -> float:
    """The relative error allowed where a type with this machine epsilon may round differently."""
    return epsilon * (2 if epsilon > 1e-4 else 32)


def widen(array: Array, dtype: ElementType) -> Array:
    """As float64 or complex128, with the same values; integers stay as they are."""
    if not dtype.real.is_float:
        return array.astype(np.int64) if dtype.bits < 8 else array
    with np.errstate(all="ignore"):
        return array.astype(np.complex128 if dtype.is_complex else np.float64)


def scale_of(values: Array) -> float:
    """The typical size of an element. A median, as masks put huge values among ordinary ones."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    return float(np.median(sizes)) if sizes.size else 0.0


def is_informative(values: Array) -> bool:
    return bool((np.isfinite(values) & (values != 0)).any())


def differing(before: Array, after: Array, tolerance: Tolerance) -> Array:
    """Which elements differ. A NaN equals any other NaN."""
    if before.dtype.kind not in "fc":
        return np.asarray(before != after)
    with np.errstate(all="ignore"):
        bound = tolerance.atol + tolerance.rtol * np.abs(np.nan_to_num(before, posinf=0, neginf=0))
        wrong = np.zeros(before.shape, bool)
        for a, b in ((before.real, after.real), (before.imag, after.imag))[
            : 1 + np.iscomplexobj(before)
        ]:
            same = (a == b) | (np.abs(a - b) <= bound)
            if tolerance.signed_zeros:
                same &= np.signbit(a) == np.signbit(b)
            wrong |= ~(same | (np.isnan(a) & np.isnan(b)))
    if tolerance.rtol:  # A formula may leave one part of a complex NaN a number.
        wrong &= ~(np.isnan(before) & np.isnan(after))
    if FastMath.NNAN in tolerance.fast_math:
        wrong &= ~np.isnan(before)
    if FastMath.NINF in tolerance.fast_math:
        wrong &= ~np.isinf(before)
    return wrong


def errors(before: Array, after: Array) -> Array:
    """The absolute differences; infinite where only one side is finite."""
    if before.dtype.kind not in "fc":
        return np.asarray(np.abs(before.astype(object) - after.astype(object))).astype(np.float64)
    with np.errstate(all="ignore"):
        gaps = np.nan_to_num(np.abs(before - after), nan=np.inf, posinf=np.inf)
    return np.where(differing(before, after, Tolerance(signed_zeros=False)), gaps, 0.0)


@dataclass(frozen=True)
class Mismatch:
    index: tuple[int, ...]
    """Of the worst element."""
    before: Any
    after: Any
    count: int
    size: int
    error: float
    tolerance: Tolerance

    @staticmethod
    def find(before: Array, after: Array, tolerance: Tolerance) -> "Mismatch | None":
        wrong = differing(before, after, tolerance)
        if not wrong.any():
            return None
        gaps = np.where(wrong, errors(before, after), -1.0)
        index = tuple(map(int, np.unravel_index(gaps.argmax(), gaps.shape)))
        values = before[index].item(), after[index].item()
        return Mismatch(index, *values, int(wrong.sum()), wrong.size, float(gaps[index]), tolerance)
