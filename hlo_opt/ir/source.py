"""An input as the user gave it: its name, and its text or bytecode."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import webencodings
from numpy.typing import NDArray

from hlo_opt.ir.diagnostics import INPUT, Diagnostic, HloError, Position
from hlo_opt.ir.export_file import module_in
from hlo_opt.ir.file_kinds import FileKind, kind_of, refusal

SPLIT_MARKER = "// -----"
MAX_NESTING = 2100
"""The deepest nesting of brackets. A generic region takes two; the parser overflows at 10,000."""

_STRING_OR_COMMENT = r'"(?:[^"\\\n]++|\\.)*+"|//[^\n]*+'
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{<>}])"))


@dataclass(frozen=True)
class Source:
    name: str
    content: str | bytes
    """Text, or the bytes of any other kind of file."""
    is_part: bool = False
    """Whether this is one part of a split file. Such a part may be empty."""
    export: bytes | None = None
    """The serialised `jax.export.Exported` that the content was taken from."""

    @staticmethod
    def of(name: str, data: bytes) -> "Source":
        if module := module_in(data):
            return Source(name, module, export=data)
        if kind_of(data) is not FileKind.TEXT:
            return Source(name, data)
        return Source(name, webencodings.decode(data, "utf-8")[0])

    @cached_property
    def kind(self) -> FileKind:
        return kind_of(self.content)

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else ""

    def split(self) -> list["Source"]:
        """The parts between `// -----` lines, each keeping its line numbers."""
        if isinstance(self.content, bytes):
            return [self]
        parts, lines = [], 0
        texts = re.split(rf"(?m)^[ \t]*{SPLIT_MARKER}(?!-).*", self.content)
        for part in texts:
            parts.append(Source(self.name, "\n" * lines + part, is_part=len(texts) > 1))
            lines += part.count("\n")
        return parts

    def line(self, number: int) -> str | None:
        lines = self.text.split("\n", number)
        return lines[number - 1].rstrip("\r") if self.text and 0 < number <= len(lines) else None

    def error(self, message: str, offset: int) -> HloError:
        """An error at a character of the text."""
        start = self.text.rfind("\n", 0, offset) + 1
        column = len(self.text[start:offset].encode()) + 1  # MLIR counts bytes.
        position = Position(INPUT, self.text.count("\n", 0, offset) + 1, column)
        return HloError(Diagnostic("error", message, position))

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        """The matches of a regular expression outside strings and comments."""
        matches = re.finditer(f"{_STRING_OR_COMMENT}|(?P<code>{pattern})", self.text)
        return (match for match in matches if match["code"])

    def has_locations(self) -> bool:
        return "loc(" in self.text and any(self.find(r"\bloc\("))

    def without_locations(self) -> "Source":
        """The same text with every location blanked, so that errors point into the file."""
        pieces, kept, depth = [], 0, 0
        for match in self.find(r"(?:#[\w.$-]+\s*=\s*)?\bloc\(|[()]"):
            if depth:
                depth += -1 if match[0] == ")" else 1
                if not depth:
                    pieces.append(re.sub(r"[^\n]", " ", self.text[kept : match.end()]))
                    kept = match.end()
            elif len(match[0]) > 1:
                pieces.append(self.text[kept : match.start()])
                kept, depth = match.start(), 1
        return Source(self.name, "".join(pieces) + self.text[kept:])

    @cached_property
    def nesting(self) -> tuple[int, int]:
        """The greatest number of open brackets, and the number still open at the end."""
        depths = self._depths()
        return int(depths.max(initial=0)), int(depths[-1:].sum())

    def is_cut_at(self, line: int) -> bool:
        """Whether `line` is the last line, and leaves brackets open."""
        return self.nesting[1] > 0 and line > self.text.rstrip().count("\n")

    def check(self) -> None:
        """Refuses input that is not a program, and text that a parser would misread or crash on."""
        if isinstance(self.content, bytes):
            if self.kind is FileKind.FOREIGN:
                raise refusal(self.content)
            return
        if not self.is_part and (not self.text or self.text.isspace()):
            raise HloError("the input is empty")  # As a failed export leaves it.
        if "\0" in self.text:  # MLIR would skip it, and take a file of zeros for a module.
            raise HloError(
                "this is neither text nor MLIR bytecode nor an HLO proto; "
                "it may be damaged, or UTF-16 without a byte-order mark"
            )
        if "\ufffd" in self.text:
            for match in re.finditer(_STRING_OR_COMMENT, self.text):
                if match[0].startswith('"') and "\ufffd" in match[0]:
                    offset = match.start() + match[0].index("\ufffd")
                    raise self.error("this string is not UTF-8; save the file as UTF-8", offset)
        if self.nesting[0] > MAX_NESTING:
            index = int((self._depths() > MAX_NESTING).argmax())
            brackets = (m for m in self.find(r"->|<=|[][(){}<>]") if len(m[0]) == 1)
            offset = next(islice(brackets, index, None)).start()
            raise self.error(f"brackets nest more than {MAX_NESTING} deep", offset)

    def _depths(self) -> NDArray[np.int32]:
        code = re.sub(_STRING_OR_COMMENT, " ", self.text).replace("->", " ").replace("<=", " ")
        brackets = np.frombuffer(code.encode().translate(None, _NOT_BRACKETS), np.uint8)
        return np.where(np.isin(brackets, list(b"([{<")), 1, -1).cumsum(dtype=np.int32)
