"""Watches a run, and keeps what the page shows of it."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath

from jaxlib.mlir import ir

from hlo_opt.authoring.page.dataflow import dataflow
from hlo_opt.authoring.page.diff import Text, compare
from hlo_opt.authoring.page.document import pack, render
from hlo_opt.authoring.page.listing import MAX_ELEMENTS, Checksums, Listing
from hlo_opt.authoring.page.locations import Locations
from hlo_opt.authoring.page.neighbourhood import Box, neighbourhood
from hlo_opt.ir.diagnostics import INPUT, HloError, position_of
from hlo_opt.jobs.job import JobRun, cost_of
from hlo_opt.jobs.report import EXIT_CODES, Message
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.describe import describe
from hlo_opt.rewrite.firing import Firing

MAX_FIRINGS = 20
"""How many firings are drawn for each rule in each step. All are counted."""


@dataclass
class Sample:
    number: int
    place: str
    lines: tuple[list[str], list[str]]
    graphs: tuple[list[Box], list[Box]] | None
    """None for a rule that works on the whole program."""


@dataclass
class RuleRecord:
    name: str
    equation: str
    count: int = 0
    samples: list[Sample] = field(default_factory=list)


@dataclass
class StepRecord:
    name: str
    options: str
    seconds: float = 0
    cost: dict[str, int] | None = None
    """After the step; None if it failed or never ran."""
    diff: str | None = None
    """Packed. A step that has one also adds a program."""
    rules: dict[str, RuleRecord] = field(default_factory=dict)
    first_message: int | None = None
    last_message: int | None = None
    """The slice of the run's messages that it gave. A failed step's slice has no end."""
    failed: bool = False


class Recorder:
    def __init__(self, run: JobRun) -> None:
        self.run, self.checksums, self.locations = run, Checksums(), Locations(run.source)
        self.programs: list[str] = []
        """The input and the result of each step that changed it, packed."""
        self.text = self._keep(Listing(run.module, self.checksums))
        self.initial = self.cost = _cost(run.module)
        self.steps = [StepRecord(step.name, step.call.options) for step in run.steps]
        self._upcoming = iter(self.steps)
        self._step: StepRecord

    @contextmanager
    def around(self, step: Step, runner: Runner) -> Iterator[None]:
        record = self._step = next(self._upcoming)
        said = self.run.report.diagnostics
        start, record.first_message = time.perf_counter(), len(said)
        try:
            yield
            module = runner.module()
        except BaseException:  # The module may now be invalid, so it is not printed.
            record.failed = True
            raise
        finally:
            record.seconds += time.perf_counter() - start
        record.last_message = len(said)
        gc.collect(0)  # Each step leaves a graph behind, and the collector is off.
        if (listing := Listing(module, self.checksums)).lines != self.text.lines:
            before, self.text, self.cost = self.text, self._keep(listing), _cost(module)
            record.diff = pack(compare(before, self.text))
        record.cost = self.cost

    def _keep(self, listing: Listing) -> Text:
        self.programs.append(pack({"lines": listing.lines, **dataflow(listing, self.locations)}))
        return Text(listing.lines)

    def observe(self, firing: Firing) -> None:
        rule, rules = firing.rule, self._step.rules
        if rule.name not in rules:
            rules[rule.name] = RuleRecord(rule.name, rule.equation)
        record = rules[rule.name]
        record.count += 1
        if record.count <= MAX_FIRINGS:
            start = time.perf_counter()
            record.samples.append(self._sample(firing))
            self._step.seconds -= time.perf_counter() - start

    def _sample(self, firing: Firing) -> Sample:
        if firing.is_edit:
            return Sample(firing.number, "", ([], []), None)
        place = ""
        if at := position_of(firing.root.location):
            place = f"{PurePath(self.run.name if at.file == INPUT else at.file).name}:{at.line}"
        return Sample(firing.number, place, describe(firing), neighbourhood(firing))

    def page(self, error: BaseException | None) -> bytes:
        """`error` is what ended the run without a message, such as an interrupt."""
        report = self.run.report
        crash = [Message("error", str(error) or repr(error))] if error else []
        return render(
            {
                "name": PurePath(self.run.source.name).name,
                "status": EXIT_CODES[1 if error else self.run.exit_code][0],
                "messages": report.diagnostics + crash,
                "check": report.check and report.check.get("verdict"),
                "cost": self.initial,
                "steps": self.steps,
                "programs": self.programs,
                "frames": pack(list(self.locations.frames)),
                "elements": MAX_ELEMENTS,
            }
        )


@contextmanager
def recording(run: JobRun, save: Callable[[bytes], None]) -> Iterator[Recorder]:
    """A watcher that gives `save` the page after the gates and the check, however the run ends."""
    recorder = Recorder(run)

    @run.at_end.push
    def write(_kind: object, error: BaseException | None, _traceback: object) -> None:
        try:
            save(recorder.page(error))
        except HloError as problem:  # Nothing is left to catch it.
            run.say(problem.diagnostics[0])

    run.rewriting.observers.append(recorder.observe)
    try:
        yield recorder
    finally:
        run.rewriting.observers.remove(recorder.observe)


def _cost(module: ir.Module) -> dict[str, int]:
    cost = cost_of(module)
    return {
        "ops": sum(cost.ops.values()),
        "flops": cost.flops,
        "written": cost.bytes_written,
        "constants": cost.constant_bytes,
    }
