"""Chooses the form of each op by timing it, and then times the whole program."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.worker import CannotCheck, TimedOut
from hlo_opt.pipeline.steps import Step
from hlo_opt.speed.benchmark import Race
from hlo_opt.speed.cache import Cache
from hlo_opt.speed.dry_runs import deciding, dry_run
from hlo_opt.speed.probes import Probe
from hlo_opt.speed.settings import Measuring
from hlo_opt.speed.stopwatch import Stopwatch
from hlo_opt.support.wording import counted, duration
from hlo_opt.targets.preferences import AS_IS, GROUP, Choice

TUNED, UNTUNED = "tuned", "untuned"
FOR_OPS = 0.7
"""The share of the budget for single ops. The rest is for the whole program."""
OP_NOISE, PROGRAM_NOISE = 0.03, 0.005
"""A smaller gain over the cost model's choice may be chance."""


class Survey:
    """The choices that one run of `choose-forms` meets."""

    def __init__(self, known: Callable[[Choice], str | None]) -> None:
        self._known = known
        self.counts = Counter[str]()
        self.forms: dict[str, str] = {}
        self.overruled = False
        """Whether any choice differs from the cost model's."""
        self._unknown: dict[str, tuple[Probe, tuple[float, float]]] = {}

    def __call__(self, choice: Choice) -> str:
        key, known = choice.key, self._known(choice)
        if known is None and key not in self._unknown:
            work = max(choice.terms.values(), default=0)
            self._unknown[key] = Probe.of(choice), (choice.nanoseconds, work)
        self.counts[key] += 1
        self.forms[key] = known or choice.guess
        self.overruled |= self.forms[key] != choice.guess
        return self.forms[key]

    def unknown(self) -> list[Probe]:
        """Those that take most of the program's time come first."""
        shares = {k: [self.counts[k] * x for x in size] for k, (_, size) in self._unknown.items()}
        return [self._unknown[key][0] for key in sorted(shares, key=shares.__getitem__)[::-1]]

    @property
    def digest(self) -> str:
        """Stands for the program in a cache, whatever its names and the values of its weights."""
        lines = sorted(f"{self.counts[key]} {key} {form}" for key, form in self.forms.items())
        return sha256("\n".join(lines).encode()).hexdigest()[:16]


class Tuner:
    """Tunes the last `choose-forms` of a pipeline."""

    def __init__(
        self, steps: Sequence[Step], measuring: Measuring, settings: Settings, stopwatch: Stopwatch
    ) -> None:
        self.steps, self.settings, self.stopwatch = steps, settings, stopwatch
        self.place = max(i for i, step in enumerate(steps) if step.name == GROUP)
        self.cache = Cache(measuring.tune_cache, stopwatch.compiler)
        self.start, self.budget = time.monotonic(), measuring.tune_budget
        self.progress = measuring.progress or (lambda line: None)
        self.measured: set[str] = set()
        self.warnings: list[str] = []

    def tune(self, bytecode: bytes) -> tuple[Sequence[Step], dict[str, Any]]:
        """The pipeline with the choices in it, and a summary for the report."""
        before, step, after = self._split()
        bytecode = dry_run(bytecode, before, self.settings.fast_math)
        self.stopwatch.deadline = self.start + FOR_OPS * self.budget
        while True:  # A new form of one op may bring others, which have forms of their own.
            survey = Survey(self._known)
            chosen = dry_run(bytecode, [deciding(step, survey)], self.settings.fast_math)
            if not self._measure([p for p in survey.unknown() if p.key not in self.measured]):
                break
        self.stopwatch.deadline = self.start + self.budget
        verdict = self.cache.choice("programs", survey.digest) if survey.overruled else TUNED
        verdict = verdict or self._compare(bytecode, chosen, survey.digest)

        left = len([probe for probe in survey.unknown() if probe.key not in self.measured])
        if left:
            self.warnings.append(f"{counted(left, 'op')} could not be tuned within --tune-budget")
        summary = {
            "ops": len(survey.forms),
            "measured": len(self.measured),
            "left": left,
            "choice": verdict,
            "forms": survey.forms if verdict == TUNED else {},
        }
        self.progress(
            f"{counted(len(survey.forms), 'distinct op')}, {len(self.measured)} timed now; "
            f"the {'measured' if verdict == TUNED else 'predicted'} forms are kept"
        )
        tuned = deciding(step, self._best) if verdict == TUNED else step
        return [*before, tuned, *after], summary

    def _split(self) -> tuple[Sequence[Step], Step, Sequence[Step]]:
        return self.steps[: self.place], self.steps[self.place], self.steps[self.place + 1 :]

    def _known(self, choice: Choice) -> str | None:
        form = self.cache.choice("ops", choice.key)
        return form if form in (AS_IS, *choice.candidates) else None

    def _best(self, choice: Choice) -> str:
        return self._known(choice) or choice.guess

    def _measure(self, probes: Sequence[Probe]) -> bool:
        """Says whether it learnt anything."""
        done = len(self.measured)
        for number, probe in enumerate(probes, done + 1):
            try:
                times = probe.measure(self.steps[self.place], self._best, self.stopwatch)
            except CannotCheck as error:
                if self.stopwatch.is_late:
                    break
                times = {AS_IS: str(error)}
            self.measured.add(probe.key)
            seconds = {form: t for form, t in times.items() if isinstance(t, float)}
            if not seconds:  # It is not recorded, since the cause may pass.
                self.warnings.append(f"cannot tune {probe.key}: {times[AS_IS]}")
                continue
            best = min(seconds, key=lambda f: seconds[f] * (1 - OP_NOISE * (f == probe.guess)))
            self.cache.record("ops", probe.key, best, times)
            op = probe.key.partition(" ->")[0]
            self.progress(
                f"tuning {number} of {done + len(probes)}: {op}: {best}, "
                f"{duration(seconds[best])}, {seconds[AS_IS] / seconds[best]:.2f}x"
            )
        return len(self.measured) > done

    def _compare(self, bytecode: bytes, chosen: bytes, digest: str) -> str:
        """An op may be fast by itself and slow among others, so the whole program decides."""
        self.progress("timing the whole program, with the predicted and the measured forms")
        _, step, after = self._split()
        totals = {UNTUNED: 0.0, TUNED: 0.0}
        try:
            self.stopwatch.limit(1)
            untuned, tuned = (
                Program.read(dry_run(source, steps, self.settings.fast_math))
                for source, steps in ((bytecode, [step, *after]), (chosen, after))
            )
            for name in untuned.functions:
                race = Race(name, untuned, tuned, self.settings, self.stopwatch)
                race.add(untuned)
                race.add(tuned)
                for label, side in zip(totals, race.run(), strict=True):
                    totals[label] += side.run.seconds
        except CannotCheck as error:
            is_late = isinstance(error, TimedOut) and self.stopwatch.is_late
            why = "--tune-budget ran out" if is_late else error
            self.warnings.append(f"the predicted forms stay, as the whole was not timed: {why}")
            return UNTUNED
        verdict = TUNED if totals[TUNED] < totals[UNTUNED] * (1 - PROGRAM_NOISE) else UNTUNED
        self.cache.record("programs", digest, verdict, totals)
        self.progress(f"predicted {duration(totals[UNTUNED])}, measured {duration(totals[TUNED])}")
        return verdict
