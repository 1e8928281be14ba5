"""Runs two executables on the same inputs, and judges each result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from hlo_opt.check import compare
from hlo_opt.check.baseline import Baseline
from hlo_opt.check.compare import Tolerance
from hlo_opt.check.engines import Side
from hlo_opt.check.inputs import Draw, Inputs
from hlo_opt.check.interface import places
from hlo_opt.check.judgement import ResultJudgement
from hlo_opt.check.settings import Settings, title_of
from hlo_opt.check.user_inputs import fit
from hlo_opt.check.verdict import BLANK, NAN_OR_INF, UNSTABLE, Difference, Finding, Outcome
from hlo_opt.check.worker import CannotCheck, OutOfMemory, TimedOut
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import Type
from hlo_opt.rewrite.rule import FastMath
from hlo_opt.support.wording import counted, ranges

ROUNDINGS = 32
"""The base tolerance of an inexact result, in machine epsilons of f32 or a wider type."""
F32 = np.finfo(np.float32)
MAX_FAILURES = 4
WORK_BUDGET = 32_000
DISCRETE_DRAWS = 12
"""More model-like inputs for a result such as an argmax, which hides most changes on any one."""


class Trial:
    def __init__(self, function: str, before: Side, after: Side, settings: Settings):
        self.before, self.after, self.settings = before, after, settings
        self.finding = Finding(function, Outcome.AGREE, engines=(before.engine, after.engine))
        program, profiles = before.program, (before.program.profile, after.program.profile)
        self.types = program.results
        self.inputs = Inputs(program.arguments, profiles[0], settings.seed, settings.fast_math)
        self.baseline = Baseline(before, after, self.inputs)
        self.is_overridden = (settings.rtol, settings.atol) != (None, None)
        self.is_compiled = not before.engine == after.engine == "interpreter"
        self.is_between_engines = self.baseline.is_between_engines
        self.blank = {i for i, type in enumerate(self.types) if type.size}
        self.unstable: set[int] = set()

        # Functions that are gone from a program which has grown were replaced by formulas.
        gone = profiles[0].functions - profiles[1].functions
        replaced = [dtype for _, dtype in gone] if profiles[1].work > profiles[0].work else []
        is_complex = any(dtype.is_complex for dtype in replaced)
        reorders = settings.fast_math & (FastMath.ARCP | FastMath.REASSOC)
        profile = profiles[0]
        epsilons = profile.loose if self.is_compiled or reorders or replaced else profile.strict
        self.epsilons = [0.0] * len(self.types)
        self.constant, self.finite_only, self.algorithmic = set(), set(), set()
        for packed, i in enumerate(places(self.types)):
            self.epsilons[i] = epsilon = max(self.epsilons[i], epsilons[packed])
            self.constant |= {i} if any(side.constant[packed] for side in profiles) else set()
            is_algorithm = profile.finite_only[packed] or (epsilon and is_complex)
            spreads_otherwise = is_algorithm or profile.convolved[packed]
            if spreads_otherwise and (self.is_between_engines or is_complex):
                self.algorithmic.add(i)
            # Engines have their own algorithms even for a sum or a dot.
            if is_algorithm or (epsilon and self.is_between_engines):
                self.finite_only.add(i)

    def run(self, draws: Iterator[Draw]) -> Finding:
        """Raises CannotCheck if the engine cannot run the programs."""
        try:
            return self._run(draws)
        except MemoryError:
            raise OutOfMemory from None

    def _run(self, draws: Iterator[Draw]) -> Finding:
        for side in (self.before, self.after):
            self._attempt(side, None)  # Only compiles.
        failures: list[CannotCheck] = []
        for draw in draws:
            if difference := self._try(draw, failures):
                return replace(self.finding, outcome=Outcome.DIFFER, difference=difference)
            if len(failures) == MAX_FAILURES or any(isinstance(e, TimedOut) for e in failures):
                break
            del draw  # Frees its arrays before the next draw is made.
        if failures and not self.finding.draws:
            raise failures[0]
        self.finding.notes += [f"some inputs were skipped: {error}" for error in failures[:1]]
        return self._conclude()

    def _try(self, draw: Draw, failures: list[CannotCheck]) -> Difference | None:
        if not (judged := self._judged(draw)):
            return None
        try:
            expected = self._attempt(self.before, draw.arrays)
        except OutOfMemory:
            raise
        except CannotCheck as error:  # Perhaps only on these inputs, as in a division by zero.
            failures.append(error.with_traceback(None))
            return None
        actual = self._attempt(self.after, draw.arrays)
        judgements = {i: self._judgement(i, expected[i], actual[i]) for i in judged}
        difference = self._judge(draw, judgements)
        self.finding.draws += 1
        return difference

    def draws(self, given: dict[int, Array]) -> Iterator[Draw]:
        origin, types = self.settings.given.origin, self.before.program.arguments
        if given:
            arrays = self.inputs.model_like(taken=given).arrays
            for index, array in given.items():
                arrays[index] = fit(array, types[index], f"input {index} of {origin}")
            yield Draw(origin, arrays, is_far_fetched=False, is_typical=True)
            if self.settings.given.only:
                return
        draws = self.inputs.usual(WORK_BUDGET // (self.before.program.profile.work + 1000) + 1)
        results = zip(self.epsilons, self.types, strict=True)
        if any(epsilon and not type.dtype.real.is_float for epsilon, type in results):
            draws = chain(draws, self.inputs.more(DISCRETE_DRAWS))
        if self.is_between_engines:
            draws = map(partial(_without_tiny_values, types), chain(draws, self.inputs.finite()))
        yield from draws
        for make in self.inputs.further():
            if self.blank:
                yield make()

    def _attempt(self, side: Side, arrays: list[Array] | None) -> list[Array]:
        try:
            side.compile()
            results = [] if arrays is None else side.run(arrays)
        except CannotCheck as error:
            message = f"{title_of(side.engine)} cannot run the program {side.side}: {error}"
            raise type(error)(message) from None
        for result, declared in zip(results, self.types, strict=False):
            if result.shape != declared.shape:
                problem = f"gives the shape {list(result.shape)} for {declared}"
                raise CannotCheck(f"{title_of(side.engine)}, on the program {side.side}, {problem}")
        return results

    def _judged(self, draw: Draw) -> list[int]:
        """The indices of the results that can be judged on these inputs."""
        skipped = {i for i, epsilon in enumerate(self.epsilons) if epsilon and draw.only_exact}
        is_given = draw.name == self.settings.given.origin
        if self.finite_only and not is_given and not all(map(compare.is_finite, draw.arrays)):
            skipped |= self.finite_only
        return [i for i in range(len(self.types)) if i not in skipped]

    def _judgement(self, i: int, before: Array, after: Array) -> ResultJudgement:
        """Starts a judgement at the smallest tolerance that the result can have."""
        settings, dtype, epsilon = self.settings, self.types[i].dtype, self.epsilons[i]
        if not dtype.real.is_float:
            return ResultJudgement(before, after, Tolerance(), 0.0, bool(epsilon))
        scale = epsilon and compare.scale_of(before)
        rtol = ROUNDINGS * min(epsilon, float(F32.eps))
        atol = rtol * scale
        if self.is_overridden:
            rtol, atol = settings.rtol or 0.0, settings.atol or 0.0
        signed_zeros = not (rtol or atol or FastMath.NSZ in settings.fast_math)
        if rtol or self.is_compiled:  # Subnormal numbers have few digits, and compilers flush them.
            atol += min(float(dtype.finfo.tiny), float(F32.tiny))
        excused = settings.fast_math
        if i in self.algorithmic:
            excused |= FastMath.NNAN | FastMath.NINF
        floor = Tolerance(rtol, atol, signed_zeros, excused)
        return ResultJudgement(before, after, floor, scale, bool(epsilon))

    def _judge(self, draw: Draw, judgements: dict[int, ResultJudgement]) -> Difference | None:
        baseline, arrays, finding = self.baseline, draw.arrays, self.finding
        pending = {i: each for i, each in judgements.items() if each.mismatch}
        for epsilon in sorted({self.epsilons[i] for i in pending if not self.is_overridden} - {0}):
            alike = {i: each for i, each in pending.items() if self.epsilons[i] == epsilon}
            baseline.measure(arrays, alike, epsilon, draw.is_typical)
        pending = {i: each for i, each in pending.items() if not each.is_cancelled}
        baseline.allow_alternatives(arrays, pending)
        wrong = {i: each for i, each in pending.items() if each.difference}
        undefined = baseline.undefined(arrays, wrong) if wrong else set()
        if differing := sorted(wrong.keys() - undefined):
            if baseline.violates_fast_math(arrays):
                if draw.is_far_fetched:
                    return None
                finding.notes.append(NAN_OR_INF)
            finding.closeness = {i: each.closeness() for i, each in judgements.items()}
            first = differing[0]
            mismatch = wrong[first].difference
            assert mismatch
            return Difference(first, self.types[first], mismatch, draw)
        for i, each in judgements.items():
            if each.is_cancelled:
                continue
            if not each.agrees:
                self.unstable.add(i)
                continue
            if i in self.blank and (compare.is_informative(each.before) or i in self.constant):
                self.blank.remove(i)
            if draw.is_typical or i not in finding.closeness:
                seen = each.closeness()
                finding.closeness[i] = seen.worst(finding.closeness.get(i, seen))
        return None

    def _conclude(self) -> Finding:
        finding = self.finding
        shown = [i for i in range(len(self.types)) if i not in self.blank]
        is_loose = self.settings.rtol or self.settings.atol
        finding.blank = sorted(self.blank)
        finding.exact = sum(
            not self.types[i].dtype.real.is_float or not (self.epsilons[i] or is_loose)
            for i in shown
        )
        finding.within_tolerance = len(shown) - finding.exact
        if unstable := sorted(self.blank & self.unstable):
            which = f"{counted(len(unstable), 'result')} ({ranges(unstable)})"
            problem = f"rounding makes {which} {UNSTABLE}"
        elif finding.blank and not any(self.types[i].size for i in shown):
            problem = f"its results were {BLANK}"
        else:
            return finding
        reason = f"{problem} on every input; give better ones with --inputs"
        return replace(finding, outcome=Outcome.UNCHECKED, reason=reason)


def _without_tiny_values(types: Sequence[Type], draw: Draw) -> Draw:
    """Compilers read subnormal numbers and -0.0 as 0.0, or do not, from one op to the next."""
    for array, type in zip(draw.arrays, types, strict=True):
        if (real := type.dtype.real).is_float:
            for parts in compare.chunks(array.reshape(-1).view(real.numpy)):
                parts[np.abs(compare.widen(parts)) < float(real.finfo.tiny)] = 0
    return draw
