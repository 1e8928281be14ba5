"""Judges one result on one set of inputs, with a tolerance that grows with measured noise."""

import math
import statistics
from dataclasses import replace

import numpy as np

from hlo_opt.check import compare
from hlo_opt.check.compare import Closeness, Mismatch, Tolerance
from hlo_opt.check.drift import JUMP, Drift, margin
from hlo_opt.ir.constants import Array

MARGIN = 4
"""An element may be off by this many times the largest change that rounding has caused."""
MAX_RTOL = 0.25
CANCELLED = 1e-3
"""A result that shrinks to this share in higher precision is zero, but for rounding errors."""
RESIDUE_MARGIN = 64


class ResultJudgement:
    """Changes are relative: each is divided by the element's size plus the typical one, `scale`."""

    def __init__(
        self, before: Array, after: Array, floor: Tolerance, scale: float, is_inexact: bool
    ) -> None:
        self.before, self.after, self.floor, self.scale = before, after, floor, scale
        self.is_inexact = is_inexact
        self.tolerance = floor
        self.mismatch = Mismatch.find(before, after, floor)
        self._jumps: Array | None = None
        self._largest = 0.0
        """The largest change of an element that does not jump."""
        self._noise: list[float] = []
        """The mean square change in each sample."""
        self._gaps: list[float] = []
        """The mean square difference between the two programs, on each set of inputs."""
        self._residue, self._precise = 0.0, math.inf
        """The largest element that was seen, and the largest in higher precision."""
        self.drift: Drift | None = None

    def add_noise(self, result: Array, sample: Array, only_jumps: bool = False) -> None:
        """Widens the tolerance by the distance between `result` and the equally valid `sample`."""
        if self._jumps is None:
            self._jumps = np.zeros(self.before.shape, bool)
        total, chunks = 0.0, compare.chunks(self._jumps)
        for (a, b), jumps in zip(compare.pairs(result, sample), chunks, strict=True):
            changes = self._changes(a, b)
            jumps |= changes > JUMP  # These elements are not compared.
            if not only_jumps:
                self._largest = max(self._largest, changes.max(where=changes <= JUMP, initial=0))
                total += np.square(changes).sum()
        self._noise += [] if only_jumps else [total / result.size]
        if not compare.is_discrete(result):
            self._residue = max(self._residue, compare.largest(result), compare.largest(sample))
            rtol = min(MARGIN * float(self._largest), MAX_RTOL)
            atol = self.floor.atol + rtol * self.scale
            self.tolerance = replace(self.floor, rtol=self.floor.rtol + rtol, atol=atol)
        self.mismatch = Mismatch.find(self.before, self._steady, self.tolerance)

    def add_precise(self, precise: Array) -> None:
        """Adds the result that was computed in higher precision as a sample."""
        self._precise = math.inf if compare.is_discrete(precise) else compare.largest(precise)
        self.add_noise(self.before, precise)

    def add_nearby(self, before: Array, precise: Array, after: Array | None) -> None:
        """Adds the results on nearby inputs. `after` is None when it comes from saved outputs."""
        self.add_noise(before, precise)
        self.add_noise(self.before, before, only_jumps=True)
        if after is None:
            self.drift = None
            return
        self.add_gap(before, after)
        if self.drift:
            self.drift.add(before, precise, after)

    def add_gap(self, before: Array, after: Array) -> None:
        """Records the overall difference between the two programs on one set of inputs."""
        total = 0.0
        for a, b in compare.pairs(before, after):
            total += np.square(self._changes(a, b)).sum(where=compare.differing(a, b, self.floor))
        self._gaps.append(total / before.size)

    def watch_drift(self, least: float) -> None:
        if self._gap > least and not compare.is_discrete(self.before):
            self.drift = Drift(self.floor, self.scale, least)

    def allow(self, other: Array) -> None:
        """Accepts the elements that agree with another answer which the guarantees allow."""
        before, after, other = map(compare.widen, (self.before, self.after, other))
        is_other = ~compare.differing(other, after, self.tolerance)
        if (is_other & compare.differing(before, after, self.tolerance)).any():
            self.after = np.where(is_other, self.before, self.after)
            self.mismatch = Mismatch.find(self.before, self._steady, self.tolerance)
            self._gaps, self.drift = [], None

    def _changes(self, a: Array, b: Array) -> Array:
        if compare.is_discrete(a):
            return np.asarray(a != b, np.float64)
        gaps = compare.errors(a, b)
        with np.errstate(all="ignore"):
            relative = np.fmin(gaps / (compare.magnitudes(a) + self.scale), 1)
        return np.asarray(np.where(gaps == 0, 0, relative))

    @property
    def _steady(self) -> Array:
        """The result after, with no difference where an element jumps."""
        return np.where(self._jumps, self.before, self.after) if self._jump_count else self.after  # type: ignore[arg-type]

    @property
    def _jump_count(self) -> int:
        return 0 if self._jumps is None else int(np.count_nonzero(self._jumps))

    @property
    def _gap(self) -> float:
        return math.sqrt(statistics.median(self._gaps or [0]))

    @property
    def _allowed_gap(self) -> float:
        noise = math.sqrt(statistics.fmean(self._noise or [0]))
        return margin(1 / math.sqrt(self.before.size or 1)) * noise

    @property
    def _excess(self) -> tuple[float, float] | None:
        """A measure of the whole difference that is too large, and what is allowed."""
        measures = [(self._gap, self._allowed_gap)]
        measures += [(self.drift.size, self.drift.allowed)] if self.drift else []
        return next(((size, allowed) for size, allowed in measures if size > allowed), None)

    @property
    def is_cancelled(self) -> bool:
        """Whether both programs give only the rounding errors of a sum that is zero."""
        is_residue = self._precise < CANCELLED * self._residue
        around_zero = replace(self.floor, rtol=0.0, atol=RESIDUE_MARGIN * self._residue)
        return is_residue and not Mismatch.find(self.before, self.after, around_zero)

    @property
    def is_within(self) -> bool:
        """Whether the difference is within tolerance, so that no more samples are needed."""
        return not self.mismatch and not self._excess

    @property
    def agrees(self) -> bool:
        """Whether it is within tolerance, and at most half of the informative elements jump."""
        if not self.is_within or not self._jump_count:
            return self.is_within
        is_discrete = compare.is_discrete(self.before)
        telling = self.before.size if is_discrete else compare.count_informative(self.before)
        return 2 * self._jump_count <= telling

    @property
    def difference(self) -> Mismatch | None:
        """The mismatch, or None if the result agrees or is too unstable to judge."""
        # Where some elements were seen to jump, others may have jumped unseen.
        if self.mismatch and self.mismatch.count > MARGIN * self._jump_count:
            return self.mismatch
        if not (excess := self._excess):
            return None
        size, rtol = excess
        tolerance = replace(self.floor, rtol=rtol, atol=rtol * self.scale)
        found = Mismatch.find(self.before, self.after, tolerance)
        return found and replace(found, overall=size)

    def closeness(self) -> Closeness:
        seen = compare.closeness(self.before, self._steady, self.tolerance)
        whole = compare.closeness(self.before, self.after, self.floor) if self._jump_count else seen
        return seen._replace(cosine=whole.cosine)
