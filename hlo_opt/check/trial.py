"""Runs two executables on the same inputs, and judges each result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain, product

import numpy as np

from hlo_opt.check import compare, variants
from hlo_opt.check.compare import Mismatch, Tolerance
from hlo_opt.check.engines import Edit, Side
from hlo_opt.check.inputs import Draw, Inputs
from hlo_opt.check.interface import places
from hlo_opt.check.promises import COUNT, count_forbidden
from hlo_opt.check.settings import ENGINES, Settings
from hlo_opt.check.user_inputs import fit
from hlo_opt.check.verdict import BLANK, BROKEN_PROMISE, Difference, Finding, Outcome
from hlo_opt.check.worker import CannotCheck, TimedOut
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import Type
from hlo_opt.rewrite.rule import FastMath

NUDGES = 6
PROGRAM_NUDGES = 3
"""Fewer, as each is a program to compile."""
NOISE_MARGIN = 4
"""A difference is excused if it is at most this many times what nudging the inputs causes."""
MAX_EXCUSED = 0.25
"""A result that needs a relative tolerance above this has shown nothing."""
MAX_FAILURES = 4
WORK_BUDGET = 32_000

Runs = list[list[Array]]
"""The results of each of some runs."""


class Trial:
    def __init__(self, function: str, before: Side, after: Side, settings: Settings):
        self.before, self.after, self.settings = before, after, settings
        self.finding = Finding(function, Outcome.AGREE, engines=(before.engine, after.engine))
        program, profiles = before.program, (before.program.profile, after.program.profile)
        self.types = program.results
        self._variants: dict[str, Side | None] = {}
        self.inputs = Inputs(program.arguments, profiles[0], settings.seed, settings.fast_math)

        reorders = settings.fast_math & (FastMath.ARCP | FastMath.REASSOC)
        self.is_compiled = not before.engine == after.engine == "interpreter"
        self.is_between_engines = before.engine != after.engine
        # Functions that are gone from a program which has grown were replaced by formulas.
        gone = profiles[0].functions - profiles[1].functions
        replaced = [dtype for _, dtype in gone] if profiles[1].work > profiles[0].work else []
        is_complex = any(dtype.is_complex for dtype in replaced)
        strict = not (self.is_compiled or reorders or replaced)
        self.epsilons = [0.0] * len(self.types)
        self.blank = {i for i, type in enumerate(self.types) if type.size}
        self.constant, self.finite_only, self.algorithmic = set(), set(), set()
        for profile in profiles:
            for packed, i in enumerate(places(self.types)):
                epsilon = (profile.strict if strict else profile.loose)[packed]
                self.epsilons[i] = max(self.epsilons[i], epsilon)
                self.constant |= {i} if profile.constant[packed] else set()
                is_algorithm = profile.finite_only[packed] or (epsilon and is_complex)
                spreads_otherwise = is_algorithm or profile.convolved[packed]
                if spreads_otherwise and (self.is_between_engines or is_complex):
                    self.algorithmic.add(i)
                # Engines have their own algorithms even for a sum or a dot.
                if is_algorithm or (epsilon and self.is_between_engines):
                    self.finite_only.add(i)

    def run(self, draws: Iterator[Draw]) -> Finding:
        """Raises CannotCheck if the engine cannot run the programs."""
        for side in (self.before, self.after):
            self._attempt(side, None)
        finding, failures = self.finding, []
        for draw in draws:
            unjudged = self._unjudged(draw)
            if self.is_between_engines and len(unjudged) == len(self.types):
                continue
            try:
                expected = self._attempt(self.before, draw.arrays)
            except CannotCheck as error:  # Perhaps only on these inputs, as in a division by zero.
                failures.append(error)
                if isinstance(error, TimedOut) or len(failures) == MAX_FAILURES:
                    break
                continue
            difference = self._judge(
                draw, expected, self._attempt(self.after, draw.arrays), unjudged
            )
            if difference and self._breaks_promise(draw):
                if draw.is_far_fetched:
                    continue
                finding.notes.append(BROKEN_PROMISE)
            finding.draws += 1
            if difference:
                return replace(finding, outcome=Outcome.DIFFER, difference=difference)
        if failures and not finding.draws:
            raise failures[0]
        finding.notes += [f"some inputs were skipped: {error}" for error in failures[:1]]
        return self._conclude()

    def draws(self, given: dict[int, Array]) -> Iterator[Draw]:
        origin, types = self.settings.given.origin, self.before.program.arguments
        if given:
            arrays = self.inputs.model_like().arrays
            for index, array in given.items():
                arrays[index] = fit(array, types[index], f"input {index} of {origin}")
            yield Draw(origin, arrays, is_far_fetched=False)
            if self.settings.given.only:
                return
        draws = self.inputs.usual(WORK_BUDGET // (self.before.program.profile.work + 1000) + 1)
        if self.is_between_engines:
            draws = (_without_tiny_values(d, types) for d in chain(draws, self.inputs.finite()))
        yield from draws
        for draw in self.inputs.further():
            if self.blank:
                yield draw

    def _attempt(self, side: Side, arrays: list[Array] | None) -> list[Array]:
        try:
            side.compile()
            results = [] if arrays is None else side.run(arrays)
        except CannotCheck as error:
            message = f"{ENGINES[side.engine]} cannot run the program {side.side}: {error}"
            raise type(error)(message) from None
        for result, declared in zip(results, self.types, strict=False):
            if result.shape != declared.shape:
                problem = f"gives the shape {list(result.shape)} for {declared}"
                raise CannotCheck(f"{ENGINES[side.engine]}, on the program {side.side}, {problem}")
        return [compare.widen(r, type.dtype) for r, type in zip(results, self.types, strict=False)]

    def _variant(self, name: str, edit: Edit) -> Side | None:
        if name not in self._variants:
            self._variants[name] = self.before.variant(name, edit)
        return self._variants[name]

    def _breaks_promise(self, draw: Draw) -> bool:
        promised = self.settings.fast_math & (FastMath.NNAN | FastMath.NINF)
        if not promised:
            return False
        probe = self._variant("probe", partial(count_forbidden, fast_math=promised))
        assert probe
        probe.program = probe.program._replace(results=[COUNT])
        return bool(probe.run(draw.arrays)[0])

    def _unjudged(self, draw: Draw) -> set[int]:
        """The results that these inputs say nothing about."""
        inexact = {i for i, epsilon in enumerate(self.epsilons) if epsilon and draw.only_exact}
        is_given = draw.name == self.settings.given.origin
        is_judged = is_given or _is_finite(draw, self.inputs.types)
        return inexact if is_judged else inexact | self.finite_only

    def _judge(
        self, draw: Draw, expected: list[Array], actual: list[Array], unjudged: set[int]
    ) -> Difference | None:
        nudged_inputs = cache(partial(self._with_nudged_inputs, draw))
        nudged_programs = cache(partial(self._with_nudged_programs, draw))
        no_inits = cache(partial(self._edited, draw, "without inits", variants.drop_zero_inits))
        exact_masks = cache(partial(self._edited, draw, "exact masks", variants.select_masks))
        as_xla = cache(partial(self._edited, draw, "whole windows", variants.drop_partial_windows))
        overridden = (self.settings.rtol, self.settings.atol) != (None, None)
        for i, (before, after, epsilon) in enumerate(
            zip(expected, actual, self.epsilons, strict=True)
        ):
            if i in unjudged:
                continue
            tolerance = self._tolerance(i, before, compare.roundings(epsilon))
            mismatch = Mismatch.find(before, after, tolerance)
            if mismatch and self.before.engine == "xla" and (others := exact_masks()):
                before = _closer(before, others[0][i], after, tolerance)
                mismatch = Mismatch.find(before, after, tolerance)
            if mismatch and epsilon and not overridden:
                reruns = partial(nudged_inputs, epsilon), nudged_programs
                if (measured := self._measure(i, before, after, reruns)) is None:
                    continue
                mismatch = Mismatch.find(before, after, tolerance := measured)
            if mismatch and epsilon and (others := no_inits()):
                # The sign of a zero sum is open, and a division turns it into that of an infinity.
                closer = _closer(before, others[0][i], after, tolerance)
                mismatch = Mismatch.find(closer, after, tolerance)
            if mismatch and not any(_agree(run[i], after, tolerance) for run in as_xla()):
                return Difference(i, self.types[i], mismatch, draw)
            if compare.is_informative(before) or i in self.constant:
                self.blank.discard(i)
        return None

    def _measure(
        self, i: int, before: Array, after: Array, reruns: Sequence[Callable[[], Runs]]
    ) -> Tolerance | None:
        """How far rounding moves this result, by as few reruns as needed. None if it is too far."""
        changed: list[Array] = []
        for rerun in reruns:
            changed += [results[i] for results in rerun()]
            if (noise := NOISE_MARGIN * _noise(before, changed)) > MAX_EXCUSED:
                return None
            tolerance = self._tolerance(i, before, compare.roundings(self.epsilons[i]) + noise)
            if _agree(before, after, tolerance):
                break
        return tolerance

    def _tolerance(self, i: int, before: Array, rtol: float) -> Tolerance:
        settings, dtype = self.settings, self.types[i].dtype
        if not dtype.real.is_float:
            return Tolerance()
        atol = rtol and rtol * compare.scale_of(before)
        if settings.rtol is not None or settings.atol is not None:
            rtol, atol = settings.rtol or 0.0, settings.atol or 0.0
        signed_zeros = not (rtol or atol or FastMath.NSZ in settings.fast_math)
        if rtol or self.is_compiled:  # Subnormal numbers have few digits, and compilers flush them.
            atol += min(float(dtype.finfo.tiny), float(np.finfo(np.float32).tiny))
        excused = settings.fast_math
        if i in self.algorithmic:
            excused |= FastMath.NNAN | FastMath.NINF
        return Tolerance(rtol, atol, signed_zeros, excused)

    def _with_nudged_inputs(self, draw: Draw, epsilon: float) -> Runs:
        nudges = (self.inputs.nudged(draw.arrays, epsilon) for _ in range(NUDGES))
        return [self._attempt(self.before, arrays) for arrays in nudges]

    def _with_nudged_programs(self, draw: Draw) -> Runs:
        """For digits that cancel where no input reaches: in sums of constants, in 1 - tanh(9)."""
        edits = [variants.nudge_constant_terms] * (FastMath.REASSOC in self.settings.fast_math)
        edits += [variants.nudge_results] * self.is_between_engines
        runs: Runs = []
        for edit, seed in product(edits, range(PROGRAM_NUDGES)):
            runs += self._edited(draw, f"{edit.__name__} {seed}", partial(edit, seed=seed))
        return runs

    def _edited(self, draw: Draw, name: str, edit: Edit) -> Runs:
        with suppress(CannotCheck):  # Then it excuses nothing.
            if side := self._variant(name, edit):
                return [self._attempt(side, draw.arrays)]
        return []

    def _conclude(self) -> Finding:
        finding = self.finding
        shown = [i for i in range(len(self.types)) if i not in self.blank]
        overridden = self.settings.rtol or self.settings.atol
        finding.blank = sorted(self.blank)
        finding.exact = sum(
            not self.types[i].dtype.real.is_float or not (self.epsilons[i] or overridden)
            for i in shown
        )
        finding.within_tolerance = len(shown) - finding.exact
        if finding.blank and not any(self.types[i].size for i in shown):
            reason = f"its results were {BLANK} on every input; give better ones with --inputs"
            return replace(finding, outcome=Outcome.UNCHECKED, reason=reason)
        return finding


def _agree(before: Array, after: Array, tolerance: Tolerance) -> bool:
    return not compare.differing(before, after, tolerance).any()


def _closer(before: Array, other: Array, after: Array, tolerance: Tolerance) -> Array:
    """`before`, but with the elements of another right answer where those agree with `after`."""
    return np.where(compare.differing(other, after, tolerance), before, other)


def _is_finite(draw: Draw, types: Sequence[Type]) -> bool:
    arrays = (compare.widen(x, type.dtype) for x, type in zip(draw.arrays, types, strict=True))
    return all(np.isfinite(x).all() for x in arrays)


def _without_tiny_values(draw: Draw, types: Sequence[Type]) -> Draw:
    """Compilers read subnormal numbers and -0.0 as 0.0, or do not, from one op to the next."""
    for array, type in zip(draw.arrays, types, strict=True):
        if type.dtype.real.is_float:
            parts = array.reshape(-1).view(type.dtype.real.numpy)
            sizes = np.abs(compare.widen(parts, type.dtype.real))
            parts[sizes < float(type.dtype.finfo.tiny)] = 0
    return draw


def _noise(before: Array, others: list[Array]) -> float:
    """The largest change in an element, relative to its size plus the typical one."""
    changes = np.max([compare.errors(before, other) for other in others], axis=0)
    if before.dtype.kind not in "fc":
        return np.inf if changes.any() else 0.0
    sizes = np.abs(np.nan_to_num(before, posinf=0, neginf=0)) + compare.scale_of(before)
    with np.errstate(all="ignore"):
        return float(np.where(changes == 0, 0, changes / sizes).max())
