"""Reads files of named arrays: `.npz`, `.npy` and `.safetensors`. Nothing is ever unpickled."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tokenize import TokenError
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np
from safetensors import SafetensorError, safe_open

from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.types import ElementType, element_type

WEIGHTS_KEY, WEIGHTS_VERSION = "hlo_opt.weights", "1"
"""In the metadata of the weights that hlo-opt writes."""
SAFETENSORS_TYPES = {
    "BOOL": "i1",
    **{f"I{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"U{bits}": f"ui{bits}" for bits in (8, 16, 32, 64)},
    **{name: name.lower() for name in ("BF16", "F16", "F32", "F64")},
    **{f"F8_{name}": f"f8{name}" for name in ("E5M2", "E5M2FNUZ", "E4M3FNUZ")},
    "F8_E4M3": "f8E4M3FN",
    "F8_E8M0": "f8E8M0FNU",
    "C64": "complex<f32>",
}
"""Maps the type names of safetensors to those of MLIR."""
_PICKLED = (
    "which only unpickling could read, and that may run code; "
    "save the arrays with numpy.savez or safetensors.torch.save_file"
)


Reader = Callable[[], Array]


class ArrayFile(NamedTuple):
    readers: dict[str, Reader]
    is_ordered: bool
    """Whether the arrays are in the user's order. The safetensors format sorts them."""


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise HloError(f"cannot read {path}: {error.strerror or error}") from None
    except (BadZipFile, EOFError, SafetensorError, zlib.error) as error:
        raise HloError(f"{path} is cut short or damaged: {error}") from None


def open_arrays(path: Path) -> ArrayFile:
    """Detects the format from the first bytes, and ignores the file's extension."""
    with _opened(path) as file:
        found = _open(path, file)
    if not found.readers:
        raise HloError(f"{path} holds no array")
    return found


def _open(path: Path, file: IO[bytes]) -> ArrayFile:
    head = file.read(9)
    file.seek(0)
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return ArrayFile(_npz(path, file), True)
    if head.startswith(b"\x93NUMPY"):
        return ArrayFile({path.stem: partial(np.asarray, _npy(str(path), file))}, True)
    if head[8:] == b"{":
        return ArrayFile(_safetensors(path, file), False)
    if head.startswith(b"\x80"):
        raise HloError(f"{path} is a pickle, {_PICKLED}")
    if head.startswith(b"IRPA"):
        raise HloError(f"{path} holds IREE's parameters, without their types; give .safetensors")
    if head.startswith(b"version h"):
        raise HloError(f"{path} is a Git LFS pointer; fetch the file itself with `git lfs pull`")
    if len(head) < 9:
        raise HloError(f"{path} is {'cut short' if head else 'empty'}")
    raise HloError(f"{path} is not an .npz archive, an .npy file or a .safetensors file")


def _npz(path: Path, file: IO[bytes]) -> dict[str, Reader]:
    readers: dict[str, Reader] = {}
    try:
        archive = ZipFile(file)
    except BadZipFile:
        raise BadZipFile("the archive's list of contents, at its end, is missing") from None
    members = [name for name in archive.namelist() if not name.endswith("/")]
    if any(name.endswith("data.pkl") for name in members):
        raise HloError(f"{path} is a PyTorch archive, {_PICKLED}")
    for member, count in Counter(members).items():
        name = member.removesuffix(".npy")
        if count > 1:
            raise HloError(f"{path} holds {count} arrays named '{name}'")
        if name == member:
            raise HloError(f"{path} holds '{name}', which is no array")
        readers[name] = partial(_member, path, name)
    return readers


def _member(path: Path, name: str) -> Array:
    with _opened(path) as file, ZipFile(file) as archive:
        try:
            stream = archive.open(f"{name}.npy")
        except RuntimeError as error:  # It is encrypted, or compressed in an unknown way.
            raise HloError(f"cannot read '{name}' of {path}: {error}") from None
        return _npy(f"'{name}' of {path}", stream)


def _npy(what: str, file: IO[bytes]) -> Array:
    try:
        return np.lib.format.read_array(file, allow_pickle=False)
    except (ValueError, SyntaxError, TokenError, MemoryError) as error:
        if "allow_pickle" in str(error):
            problem = "holds Python objects, as a dict or a ragged list does when it is saved"
            advice = "save each array under its own name, as in numpy.savez(file, **arrays)"
            raise HloError(f"{what} {problem}; {advice}") from None
        if "'<f1'" in str(error):
            advice = "save array.view('V1'), or use .safetensors"
            raise HloError(f"{what} is f8E5M2, which NumPy cannot read back; {advice}") from None
        raise HloError(f"{what} is cut short or damaged: {error}") from None


def _safetensors(path: Path, file: IO[bytes]) -> dict[str, Reader]:
    """The library checks the file. Its reader for NumPy lacks f8, so the data is read here."""
    readers: dict[str, Reader] = {}
    with safe_open(path, "numpy") as tensors:  # type: ignore[no-untyped-call]
        if (
            version := (tensors.metadata() or {}).get(WEIGHTS_KEY, WEIGHTS_VERSION)
        ) != WEIGHTS_VERSION:
            raise HloError(
                f"{path} has version {version}, but this hlo-opt reads {WEIGHTS_VERSION}"
            )
        offset = 8 + int.from_bytes(file.read(8), "little")
        for name in tensors.offset_keys():  # The format allows no gap between them.
            entry = tensors.get_slice(name)
            kind, shape = entry.get_dtype(), entry.get_shape()
            if kind not in SAFETENSORS_TYPES:
                advice = "save it in a wider type"
                raise HloError(f"'{name}' of {path} has the packed type {kind}; {advice}")
            dtype = element_type(SAFETENSORS_TYPES[kind])
            readers[name] = partial(_tensor, path, offset, dtype, shape)
            offset += math.prod(shape) * dtype.numpy.itemsize
    return readers


def _tensor(path: Path, offset: int, dtype: ElementType, shape: Sequence[int]) -> Array:
    with _opened(path) as file:
        return np.fromfile(file, dtype.numpy, math.prod(shape), offset=offset).reshape(shape)
