"""Tunes and benchmarks a job's program, and tells the user what came of it."""

from collections.abc import Callable, Sequence
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.check.compilers import Compiler, compiled_targets, flags_of
from hlo_opt.check.engines import is_installed, version_of
from hlo_opt.check.following import follow
from hlo_opt.check.program import Program
from hlo_opt.check.settings import INSTALL, Settings, title_of
from hlo_opt.check.worker import CannotCheck, Refused
from hlo_opt.ir.diagnostics import Diagnostic, HloError
from hlo_opt.ir.source import Source
from hlo_opt.jobs.checking import with_arrays, with_followed_arrays
from hlo_opt.jobs.options import resolve_steps
from hlo_opt.pipeline.steps import Step, edits_signature
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.speed import cache
from hlo_opt.speed.benchmark import Race
from hlo_opt.speed.settings import Measuring
from hlo_opt.speed.stopwatch import Stopwatch
from hlo_opt.speed.tuner import Tuner
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError
from hlo_opt.support.wording import duration
from hlo_opt.targets.preferences import GROUP

LEGALIZING = "legalize{{target={0}}},drop-shardings{{target={0}}},expand{{target={0}}}"
FAILED, UNMEASURED = 1, 4


def _engine(steps: Sequence[Step], settings: Settings) -> str:
    """The one that the user chose for the program after, or else the target's, or else XLA."""
    if settings.engine and settings.engine[1] != "interpreter":
        return settings.engine[1]
    return ["xla", *(target.engine for target in compiled_targets(steps))][-1]


def validate(measuring: Measuring, steps: Sequence[Step], settings: Settings) -> None:
    """Raises UsageError, before any work is done, for what cannot be measured."""
    if not is_installed(engine := _engine(steps, settings)):
        raise UsageError(f"cannot measure on {title_of(engine)}, as it is not installed; {INSTALL}")
    if not all(n is None or n > 0 for n in (measuring.tune_budget, measuring.max_slowdown)):
        raise UsageError("the tuning budget and the largest slowdown must be above zero")
    if measuring.tune:
        if all(step.name != GROUP for step in steps):
            example = "precompile{target=iree}, with a target that has an engine and goal=speed"
            raise UsageError(f"--tune needs a pipeline that chooses forms, such as {example}")
        cache.read(measuring.tune_cache)


class Meter:
    """Remembers a program as it is now, to tune it and to time it beside what it becomes."""

    def __init__(
        self,
        source: Source,
        module: ir.Module,
        measuring: Measuring,
        steps: Sequence[Step],
        settings: Settings,
        tell: Callable[[Diagnostic], None],
    ) -> None:
        self.measuring, self.steps, self.tell = measuring, steps, tell
        self.source, self.before, self.is_edited = (
            source,
            Program.of(module),
            edits_signature(steps),
        )
        self.settings = settings if self.is_edited else with_arrays(settings, source, module)
        self.compiler = Compiler.named(_engine(steps, settings), flags_of(steps))

    def tune(self) -> tuple[Sequence[Step], dict[str, Any] | None]:
        with Stopwatch(self.compiler, self.settings.timeout) as stopwatch:
            tuner = Tuner(self.steps, self.measuring, self.settings, stopwatch)
            try:
                steps, summary = tuner.tune(self.before.bytecode)
            except HloError:  # A pass fails, and will again where its message has a place.
                self.tell(Diagnostic("warning", "nothing is tuned, as a pass failed"))
                return self.steps, None
        for warning in tuner.warnings:
            self.tell(Diagnostic("warning", warning))
        return steps, summary

    def benchmark(self, module: ir.Module, run: Rewriting) -> tuple[dict[str, Any] | None, int]:
        """What the report holds, and the exit code."""
        engine, functions, codes = self.compiler.name, [], set()
        targets = [target for target in compiled_targets(self.steps) if target.engine == engine]
        target = targets[-1] if targets else engine if engine in registry().targets else "default"
        legalizing = resolve_steps([LEGALIZING.format(target)], self.settings.input_shape, False)
        is_lossy = any(step.is_lossy for step in self.steps)
        self.before, after = follow(self.before, Program.of(module), run, is_lossy)
        if self.is_edited:
            self.settings = with_followed_arrays(self.settings, self.source, self.before, run)
        with Stopwatch(self.compiler, self.settings.timeout) as stopwatch:
            for name in self.before.functions:
                try:
                    race = Race(name, self.before, after, self.settings, stopwatch)
                    race.add(self.before, legalizing)
                    race.add(after, () if targets else legalizing)  # For a target, it must compile.
                    old, new = race.run()
                except CannotCheck as error:
                    why = f"{title_of(engine)} refuses it: " * isinstance(error, Refused)
                    self.tell(Diagnostic("error", f"cannot benchmark @{name}: {why}{error}"))
                    codes.add(UNMEASURED)
                    continue
                sides = {"before": old.to_json(), "after": new.to_json()}
                speedup = old.run.seconds / new.run.seconds
                functions.append({"name": name, **sides, "speedup": speedup})
                if (most := self.measuring.max_slowdown) is not None and 1 / speedup > most:
                    times = f"{duration(new.run.seconds)} against {duration(old.run.seconds)}"
                    problem = f"@{name} takes {1 / speedup:.2f} times as long as before ({times})"
                    self.tell(Diagnostic("error", f"{problem}, over the limit of {most:g}"))
                    codes.add(FAILED)
        if not self.before.functions:
            self.tell(Diagnostic("error", "cannot benchmark a program that has no function"))
            codes.add(UNMEASURED)
        summary = {
            "engine": engine,
            "version": version_of(self.compiler),
            "flags": list(self.compiler.flags),
            "processor": cache.processor(),
            "functions": functions,
        }
        return summary if functions else None, min(codes, default=0)
