"""Adds the likely cause to an error from MLIR's parser or bytecode reader."""

import re
import unicodedata
from dataclasses import replace

from hlo_opt.ir.bindings import hlo
from hlo_opt.ir.diagnostics import INPUT, Diagnostic
from hlo_opt.ir.file_kinds import FileKind, artifact_version
from hlo_opt.ir.iree_dialects import DIALECTS
from hlo_opt.ir.source import Source
from hlo_opt.ir.vhlo import numbers

_MISSING_DIALECT = re.compile(
    r"Dialect `(\w+)' not found|unregistered dialect '(\w+)'|dialect '(\w+)' is unknown"
    r'|[!#]"(\w+)".* (?:type|attribute) created with unregistered dialect'
)
_ELIDED = re.compile(r'dense<"?[\[\s]*\.\.\.|opaque<"(?:elided_large_const|_)"')
_DIMENSION_LISTS = re.compile(
    r"\b(\w*(?:dimensions|dims|sizes|strides|indices|dilations?|_padding\w*|permutation|fft_length))"
    r" = dense<[^>]*> : tensor<\d+xi64>"
)
_NEAR = 1000
"""How much of a line is looked at, on each side of an error."""


def explain(diagnostic: Diagnostic, source: Source) -> Diagnostic:
    before, after = _around(diagnostic, source)
    if dialect := _missing_dialect(diagnostic.message, before + after[:1]):
        message = (
            f"jaxlib has no '{dialect}' dialect; ops written in generic form can be passed "
            "through with --allow-unregistered-dialect"
        )
        if dialect in DIALECTS:
            message += ", and any of IREE's with target=iree"
        return replace(diagnostic, message=message, notes=())
    if source.kind is FileKind.BYTECODE:
        return replace(diagnostic, message=_bytecode_problem(source, diagnostic.message))
    if after and not after[0].isascii():
        return replace(diagnostic, message=_stray(after[0]))
    if cause := _cause(diagnostic, source, before, after):
        return replace(diagnostic, message=f"{diagnostic.message}; {cause}")
    return diagnostic


def _around(diagnostic: Diagnostic, source: Source) -> tuple[str, str]:
    if diagnostic.position is None or diagnostic.position.file != INPUT:
        return "", ""
    _, number, column = diagnostic.position
    line, at = (source.line(number) or "").encode(), max(column - 1, 0)
    before, after = line[max(at - _NEAR, 0) : at], line[at : at + _NEAR]
    return before.decode(errors="ignore"), after.decode(errors="ignore")


def _missing_dialect(message: str, before: str) -> str | None:
    if found := _MISSING_DIALECT.search(message[:_NEAR]):
        return found[found.lastindex or 0]
    if "parsed with an unregistered dialect" in message:  # MLIR leaves the op's name out.
        return next(reversed(re.findall(r'"(\w+)\.[^"]*"', before)), None)
    return None


def _stray(character: str) -> str:
    if character == "\ufffd":
        return "this byte is not UTF-8; save the file as UTF-8"
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    plain = {"Zs": "a plain space", "Pi": '"', "Pf": '"', "Pd": "-", "Sm": "its ASCII form"}
    instead = plain.get(unicodedata.category(character))
    return f"unexpected character {name}; {f'type {instead} instead' if instead else 'remove it'}"


def _cause(diagnostic: Diagnostic, source: Source, before: str, after: str) -> str | None:
    message, position = diagnostic.message, diagnostic.position
    if _ELIDED.search(before + after):
        return "this dump leaves out the values of a constant, so export it again with them"
    if position and position.file == INPUT and source.is_cut_at(position.line):
        return "the file ends here with brackets still open, so it may be truncated"
    if old := _older_attribute(message, source.line(position.line) if position else None):
        return (
            f"an older StableHLO wrote {old} as dense<...>, which is now array<i64: ...>, and text "
            "is not kept compatible; export the model again, or as a portable artifact with the "
            "version that wrote it"
        )
    if "location alias was never defined" in message:
        return "the end of the file may be missing"
    if "custom_call" in before and re.search("expected ':'|invalid kind of type", message):
        return (
            "a custom_call ends with its function type, as in `: (tensor<2xf32>) -> tensor<2xf32>`"
        )
    return None


def _older_attribute(message: str, line: str | None) -> str | None:
    """The list of dimensions that an error is about, if it is written as a tensor."""
    names = _DIMENSION_LISTS.findall(f"{(line or '')[: 4 * _NEAR]} ")
    if about := re.search(
        r"attribute [`'](\w+)[`'].*(DenseI64Array|dense array|: dense<)", message
    ):
        return about[1]
    return names[0] if names and re.search("attribute|expected", message) else None


def _bytecode_problem(source: Source, message: str) -> str:
    current, needed = hlo.get_current_version(), artifact_version(source.content)
    if needed and numbers(needed) > numbers(current):
        return (
            f"this artifact needs StableHLO {needed}, but the installed jaxlib reads up to "
            f"{current}; upgrade jaxlib, or export for an older version"
        )
    if "newer" in message:
        return f"this bytecode comes from a newer MLIR ({message}); upgrade jaxlib, or use text"
    is_cut = re.search("attempting to parse|missing data|end of", message)
    return f"cannot read this bytecode: {message}" + "; the file may be truncated" * bool(is_cut)
