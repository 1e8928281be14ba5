"""The values of constant ops as NumPy arrays and back, for every element type."""

import re
from functools import cached_property
from typing import Any

import numpy as np
from jaxlib.mlir import ir
from numpy.typing import NDArray

from hlo_opt.ir.bindings import Op
from hlo_opt.ir.elided import is_elided
from hlo_opt.ir.types import ElementType, Type

Array = NDArray[Any]
"""A NumPy array of any element type."""

CONSTANT_OPS = frozenset({"stablehlo.constant", "arith.constant", "chlo.constant"})
"""The full names of the ops that are constants."""


class Literal:
    """A constant's value. It is read only when asked for, and a splat is never expanded."""

    def __init__(self, type: Type, source: Op | Array | ir.Attribute) -> None:
        self.type = type
        self._source = source

    @cached_property
    def array(self) -> Array | None:
        """A read-only array, or None if the values are elided, sparse or quantised."""
        if self.type.traits:
            return None
        source = self._source
        if isinstance(source, ir.Attribute):
            return from_attribute(source, self.type)
        elements = source if isinstance(source, np.ndarray) else _read(source, self.type)
        return None if elements is None else np.broadcast_to(elements, self.type.shape)

    @cached_property
    def splat(self) -> Any:
        """The NumPy scalar that every element equals, or None."""
        if self.type.size != 1 and not getattr(self.attribute, "is_splat", False):
            return None
        return None if self.array is None or not self.array.size else self.array.flat[0]

    @property
    def is_inline(self) -> bool:
        """Whether the elements are in the op itself, rather than in a resource or elided."""
        return isinstance(self.attribute, ir.DenseElementsAttr)

    @property
    def is_elided(self) -> bool:
        return is_elided(self.attribute)

    @cached_property
    def attribute(self) -> ir.Attribute:
        source = self._source
        if isinstance(source, ir.Attribute):
            return source
        if not isinstance(source, np.ndarray) and (attribute := _value_of(source)) is not None:
            return attribute
        assert self.array is not None
        return to_attribute(self.array, self.type.dtype)

    def inlined(self) -> "Literal | None":
        """The values of a resource as a dense attribute, keeping no other copy of them."""
        array = Literal(self.type, self._source).array
        return None if array is None else Literal(self.type, to_attribute(array, self.type.dtype))

    def __eq__(self, other: object) -> bool:
        # The attribute of a quantised constant has only the storage type.
        if not isinstance(other, Literal) or self.type is not other.type:
            return False
        return self is other or (self.attribute == other.attribute and not self.is_elided)

    def __hash__(self) -> int:
        return hash(self.attribute)

    def __repr__(self) -> str:
        if self.splat is not None:
            return str(self.splat)
        return "..." if self.type.size > 8 or self.array is None else str(self.array.tolist())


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


def _value_of(op: Op) -> ir.Attribute | None:
    try:
        return op.attributes["value"]
    except TypeError:  # The bindings cannot hand out a dense attribute of complex type.
        return None


def _read(op: Op, type: Type) -> Array | None:
    try:
        type.dtype.numpy  # noqa: B018
    except TypeError:
        return None
    attribute = _value_of(op)
    if isinstance(attribute, ir.DenseElementsAttr):
        return from_attribute(attribute, type)
    # Complex values and resources are reached only by printing, in a module of their own.
    module = ir.Module.create()
    op.clone(ir.InsertionPoint(module.body))
    text = str(module.operation.get_asm(assume_verified=True))
    if attribute is None:
        return from_text(text, type)
    blob = re.search(r': "0x[0-9A-F]{8}([0-9A-F]*+)"', text[text.find("dialect_resources") :])
    if blob is None or len(blob[1]) != 2 * type.size * type.dtype.numpy.itemsize:
        return None
    return np.frombuffer(bytes.fromhex(blob[1]), type.dtype.numpy).reshape(type.shape)
