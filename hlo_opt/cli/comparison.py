"""The work of `hlo-equiv`: reading two programs, and checking one against the other."""

import mmap
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import click

from hlo_opt.check.settings import Settings
from hlo_opt.cli import files
from hlo_opt.cli.files import Route
from hlo_opt.cli.work import Work
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context
from hlo_opt.jobs.checking import Check
from hlo_opt.jobs.report import Report
from hlo_opt.jobs.unused_shapes import unused_shapes


@dataclass(frozen=True)
class Comparison(Work):
    """Compares the route's input, which is the program before, with `after`."""

    after: Path
    settings: Settings
    _reached_after: mmap.mmap = field(default_factory=lambda: mmap.mmap(-1, 1))
    """A byte shared with the child process, so that its crash is blamed on the right file."""

    def perform(self, route: Route, report: Report) -> None:
        report.exit_code = 1  # This stays if `files.opened` reports an error and exits.
        with suppress(click.exceptions.Exit):
            report.exit_code = self._compare(route.input)

    def _compare(self, before: Path) -> int:
        with new_context(), files.opened(before, self.debug) as source:
            module = reading.read(source)
            for warning in unused_shapes(module, self.settings):
                self.show(warning, source)
            check = Check(source, module, self.settings)
            self._reached_after[0] = True
            with new_context(), files.opened(self.after, self.debug) as other:
                after = reading.read(other)
                return check.against(after, lambda said: self.show(said, source), source=other)

    def fail(self, report: Report, problem: str, code: int = 1) -> Report:
        if self._reached_after[0]:
            report.input = files.name_of(self.after)
        return super().fail(report, problem, code)
