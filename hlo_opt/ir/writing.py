"""Prints modules, and writes files so that they are never left half-written."""

import io
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import run_native
from hlo_opt.ir.diagnostics import INPUT


@dataclass(frozen=True)
class PrintOptions:
    generic: bool = False
    locations: bool = False
    elide_above: int | None = None


def to_text(module: ir.Module, options: PrintOptions, name: str = INPUT) -> bytes:
    """Prints a verified module. Locations that the parser invented get the file name `name`."""
    _print(module, options, buffer := io.BytesIO())
    return _renamed(buffer.getvalue(), name) if options.locations else buffer.getvalue()


def write_text(module: ir.Module, options: PrintOptions, name: str, file: IO[bytes]) -> None:
    """As `to_text`, without ever holding all of the text."""
    if not options.locations or name == INPUT:
        return _print(module, options, file)
    with io.BytesIO() if isinstance(file, io.BytesIO) else TemporaryFile() as printed:
        _print(module, options, printed)
        printed.seek(0)
        while lines := printed.readlines(1 << 20):
            file.write(_renamed(b"".join(lines), name))
    return None


def _print(module: ir.Module, options: PrintOptions, file: IO[bytes]) -> None:
    module.operation.print(
        file=file,
        binary=True,
        print_generic_op_form=options.generic,
        enable_debug_info=options.locations,
        large_elements_limit=options.elide_above,
        assume_verified=True,
    )


def _renamed(text: bytes, name: str) -> bytes:
    """Quotes inside strings are printed escaped, so what this finds can only be a location."""
    quoted = str(ir.StringAttr.get(os.fsencode(name)))
    return text.replace(f'"{INPUT}":'.encode(), f"{quoted}:".encode())


def to_bytecode(module: ir.Module, locations: bool = True) -> bytes:
    write_bytecode(module, locations, buffer := io.BytesIO())
    return buffer.getvalue()


def write_bytecode(module: ir.Module, locations: bool, file: IO[bytes]) -> None:
    """Serialises a module. Without `locations`, the module loses them."""
    if not locations:
        run_native(module, "strip-debuginfo")
    module.operation.write_bytecode(file)


def temporary_for(path: Path, writer: int) -> Path:
    """The temporary file's name holds the writer's pid, so that its parent can clean up."""
    return path.resolve().with_name(
        f".hlo-opt-{writer}-{zlib.crc32(os.fsencode(path.resolve().name)):x}"
    )


def descriptor_of(path: Path) -> int | None:
    """The open file that a path such as /dev/stdout stands for."""
    for _ in range(40):  # As many links as the system follows.
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """On exit, replaces a file's contents in one step. It keeps its permissions and links to it."""
    if (descriptor := descriptor_of(path)) is not None:
        with open(descriptor, "wb", closefd=False) as shared:
            yield shared
        return
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None:
        with path.open("ab") as stream:  # Fails if the file is read-only.
            if not stat.S_ISREG(mode):  # A device or a pipe cannot be replaced.
                yield stream
                return
    path = path.resolve()
    temporary = temporary_for(path, os.getpid())
    temporary.unlink(missing_ok=True)
    try:
        with temporary.open("xb") as stream:
            if mode is not None:
                temporary.chmod(stat.S_IMODE(mode))
            yield stream
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
