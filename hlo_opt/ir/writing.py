"""Prints modules, and writes files so that they are never left half-written."""

import io
import os
import stat
import zlib
from dataclasses import dataclass
from pathlib import Path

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
    text = module.operation.get_asm(
        binary=True,
        print_generic_op_form=options.generic,
        enable_debug_info=options.locations,
        large_elements_limit=options.elide_above,
        assume_verified=True,
    )
    assert isinstance(text, bytes)
    if options.locations and name != INPUT:
        # Quotes inside strings are printed escaped, so this can only be a location.
        quoted = str(ir.StringAttr.get(os.fsencode(name)))
        text = text.replace(f'"{INPUT}":'.encode(), f"{quoted}:".encode())
    return text


def to_bytecode(module: ir.Module, locations: bool = True) -> bytes:
    """Serialises a module. Without `locations`, the module loses them."""
    if not locations:
        run_native(module, "strip-debuginfo")
    buffer = io.BytesIO()
    module.operation.write_bytecode(buffer)
    return buffer.getvalue()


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
    """Replaces a file's contents in one step, keeping its permissions and symbolic links to it."""
    if (descriptor := descriptor_of(path)) is not None:
        with open(descriptor, "wb", closefd=False) as shared:
            shared.write(data)
        return
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None:
        with path.open("ab") as stream:  # Fails if the file is read-only.
            if not stat.S_ISREG(mode):  # A device or a pipe cannot be replaced.
                stream.write(data)
                return
    path = path.resolve()
    temporary = temporary_for(path, os.getpid())
    temporary.unlink(missing_ok=True)
    try:
        with temporary.open("xb") as stream:
            if mode is not None:
                temporary.chmod(stat.S_IMODE(mode))
            stream.write(data)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
