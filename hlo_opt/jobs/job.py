"""Reads one input, runs the pipeline, applies the gates and the check, and gives the output."""

import gc
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from jaxlib.mlir import ir

from hlo_opt.check.compilers import flags_of
from hlo_opt.check.settings import MIN_COSINE, Settings
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import INPUT, Diagnostic, HloError, listening
from hlo_opt.ir.emitting import Emission
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import PrintOptions
from hlo_opt.jobs.changes import Snapshot
from hlo_opt.jobs.gates import Gates
from hlo_opt.jobs.options import partitioned_for
from hlo_opt.jobs.report import Message, Report, Stage
from hlo_opt.jobs.unused_shapes import unused_shapes
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.runner import Instrument, Runner
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.rewrite.lineage import Lineage
from hlo_opt.rewrite.rule import FastMath
from hlo_opt.speed.settings import Measuring
from hlo_opt.targets.target import Target
from hlo_opt.weights.settings import Weights

if TYPE_CHECKING:
    from hlo_opt.check.firings.checker import FiringChecker
    from hlo_opt.check.worker import Worker
    from hlo_opt.cost.measure import Cost
    from hlo_opt.jobs.describing.description import Description
    from hlo_opt.jobs.describing.facts import Provenance

LARGE = 64 << 20
"""Bytes of input from which memory matters more than the time of a garbage collection."""

Watcher = Callable[["JobRun"], AbstractContextManager[Instrument | None]]
"""Entered once the input is read and left after the last pass. It may give an instrument."""


@dataclass(frozen=True)
class Job:
    """What is to be done with each input."""

    steps: Sequence[Step]
    fast_math: FastMath = FastMath.EXACT
    rewrite_limit: int | None = None
    allow_unregistered_dialect: bool = False
    verify_each: bool = False
    printing: PrintOptions = field(default_factory=PrintOptions)
    gates: Gates = field(default_factory=Gates)
    weights: Weights = field(default_factory=Weights)
    checking: Settings | None = None
    firing_checks: Settings | None = None
    measuring: Measuring | None = None
    running: Settings = field(default_factory=Settings)
    """The engine, inputs and sizes for measuring."""
    worker: "Worker | None" = None
    """What runs the check's programs, if not the one that the whole process shares."""
    measures: bool = False
    """Whether reports get the costs before and after."""
    describe: bool = False
    emit_parts: Path | None = None
    compares: bool = False
    """Whether to find out if the pipeline changed the program."""
    must_not_change: bool = False
    watchers: Sequence[Watcher] = ()
    debug: bool = False

    def __post_init__(self) -> None:
        if self.measuring:
            from hlo_opt.jobs.measuring import validate  # Most runs need none of it.

            validate(self.measuring, self.steps, self.running)


