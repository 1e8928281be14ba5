"""Locations as lists of frames, each of which the page stores once."""

import re
from pathlib import PurePath

from jaxlib.mlir import ir

from hlo_opt.ir.diagnostics import INPUT
from hlo_opt.ir.source import Source

_FRAME = re.compile(r'"([^"]*)"(?::(\d+):(\d+))?')
_ESCAPES = re.compile(r"(?:\\[0-9A-F]{2})+")
_RESULTS = re.compile(r"(%[\w$.:%, -]+?) *= *$")
_ARGUMENT = re.compile(r"%[\w$.-]+")
_MAX_NAMES = 200


class Locations:
    def __init__(self, source: Source) -> None:
        self.frames: dict[str, int] = {}
        self._known: dict[ir.Attribute, list[int]] = {}
        self._name, self._text = PurePath(source.name).name, source.text
        self._starts = [0, *(found.end() for found in re.finditer("\n", self._text))]

    def of(self, location: ir.Location) -> list[int]:
        """The indices of its names and file positions, innermost first."""
        if (key := location.attr) not in self._known:
            frames = dict.fromkeys(self._frame(*parts) for parts in _FRAME.findall(str(location)))
            self._known[key] = [self.frames.setdefault(f, len(self.frames)) for f in frames if f]
        return self._known[key]

    def _frame(self, name: str, line: str, column: str) -> str:
        if name == INPUT and line:
            return f"{self._name}:{line}:{column} {self._written(int(line), int(column))}".strip()
        name = _ESCAPES.sub(_unescaped, name)
        return f"{name}:{line}:{column}" if line else name

    def _written(self, line: int, column: int) -> str:
        """The name that the input gives the value defined there, which MLIR does not keep."""
        if not 0 < line <= len(self._starts):
            return ""
        start = self._starts[line - 1]
        at = start + column - 1
        if argument := _ARGUMENT.match(self._text, at):
            return argument[0]
        results = _RESULTS.search(self._text, max(start, at - _MAX_NAMES), at)
        return results[1] if results else ""


def _unescaped(escapes: re.Match[str]) -> str:
    return bytes.fromhex(escapes[0].replace("\\", "")).decode(errors="replace")
