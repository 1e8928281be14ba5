"""Detects a file's format from its first bytes."""

import re
from enum import Enum, auto

from hlo_opt.ir.diagnostics import HloError

_HEAD = 4096
VARINT = rb"[\x80-\xff]{0,9}[\0-\x7f]"
# An HloModuleProto starts with its name and its entry's. A dump wraps it in field 1 of an HloProto.
HLO_PROTO = re.compile(rb"(?:\n(?P<size>%b))?(?P<module>\n%b[^\0-\x1f]*\x12)" % (VARINT, VARINT))
_HLO_TEXT = re.compile(r"(?:\s|//.*|/\*(?s:.*?)\*/)*+(?:HloModule|ENTRY)\b")

_CONVERT = "export or convert the model to StableHLO first"
_WEIGHTS = "which holds no program; give weights to a program with --bind-weights"
_FOREIGN = {
    rb'(?s:....)\0{4}\{\s*["}]': f"a safetensors file, {_WEIGHTS}",
    rb'\s*\{(?=\s*")(?s:.){0,4096}?"weight_map"\s*:': f"a safetensors index, {_WEIGHTS}",
    rb"\x93NUMPY": f"a NumPy array, {_WEIGHTS}",
    rb"IRPA": f"an IREE parameter archive, {_WEIGHTS}",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the file itself with `git lfs pull`",
    rb"\x08\x01\x12": f"a TensorFlow SavedModel; {_CONVERT}",
    rb"\x08[\x02-\x1f][\x12\x1a\x22\x28\x32\x3a\x42]": f"an ONNX model; {_CONVERT}",
    rb"(?s:....)TFL3": f"a TFLite model; {_CONVERT}",
    rb"\x89HDF": f"an HDF5 file; {_CONVERT}",
    rb"PK\x03\x04": f"a ZIP archive, as PyTorch and Keras save; unpack it, or {_CONVERT}",
    rb"\x1f\x8b|\x28\xb5\x2f\xfd|\xfd7zXZ": "a compressed file; unpack it first",
}


class FileKind(Enum):
    TEXT = auto()
    BYTECODE = auto()
    HLO_TEXT = auto()
    HLO_PROTO = auto()
    FOREIGN = auto()


def kind_of(content: str | bytes) -> FileKind:
    """For bytes, `TEXT` means that they must be decoded and then classified again."""
    if isinstance(content, str):
        return FileKind.HLO_TEXT if _HLO_TEXT.match(content) else FileKind.TEXT
    if content.startswith(b"ML\xefR"):
        return FileKind.BYTECODE
    if HLO_PROTO.match(content, endpos=_HEAD):
        return FileKind.HLO_PROTO
    is_foreign = any(re.match(magic, content) for magic in _FOREIGN)
    return FileKind.FOREIGN if is_foreign else FileKind.TEXT


def refusal(foreign: bytes) -> HloError:
    return next(HloError(f"this is {what}") for m, what in _FOREIGN.items() if re.match(m, foreign))


def artifact_version(content: str | bytes) -> str | None:
    """The version of StableHLO that a VHLO artifact was written for."""
    found = isinstance(content, bytes) and re.search(rb"StableHLO_v(\d+\.\d+\.\d+)", content[:64])
    return found[1].decode() if found else None
