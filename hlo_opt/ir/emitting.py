"""The formats of output, and which one is meant."""

from dataclasses import dataclass
from pathlib import Path

from jaxlib.mlir import ir

from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import PrintOptions, to_bytecode, to_text

FORMATS = ("text", "bytecode")
INPUT_SUFFIXES = (".mlir", ".mlirbc")
"""The files that are taken from a folder."""


@dataclass(frozen=True)
class Emission:
    format: str = "text"
    target_version: str | None = None

    @property
    def is_text(self) -> bool:
        return self.format == "text"

    def write(self, module: ir.Module, printing: PrintOptions, name: str) -> bytes:
        """The module may be changed in the process."""
        if self.format == "bytecode":
            return to_bytecode(module, printing.locations)
        return to_text(module, printing, name)


def choose(
    format: str | None, version: str | None, output: Path, replaced: Source | None
) -> Emission:
    """The format asked for; else that of the input that is `replaced`; else the suffix's."""
    if format is None and replaced is not None:
        format = "text" if isinstance(replaced.content, str) else "bytecode"
    return Emission(format or ("bytecode" if output.suffix == ".mlirbc" else "text"), version)
