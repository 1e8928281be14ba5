"""Prints diagnostics for people and for CI, escaping any text from a user's file."""

import re
from collections.abc import Callable

import click

from hlo_opt.ir.diagnostics import Diagnostic
from hlo_opt.ir.source import Source
from hlo_opt.jobs.report import Message
from hlo_opt.support.escaping import printable as printable

Show = Callable[[Diagnostic, Source], None]

_COLOURS = {"error": "red", "warning": "magenta", "remark": "blue", "note": "cyan"}
CONTEXT = 80


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def say(text: str) -> None:
    click.echo(printable_lines(text), err=True)


def unexpected(error: Exception) -> str:
    """The message for an exception that has no user-facing text."""
    return f"{type(error).__name__}: {error}; --debug shows the traceback"


def show(diagnostic: Diagnostic, source: Source) -> None:
    """Prints the location, the message and the source line."""
    _show(Message.of(diagnostic, source), source)


def _show(message: Message, source: Source) -> None:
    line = source.line(message.line) if message.line else None
    where = source.name if line is None else f"{source.name}:{message.line}:{message.column}"
    label = click.style(f"{message.severity}:", _COLOURS[message.severity], bold=True)
    click.echo(f"{printable(where + ':')} {label} {printable_lines(message.text)}", err=True)
    if line is not None:
        click.echo(_excerpt(line, message.column or 1), err=True)
    for note in message.notes:
        _show(note, source)


def _excerpt(line: str, column: int) -> str:
    data, offset = line.encode(), column - 1  # MLIR counts bytes.
    start = max(offset - CONTEXT, 0)
    before = "..." * (start > 0) + data[start:offset].decode(errors="ignore")
    after = data[offset : offset + 2 * CONTEXT].decode(errors="ignore")
    after += "..." * (len(data) > offset + 2 * CONTEXT)
    return f"{printable(before + after)}\n" + re.sub(r"[^\t]", " ", printable(before)) + "^"


def annotate(diagnostic: Diagnostic, source: Source) -> None:
    """Prints a diagnostic as a workflow command of GitHub Actions."""
    message = Message.of(diagnostic, source)
    kind = message.severity if message.severity in ("error", "warning") else "notice"
    place = {"file": source.name, "line": message.line, "col": message.column, "title": "hlo-opt"}
    properties = ",".join(f"{k}={_escape(printable(str(v)), ':,')}" for k, v in place.items() if v)
    notes = [f"note: {f'line {n.line}: ' if n.line else ''}{n.text}" for n in message.notes]
    text = printable_lines("\n".join([message.text, *notes]))
    click.echo(f"::{kind} {properties}::{_escape(text, '')}", err=True)


def _escape(text: str, also: str) -> str:
    return re.sub(f"[%\n{also}]", lambda found: f"%{ord(found[0]):02X}", text)


FORMATS: dict[str, Show] = {"text": show, "github": annotate}
