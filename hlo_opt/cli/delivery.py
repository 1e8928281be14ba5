"""Writes the programs of a batch and their weights together, or else none of them.

Each input's work leaves its program and its weights in a hidden folder. When all have succeeded,
the weights are merged, and every file is replaced.
"""

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from hlo_opt.check.array_files import open_arrays
from hlo_opt.cli import files
from hlo_opt.cli.files import Route
from hlo_opt.ir.constants import Array
from hlo_opt.jobs.report import Report
from hlo_opt.weights.archives import write_archive
from hlo_opt.weights.settings import SAFETENSORS


@dataclass(frozen=True)
class Delivery:
    archive: Path
    folder: Path
    routes: Sequence[Route]

    def _held(self, route: Route, suffix: str) -> Path:
        return self.folder / f"{self.routes.index(route)}{suffix}"

    def hold(self, route: Route, program: IO[bytes], weights: Mapping[str, Array]) -> None:
        with files.writing(self.archive):
            with self._held(route, ".program").open("wb") as file:
                shutil.copyfileobj(program, file)
            if weights:
                write_archive(self._held(route, SAFETENSORS), weights)

    def complete(self, reports: Sequence[Report]) -> None:
        held = sorted(self.folder.glob(f"*{SAFETENSORS}"))
        is_final = len(held) == 1 and self.archive.suffix.lower() == SAFETENSORS
        merged = held[0] if is_final else self.folder / f"merged{self.archive.suffix}"
        if not is_final:
            readers = {name: r for path in held for name, r in open_arrays(path).readers.items()}
            with files.writing(self.archive):
                write_archive(merged, {name: read() for name, read in readers.items()})
        copies = [(merged, self.archive, False)]
        copies += [
            (self._held(r, ".program"), r.output, r.is_mirrored) for r in self.routes if r.output
        ]
        with ExitStack() as replacements:  # No file is replaced before all are written.
            for source, path, make_parents in copies:
                stream = replacements.enter_context(files.replacing(path, make_parents))
                with files.writing(path), source.open("rb") as file, stream:
                    shutil.copyfileobj(file, stream)
        for route, report in zip(self.routes, reports, strict=True):
            report.output = None if route.output == files.STANDARD else str(route.output)


@contextmanager
def delivering(archive: Path, routes: Sequence[Route]) -> Iterator[Delivery]:
    if any(route.is_mirrored for route in routes):  # The archive may go into the output folder.
        with suppress(OSError):
            archive.parent.mkdir(parents=True)
    with files.writing(archive):
        folder = tempfile.TemporaryDirectory(prefix=".hlo-opt-", dir=archive.parent)
    with folder:
        yield Delivery(archive, Path(folder.name), routes)
