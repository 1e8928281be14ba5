"""A module as lines of text, in which a checksum stands for each large constant."""

import re
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from types import SimpleNamespace
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import walk
from hlo_opt.ir.constants import read_entry

MAX_ELEMENTS = 16

_ELIDED = "dense_resource<__elided__>"
_STATEMENT = re.compile(r'( *)(?:%[^="]*= )?(?:"([^"]*)"|([\w$.]+))')


class Checksums(dict[ir.Attribute, str]):
    """For each attribute, a checksum if the printer may leave out some of it, or else nothing.

    A resource needs none, since other bytes get another name.
    """

    def __missing__(self, attribute: Any) -> str:
        self[attribute] = _checksum(attribute) if _may_be_left_out(attribute) else ""
        return self[attribute]


def _may_be_left_out(attribute: Any) -> bool:
    if isinstance(attribute, ir.DenseElementsAttr):
        return len(attribute) > MAX_ELEMENTS and not attribute.is_splat
    return bool(re.search(r"\b(dense|sparse)<", str(attribute)))


def _checksum(attribute: Any) -> str:
    digest = sha256()
    try:
        digest.update(memoryview(attribute))
    except (BufferError, TypeError, ValueError):  # Bytecode is then the smallest copy to be had.
        holder = ir.Module.create()
        holder.operation.attributes["page.value"] = attribute
        holder.operation.write_bytecode(SimpleNamespace(write=digest.update))
    return digest.hexdigest()[:12]


class Listing:
    """It holds ops, so only `lines` may be read once the module has changed."""

    def __init__(self, module: ir.Module, checksums: Checksums) -> None:
        self.module = module
        printed = module.operation.get_asm(
            binary=True,
            large_elements_limit=MAX_ELEMENTS,
            large_resource_limit=0,
            assume_verified=True,
        )
        assert isinstance(printed, bytes)
        self.lines = printed.decode(errors="replace").rstrip("\n").split("\n")
        for op, _, number in self.ops if _ELIDED.encode() in printed else ():
            line = self.lines[number]
            if _ELIDED in line or len(op.regions):  # Attributes may also follow the regions.
                found = [checksums[read_entry(op.attributes, name)] for name in op.attributes]
                if sums := " ".join(filter(None, found)):
                    self.lines[number] = f"{line.replace(_ELIDED, 'dense<...>')} // checksum {sums}"

    @cached_property
    def ops(self) -> list[tuple[ir.Operation, int, int]]:
        """Each op with its depth and first line, but not those that a short form leaves out."""
        ops = walk(self.module)
        statements = self._statements({name for op in ops for name in _spellings(op.name)})
        depths: dict[ir.Operation | None, int] = {None: -1}
        found, upcoming = [], next(statements, None)
        for op in ops:
            depth = depths[op] = depths[op.parent] + 1
            if upcoming and upcoming[1] == depth:
                number, _, name = upcoming
                if name in _spellings(op.name) or "\\" in name:
                    found.append((op, depth, number))
                    upcoming = next(statements, None)
        return found

    def _statements(self, names: set[str]) -> Iterator[tuple[int, int, str]]:
        """The number, depth and op name of each line that begins an op."""
        for number, line in enumerate(self.lines):
            if (found := _STATEMENT.match(line)) and (found[2] or found[3] in names):
                yield number, len(found[1]) // 2, found[2] or found[3]


def _spellings(name: str) -> tuple[str, str]:
    return name, name.partition(".")[2]
