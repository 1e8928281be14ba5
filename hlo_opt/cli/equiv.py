"""The `hlo-equiv` command."""

from pathlib import Path
from typing import Any

import click

from hlo_opt.check.settings import Settings
from hlo_opt.cli import files, messages, options, side_outputs
from hlo_opt.cli.arguments import OptCommand
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context
from hlo_opt.jobs.checking import Check
from hlo_opt.jobs.idle_shapes import idle_shapes

EXAMPLES = """\
  hlo-equiv model.mlir optimised.mlir
  hlo-equiv model.mlir precompiled.mlir --engine=xla,iree --inputs batch.npz
"""


@click.command(cls=OptCommand, groups=options.HLO_EQUIV, examples=EXAMPLES)
@click.argument("before", type=options.PATH)
@click.argument("after", type=options.PATH)
def command(before: Path, after: Path, debug: bool, **settings: Any) -> int:
    """Run two StableHLO programs on the same inputs, and compare every public function's results.

    Either may be -, for standard input.

    Exits 0 if they agree, 3 if they differ, 4 if no check could be made, 1 for bad input and 2
    for bad usage.
    """
    if before == after == files.STANDARD:
        raise click.UsageError("only one of the programs can come from standard input")
    side_outputs.check(settings, [files.Route(before, None), files.Route(after, None)])

    with new_context(), files.opened(before, debug) as source:
        module, checking = reading.read(source), options.take(Settings, settings)
        for warning in idle_shapes(module, checking):
            messages.show(warning, source)
        check = Check(source, module, checking)
        with new_context(), files.opened(after, debug) as other:
            return check.against(reading.read(other), lambda said: messages.show(said, source))
