"""Compares one result of two programs, a chunk at a time, so that it needs little memory."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hlo_opt.ir.constants import Array
from hlo_opt.rewrite.rule import FastMath

CHUNK = 1 << 16


@dataclass(frozen=True)
class Tolerance:
    """An element may be off by `atol + rtol * |before|`. With both 0, the bits must be the same."""

    rtol: float = 0.0
    atol: float = 0.0
    signed_zeros: bool = True
    fast_math: FastMath = FastMath.EXACT

    def at(self, before: Array) -> Array:
        return np.asarray(self.atol + self.rtol * magnitudes(before))

    def __str__(self) -> str:
        return f"rtol {self.rtol:.2g}, atol {self.atol:.2g}" if self.rtol or self.atol else "exact"


class Closeness(NamedTuple):
    """How close two results are."""

    error: float = 0.0
    """The error of the element that is worst relative to its tolerance."""
    tolerance: float = 0.0
    cosine: float = 1.0

    @property
    def share(self) -> float:
        return self.error / self.tolerance if self.tolerance else self.error and math.inf

    def worst(self, other: "Closeness") -> "Closeness":
        worse = max(self, other, key=lambda seen: (seen.share, seen.error, seen.tolerance))
        return worse._replace(cosine=min(self.cosine, other.cosine))

    def to_json(self) -> dict[str, float | None]:
        names = "worst_error", "tolerance", "cosine_similarity"
        return {name: x if math.isfinite(x) else None for name, x in zip(names, self, strict=True)}

    def __str__(self) -> str:
        allowed = f"{self.tolerance:.2g}" if self.tolerance else "exact"
        return (
            f"worst error {self.error:.2g} (tolerance: {allowed}), "
            f"cosine similarity {self.cosine:.6f}"
        )


@dataclass(frozen=True)
class Mismatch:
    index: tuple[int, ...]
    """The index of the worst element."""
    before: Any
    after: Any
    count: int
    size: int
    error: float
    tolerance: Tolerance
    overall: float = 0.0
    """The RMS relative error, if that measure is what exceeds the `rtol`; otherwise 0."""

    @staticmethod
    def find(before: Array, after: Array, tolerance: Tolerance) -> "Mismatch | None":
        count, worst, place = 0, -1.0, 0
        for number, (a, b) in enumerate(pairs(before, after)):
            if (wrong := differing(a, b, tolerance)).any():
                count += int(wrong.sum())
                gaps = np.where(wrong, errors(a, b), -1.0)
                if gaps.max() > worst:
                    worst, place = float(gaps.max()), number * CHUNK + int(gaps.argmax())
        if not count:
            return None
        index = tuple(map(int, np.unravel_index(place, before.shape)))
        old, new = (widen(np.asarray(x[index])).item() for x in (before, after))
        return Mismatch(index, old, new, count, before.size, worst, tolerance)


def is_discrete(array: Array) -> bool:
    return array.dtype.kind in "biu" or (array.dtype.kind == "V" and "int" in array.dtype.name)


def widen(array: Array) -> Array:
    """As float64 or complex128, with the same values; integers stay as they are."""
    if is_discrete(array):
        return array if array.dtype.kind in "biu" else array.astype(np.int64)
    with np.errstate(all="ignore"):
        return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def chunks(array: Array) -> Iterator[Array]:
    flat = array.reshape(-1)
    return (flat[start : start + CHUNK] for start in range(0, flat.size, CHUNK))


def pairs(before: Array, after: Array) -> Iterator[tuple[Array, Array]]:
    return zip(map(widen, chunks(before)), map(widen, chunks(after)), strict=True)


def magnitudes(values: Array) -> Array:
    """Absolute values, with 0 for an element that is not finite."""
    return np.where(np.isfinite(values), np.abs(values), 0)


def scale_of(values: Array) -> float:
    """The typical size of an element. A median, as masks put huge values among ordinary ones."""
    step = values.size // CHUNK + 1
    sizes = (magnitudes(widen(chunk)) for chunk in chunks(values))
    sample = np.concatenate([np.zeros(0), *(x[x != 0][::step].copy() for x in sizes)])
    return float(np.partition(sample, sample.size // 2)[sample.size // 2]) if sample.size else 0.0


def largest(values: Array) -> float:
    return max((float(magnitudes(widen(chunk)).max()) for chunk in chunks(values)), default=0.0)


def is_finite(values: Array) -> bool:
    return all(np.isfinite(widen(chunk)).all() for chunk in chunks(values))


def count_informative(values: Array) -> int:
    return sum(int(np.count_nonzero(magnitudes(widen(chunk)))) for chunk in chunks(values))


def is_informative(values: Array) -> bool:
    return any(magnitudes(widen(chunk)).any() for chunk in chunks(values))


def differing(before: Array, after: Array, tolerance: Tolerance) -> Array:
    """Which elements of two widened arrays differ. A NaN equals any other NaN."""
    if is_discrete(before):
        return np.asarray(before != after)
    with np.errstate(all="ignore"):
        bound = tolerance.at(before)
        wrong = np.zeros(before.shape, bool)
        for part in (np.real, np.imag) if np.iscomplexobj(before) else (np.real,):
            a, b = part(before), part(after)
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
    """The absolute differences of two widened arrays; infinite where only one side is finite."""
    if is_discrete(before):
        return np.asarray(np.abs(before.astype(object) - after.astype(object))).astype(np.float64)
    with np.errstate(all="ignore"):
        gaps = np.asarray(np.abs(before - after))
    if np.isfinite(gaps).all():
        return gaps
    gaps = np.where(np.isfinite(gaps), gaps, np.inf)
    return np.where(differing(before, after, Tolerance(signed_zeros=False)), gaps, 0.0)


def closeness(before: Array, after: Array, tolerance: Tolerance) -> Closeness:
    """Measures only the elements that are finite on both sides."""
    seen, products = Closeness(), np.zeros(3)
    for a, b in pairs(before, after):
        if not (finite := np.isfinite(a) & np.isfinite(b)).all():
            a, b = a[finite], b[finite]
        if not a.size:
            continue
        a, b = (x.astype(np.float64) if is_discrete(x) else x for x in (a, b))
        with np.errstate(all="ignore"):
            gaps, bounds = np.abs(a - b), tolerance.at(a)
            if np.iscomplexobj(a):  # The tolerance applies to each part separately.
                gaps = np.maximum(np.abs((a - b).real), np.abs((a - b).imag))
            place = (gaps / bounds if tolerance.atol else gaps).argmax()
            products += [(x.conj() * y).real.sum() for x, y in ((a, b), (a, a), (b, b))]
        seen = seen.worst(Closeness(float(gaps[place]), float(bounds[place])))
    with np.errstate(all="ignore"):
        cosine = float(products[0] / np.sqrt(products[1:]).prod())
    is_near = seen.share <= 1
    return seen._replace(cosine=min(cosine, 1.0) if math.isfinite(cosine) else float(is_near))
