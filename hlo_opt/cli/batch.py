"""Works through the inputs, keeping their messages in order and showing progress."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext

import click

from hlo_opt.cli import files
from hlo_opt.cli.files import Route
from hlo_opt.cli.work import Work
from hlo_opt.jobs.report import Report


def work_through(work: Work, routes: Sequence[Route], jobs: int, isolate: bool) -> list[Report]:
    """With `isolate`, the work is done in child processes, where the system can fork."""
    if not isolate or not hasattr(os, "fork"):
        return [work.do(route) for route in routes]
    from hlo_opt.cli import pool

    reports: list[Report] = []
    with closing(pool.in_workers(work, routes, jobs)) as results, _progress(len(routes)) as advance:
        for route, (report, exit_code, out, err) in zip(routes, results, strict=True):
            with advance():
                if out:
                    files.save(files.STANDARD, out)
                if err:
                    click.echo(err, nl=False, err=True)
                if exit_code == -signal.SIGPIPE and len(routes) == 1:  # The output pipe was closed.
                    signal.raise_signal(signal.SIGPIPE)
                    return reports
                report = report or work.fail(Report(files.name_of(route.input)), _crash(exit_code))
                reports.append(report)
    return reports


def _crash(code: int) -> str:
    if code == -signal.SIGKILL:
        return "the work on this input was killed, perhaps for lack of memory"
    how = signal.Signals(-code).name if code < 0 else f"exit code {code}"
    return f"native code crashed on this input ({how}); the file may be damaged, or a pass at fault"


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Gives the context in which an input's messages are printed, clear of the bar."""
    if total < 2 or not sys.stderr.isatty():
        yield nullcontext
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # No refresh thread: workers are forked while the bar is up.
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    counter = bar.add_task("hlo-opt", total=total)

    @contextmanager
    def advance() -> Iterator[None]:
        bar.stop()
        yield
        bar.advance(counter)
        bar.start()

    with bar:
        yield advance
