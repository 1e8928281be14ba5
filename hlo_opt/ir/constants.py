"""The values of constant ops as NumPy arrays and back, for every element type."""

import re
import zlib
from functools import cached_property
from typing import Any

import numpy as np
from jaxlib.mlir import ir
from numpy.typing import NDArray

from hlo_opt.ir.bindings import Op
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.elided import is_elided
from hlo_opt.ir.types import ElementType, Type, type_from_mlir

Array = NDArray[Any]
"""A NumPy array of any element type."""

CONSTANT_OPS = frozenset({"stablehlo.constant", "arith.constant", "chlo.constant"})
"""The full names of the ops that are constants."""


LARGE = 1 << 14
"""From this many elements, an array is kept out of MLIR, which never frees an attribute."""


class Literal:
    """A constant's value. It is read only when asked for, and a splat is never expanded."""

    def __init__(self, type: Type, source: Array | ir.Attribute) -> None:
        self.type = type
        self._source = source

    @cached_property
    def array(self) -> Array | None:
        """A read-only array, or None if the values are elided, sparse or quantised."""
        source = self._source
        if not self.type.has_array:
            return None
        if isinstance(source, np.ndarray):
            return np.broadcast_to(source, self.type.shape)
        return from_attribute(source, self.type) if self.is_inline else _resource(source, self.type)

    @cached_property
    def _checksum(self) -> int | None:
        """Only of a large array that is no splat. It gets an attribute when it is written."""
        source = self._source
        if not isinstance(source, np.ndarray) or source.size <= LARGE or not any(source.strides):
            return None
        octets = np.ascontiguousarray(source).reshape(-1).view(np.uint8)
        is_splat = (octets[source.itemsize :] == octets[: -source.itemsize]).all()
        return None if is_splat else zlib.crc32(octets.data)

    @cached_property
    def splat(self) -> Any:
        """The NumPy scalar that every element equals, or None."""
        if self.type.size != 1 and (self._checksum or not getattr(self.attribute, "is_splat", 0)):
            return None
        return None if self.array is None or not self.array.size else self.array.flat[0]

    @property
    def is_inline(self) -> bool:
        """Whether the elements are in the op itself, rather than in a resource or elided."""
        return isinstance(self._source, np.ndarray | ir.DenseElementsAttr)

    @property
    def resource(self) -> str | None:
        """As MLIR writes it, if the elements are in a resource."""
        text = "" if self.is_inline else str(self._source)
        return text if text.startswith("dense_resource") else None

    @property
    def is_elided(self) -> bool:
        return is_elided(self._source)

    @cached_property
    def attribute(self) -> ir.Attribute:
        if isinstance(self._source, ir.Attribute):
            return self._source
        attribute = to_attribute(np.broadcast_to(self._source, self.type.shape), self.type.dtype)
        if self._checksum:  # One copy of a weight is enough.
            self._source = attribute
            vars(self).pop("array", None)
        return attribute

    def inlined(self) -> "Literal | None":
        """The values of a resource as a dense attribute, keeping no other copy of them."""
        array = Literal(self.type, self._source).array
        return None if array is None else Literal(self.type, to_attribute(array, self.type.dtype))

    def as_resource(self) -> "Literal":
        """Large values as a resource, which gets its blob only when it is written."""
        is_large = self._checksum is not None and self.type.dtype.bits >= 8
        return _NewResource(self.type, self._source) if is_large else self

    def __eq__(self, other: object) -> bool:
        # The attribute of a quantised constant has only the storage type.
        if not isinstance(other, Literal) or self.type is not other.type:
            return False
        if self._checksum or other._checksum:
            a, b = self.array, other.array
            return self._checksum == other._checksum and a.tobytes() == b.tobytes()  # type: ignore[union-attr]
        return self is other or (self.attribute == other.attribute and not self.is_elided)

    def __hash__(self) -> int:
        return self._checksum or hash(self.attribute)

    def __repr__(self) -> str:
        if self.splat is not None:
            return str(self.splat)
        return "..." if self.type.size > 8 or self.array is None else str(self.array.tolist())


