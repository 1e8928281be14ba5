"""A trial of a program whose values were changed on purpose, and need only stay similar."""

import math
from collections.abc import Iterator

import numpy as np

from hlo_opt.check import compare
from hlo_opt.check.compare import Closeness, Mismatch, Tolerance
from hlo_opt.check.engines import Side
from hlo_opt.check.inputs import Draw
from hlo_opt.check.settings import Settings
from hlo_opt.check.trial import Trial
from hlo_opt.check.verdict import Difference
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.constants import Array

DRAWS = 3
MASK, NARROW_MASK = 1e8, 1e4
"""An element this large, before and after, is a mask's. It would swamp all the others."""


def trial_of(function: str, before: Side, after: Side, settings: Settings) -> Trial:
    kind = Trial if settings.min_cosine is None else SimilarityTrial
    return kind(function, before, after, settings)


class SimilarityTrial(Trial):
    def draws(self, given: dict[int, Array]) -> Iterator[Draw]:
        """Only inputs that a model could get, as a narrow type is not meant for others."""
        if given:
            yield next(super().draws(given))
        for _ in range(0 if given and self.settings.given.only else DRAWS):
            yield self.inputs.model_like()

    def _try(self, draw: Draw, failures: list[CannotCheck]) -> Difference | None:
        expected, actual = (self._attempt(side, draw.arrays) for side in (self.before, self.after))
        finding, first = self.finding, None
        finding.draws, finding.min_cosine = finding.draws + 1, self.settings.min_cosine
        for i, pair in enumerate(zip(expected, actual, strict=True)):
            before, after = without_masks(*pair)
            seen = compare.closeness(before, after, Tolerance())._replace(tolerance=math.inf)
            finding.closeness[i] = seen.worst(finding.closeness.get(i, seen))
            if compare.is_informative(before):
                self.blank.discard(i)
            if not self._is_judged(i, draw):
                continue
            if first is None and (problem := self._problem(i, before, after, seen)):
                mismatch = Mismatch.find(before, after, Tolerance(signed_zeros=False))
                assert mismatch
                first = Difference(i, self.types[i], mismatch, draw, problem)
        return first

    def _is_judged(self, i: int, draw: Draw) -> bool:
        """Made-up inputs are full of near ties, and to flip one changes an index by any amount."""
        is_index = self.epsilons[i] and not self.types[i].dtype.real.is_float
        has_floats = any(type.dtype.real.is_float for type in self.types)
        if not (is_index and has_floats) or draw.name == self.settings.given.origin:
            return True
        note = f"result {i} holds integers that depend on floats, so only --inputs can judge it"
        self.finding.notes += [note] * (note not in self.finding.notes)
        return False

    def _problem(self, i: int, before: Array, after: Array, seen: Closeness) -> str:
        settings, least = self.settings, self.settings.min_cosine or 0.0
        if lost := np.count_nonzero(np.isfinite(before) & ~np.isfinite(after)):
            return f"{lost:,} of {before.size:,} elements have become NaN or infinite"
        if np.count_nonzero(np.isinf(before) & (before != after)):
            return "an infinity has changed"
        if not self.epsilons[i] and compare.is_discrete(before) and seen.error:
            return "it does not depend on a float, so it must be the same"
        if seen.cosine < least and seen.error:
            return f"its cosine similarity is {seen.cosine:.6f}, below --min-cosine={least:g}"
        # The cosine is blind to a wrong scale, which may be no further off than the angle may.
        old, new = (float(np.linalg.norm(x[np.isfinite(before)])) for x in (before, after))
        if abs(new - old) > math.sqrt(2 - 2 * least) * old > 0:
            return f"its norm is {new / old:.3g} times what it was"
        tolerance = Tolerance(settings.rtol or 0.0, settings.atol or 0.0, signed_zeros=False)
        if self.is_overridden and (beyond := Mismatch.find(before, after, tolerance)):
            return f"{beyond.count:,} elements are beyond the tolerance ({tolerance})"
        return ""


def without_masks(before: Array, after: Array) -> tuple[Array, Array]:
    """Widened, and with zeros where both are huge and of one sign."""
    before, after = compare.widen(before), compare.widen(after)
    if before.dtype.kind != "f":
        return before, after
    is_mask = (np.abs(before) > MASK) & (np.copysign(1, before) * after > NARROW_MASK)
    is_mask &= np.isinf(before) | np.isfinite(after)
    if is_mask.all():  # Then they are data, and no mask.
        return before, after
    return np.where(is_mask, 0, before), np.where(is_mask, 0, after)
