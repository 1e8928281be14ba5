"""Finds a fault that is smaller than rounding errors, by averaging over nearby inputs.

Each small nudge of the inputs changes the rounding errors, but not the effect of a fault.
"""

import math
import statistics

import numpy as np

from hlo_opt.check import compare
from hlo_opt.check.compare import Tolerance
from hlo_opt.ir.constants import Array

JUMP = 0.125
"""A larger relative change is a discontinuity, or a value lost to rounding, rather than noise."""


class Drift:
    """The mean relative difference between two programs, sampled on at most a chunk of elements."""

    def __init__(self, floor: Tolerance, scale: float, least: float) -> None:
        """A drift of `least` is always allowed, as a constant may be rounded in another way."""
        self.floor, self.scale, self.least = floor, scale, least
        self._error: Array = np.zeros(())
        self._noise: Array = np.zeros(())
        self._energies: list[float] = []

    def add(self, before: Array, precise: Array, after: Array) -> None:
        step = before.size // compare.CHUNK + 1
        before, precise, after = (
            compare.widen(x.reshape(-1)[::step]) for x in (before, precise, after)
        )
        noise = self._relative(before, precise)
        self._error = self._error + self._relative(before, after)
        self._noise = self._noise + noise
        self._energies.append(_energy(noise))

    def _relative(self, a: Array, b: Array) -> Array:
        with np.errstate(all="ignore"):
            change = (b - a) / (np.abs(a) + self.scale)
            change *= np.minimum(1, JUMP / np.abs(change))  # One jump must not move the mean.
        counts = np.isfinite(change) & compare.differing(a, b, self.floor)
        return np.asarray(np.where(counts, change, 0))

    @property
    def size(self) -> float:
        """The root mean square of the mean difference between the two programs."""
        return math.sqrt(_energy(self._error)) / max(len(self._energies), 1)

    @property
    def allowed(self) -> float:
        """The drift allowed, from that between the program before and its higher-precision copy."""
        if (count := len(self._energies)) < 2 or not (mean := statistics.fmean(self._energies)):
            return math.inf
        noise = math.sqrt(max(_energy(self._noise) / count**2, mean / count))
        # Errors that move together scatter as if the result had few elements.
        scatter = statistics.stdev(self._energies) / mean / math.sqrt(2)
        return max(margin(max(scatter, self._noise.size**-0.5)) * noise, self.least)


def margin(scatter: float) -> float:
    """Two roundings of a value lie 1.4 times the noise apart. `scatter` is 1/√(elements)."""
    return 2.5 + 4 * min(scatter, 1)


def _energy(values: Array) -> float:
    return float(np.mean(np.abs(values) ** 2))
