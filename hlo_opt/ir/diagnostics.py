"""Errors, warnings and remarks, and where in the input they point."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from jaxlib.mlir import ir

INPUT = "-"
"""The file name that MLIR gives to text parsed from memory."""

_FILE_LOCATION = re.compile(r'"([^"]*)":(\d+)(?::(\d+))?')


class Located(Protocol):
    """An MLIR op or a node."""

    @property
    def location(self) -> ir.Location: ...


class Position(NamedTuple):
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Diagnostic:
    """An error, warning, remark or note, with its place. `diagnose` makes one."""

    severity: str
    message: str
    position: Position | None = None
    notes: tuple["Diagnostic", ...] = ()


class HloError(Exception):
    """The input is wrong, or cannot be handled. Raise it in a pass or rule to tell the user."""

    def __init__(self, *problems: str | Diagnostic, at: Located | None = None) -> None:
        problems = problems or ("failed",)
        self.diagnostics = [diagnose("error", p, at) if isinstance(p, str) else p for p in problems]
        super().__init__("\n".join(d.message for d in self.diagnostics))


def position_of(location: ir.Location) -> Position | None:
    """The innermost file position in a location."""
    found = _FILE_LOCATION.search(str(location))
    return Position(found[1], int(found[2]), int(found[3] or 0)) if found else None


def called_at(callee: ir.Location, caller: ir.Location) -> ir.Location:
    return ir.Location.callsite(callee, [caller])


def is_unknown(location: ir.Location) -> bool:
    return location == ir.Location.unknown()


def is_named(location: ir.Location) -> bool:
    return isinstance(location, ir.NameLoc)


def diagnose(
    severity: str, message: str, at: Located | None = None, notes: Iterable[Diagnostic] = ()
) -> Diagnostic:
    """A diagnostic located at an op or node, for `HloError` or as the note of another."""
    position = None if at is None else position_of(at.location)
    if at is not None and position is None and (name := re.search('"[^"]*"', str(at.location))):
        message += f" (at {name[0]})"
    return Diagnostic(severity, message, position, tuple(notes))


def from_mlir(native: ir.Diagnostic | ir.DiagnosticInfo) -> Diagnostic:
    # MLIR's "see current operation" repeats the source line, with any weights in it.
    notes = [from_mlir(n) for n in native.notes if not n.message.startswith("see current op")]
    return diagnose(native.severity.name.lower(), native.message, native, notes)


@contextmanager
def native_errors() -> Iterator[None]:
    """Turns the errors of MLIR's parser, verifier and passes into an HloError."""
    try:
        yield
    except ir.MLIRError as error:
        problems = [from_mlir(d) for d in error.error_diagnostics]
        raise (HloError(*problems) if problems else HloError(error.message)) from None


_listener: ContextVar[Callable[[Diagnostic], None]] = ContextVar("listener")


@contextmanager
def listening(listener: Callable[[Diagnostic], None]) -> Iterator[None]:
    """Sends warnings and remarks, ours and the current MLIR context's, to `listener`."""

    def handle(native: ir.Diagnostic) -> bool:
        listener(from_mlir(native))
        return True

    token = _listener.set(listener)
    try:
        with ir.Context.current.attach_diagnostic_handler(handle):  # type: ignore[union-attr]
            yield
    finally:
        _listener.reset(token)


def emit(diagnostic: Diagnostic) -> None:
    if listener := _listener.get(None):
        listener(diagnostic)
    else:
        warnings.warn(diagnostic.message, stacklevel=3)


def warn(message: str, at: Located | None = None) -> None:
    """Gives the user a warning, located at an op or node."""
    emit(diagnose("warning", message, at))


def remark(message: str, at: Located | None = None) -> None:
    """Gives the user a remark, located at an op or node."""
    emit(diagnose("remark", message, at))