class _NewResource(Literal):
    @property
    def is_inline(self) -> bool:
        return False

    @property
    def resource(self) -> str:
        return f"dense_resource<{self._name}>"

    @property
    def _name(self) -> str:
        return f"folded_{self._checksum:08x}"

    @cached_property
    def attribute(self) -> ir.Attribute:
        octets = np.ascontiguousarray(self.array).reshape(-1).view(np.uint8)
        return ir.DenseResourceElementsAttr.get_from_buffer(
            octets.data, self._name, ir.Type.parse(self.type.text), self.type.dtype.numpy.alignment
        )


def to_attribute(array: Array, dtype: ElementType) -> ir.DenseElementsAttr:
    shape = list(array.shape)
    if array.size and not any(s for s, n in zip(array.strides, shape, strict=True) if n > 1):
        array = array[(slice(1),) * array.ndim + (...,)]
    elements: Any = np.ascontiguousarray(array).reshape(-1)
    if not dtype.is_complex and not dtype.is_bool:
        elements = elements.view(f"u{elements.itemsize}")
        if dtype.bits < 8:
            elements = elements & np.uint8(2**dtype.bits - 1)
    native = ir.RankedTensorType.get(shape, ir.Type.parse(dtype.name))
    return ir.DenseElementsAttr.get(elements, type=native)


def from_attribute(attribute: ir.Attribute, type: Type) -> Array:
    """The elements of a dense attribute. Those of the common types are not copied."""
    try:
        elements = np.asarray(memoryview(attribute))  # type: ignore[arg-type]
    except (BufferError, TypeError, ValueError):  # The bindings lack bf16, f8 and sub-byte types.
        elements = from_text(str(attribute), type)
    return np.broadcast_to(elements, type.shape)


def from_text(text: str, type: Type) -> Array:
    """The elements of the first `dense<...>` that MLIR printed in `text`; one if it is a splat."""
    dtype = type.dtype
    start = text.index("dense<") + len("dense<")
    body = text[start : text.index(">", start)]
    if body.startswith('"0x'):
        elements = np.frombuffer(bytes.fromhex(body[3:-1]), dtype.numpy)
    else:
        parts = [_number(word, dtype.real) for word in re.findall(r"[^][(),\s]+", body)]
        elements = np.array(parts, dtype.real.numpy).view(dtype.numpy)
    return elements.reshape(type.shape if elements.size == type.size else ())


def _number(word: str, dtype: ElementType) -> Any:
    if dtype.is_float and word.startswith("0x"):
        return np.array(int(word, 16), f"u{dtype.numpy.itemsize}").view(dtype.numpy)[()]
    return word == "true" if dtype.is_bool else float(word) if dtype.is_float else int(word)


def read_entry(holder: Any, key: str | int) -> Any:
    """`holder[key]`, for the attributes of an op, a dictionary or an array."""
    try:
        return holder[key]
    except TypeError as error:  # The bindings refuse dense complex elements, but quote them.
        text = str(error)
        type = type_from_mlir(ir.Type.parse(text[text.rindex("tensor<") : text.rindex(">") + 1]))
        if not type.has_array:
            raise HloError(f"jaxlib cannot read an attribute of type {type}") from None
        return to_attribute(np.broadcast_to(from_text(text, type), type.shape), type.dtype)


def literal_of(constant: Op) -> Literal:
    return Literal(type_from_mlir(constant.result.type), read_entry(constant.attributes, "value"))


def _resource(attribute: ir.Attribute, type: Type) -> Array | None:
    """Its bytes are reached only by printing, in a module of its own."""
    module, result = ir.Module.create(), ir.Type.parse(type.text)
    ir.Operation.create(
        "stablehlo.constant", [result], [], {"value": attribute}, ip=ir.InsertionPoint(module.body)
    )
    text = str(module.operation.get_asm(assume_verified=True))
    blob = re.search(r': "0x[0-9A-F]{8}([0-9A-F]*+)"', text[text.find("dialect_resources") :])
    if blob is None or len(blob[1]) != 2 * type.size * type.dtype.numpy.itemsize:
        return None
    return np.frombuffer(bytes.fromhex(blob[1]), type.dtype.numpy).reshape(type.shape)
