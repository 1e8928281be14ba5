"""The `hlo-equiv` command."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from jaxlib.mlir import ir

from hlo_opt.cli import files, messages, options
from hlo_opt.cli.arguments import OptCommand
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.source import Source
from hlo_opt.jobs.checking import Check
from hlo_opt.jobs.options import CheckOptions

EXAMPLES = """\
  hlo-equiv model.mlir optimised.mlir
  hlo-equiv model.mlir precompiled.mlir --engine=xla,iree --inputs batch.npz
"""


@click.command(cls=OptCommand, groups=options.HLO_EQUIV, examples=EXAMPLES)
@click.argument("before", type=options.PATH)
@click.argument("after", type=options.PATH)
@click.pass_context
def command(ctx: click.Context, /, before: Path, after: Path, debug: bool, **settings: Any) -> None:
    """Run two StableHLO programs on the same inputs, and compare every public function's results.

    Either may be -, for standard input.

    Exits 0 if they agree, 3 if they differ, 4 if no check could be made, 1 for bad input and 2
    for bad usage.
    """
    if before == after == files.STANDARD:
        raise click.UsageError("only one of the programs can come from standard input")

    @contextmanager
    def opened(path: Path) -> Iterator[tuple[Source, ir.Module]]:
        source = Source(files.name_of(path), "")
        with new_context():
            try:
                source = files.load(path)
                yield source, reading.read(source)
            except HloError as error:
                if debug:
                    traceback.print_exc()
                for diagnostic in error.diagnostics:
                    messages.show(diagnostic, source)
                ctx.exit(1)

    with opened(before) as (source, module):
        check = Check(source, module, options.take(CheckOptions, settings), settings["fast_math"])
        with opened(after) as (_, changed):
            ctx.exit(check.against(changed, lambda said: messages.show(said, source)))
