"""Seeded inputs: model-like values, special values, and more for results that are all NaN or 0."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hlo_opt.check.analysis import Profile
from hlo_opt.check.compare import chunks, widen
from hlo_opt.check.interface import places
from hlo_opt.check.roles import Kind
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import ElementType, Type
from hlo_opt.rewrite.rule import FastMath

GRID = 11
"""A prime, and at least the number of special values of a type."""
MAX_LEVELS = 3
SHARPNESS = 1.5
"""Weights this much larger make attention selective, and activation functions less linear."""
LATE_STEP = 1000
"""A counter gets values up to this beside those weights, to pass a schedule's warm-up."""
STATE = 1e-3
"""The size of a running average. It matches a gradient's, as a larger one would hide that."""


class Draw(NamedTuple):
    name: str
    arrays: list[Array]
    only_exact: bool = False
    """Sums of huge values overflow in one order and not in another, so compare no sums."""
    is_far_fetched: bool = True
    """Whether to ignore these inputs if they cause a NaN or infinity that fast-math rules out."""
    is_typical: bool = False
    """Whether a real model could get these inputs, so that they are worth many extra runs."""


class Inputs:
    def __init__(self, types: Sequence[Type], profile: Profile, seed: int, fast_math: FastMath):
        self.types, self.fast_math = types, fast_math
        self.random = np.random.default_rng(seed)
        owner = places(types)
        self.positive = {owner[i] for i in profile.positive}
        self.divisors = {owner[i] for i in profile.divisors}
        self.loop_bounds = {owner[i] for i in profile.loop_bounds}
        roles = dict(zip(owner, profile.roles.arguments, strict=True))
        self.roles = [roles[i] for i in range(len(types))]
        self.levels = profile.roles.levels[:MAX_LEVELS]
        self.damping = min(1.0, 2 / math.sqrt(max(profile.roles.branches, 1)))
        """Scales residual branches, so that together they do not swamp the model's input."""

    def usual(self, rounds: int) -> Iterator[Draw]:
        """The inputs that every check tries. Cheap programs get more `rounds` of them."""
        yield self.model_like()._replace(is_far_fetched=False)
        if any(role.kind is Kind.WEIGHT for role in self.roles):
            yield self.model_like("larger weights", sharpness=SHARPNESS)
        for level in self.levels:
            # An epsilon as large as the variance halves the power that a norm passes on.
            yield self.model_like(f"values near {level:g}", level, gain=level * math.sqrt(2))
        if self.levels and any(role.ends_branch for role in self.roles):
            yield self.model_like(f"values near {self.levels[0]:g}", self.levels[0])
        for _ in range(min(rounds, 3) if self.types else 0):
            yield self._draw("signed values", 2.0, (-100, 100))
            yield self._special("special values", extreme=False)
            yield self._special("extreme values", extreme=True)
        if self.types and rounds > 1:
            step = max(min(type.size for type in self.types), 1)
            for start in range(0, GRID ** min(len(self.types), 2), step)[:rounds]:
                yield self._grid(start)

    def finite(self) -> Iterator[Draw]:
        """Integers of any size with finite floats, as engines propagate NaN differently."""
        if any(type.dtype.is_integer for type in self.types):
            arrays = self.model_like().arrays
            for index, type in enumerate(self.types):
                if type.dtype.is_integer and index not in self.loop_bounds:
                    arrays[index] = self._integers(index, *type.dtype.limits)
            yield Draw("integers of any size", arrays)

    def further(self) -> Iterator[Callable[[], Draw]]:
        """More inputs to try while a result has been only NaN, infinite or zero."""
        for scale, integers in ((0.3, (1, 3)), (1.0, (0, 1)), (0.01, (1, 1)), (50.0, (0, 60))):
            if self.types:
                yield self.model_like
                yield partial(self._draw, "other positive values", scale, integers, positive=True)
                yield partial(self._draw, "other signed values", scale, integers)

    def model_like(
        self,
        name: str = "ordinary values",
        level: float = 1.0,
        gain: float = 1.0,
        sharpness: float = 1.0,
        taken: Mapping[int, Array] | None = None,
    ) -> Draw:
        """Values that keep a signal of about this `level` alive through every layer.

        A norm's `gain` sets the level after it. The end of a residual branch restores the level.
        """
        arrays = [
            taken[i] if taken and i in taken else self._by_role(i, level, gain, sharpness)
            for i in range(len(self.types))
        ]
        return Draw(name, arrays, is_typical=True)

    def more(self, count: int) -> Iterator[Draw]:
        for number in range(count):
            yield self.model_like(sharpness=SHARPNESS ** (number % 2))

    def _by_role(self, index: int, level: float, gain: float, sharpness: float) -> Array:
        type, (kind, scale, ends_branch, ends_model) = self.types[index], self.roles[index]
        is_float, positive = type.dtype.real.is_float, index in self.positive
        if kind is Kind.INDEX:
            return self._integers(index, 0, int(scale) - 1)
        is_mask = kind is Kind.MASK or type.dtype.is_bool or (kind is Kind.GAIN and not is_float)
        if is_mask and type.size > 1 and index not in self.divisors:
            return self._mask(type)
        if not is_float and not type.rank and sharpness > 1 and index not in self.loop_bounds:
            return self._integers(index, 0, LATE_STEP)
        if not is_float:
            return self._integers(index, *((-2, 2) if kind is Kind.QUANTIZED else (0, 7)))
        spread = self.damping / 2
        if kind is Kind.WEIGHT:
            damping = self.damping * level / gain if ends_branch else 1
            return self._floats(type, scale * sharpness * damping, positive)
        if kind is Kind.MATRIX and type.rank > 1 and type.shape[-1] == type.shape[-2]:
            return self._positive_definite(type)
        if kind is Kind.GAIN:
            # Small logits would vanish in a softmax. The lower levels are for small gradients.
            gain = 1.0 if ends_model and level in self.levels[:1] else gain
            return self._floats(type, gain * min(spread, 0.25), positive, mean=gain)
        size = level * {Kind.BIAS: spread, Kind.STATE: STATE}.get(kind, scale)
        # An argument that must be positive is most often a variance.
        return self._floats(type, size**2 if positive else size, positive)

    def _draw(
        self, name: str, scale: float, bounds: tuple[int, int], positive: bool = False
    ) -> Draw:
        arrays = []
        for index, type in enumerate(self.types):
            if type.dtype.real.is_float:
                arrays.append(self._floats(type, scale, positive))
            else:
                low, high = (0, 7) if index in self.loop_bounds and bounds[1] > 7 else bounds
                arrays.append(self._integers(index, low, high))
        return Draw(name, arrays)

    def _floats(self, type: Type, scale: float, positive: bool, mean: float = 0.0) -> Array:
        """Made in place, as a model's weights may fill much of the memory."""
        real = type.dtype.real
        shape = (*type.shape, 1 + type.dtype.is_complex)
        values = self.random.standard_normal(shape, np.float64 if real.bits == 64 else np.float32)
        if positive and type.dtype.is_float:
            np.abs(values, out=values)
            values += 0.25
        values *= scale
        values[..., 0] += mean
        return _cast(values, real).view(type.dtype.numpy).reshape(type.shape)

    def _positive_definite(self, type: Type) -> Array:
        size = type.shape[-1]
        noise = widen(self._floats(type, 1 / math.sqrt(2 * size or 1), False))
        return _cast(noise @ noise.conj().swapaxes(-1, -2) + np.eye(size), type.dtype)

    def _mask(self, type: Type) -> Array:
        """A mostly true mask whose rows start with true, so that attention is never all masked."""
        mask = self.random.integers(0, 4, type.shape, np.uint8) > 0
        if type.shape[-1] > 1:
            mask[..., 0] = True
        mask.flat[-1] = False
        return mask.astype(type.dtype.numpy)

    def _integers(self, index: int, low: int, high: int) -> Array:
        type = self.types[index]
        if type.dtype.is_integer or type.dtype.is_bool:
            low, high = max(low, int(type.dtype.limits[0])), min(high, int(type.dtype.limits[1]))
        kind = "u" if low >= 0 else "i"
        storage: Any = f"{kind}{max(type.dtype.real.bits // 8, 1 if type.dtype.is_integer else 4)}"
        values = self.random.integers(low, high, type.shape, storage, endpoint=True)
        if index in self.divisors:
            values[values == 0] = 1
        return _cast(values, type.dtype)

    def _special(self, name: str, extreme: bool) -> Draw:
        arrays = self._draw(name, 1.0, (-3, 3)).arrays
        for index, (array, type) in enumerate(zip(arrays, self.types, strict=True)):
            if index in self.loop_bounds or type.dtype.is_bool:  # A loop might never end.
                continue
            specials = self._specials(type.dtype.real, extreme, index in self.divisors)
            flat = array.reshape(-1).view(type.dtype.real.numpy)
            # Half the elements, but few in a large tensor, where one NaN spreads far.
            half = (flat.size + int(self.random.integers(2))) // 2 or int(self.random.integers(2))
            count = min(half, flat.size, 32)
            spots = self.random.choice(flat.size, count, replace=False)
            flat[spots] = np.resize(self.random.permutation(specials), len(spots))
        return Draw(name, arrays, only_exact=extreme)

    def _grid(self, start: int) -> Draw:
        """Only special values, arranged so that any two arguments see every pair of them."""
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
            edges = [low, high, 0, 1, -1, low + 1]
            values = [*bits, dtype.bits, dtype.bits - 1] if extreme else edges
            values = [n for n in values if low <= n <= high and not (is_divisor and n in (0, -1))]
            return np.array(values or [1], dtype.numpy)
        info = dtype.finfo
        if extreme:
            sizes = [info.max, info.smallest_subnormal, info.tiny]
            sizes += [1 + info.eps, 2 / info.eps, 0.5, 2.5]  # These show how a value is rounded.
            numbers = [sign * float(size) for size in sizes for sign in (1, -1)]
        else:
            numbers = [0.0, -0.0, -0.0, 1.0, -1.0]
            numbers += [] if FastMath.NNAN in self.fast_math else [math.nan]
            is_finite = FastMath.NINF in self.fast_math or dtype.limits[1] != math.inf
            numbers += [] if is_finite else [math.inf, -math.inf]
        return _cast(numbers, dtype)

    def nudged(self, arrays: Sequence[Array], size: float, seed: int, sign: int) -> list[Array]:
        """The same inputs, each float changed by up to `size` of itself. A `sign` of -1 mirrors."""
        nudged, random = list(arrays), np.random.default_rng(seed)
        for index, (array, type) in enumerate(zip(arrays, self.types, strict=True)):
            if type.dtype.real.is_float:
                reach = max(size, float(type.dtype.finfo.eps)) * sign
                nudged[index] = copy = np.array(array, order="C")
                for part in chunks(copy.reshape(-1).view(type.dtype.real.numpy)):
                    factor = 1 + reach * random.uniform(-1, 1, part.size)
                    with np.errstate(all="ignore"):
                        part[:] = widen(part) * factor + 0.0
        return nudged


def _cast(values: Any, dtype: ElementType) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(values).astype(dtype.numpy, copy=False)
