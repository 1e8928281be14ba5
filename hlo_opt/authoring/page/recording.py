"""Watches a run, and keeps what the page shows of it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath

from jaxlib.mlir import ir

from hlo_opt.authoring.page.diff import MAX_COLUMNS, Diff, Listing, compare
from hlo_opt.authoring.page.document import render
from hlo_opt.authoring.page.neighbourhood import Box, neighbourhood
from hlo_opt.ir.diagnostics import INPUT, HloError, position_of
from hlo_opt.jobs.job import JobRun, cost_of
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.describe import describe
from hlo_opt.rewrite.firing import Firing

MAX_FIRINGS = 20
"""How many firings are drawn for each rule in each step. All are counted."""
MAX_ELEMENTS = 16
MAX_MESSAGES = 20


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
    diff: Diff | None = None
    rules: dict[str, RuleRecord] = field(default_factory=dict)
    messages: list[tuple[str, str]] = field(default_factory=list)
    failed: bool = False


class Recorder:
    def __init__(self, run: JobRun) -> None:
        self.run, self.listing = run, _listing(run.module)
        self.initial = self.cost = _cost(run.module)
        self.steps = [StepRecord(step.name, step.call.options) for step in run.job.steps]
        self._upcoming = iter(self.steps)
        self._step: StepRecord

    @contextmanager
    def around(self, step: Step, runner: Runner) -> Iterator[None]:
        record = self._step = next(self._upcoming)
        said = self.run.report.diagnostics
        start, earlier = time.perf_counter(), len(said)
        try:
            yield
            module = runner.module()
        except BaseException as error:  # The module may now be invalid, so it is not printed.
            problems = error.diagnostics if isinstance(error, HloError) else []
            texts = [problem.message for problem in problems] or [repr(error)]
            record.failed, record.messages = True, [("error", text) for text in texts]
            raise
        finally:
            record.seconds += time.perf_counter() - start
            record.messages += [(message.severity, message.text) for message in said[earlier:]]
            if (extra := len(record.messages) - MAX_MESSAGES) > 0:
                record.messages[MAX_MESSAGES:] = [("note", f"{extra:,} more messages")]
        if (listing := _listing(module)).text != self.listing.text:
            record.diff = compare(self.listing, listing)
            self.listing, self.cost = listing, _cost(module)
        record.cost = self.cost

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

    def page(self) -> bytes:
        limits = {"firings": MAX_FIRINGS, "elements": MAX_ELEMENTS, "columns": MAX_COLUMNS}
        name = PurePath(self.run.source.name).name
        return render({"name": name, "cost": self.initial, "steps": self.steps, "limits": limits})


@contextmanager
def recording(run: JobRun, save: Callable[[bytes], None]) -> Iterator[Recorder]:
    """A watcher that gives `save` the page, however the pipeline ends."""
    recorder = Recorder(run)
    run.rewriting.observers.append(recorder.observe)
    try:
        yield recorder
    finally:
        run.rewriting.observers.remove(recorder.observe)
        try:
            save(recorder.page())
        except HloError as error:  # Raising it would hide a pass's error.
            run.say(error.diagnostics[0])


def _listing(module: ir.Module) -> Listing:
    text = module.operation.get_asm(
        binary=True, large_elements_limit=MAX_ELEMENTS, large_resource_limit=0, assume_verified=True
    )
    assert isinstance(text, bytes)
    return Listing(text.decode(errors="replace"))


def _cost(module: ir.Module) -> dict[str, int]:
    cost = cost_of(module)
    return {
        "ops": sum(cost.ops.values()),
        "flops": cost.flops,
        "written": cost.bytes_written,
        "constants": cost.constant_bytes,
    }
