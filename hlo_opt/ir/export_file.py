"""Looks into a serialised `jax.export.Exported`, which is a flatbuffer, without importing JAX."""

import struct

_MODULE, _JAX_VERSION = 13, 26
"""The numbers of fields in JAX's schema. A flatbuffer's fields keep theirs for good."""


def module_in(data: bytes) -> bytes | None:
    """The VHLO artifact, or None if this is another kind of file."""
    module = _field(data, _MODULE)
    return bytes(module) if bytes(module[:4]) == b"ML\xefR" else None


def jax_version(data: bytes) -> str | None:
    """Of the JAX that wrote the file. Older ones do not record it."""
    return str(_field(data, _JAX_VERSION), errors="replace") or None


def _field(data: bytes, number: int) -> memoryview:
    """The bytes of a string or vector in the root table; empty if there is none."""

    def at(position: int, format: str = "<I") -> int:
        return int(struct.unpack_from(format, data, position)[0])

    try:
        table = at(0)
        vtable, entry = table - at(table, "<i"), 4 + 2 * number
        if vtable >= 0 and entry < at(vtable, "<H") and (offset := at(vtable + entry, "<H")):
            vector = table + offset + at(table + offset)
            return memoryview(data)[vector + 4 : vector + 4 + at(vector)]
    except struct.error:
        pass
    return memoryview(b"")
