"""Whether a pipeline changed a program, where first, and how."""

from itertools import chain

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import walk
from hlo_opt.ir.diagnostics import Diagnostic, position_of
from hlo_opt.ir.writing import PrintOptions, to_text

MAX_LINE = 1000


class Snapshot:
    """A program as printed, so that layout, comments and the names of values do not count."""

    def __init__(self, module: ir.Module, printing: PrintOptions) -> None:
        self.text = to_text(module, PrintOptions(locations=printing.locations))
        self._ops = [(op.name, op.location) for op in walk(module)]

    def change_error(self, after: "Snapshot") -> Diagnostic:
        """An error at the first op that is removed or changed."""
        # Locations are hashed by identity, so their text stands for them.
        old, new = ([(name, str(at)) for name, at in each._ops] for each in (self, after))
        remaining = set(new)
        gone = (i for i, op in enumerate(old) if op not in remaining)
        moved = (i for i, op in enumerate(old) if new[i : i + 1] != [op])
        _, location = self._ops[next(chain(gone, moved), min(1, len(old) - 1))]
        return Diagnostic("error", "the pipeline would change this program", position_of(location))

    def diff(self, after: "Snapshot", name: str) -> str:
        import difflib  # Most runs need none of it.

        old, new = (snapshot.text.decode().splitlines() for snapshot in (self, after))
        lines = difflib.unified_diff(old, new, name, name, "before", "after", lineterm="")
        return "".join(f"{line[:MAX_LINE]}{'...' * (len(line) > MAX_LINE)}\n" for line in lines)
