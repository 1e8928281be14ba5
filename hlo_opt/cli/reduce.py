"""The `hlo-reduce` command."""

import os
import re
import sys
import time
from pathlib import Path
from typing import Any

import click

from hlo_opt.authoring.reducer.interest import ChangesResults, Command, TimedWorker, parse_command
from hlo_opt.authoring.reducer.search import Reduction, Test
from hlo_opt.check.settings import Settings
from hlo_opt.cli import files, options
from hlo_opt.cli.arguments import OptCommand, load_plugins, naming_flags
from hlo_opt.cli.options import option
from hlo_opt.pipeline.steps import resolve
from hlo_opt.support.usage import UsageError

EXAMPLES = """\
  hlo-reduce model.mlir --test ./crashes.sh -o small.mlir
  hlo-reduce model.mlir --test 'iree-compile --compile-to=flow' --error 'failed to legalize'
  hlo-reduce model.mlir --load-plugin rules.py --pipeline=optimize
"""
LOG_SECONDS = 10


def _regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.MULTILINE)
    except re.error as error:
        raise UsageError(f"not a regular expression: {error}") from None


def _output(text: str) -> Path:
    """Refuses an unwritable output now, rather than after all the work."""
    path = Path(text)
    is_writable = os.access(path if path.exists() else path.parent, os.W_OK)
    if path != files.STANDARD and (path.is_dir() or not path.parent.is_dir() or not is_writable):
        raise UsageError(f"cannot write a file at '{text}'")
    return path


def _shared(*names: str) -> list[click.Option]:
    known = {shared.name: shared for group in options.HLO_OPT.values() for shared in group}
    return [known[name] for name in names]


# fmt: off
GROUPS = {
    "Interesting if a command says so": [
        option("--test", parse=parse_command, metavar="SCRIPT",
               help="It exits 0, given the program's path at the end or in place of {}."),
        option("--error", parse=_regex, metavar="REGEX",
               help="Instead, its error output matches this, whatever its exit code."),
    ],
    "Interesting if a pipeline changes the results":
        _shared("pipeline", "load_plugin", "fast_math", "engine", "seed", "rtol", "atol"),
    "General": [
        option("-o", "--output", default="-", parse=_output, metavar="FILE",
               help="Write here, not to stdout."),
        option("--timeout", type=options.SECONDS, default=60, metavar="SECONDS",
               help="For one test, which then fails (default: 60)."),
        *_shared("allow_unregistered_dialect"),
        *options.GENERAL,
    ],
}
# fmt: on


@click.command(cls=OptCommand, groups=GROUPS, examples=EXAMPLES)
@click.argument("path", metavar="FILE", type=options.PATH)
@click.pass_context
def command(ctx: click.Context, /, path: Path, output: Path, **settings: Any) -> int:
    """Shrink a StableHLO program while it stays interesting, and print the result.

    FILE may be -, for standard input. Ctrl-C stops early, and still gives the best so far.

    Exits 0 when done, 1 if the input is bad or not interesting, and 2 for bad usage.
    """
    load_plugins(ctx, settings["load_plugin"])
    test, start = _test(ctx, settings), time.monotonic()
    with files.opened(path, settings["debug"]) as source:
        reduction = Reduction(source, test, settings["allow_unregistered_dialect"])

    progress, ending = Progress(reduction, start), "stopped"
    try:
        reduction.run(progress.update)
        ending = "done"
    finally:
        progress.clear()
        files.save(output, reduction.best.text)
        click.echo(progress.line(ending), err=True)
    return 0


def _test(ctx: click.Context, settings: dict[str, Any]) -> Test:
    pipeline = ",".join(settings["pipeline"])
    with naming_flags(ctx):
        resolve(pipeline)
    if bool(settings["test"]) == bool(pipeline):
        raise UsageError("say what is interesting, with either --test or --pipeline")
    if not pipeline:
        return Command(settings["test"], settings["timeout"], settings["error"])
    if settings["error"]:
        raise UsageError("--error needs --test; for a pipeline's errors, use --test 'hlo-opt ...'")
    checking = options.take(Settings, settings)
    worker = ctx.with_resource(TimedWorker())
    return ChangesResults(pipeline, settings["load_plugin"], checking, worker)


class Progress:
    """One live line on a terminal, and a line now and then in a log."""

    def __init__(self, reduction: Reduction, start: float) -> None:
        self._reduction, self._start, self._due = reduction, start, 0.0
        self._is_live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"

    def line(self, doing: str) -> str:
        reduction, seconds = self._reduction, time.monotonic() - self._start
        ops = f"{reduction.first.ops:,} -> {reduction.best.ops:,} ops"
        return f"hlo-reduce: {ops}, test {reduction.tests:,}, {seconds:.0f} s: {doing}"

    def update(self, doing: str) -> None:
        if self._is_live:
            self.clear()
            click.echo(self.line(doing), nl=False, err=True)
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + LOG_SECONDS
            click.echo(self.line(doing), err=True)

    def clear(self) -> None:
        if self._is_live:
            click.echo("\r\x1b[K", nl=False, err=True)
