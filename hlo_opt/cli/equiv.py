"""The `hlo-equiv` command."""

from pathlib import Path
from typing import Any

import click

from hlo_opt.check.settings import Settings
from hlo_opt.cli import batch, files, messages, options, side_outputs
from hlo_opt.cli.arguments import OptCommand
from hlo_opt.cli.comparison import Comparison
from hlo_opt.cli.files import Route

EXAMPLES = """\
  hlo-equiv model.mlir optimised.mlir
  hlo-equiv model.mlir precompiled.mlir --engine=xla,iree --inputs batch.npz
"""


@click.command(cls=OptCommand, groups=options.HLO_EQUIV, examples=EXAMPLES)
@click.argument("before", type=options.PATH)
@click.argument("after", type=options.PATH)
@click.pass_context
def command(ctx: click.Context, /, before: Path, after: Path, debug: bool, **settings: Any) -> int:
    """Run two StableHLO programs on the same inputs, and compare every public function's results.

    Either may be -, for standard input.

    Exits 0 if they agree, 3 if they differ, 4 if no check could be made, 1 for bad input and 2
    for bad usage.
    """
    if before == after == files.STANDARD:
        raise click.UsageError("only one of the programs can come from standard input")
    routes = [Route(before, None), Route(after, None)]
    side_outputs.check(settings, routes)
    work = Comparison(messages.show, debug, True, after, options.take(Settings, settings))
    [report] = batch.work_through(work, routes[:1], 1, isolate=bool(ctx.obj) and not debug)
    return report.exit_code
