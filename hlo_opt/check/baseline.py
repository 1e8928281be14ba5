"""Reruns the program before to measure its rounding noise. The one after never sets a tolerance."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product

from hlo_opt.check import compare, variants
from hlo_opt.check.compare import Mismatch
from hlo_opt.check.engines import Side
from hlo_opt.check.fast_math_assumptions import probe
from hlo_opt.check.inputs import Inputs
from hlo_opt.check.judgement import ResultJudgement
from hlo_opt.check.prepare import Edit
from hlo_opt.check.settings import SAVED
from hlo_opt.check.widening import widened
from hlo_opt.check.worker import CannotCheck, OutOfMemory, TimedOut
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import element_type
from hlo_opt.rewrite.rule import FastMath

NARROW = 1e-4
"""A type whose machine epsilon is larger has too few digits for a generous tolerance."""
NUDGES = 2, 2, 4, 8
"""In machine epsilons. Each is tried in both directions, so that one crosses any edge nearby."""
NARROW_NUDGES = 5, 16
"""How many pairs of nearby inputs to try at first, and how many to confirm a drift."""
MAX_NUDGE = 2.0**-7
PROGRAM_NUDGES = 3
LARGE = 300
"""Above this many ops, no single rounding decides the error, and variants are slow to compile."""
GROSS = 100

Pending = Mapping[int, ResultJudgement]
"""The undecided results, by index."""


class Baseline:
    def __init__(self, before: Side, after: Side, inputs: Inputs) -> None:
        self.before, self.after, self.inputs = before, after, inputs
        self.is_between_engines = before.engine != after.engine
        self._variants: dict[str, Side | None] = {}

    def measure(
        self, arrays: list[Array], pending: Pending, epsilon: float, is_typical: bool
    ) -> None:
        """Takes only as many noise samples as these results need. `epsilon` is their largest."""
        waiting = dict(pending)
        narrow = partial(self._sample_narrow, is_typical=is_typical)
        sample = narrow if epsilon > NARROW else self._sample_wide
        for has_precise in sample(arrays, waiting, epsilon):
            for i, judgement in list(waiting.items()):
                is_settled = has_precise and (judgement.is_within or judgement.is_cancelled)
                if is_settled or judgement.agrees:
                    del waiting[i]
            if not waiting:
                return
        if self.before.program.profile.ops > LARGE and (
            epsilon > NARROW or any(each.closeness().share > GROSS for each in waiting.values())
        ):
            return
        for name, edit in self._nudged_programs():
            if not all(judgement.is_within for judgement in waiting.values()):
                _add_noise(waiting, self._run_variant(name, edit, arrays))

    def _sample_wide(self, arrays: list[Array], waiting: Pending, epsilon: float) -> Iterator[bool]:
        """Nudged inputs come first, as they need no compiling. Yields after each sample."""
        for (seed, size), sign in product(enumerate(NUDGES), (1, -1)):
            nudge = min(size * epsilon, MAX_NUDGE)
            _add_noise(waiting, _try(self.before, self.inputs.nudged(arrays, nudge, seed, sign)))
            yield False
        _add_precise(waiting, self._run_widened("f64", arrays))
        yield True

    def _sample_narrow(
        self, arrays: list[Array], waiting: Pending, epsilon: float, is_typical: bool
    ) -> Iterator[bool]:
        """Measures against f32. A nudge exceeds the true error, so it only varies the roundings."""
        if not _add_precise(waiting, self._run_widened("f32", arrays)):
            yield from self._sample_wide(arrays, waiting, epsilon)
            return
        for judgement in waiting.values():
            judgement.add_gap(judgement.before, judgement.after)
            if is_typical and not self.inputs.fast_math & (FastMath.ARCP | FastMath.REASSOC):
                judgement.watch_drift(epsilon / 2)
        for seed in range(NARROW_NUDGES[-1]):
            is_watching = any(judgement.drift for judgement in waiting.values())
            if seed == NARROW_NUDGES[0] or not is_watching:
                yield True
            if seed >= NARROW_NUDGES[0] and not is_watching:
                break
            nudge = min(epsilon, MAX_NUDGE)
            for sign in (1, -1):
                self._sample_at(self.inputs.nudged(arrays, nudge, seed, sign), waiting)
        yield True

    def _sample_at(self, nearby: list[Array], waiting: Pending) -> None:
        old, precise = _try(self.before, nearby), self._run_widened("f32", nearby)
        new = _try(self.after, nearby) if old and precise and self.after.engine != SAVED else []
        for i, judgement in waiting.items() if old and precise else ():
            judgement.add_nearby(old[i], precise[i], new[i] if new else None)

    def _nudged_programs(self) -> Iterator[tuple[str, Edit]]:
        """Edits that expose cancellation that no input affects, as in constants or 1 - tanh(9)."""
        yield "dot algorithms", variants.round_dot_operands
        for seed in range(PROGRAM_NUDGES):
            if FastMath.REASSOC in self.inputs.fast_math:
                yield f"terms {seed}", partial(variants.nudge_constant_terms, seed=seed)
            nudge = partial(variants.nudge_results, seed=seed, everywhere=self.is_between_engines)
            yield f"results {seed} {self.is_between_engines}", nudge

    def allow_alternatives(self, arrays: list[Array], pending: Pending) -> None:
        """Accepts the elements that agree with another valid reading of the specification."""
        edits = [variants.drop_partial_windows, variants.drop_zero_inits]
        for edit in [variants.select_masks] * (self.before.engine == "xla") + edits:
            # The sign of a zero sum is unspecified, and a division passes it on to an infinity.
            is_for_sums = edit is variants.drop_zero_inits
            waiting = {i: each for i, each in pending.items() if not each.is_within}
            if is_for_sums and not any(map(self._may_show_signs, waiting.values())):
                continue
            if waiting and (others := self._run_variant(edit.__name__, edit, arrays)):
                for i, judgement in waiting.items():
                    judgement.allow(others[i])

    def _may_show_signs(self, judgement: ResultJudgement) -> bool:
        is_small = self.before.program.profile.ops <= LARGE
        is_finite = map(compare.is_finite, (judgement.before, judgement.after))
        return judgement.is_inexact and (is_small or not all(is_finite))

    def undefined(self, arrays: list[Array], pending: Pending) -> set[int]:
        """The results that depend, on these inputs, on a value that is unspecified."""
        edits: dict[str, Edit] = {
            "failed factors": variants.spoil_failed_factors,
            "positive NaN": partial(variants.sign_nans, sign=1),
            "negative NaN": partial(variants.sign_nans, sign=-1),
        }
        found: set[int] = set()
        for name, edit in edits.items():
            others = self._run_variant(name, edit, arrays)
            for i, judgement in pending.items() if others else ():
                if Mismatch.find(judgement.before, others[i], judgement.tolerance):
                    found.add(i)
        return found

    def violates_fast_math(self, arrays: list[Array]) -> bool:
        """Whether the program makes a NaN or an infinity that `--fast-math` rules out."""
        if not (assumed := self.inputs.fast_math & (FastMath.NNAN | FastMath.NINF)):
            return False
        return any(self._run("probe", partial(probe, self.before, assumed), arrays))

    def _run_widened(self, name: str, arrays: list[Array]) -> list[Array]:
        return self._run(name, partial(widened, self.before, name, element_type(name)), arrays)

    def _run_variant(self, name: str, edit: Edit, arrays: list[Array]) -> list[Array]:
        return self._run(name, partial(self.before.variant, name, edit), arrays)

    def _run(self, name: str, make: Callable[[], Side | None], arrays: list[Array]) -> list[Array]:
        """Runs a variant. Returns [] if there is no such variant, or the engine cannot run it."""
        try:
            if name not in self._variants:
                self._variants[name] = side = make()
                if side:
                    side.compile()
            return _try(side, arrays) if (side := self._variants[name]) else []
        except OutOfMemory:
            raise
        except CannotCheck:
            self._variants[name] = None
            return []


def _try(side: Side, arrays: list[Array]) -> list[Array]:
    """Returns [] if the run fails on these inputs, so that it widens no tolerance."""
    try:
        return side.run(arrays)
    except (OutOfMemory, TimedOut):
        raise
    except CannotCheck:
        return []


def _add_noise(waiting: Pending, results: list[Array]) -> None:
    for i, judgement in waiting.items() if results else ():
        judgement.add_noise(judgement.before, results[i])


def _add_precise(waiting: Pending, results: list[Array]) -> bool:
    for i, judgement in waiting.items() if results else ():
        judgement.add_precise(results[i])
    return bool(results)
