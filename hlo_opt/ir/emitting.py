"""The output formats, and the choice among them."""

from dataclasses import dataclass
from pathlib import Path

from jaxlib.mlir import ir

from hlo_opt.ir import vhlo, xla
from hlo_opt.ir.bindings import hlo, walk
from hlo_opt.ir.constants import CONSTANT_OPS, literal_of, to_attribute
from hlo_opt.ir.diagnostics import HloError, warn
from hlo_opt.ir.file_kinds import FileKind, artifact_version
from hlo_opt.ir.source import Source
from hlo_opt.ir.types import type_from_mlir
from hlo_opt.ir.writing import PrintOptions, to_bytecode, to_text
from hlo_opt.support.usage import UsageError

FORMATS = ("text", "bytecode", "vhlo", "hlo", "hlo-proto", "dot")
_BY_SUFFIX = {
    ".mlir": "text",
    ".mlirbc": "bytecode",
    ".vhlo": "vhlo",
    ".hlo": "hlo",
    ".hlo.txt": "hlo",
    ".hlo.pb": "hlo-proto",
    ".dot": "dot",
}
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

    def write(self, module: ir.Module, printing: PrintOptions, name: str) -> bytes:
        """The module may be changed in the process."""
        if self.format == "text":
            return to_text(module, printing, name)
        if self.format == "dot":
            from hlo_opt.ir.dot import to_dot  # Most runs need none of it.

            return to_dot(module)
        if self.format == "bytecode":
            bytecode = to_bytecode(module, printing.locations)
            if b"__elided__" in bytecode:
                warn(f"{_ELIDED} (dense_resource<__elided__>), so this bytecode cannot be run")
            return bytecode
        _embed_resources(module)
        if self.format == "hlo":
            return xla.to_text(to_bytecode(module), printing.locations)
        if self.format == "hlo-proto":
            return xla.to_proto(to_bytecode(module, printing.locations))
        version = self.target_version or hlo.get_current_version()
        return vhlo.to_artifact(module, version, printing.locations)


def requested(format: str | None, version: str | None) -> str | None:
    """The format that the options ask for, whatever the files. Refuses options that are wrong."""
    if version is None:
        return format
    if format not in (None, "vhlo"):
        raise UsageError(f"--target-version is for VHLO artifacts, not for {format}")
    vhlo.check_version(version)
    return "vhlo"


def choose(
    format: str | None, version: str | None, output: Path, replaced: Source | None
) -> Emission:
    """The format asked for; else that of the input that is `replaced`; else the suffix's."""
    format = requested(format, version)
    if replaced is None:
        named = (f for suffix, f in _BY_SUFFIX.items() if output.name.lower().endswith(suffix))
        return Emission(format or next(named, "text"), version)
    if format == "dot":
        raise UsageError("--in-place would lose the program, as dot cannot be read back")
    if format in (None, "vhlo") and (kept := artifact_version(replaced.content)):
        return Emission("vhlo", version or min(kept, hlo.get_current_version(), key=vhlo.numbers))
    return Emission(format or _NAMES.get(replaced.kind, "text"), version)


def _embed_resources(module: ir.Module) -> None:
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
