"""The text of a pipeline: `a,b{opt=1 list=x,y}`, with MLIR's `anchor(...)` nesting."""

import re
from dataclasses import dataclass

from hlo_opt.support.usage import UsageError, suggest

ANCHORS = ("builtin.module", "func.func", "any")
_ELEMENT = re.compile(r"([\w.-]+)\s*(?:\{(.*)\}|\((.*)\))?", re.DOTALL)
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|.""", re.DOTALL)


@dataclass(frozen=True)
class Call:
    """A pass or named pipeline as the user wrote it."""

    name: str
    options: str = ""
    anchors: tuple[str, ...] = ()
    """The anchors around it, inside the outermost module."""

    def __str__(self) -> str:
        return f"{self.name}{{{self.options}}}" if self.options else self.name


def parse(text: str, anchors: tuple[str, ...] = ()) -> list[Call]:
    calls = []
    for element in split(text, ","):
        found = _ELEMENT.fullmatch(element)
        if found is None:
            raise UsageError(
                f"cannot read '{element}' in the pipeline; write passes with commas between them "
                "and options in braces, as in 'a,b{option=1 other=x}'"
            )
        name, options, nested = found.groups()
        if nested is None:
            inside = anchors[1:] if anchors[:1] in (("builtin.module",), ("any",)) else anchors
            calls.append(Call(name, (options or "").strip(), inside))
        elif name in ANCHORS and "func.func" in anchors:
            raise UsageError(f"{name}(...) inside func.func(...) would run on nothing")
        elif name in ANCHORS:
            calls += parse(nested, (*anchors, name))
        else:
            hint = suggest(name, ANCHORS) or f"; options go in braces: {name}{{{nested}}}"
            raise UsageError(f"unknown anchor '{name}'{hint}")
    return calls


def split_options(text: str) -> list[tuple[str, str | None]]:
    """The name and the value, if it has one, of each option in `a=1 b list=x,y`."""
    words: list[str] = []
    for word in split(text, " \t\r\n"):
        if words and (words[-1][-1] in ",=" or word[0] in ",="):  # As in `list = x, y`.
            words[-1] += word
        else:
            words.append(word)
    parts = (word.partition("=") for word in words)
    return [(name, value if equals else None) for name, equals, value in parts]


def split(text: str, separators: str) -> list[str]:
    """Splits at separators that are not inside brackets or quotes, dropping empty parts."""
    parts, closers = [""], []
    for token in _TOKEN.findall(text):
        if token in ("{", "("):
            closers.append("}" if token == "{" else ")")
        elif token in ("}", ")") and (not closers or closers.pop() != token):
            raise UsageError(f"unmatched '{token}' in '{text}'")
        if token in separators and not closers:
            parts.append("")
        else:
            parts[-1] += token
    if closers:
        raise UsageError(f"missing '{closers[-1]}' in '{text}'")
    return [part.strip() for part in parts if part.strip()]


def unquote(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
