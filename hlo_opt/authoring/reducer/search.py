"""Bisects over the sites of each edit, and keeps whatever is smaller and still interesting."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from jaxlib.mlir import ir

from hlo_opt.authoring.reducer.edits import STAGES, Edit
from hlo_opt.authoring.reducer.surgery import Surgery
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context, walk
from hlo_opt.ir.diagnostics import HloError, listening
from hlo_opt.ir.iree_dialects import is_our_output
from hlo_opt.ir.source import Source
from hlo_opt.ir.symbols import symbol_name
from hlo_opt.ir.writing import PrintOptions, to_text
from hlo_opt.rewrite.graph import Graph

Test = Callable[[bytes], str | None]
"""Says why a program is not interesting; None if it is."""


@dataclass(frozen=True)
class Candidate:
    text: bytes
    ops: int
    functions: tuple[str, ...]
    has_locations: bool

    @staticmethod
    def of(module: ir.Module, locations: bool) -> "Candidate":
        text, ops = to_text(module, PrintOptions(locations=locations)), walk(module)
        functions = [op for op in ops if op.name == "func.func" and len(op.regions[0].blocks)]
        count = sum(not op.name.endswith(".return") for f in functions for op in walk(f)[1:])
        return Candidate(text, count, tuple(map(symbol_name, functions)), locations)

    @property
    def size(self) -> tuple[int, int, bool, int, bytes]:
        """Every step lowers this, so the search ends."""
        return (
            self.ops,
            len(self.functions),
            "main" not in self.functions,
            len(self.text),
            self.text,
        )


class Reduction:
    """`best` is interesting at every moment, so the work can be stopped at any."""

    def __init__(self, source: Source, test: Test, allow_unregistered: bool = False) -> None:
        allow_unregistered |= is_our_output(source)
        self._test, self._allow_unregistered = test, allow_unregistered
        self._tested: dict[bytes, str | None] = {}
        with new_context(allow_unregistered):
            module = reading.read(source)
            located = reading.has_locations(source, module)
            forms = [Candidate.of(module, locations) for locations in (False, located)]
        first = next((form for form in forms if self._objection(form) is None), None)
        if first is None:
            raise HloError(f"not interesting to begin with: {self._objection(forms[-1])}")
        self.first = self.best = first

    @property
    def tests(self) -> int:
        return len(self._tested)

    def run(self, progress: Callable[[str], None] = lambda doing: None) -> None:
        """Until no edit helps. Each stage comes to rest before a finer one starts."""
        previous = None
        while previous is not self.best:
            previous = self.best
            for stage in STAGES:
                self._settle(stage, progress)

    def _settle(self, edits: Sequence[Edit], progress: Callable[[str], None]) -> None:
        previous = None
        while previous is not self.best:
            previous = self.best
            for edit in edits:
                self._bisect(edit, progress)

    def _bisect(self, edit: Edit, progress: Callable[[str], None]) -> None:
        """Tries all sites, then halves, and so on. Going backwards keeps the numbers valid."""
        width = count = self._count(edit)
        while width:
            end = count
            while end:
                progress(edit.name)
                start = max(end - width, 0)
                new = self._edited(edit, start, end)
                if new and new.size < self.best.size and self._objection(new) is None:
                    self.best = new
                    count = self._count(edit)
                end = min(start, count)
            width = (min(width, count) + 1) // 2 if width > 1 else 0

    @contextmanager
    def _surgery(self) -> Iterator[Surgery]:
        with new_context(self._allow_unregistered), listening(lambda diagnostic: None):
            yield Surgery(Graph(ir.Module.parse(self.best.text)))

    def _count(self, edit: Edit) -> int:
        with self._surgery() as surgery:
            return len(edit.sites(surgery))

    def _edited(self, edit: Edit, start: int, end: int) -> Candidate | None:
        """None unless the result verifies."""
        with self._surgery() as surgery:
            try:
                text = edit.apply(surgery, edit.sites(surgery)[start:end][::-1])
                surgery.close()
                module = ir.Module.parse(text) if text else surgery.graph.module
                module.operation.verify()
                candidate = Candidate.of(module, self.best.has_locations)
                ir.Module.parse(candidate.text)  # Not all that verifies can be read back.
            except ir.MLIRError:
                return None
            return candidate

    def _objection(self, candidate: Candidate) -> str | None:
        key = hashlib.sha256(candidate.text).digest()
        if key not in self._tested:
            self._tested[key] = self._test(candidate.text)
        return self._tested[key]
