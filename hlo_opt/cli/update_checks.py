"""The `hlo-update-checks` command."""

from collections.abc import Sequence
from pathlib import Path

import click

from hlo_opt.authoring.checks.runs import RunLine
from hlo_opt.authoring.checks.update import updated
from hlo_opt.cli import files, options
from hlo_opt.cli.arguments import OptCommand
from hlo_opt.cli.messages import say
from hlo_opt.ir.diagnostics import HloError

EXAMPLES = """\
  hlo-update-checks test/my-rule.mlir
  hlo-update-checks test/*.mlir && git diff
"""


@click.command(cls=OptCommand, groups={"General": options.GENERAL}, examples=EXAMPLES)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
def command(paths: Sequence[Path], debug: bool) -> int:
    """Write or refresh the CHECK lines of lit tests, from what their RUN lines print.

    Only lines of the form `hlo-opt ... | FileCheck %s` are run, and no shell. The checks of any
    other line, and all comments, stay as they are.

    Exits 0 when done, 1 if a file could not be updated and was left alone, and 2 for bad usage.
    """
    code = 0
    for path in paths:
        try:
            say(f"{path}: {'updated' if _update(path) else 'unchanged'}")
        except (HloError, OSError) as error:
            say(f"{path}: error: {getattr(error, 'strerror', error)}")
            code = 1
    return code


def _update(path: Path) -> bool:
    def skip(run: RunLine) -> None:
        say(
            f"{path}:{run.number}: warning: {', '.join(run.prefixes)} stays as it is, since a RUN "
            "line that reads it is not of the form `hlo-opt ... | FileCheck %s`"
        )

    old = path.read_bytes().decode(errors="surrogateescape")
    if (new := updated(path, old, skip)) != old:
        files.save(path, new.encode(errors="surrogateescape"))
    return new != old
