"""Diagnostics as people read them: where, what, and the source line."""

import re

import click

from hlo_opt.ir.diagnostics import INPUT, Diagnostic
from hlo_opt.ir.source import Source

_COLOURS = {"error": "red", "warning": "magenta", "remark": "blue", "note": "cyan"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
MAX_MESSAGE, CONTEXT = 1000, 80


def show(diagnostic: Diagnostic, source: Source) -> None:
    severity, message, position = diagnostic.severity, diagnostic.message, diagnostic.position
    where, line = source.name, None
    if position and position.file != INPUT:  # A place in the program that the input came from.
        message += f" (from {position.file}:{position.line}:{position.column})"
    elif position and (line := source.line(position.line)) is not None:
        where = f"{source.name}:{position.line}:{position.column}"
    if len(message) > MAX_MESSAGE:
        message = f"{message[: MAX_MESSAGE // 2]} ... {message[-MAX_MESSAGE // 2 :]}"
    label = click.style(f"{severity}:", _COLOURS[severity], bold=True)
    click.echo(f"{printable(where)}: {label} {printable(message)}", err=True)
    if position and line is not None:
        click.echo(_excerpt(line, position.column), err=True)
    for note in diagnostic.notes:
        show(note, source)


def printable(text: str) -> str:
    """Text from a user's file, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _excerpt(line: str, column: int) -> str:
    data, offset = line.encode(), max(column - 1, 0)  # MLIR counts bytes.
    start = max(offset - CONTEXT, 0)
    before = "..." * (start > 0) + data[start:offset].decode(errors="ignore")
    after = data[offset : offset + 2 * CONTEXT].decode(errors="ignore")
    after += "..." * (len(data) > offset + 2 * CONTEXT)
    before, after = printable(before), printable(after)
    return f"{before}{after}\n" + re.sub(r"[^\t]", " ", before) + "^"
