"""The table of `--stats`."""

import re
import sys

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hlo_opt.cli.messages import printable
from hlo_opt.cost.measure import Cost


def show(name: str, before: Cost, after: Cost) -> None:
    console = Console(stderr=True, width=None if sys.stderr.isatty() else 200)
    table = Table(box=box.SIMPLE_HEAD if console.is_terminal else None, pad_edge=False)
    table.add_column(_label(name), overflow="fold")
    for heading in ("before", "after", "change"):
        table.add_column(heading, justify="right", no_wrap=True)

    def row(label: str, old: int, new: int, style: str | None = None) -> None:
        table.add_row(_label(label), f"{old:,}", f"{new:,}", _change(old, new), style=style)

    row("ops", sum(before.ops.values()), sum(after.ops.values()), "bold")
    for kind in sorted({*before.ops, *after.ops}, key=lambda k: (-before.ops.get(k, 0), k)):
        row(f"  {kind.removeprefix('stablehlo.')}", before.ops.get(kind, 0), after.ops.get(kind, 0))
    row("estimated FLOPs", before.flops, after.flops, "bold")
    row("bytes written", before.bytes_written, after.bytes_written, "bold")
    row("bytes of constants", before.constant_bytes, after.constant_bytes, "bold")
    for gap in sorted({*before.uncounted, *after.uncounted}):
        row(f"not counted: {gap}", before.uncounted.get(gap, 0), after.uncounted.get(gap, 0))
    console.print(table)


def _label(text: str) -> Text:
    """Escapes a label. A long one wraps, so a `::` anywhere might start a CI command."""
    return Text(re.sub(":(?=:)", ": ", printable(text)))


def _change(old: int, new: int) -> Text:
    if old == new:
        return Text("=", "dim")
    return Text(f"{(new - old) / old:+.1%}" if old else "new", "green" if new < old else "red")
