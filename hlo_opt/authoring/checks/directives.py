"""Turns printed IR into FileCheck's directives, a block for each function."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from hlo_opt.ir.source import SPLIT_MARKER

STRING = r'"(?:[^"\\]|\\.)*"'
_FUNCTION = re.compile(
    rf'\s*(?:func\.func\s[\w\s]*@({STRING}|[\w$.-]+)|"func\.func".*sym_name = ({STRING}))'
)
_TOKEN = re.compile(rf"(?P<place>{STRING}:\d+:\d+)|{STRING}|%(?P<value>[\w$.-]+)|[^\"%]+|.")
_RESULTS = re.compile(r'\s*%[^=(]* = "?(?:\w+\.)*(\w+)')
# What FileCheck would take for a variable or a regular expression, or it or lit for a keyword.
_SPECIAL = re.compile(r"[\[{]*(?:\[\[|\{\{)[\[{]*|(?<=[A-Z]):|(?<=END)\.|R(?=UN)|C(?=OM)")


class Directive(NamedTuple):
    suffix: str
    pattern: str


class Key(NamedTuple):
    """Which function a block checks. Nested modules may repeat a name."""

    part: int
    name: str
    repeat: int = 0


NO_OTHER_FUNCTION = Directive("-NOT", "func.func")


def function_name(line: str) -> str | None:
    found = _FUNCTION.match(line)
    return found and (found[1] or found[2]).strip('"')


def blocks(output: str, test: str) -> dict[Key, list[Directive]]:
    """One block for each function. Other lines join the next function's block, or the last."""
    found: dict[Key, list[Directive]] = {}
    for part, text in enumerate(re.split(rf"(?m)^{SPLIT_MARKER}$", output)):
        lines, key, seen = iter(text.split("\n")), Key(part, ""), Counter[str]()
        outside: list[Directive] = []
        for line in lines:
            if (name := function_name(line)) is not None:
                key = Key(part, name, seen[name])
                seen[name] += 1
                lead = [*outside, NO_OTHER_FUNCTION] if outside or not found else []
                found[key] = [*lead, *_function(line, lines, test), NO_OTHER_FUNCTION]
                outside = []
            elif line.strip() not in ("", "module {", "}"):
                outside.append(Directive("", _Captures(test).pattern(line.strip())))
        found.setdefault(key, [NO_OTHER_FUNCTION]).extend(outside)
    return found


def _function(header: str, lines: Iterator[str], test: str) -> Iterator[Directive]:
    captures, indent = _Captures(test), len(header) - len(header.lstrip())
    # A label cannot capture, so it ends before the first argument.
    label = "".join(t[0] for t in takewhile(lambda t: not t["value"], _TOKEN.finditer(header)))
    yield Directive("-LABEL", captures.pattern(label.strip()))
    if arguments := header.removeprefix(label):
        yield Directive("-SAME", captures.pattern(arguments))
    for line in lines if header.endswith("{") else ():
        yield Directive("-NEXT", captures.pattern(line[indent:]))
        if line[indent:].startswith("}"):
            return


class _Captures:
    """Names values after their ops, so that a new op renames few others.

    The names are in lower case, so that `[[ADD:` is not read as a directive with the prefix ADD.
    """

    def __init__(self, test: str) -> None:
        self._test = test
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()

    def pattern(self, line: str) -> str:
        results, pieces = _RESULTS.match(line), []
        for token in _TOKEN.finditer(line):
            value = token["value"]
            if token["place"] and self._test in token[0]:  # It moves as checks are written.
                pieces.append("{{.+}}")
            elif not value:
                pieces.append(_SPECIAL.sub(lambda found: _as_regex(found[0]), token[0]))
            elif results and token.start() < results.end():
                pieces.append(self._define(value, results[1]))
            elif value not in self._names or line.startswith((": ", " = "), token.end()):
                pieces.append(self._define(value, re.sub(r"_\d+$|[^\w]|^\d+", "", value) or "v"))
            else:
                pieces.append(f"%[[{self._names[value]}]]")
        return "".join(pieces)

    def _define(self, value: str, stem: str) -> str:
        name, count = stem.lower(), 0
        while name in self._taken:
            count += 1
            name = f"{stem.lower()}_{count}"
        self._taken.add(name)
        self._names[value] = name
        return f"%[[{name}:[^ ]+]]"


def _as_regex(text: str) -> str:
    return "{{" + re.escape(text) + "}}"
