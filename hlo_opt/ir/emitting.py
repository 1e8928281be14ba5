"""The output formats, and the choice among them."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO

from jaxlib.mlir import ir

from hlo_opt.ir import vhlo, xla
from hlo_opt.ir.bindings import hlo, walk
from hlo_opt.ir.constants import CONSTANT_OPS, literal_of, to_attribute
from hlo_opt.ir.diagnostics import HloError, warn
from hlo_opt.ir.elided import has_elided
from hlo_opt.ir.file_kinds import FileKind, artifact_version
from hlo_opt.ir.source import Source
from hlo_opt.ir.types import type_from_mlir
from hlo_opt.ir.writing import PrintOptions, to_bytecode, write_bytecode, write_text
from hlo_opt.support.usage import UsageError

FORMATS = ("text", "bytecode", "vhlo", "jaxexport", "hlo", "hlo-proto", "dot")
_BY_SUFFIX = {
    ".mlir": "text",
    ".mlirbc": "bytecode",
    ".vhlo": "vhlo",
    ".jaxexport": "jaxexport",
    ".hlo": "hlo",
    ".hlo.txt": "hlo",
    ".hlo.pb": "hlo-proto",
    ".dot": "dot",
}
_VERSIONED = ("vhlo", "jaxexport")
_NAMES = {FileKind.BYTECODE: "bytecode", FileKind.HLO_TEXT: "hlo", FileKind.HLO_PROTO: "hlo-proto"}
INPUT_SUFFIXES = tuple(suffix for suffix in _BY_SUFFIX if suffix != ".dot")
"""The files that are taken from a folder."""

_ELIDED = "the input leaves out the values of a constant"


@dataclass(frozen=True)
class Emission:
    format: str = "text"
    target_version: str | None = None

    @property
    def is_text(self) -> bool:
        return self.format == "text"

    def write(self, module: ir.Module, printing: PrintOptions, name: str, file: IO[bytes]) -> None:
        """The module may be changed in the process. `jobs/exports` writes jaxexport."""
        if self.format == "text":
            write_text(module, printing, name, file)
        elif self.format == "bytecode":
            if has_elided(module):
                warn(f"{_ELIDED} (dense_resource<__elided__>), so this bytecode cannot be run")
            write_bytecode(module, printing.locations, file)
        else:
            file.write(self._converted(module, printing))

    def _converted(self, module: ir.Module, printing: PrintOptions) -> bytes:
        if self.format == "dot":
            from hlo_opt.ir.dot import to_dot  # Most runs need none of it.

            return to_dot(module)
        embed_resources(module)
        if self.format == "hlo":
            return xla.to_text(to_bytecode(module), printing.locations)
        if self.format == "hlo-proto":
            return xla.to_proto(to_bytecode(module, printing.locations))
        version = self.target_version or hlo.get_current_version()
        return vhlo.to_artifact(module, version, printing.locations)


def check_request(format: str | None, version: str | None) -> None:
    """Refuses options that are wrong, whatever the files."""
    if version is not None:
        if format not in (None, *_VERSIONED):
            raise UsageError(f"--target-version is for VHLO artifacts, not for {format}")
        vhlo.check_version(version)


def format_of(source: Source) -> str:
    if source.export is not None:
        return "jaxexport"
    return "vhlo" if artifact_version(source.content) else _NAMES.get(source.kind, "text")


def choose(
    format: str | None, version: str | None, output: Path, source: Source, in_place: bool
) -> Emission:
    """The format asked for; else that of the input that is replaced; else the suffix's."""
    if format == "dot" and in_place:
        raise UsageError("--in-place would lose the program, as dot cannot be read back")
    named = (f for suffix, f in _BY_SUFFIX.items() if output.name.lower().endswith(suffix))
    format = format or (format_of(source) if in_place else next(named, "text"))
    if version and format not in _VERSIONED:
        format = "vhlo"
    if format == "jaxexport" and source.export is None:
        source.check()
        raise UsageError(
            "only a serialised jax.export.Exported can be written as jaxexport, as no other input "
            "has the trees and platforms of the call; for a portable artifact, write vhlo"
        )
    if format == "vhlo" and in_place:
        version = version or vhlo.version_to_keep(source.content)
    return Emission(format, version)


def embed_resources(module: ir.Module) -> None:
    """Turns `dense_resource` constants into literals, as only MLIR's formats have resources."""
    for op in walk(module):
        if op.name in CONSTANT_OPS and (resource := _resource_of(op)) is not None:
            type = type_from_mlir(resource.type)
            if (values := literal_of(op).array) is None:
                raise HloError(f"{_ELIDED}; export the model again with its weights", at=op)
            op.attributes["value"] = to_attribute(values, type.dtype)


def _resource_of(constant: ir.Operation) -> ir.Attribute | None:
    try:
        value = constant.attributes["value"]
    except TypeError:  # The bindings cannot hand out a dense attribute of complex type.
        return None
    is_literal = isinstance(value, ir.DenseElementsAttr)  # Printing one may take long.
    return value if not is_literal and str(value).startswith("dense_resource") else None
