"""`--verify-diagnostics`: compares diagnostics with the `expected-...` comments of the input."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hlo_opt.ir.diagnostics import INPUT, Diagnostic, Position
from hlo_opt.ir.source import Source

_COMMENT = re.compile(
    r"expected-(error|warning|remark|note)(-re)? *"
    r"(?:@ *([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}"
)


@dataclass
class Expectation:
    severity: str
    text: str
    is_regex: bool
    line: int | None
    """The line that the diagnostic must point at; None if it must point at none."""
    position: Position
    met: bool = False

    def matches(self, message: str) -> bool:
        if not self.is_regex:
            return self.text in message
        parts = re.split(r"\{\{(.*?)\}\}(?!\})", self.text)
        pattern = "".join(f"(?:{p})" if i % 2 else re.escape(p) for i, p in enumerate(parts))
        return re.search(pattern, message) is not None


def mismatches(source: Source, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """An error for each diagnostic that was not expected, and each expectation not met."""
    expectations = list(_expectations(source))
    errors = []
    for expected in expectations:
        try:
            expected.matches("")
        except re.error as error:
            return [Diagnostic("error", f"invalid regular expression: {error}", expected.position)]
    for found in (d for diagnostic in diagnostics for d in (diagnostic, *diagnostic.notes)):
        position = found.position
        line = position.line if position and position.file == INPUT else None
        here = [e for e in expectations if (e.severity, e.line) == (found.severity, line)]
        if matching := [e for e in here if e.matches(found.message)]:
            min(matching, key=lambda e: e.met).met = True
        else:
            message = f"unexpected {found.severity}: {found.message}"
            errors.append(Diagnostic("error", message, position))
    return errors + [
        Diagnostic("error", f'expected {e.severity} "{e.text}" was not produced', e.position)
        for e in expectations
        if not e.met
    ]


def _expectations(source: Source) -> Iterator[Expectation]:
    lines = enumerate(source.text.split("\n"), 1)
    comments = {number: found for number, line in lines if (found := _COMMENT.search(line))}
    for number, found in comments.items():
        severity, is_regex, where, text = found.groups()
        line = number
        if where in ("above", "below"):
            while line in comments:
                line += 1 if where == "below" else -1
        elif where not in (None, "unknown"):
            line += int(where)
        position = Position(INPUT, number, found.start() + 1)
        target = None if where == "unknown" else line
        yield Expectation(severity, text, bool(is_regex), target, position)
