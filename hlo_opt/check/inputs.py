"""Seeded inputs: ordinary values, special ones, and others for results that stayed blank."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hlo_opt.check.analysis import Profile
from hlo_opt.check.interface import places
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import ElementType, Type
from hlo_opt.rewrite.rule import FastMath

GRID = 11
"""A prime, and at least the number of special values of a type."""


class Draw(NamedTuple):
    name: str
    arrays: list[Array]
    only_exact: bool = False
    """Sums of huge values overflow in one order and not in another, so compare no sums."""
    is_far_fetched: bool = True
    """Whether to pass over it if it makes a NaN or an infinity that the user has ruled out."""


class Inputs:
    def __init__(self, types: Sequence[Type], profile: Profile, seed: int, fast_math: FastMath):
        self.types, self.fast_math = types, fast_math
        self.random = np.random.default_rng(seed)
        owner = places(types)
        self.positive = {owner[i] for i in profile.positive}
        self.divisors = {owner[i] for i in profile.divisors}
        self.loop_bounds = {owner[i] for i in profile.loop_bounds}

    def usual(self, rounds: int) -> Iterator[Draw]:
        """What every check tries. Cheap programs get more `rounds`, to meet more combinations."""
        yield self.model_like()._replace(is_far_fetched=False)
        for _ in range(min(rounds, 3) if self.types else 0):
            yield self._draw("signed values", 2.0, (-100, 100), signed=True)
            yield self._special("special values", extreme=False)
            yield self._special("extreme values", extreme=True)
        if self.types and rounds > 1:
            step = max(min(type.size for type in self.types), 1)
            for start in range(0, GRID ** min(len(self.types), 2), step)[:rounds]:
                yield self._grid(start)

    def finite(self) -> Iterator[Draw]:
        """Odd integers beside ordinary floats, as two engines each spread NaN in their own way."""
        arrays = self.model_like().arrays
        for index, type in enumerate(self.types):
            if type.dtype.is_integer and index not in self.loop_bounds:
                arrays[index] = self._integers(type, *type.dtype.limits, index in self.divisors)
        if any(type.dtype.is_integer for type in self.types):
            yield Draw("integers of any size", arrays)

    def further(self) -> Iterator[Draw]:
        """What to try while a result has shown nothing."""
        for scale, integers in ((None, (1, 3)), (1.0, (0, 1)), (0.01, (1, 1)), (50.0, (0, 60))):
            for signed in (False, True) if self.types else ():
                kind = "signed" if signed else "positive"
                yield self._draw(f"other {kind} values", scale, integers, signed=signed or None)

    def model_like(self) -> Draw:
        """Weights scaled to keep activations near 1, and integers that are valid indices."""
        return self._draw("ordinary values", None, (0, 7), signed=False)

    def _draw(
        self, name: str, scale: float | None, bounds: tuple[int, int], signed: bool | None
    ) -> Draw:
        """`signed` False keeps positive the arguments that need it; None keeps all positive."""
        arrays = []
        for index, type in enumerate(self.types):
            positive = signed is None or (not signed and index in self.positive)
            if type.dtype.real.is_float:
                arrays.append(self._floats(type, scale, positive))
            else:
                low, high = (0, 7) if index in self.loop_bounds and bounds[1] > 7 else bounds
                arrays.append(self._integers(type, low, high, index in self.divisors))
        return Draw(name, arrays)

    def _floats(self, type: Type, scale: float | None, positive: bool) -> Array:
        if scale is None:
            ends = max(type.shape[:1] + type.shape[-1:], default=1)
            scale = 1 / math.sqrt(max(type.size // max(ends, 1), 1)) if type.rank > 1 else 0.5
        values: Any = self.random.standard_normal(type.shape)
        if type.dtype.is_complex:
            values = values + 1j * self.random.standard_normal(type.shape)
        elif positive:
            values = 0.25 + np.abs(values)
        return _cast(values * scale, type.dtype)

    def _integers(self, type: Type, low: int, high: int, nonzero: bool) -> Array:
        least, most = map(int, type.dtype.limits)
        wide = np.uint64 if type.dtype.is_unsigned else np.int64
        values = self.random.integers(max(low, least), min(high, most), type.shape, wide, True)
        return np.asarray(np.where(values == 0, wide(nonzero), values)).astype(type.dtype.numpy)

    def _special(self, name: str, extreme: bool) -> Draw:
        arrays = self._draw(name, 1.0, (-3, 3), signed=True).arrays
        for index, (array, type) in enumerate(zip(arrays, self.types, strict=True)):
            if index in self.loop_bounds or type.dtype.is_bool:  # A loop might never end.
                continue
            specials = self._specials(type.dtype.real, extreme, index in self.divisors)
            flat = array.reshape(-1).view(type.dtype.real.numpy)
            # Half the elements, but few in a large tensor, where one NaN spreads far.
            count = min((flat.size + self.random.integers(2)) // 2 or self.random.integers(2), 32)
            spots = self.random.permutation(flat.size)[:count]
            flat[spots] = np.resize(self.random.permutation(specials), len(spots))
        return Draw(name, arrays, only_exact=extreme)

    def _grid(self, start: int) -> Draw:
        """Special values alone, so placed that every pair of them meets in every two arguments."""
        arrays = self.model_like().arrays
        for index, type in enumerate(self.types):
            if index not in self.loop_bounds and not type.dtype.is_bool:
                specials = self._specials(type.dtype.real, False, index in self.divisors)
                flat = arrays[index].reshape(-1).view(type.dtype.real.numpy)
                place = start + np.arange(flat.size)
                flat[:] = np.resize(specials, GRID)[(place + index * (place // GRID)) % GRID]
        return Draw("special values", arrays)

    def _specials(self, dtype: ElementType, extreme: bool, is_divisor: bool) -> Array:
        if dtype.is_integer:
            low, high = dtype.limits
            bits = [int.from_bytes(self.random.bytes(8)) % (high - low + 1) + low for _ in range(4)]
            values = (
                [*bits, dtype.bits, dtype.bits - 1] if extreme else [low, high, 0, 1, -1, low + 1]
            )
            values = [n for n in values if low <= n <= high and not (is_divisor and n in (0, -1))]
            return np.array(values or [1], dtype.numpy)
        info = dtype.finfo
        if extreme:
            sizes = [
                info.max,
                info.smallest_subnormal,
                info.tiny,
                1 + info.eps,
                2 / info.eps,
                0.5,
                2.5,
            ]
            numbers = [sign * float(size) for size in sizes for sign in (1, -1)]
        else:
            numbers = [0.0, -0.0, -0.0, 1.0, -1.0]
            numbers += [] if FastMath.NNAN in self.fast_math else [math.nan]
            is_finite = FastMath.NINF in self.fast_math or dtype.limits[1] != math.inf
            numbers += [] if is_finite else [math.inf, -math.inf]
        return _cast(numbers, dtype)

    def nudged(self, arrays: Sequence[Array], epsilon: float) -> list[Array]:
        """The same inputs, each float changed by a few roundings of relative size `epsilon`."""
        nudged = []
        for array, type in zip(arrays, self.types, strict=True):
            if type.dtype.real.is_float:
                size = max(epsilon, float(type.dtype.finfo.eps))
                factor = 1 + size * self.random.uniform(-2, 2, array.shape)
                wide = array.astype(np.complex128 if type.dtype.is_complex else np.float64)
                with np.errstate(all="ignore"):
                    array = _cast(
                        np.where(np.isfinite(wide), wide * factor + 0.0, wide), type.dtype
                    )
            nudged.append(array)
        return nudged


def _cast(values: Any, dtype: ElementType) -> Array:
    with np.errstate(all="ignore"):
        return np.array(values).astype(dtype.numpy)
