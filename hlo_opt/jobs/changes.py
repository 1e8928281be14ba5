"""Whether a pipeline changed a program, where first, and how."""

import difflib
from itertools import zip_longest

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import walk
from hlo_opt.ir.diagnostics import Diagnostic, position_of
from hlo_opt.ir.writing import PrintOptions, to_text


class Snapshot:
    """A program as printed, so that layout, comments and the names of values do not count."""

    def __init__(self, module: ir.Module, printing: PrintOptions) -> None:
        self.text = to_text(module, PrintOptions(locations=printing.locations))
        self._ops = [(op.name, op.location) for op in walk(module)]

    def objection(self, after: "Snapshot") -> Diagnostic:
        """An error at the first op that goes or changes."""
        remaining = set(after._ops)
        gone = (op for op in self._ops if op not in remaining)
        moved = (old for old, new in zip_longest(self._ops, after._ops) if old and old != new)
        _, location = next(gone, None) or next(moved, None) or self._ops[min(1, len(self._ops) - 1)]
        return Diagnostic("error", "the pipeline would change this program", position_of(location))

    def diff(self, after: "Snapshot", name: str) -> str:
        old, new = (snapshot.text.decode().splitlines(keepends=True) for snapshot in (self, after))
        return "".join(difflib.unified_diff(old, new, name, name, "before", "after"))