class JobRun:
    """A job on one input. `tell` is called with each diagnostic as it arises."""

    def __init__(
        self, job: Job, source: Source, report: Report, tell: Callable[[Diagnostic], None]
    ):
        self.job, self.source, self.report, self._tell = job, source, report, tell
        self.name = source.name if source.text else INPUT  # Bytecode has no lines to point at.
        self.printing = job.printing
        self.rewriting = Rewriting(job.fast_math, job.rewrite_limit)
        self.exit_code, self.is_checking, self.is_timed = 0, False, False
        self.snapshots: list[Snapshot] = []
        """The program before and after, if `Job.compares` is set."""
        self.at_end = ExitStack()
        """A watcher's callbacks here run last, when the report has every message."""
        self.steps = job.gates.applied_to(job.steps)
        self.description: Description | None = None
        self.parts: dict[str, str] = {}
        """The text of each, if `Job.emit_parts` is set."""
        self.module: ir.Module
        self._provenance: Provenance

    @property
    def changed(self) -> bool:
        return len(self.snapshots) < 2 or self.snapshots[0].text != self.snapshots[1].text

    @property
    def lineage(self) -> Lineage | None:
        """That of `main`, if a pass has edited its signature."""
        return self.rewriting.lineages.get("main")

    def execute(self, emission: Emission | None, output: IO[bytes]) -> None:
        """Runs the job. Nothing goes to the `output` on failure, or without an `emission`."""
        with new_context(self.job.allow_unregistered_dialect), listening(self.say), self.at_end:
            try:
                is_large = len(self.source.content) > LARGE or self.job.weights.bind_weights
                self._read()
                self._transform()
                if is_large:
                    gc.collect()  # Old graphs hold copies of the constants that rules have read.
                if self.job.emit_parts and not self.exit_code:
                    self._extract_parts()
                if emission is not None and not self.exit_code:
                    with self._stage("write"):
                        self._write(emission, output)
            except HloError as error:
                if self.job.debug:
                    traceback.print_exc()
                for diagnostic in error.diagnostics:
                    self.say(diagnostic)

    def say(self, diagnostic: Diagnostic) -> None:
        if diagnostic.severity == "warning" and self.job.gates.warnings_as_errors:
            diagnostic = replace(diagnostic, severity="error")
        if diagnostic.severity == "error":
            self.exit_code = 1
        self.report.diagnostics.append(Message.of(diagnostic, self.source))
        self._tell(diagnostic)

    def _read(self) -> None:
        with self._stage("read"):
            self.module = reading.read(self.source, _takes_iree_dialects(self.job.steps))
            if reading.has_locations(self.source, self.module):
                self.printing = replace(self.printing, locations=True)
            if self.job.describe:
                from hlo_opt.jobs.describing.provenance import provenance

                self._provenance = provenance(self.source, self.module)
        if not self.source.text:  # No message quotes a binary file.
            self.source = replace(self.source, content=b"")

    def _write(self, emission: Emission, output: IO[bytes]) -> None:
        if emission.format != "jaxexport":
            return emission.write(self.module, self.printing, self.name, output)
        from hlo_opt.jobs.exports.serialized import rewritten  # It imports JAX.

        assert self.source.export is not None
        written = rewritten(self.source.export, self.module, self.lineage, emission.target_version)
        output.write(b"" if self.exit_code else written)  # A warning may count as an error.
        return None

    def _extract_parts(self) -> None:
        from hlo_opt.jobs.parts import NO_PARTS, parts_of  # Most runs need none of it.

        self.parts = parts_of(self.module, self.printing, self.name)
        if not self.parts:
            self.say(Diagnostic("warning", NO_PARTS))

    def _describe(self) -> None:
        from hlo_opt.jobs.describing.description import description_of

        with self._stage("describe"):
            cost = self.report.after or cost_of(self.module)
            self.description = description_of(self.module, self.source, self._provenance, cost)
        self.report.description = self.description

    def _transform(self) -> None:
        job, module, report, check = self.job, self.module, self.report, None
        self._add_weight_steps()
        meter = None
        steps, is_lossy = self.steps, any(step.is_lossy for step in self.steps)
        if job.measures:
            report.before = cost_of(module)
        self.snapshots += [Snapshot(module, self.printing)] if job.compares else []
        if places := [place for step in steps for place in step.places]:
            from hlo_opt.pipeline.places import mark

            mark(places, module, self.source)
        for warning in unused_shapes(module, job.running if job.measuring else job.checking, steps):
            self.say(warning)
        if job.checking:
            from hlo_opt.jobs.checking import Check  # Most runs need none of it.

            least = MIN_COSINE if job.checking.min_cosine is None else job.checking.min_cosine
            settings = replace(
                job.checking, flags=flags_of(steps), min_cosine=least if is_lossy else None
            )
            check = Check(self.source, module, settings, job.worker, steps)
        if job.measuring:
            from hlo_opt.jobs.measuring import Meter

            meter = Meter(self.source, module, job.measuring, steps, job.running, self.say)
        if meter and meter.measuring.tune:
            with self._stage("tune"):
                steps, report.tuning = meter.tune()

        with ExitStack() as stack:
            firings = self._watch_firings(stack)
            instruments = filter(None, [stack.enter_context(watch(self)) for watch in job.watchers])
            Runner(module, self.rewriting, [*instruments, self], job.verify_each).run(steps)

        if job.weights.externalize_weights:
            report.weights = (report.weights or {}) | {"externalized": [*self.rewriting.external]}
        if job.measures or job.gates.needs_cost:
            report.after = cost_of(module)
        for target in partitioned_for(steps):
            from hlo_opt.cost.parts import partition_of  # Most runs need none of it.

            report.partitions.append(partition_of(module, target))
        if job.describe:
            self._describe()
        self.snapshots += [Snapshot(module, self.printing)] if job.compares else []
        if job.must_not_change and self.changed:
            self.say(self.snapshots[0].change_error(self.snapshots[1]))
        for violation in job.gates.violations(module, report.after):
            self.say(violation)
        is_sound, code = not self.exit_code, 0
        if firings and is_sound:
            self._report_firings(firings)
        if check and is_sound:
            self.is_checking = True
            with self._stage("check"):
                code = check.against(module, self.say, steps, self.rewriting)
            self.exit_code, report.check = code or self.exit_code, check.summary
        if firings and firings.outcome and is_sound:  # A difference outranks what is unchecked.
            self.exit_code = min(filter(None, (int(firings.outcome), code)))
        if meter and meter.measuring.compares and not self.exit_code:
            self.is_checking = self.is_timed = True
            with self._stage("benchmark"):
                report.benchmark, self.exit_code = meter.benchmark(module, self.rewriting)

    def _add_weight_steps(self) -> None:
        weights = self.job.weights
        if weights.bind_weights or weights.externalize_weights:
            from hlo_opt.weights import binding, steps  # Most runs need none of it.

            bound = (
                binding.Binding(weights, self.module, self.source) if weights.bind_weights else None
            )
            self.report.weights = bound.summary() if bound else None
            self.steps = steps.around(self.steps, weights, bound)

    def _watch_firings(self, stack: ExitStack) -> "FiringChecker | None":
        if not self.job.firing_checks:
            return None
        from hlo_opt.check.firings.checker import FiringChecker  # Most runs need none of it.
        from hlo_opt.jobs.checking import WORKER

        checker = FiringChecker(self.job.firing_checks, self.job.worker or WORKER)
        stack.enter_context(checker.watching(self.rewriting))
        return checker

    def _report_firings(self, checker: "FiringChecker") -> None:
        from hlo_opt.jobs import firings

        self.is_checking, self.report.firing_check = True, firings.summary(checker)
        for diagnostic in firings.messages(checker):
            self.say(diagnostic)

    @contextmanager
    def _stage(self, name: str, is_pass: bool = False) -> Iterator[None]:
        start, before = time.perf_counter(), self.rewriting.counts.copy()
        try:
            yield
        finally:
            firings = dict((self.rewriting.counts - before).most_common()) if is_pass else None
            self.report.stages.append(Stage(name, time.perf_counter() - start, firings))

    def around(self, step: Step, runner: Runner) -> AbstractContextManager[None]:
        return self._stage(step.name, is_pass=True)


def _takes_iree_dialects(steps: Sequence[Step]) -> bool:
    targets = (step.arguments.get("target") for step in steps)
    return any(isinstance(target, Target) and target.ops["util.global"] for target in targets)


def cost_of(module: ir.Module) -> "Cost":
    from hlo_opt.cost.measure import measure  # Most runs need none of it.

    load_installed()  # For the lowerings of custom calls, even with no pipeline.
    return measure(module)
