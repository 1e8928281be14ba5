"""A job on one file, as the command line does it: with its messages, tables and output."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING

import click

from hlo_opt.cli import expected, files, messages, tables
from hlo_opt.cli.files import Route
from hlo_opt.cli.work import Work
from hlo_opt.ir import emitting
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import Diagnostic
from hlo_opt.ir.source import SPLIT_MARKER, Source
from hlo_opt.jobs.job import LARGE, Job, JobRun
from hlo_opt.jobs.report import Report
from hlo_opt.support.usage import UsageError

if TYPE_CHECKING:
    from hlo_opt.cli.delivery import Delivery


@dataclass(frozen=True)
class FileWork(Work):
    """Each field but `job` and the last three is named after its option."""

    job: Job
    emit: str | None
    target_version: str | None
    diff: bool
    split_input_file: bool
    verify_diagnostics: bool
    mlir_timing: bool
    mlir_pass_statistics: bool
    stats: bool
    is_stdout_taken: bool
    delivery: "Delivery | None" = None
    """What holds the outputs back, if weights go with them."""
    spared: Sequence[Path] = ()
    """The files that no part may replace."""

    def _load(self, route: Route) -> tuple[list[Source], emitting.Emission | None]:
        source, emission = files.load(route.input), None
        if route.output is not None:
            emission = emitting.choose(
                self.emit, self.target_version, route.output, source, route.is_in_place
            )
            if self.split_input_file and not emission.is_text:
                raise UsageError("this format holds one module, so --split-input-file needs text")
        return source.split() if self.split_input_file else [source], emission

    def perform(self, route: Route, report: Report) -> None:
        parts, emission = self._load(route)
        is_large = self.job.weights.bind_weights or sum(len(p.content) for p in parts) > LARGE
        with TemporaryFile() if is_large else io.BytesIO() as output:
            changed, weights = False, dict[str, Array]()
            while parts:
                changed |= self._do_part(parts.pop(0), emission, report, output, weights)
                output.write(f"{SPLIT_MARKER}\n".encode() * bool(parts))
            if self.mlir_pass_statistics:
                click.echo(tables.statistics(report), err=True)
            if self.mlir_timing:
                click.echo(tables.timings(report), err=True)
            output.seek(0)
            if route.output is None or (report.exit_code and route.output != files.STANDARD):
                return
            if self.delivery:
                self.delivery.hold(route, output, weights)
            # A file that the pipeline leaves alone keeps its comments and its date.
            elif not route.is_in_place or changed or self.emit or self.target_version:
                files.save(route.output, output, route.is_mirrored)
                report.output = None if route.output == files.STANDARD else str(route.output)

    def _do_part(
        self,
        source: Source,
        emission: emitting.Emission | None,
        report: Report,
        output: IO[bytes],
        weights: dict[str, Array],
    ) -> bool:
        """Adds to the `output` and the `weights`, and says whether the program has changed."""
        held: list[Diagnostic] = []

        def tell(diagnostic: Diagnostic) -> None:
            if self.verify_diagnostics and not run.is_checking:
                held.append(diagnostic)
            else:
                self.show(diagnostic, run.source)

        run = JobRun(self.job, source, report, tell)
        del source  # Only the run keeps it, so that the weights are freed once they are read.
        earlier = len(report.partitions)
        run.execute(emission, output)
        code = run.exit_code
        weights |= run.rewriting.external
        if self.verify_diagnostics:
            problems = expected.mismatches(run.source, held)
            for problem in problems:
                self.show(problem, run.source)
            code = 1 if problems else code * run.is_checking
        if self.diff and len(run.snapshots) == 2:
            diff = run.snapshots[0].diff(run.snapshots[1], messages.printable(report.input))
            files.save(files.STANDARD, messages.printable_lines(diff).encode())
        if run.description:
            text = f"{messages.printable(report.input)}\n{run.description}"
            if self.is_stdout_taken:
                messages.say(text)
            else:
                files.save(files.STANDARD, f"{text}\n".encode())
        if self.stats and report.before and report.after:
            from hlo_opt.cli import stats  # Importing rich takes time.

            stats.show(report.input, report.before, report.after)
        for partition in report.partitions[earlier:]:
            from hlo_opt.cli.partitions import summary  # Most runs need none of it.

            messages.say(summary(report.input, partition))
        if self.job.emit_parts and run.parts and not code:
            from hlo_opt.jobs.parts import save_parts

            save_parts(run.parts, self.job.emit_parts, self.spared)
        if run.is_timed and report.benchmark:
            messages.say(tables.benchmark(report.input, report.benchmark))
        report.exit_code = report.exit_code or code
        return run.changed
