"""Types as plain Python values. Equal types are the same object, in any context."""

import math
import re
from collections.abc import Iterable
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import numpy as np
from jaxlib.mlir import ir

DYNAMIC = -1
"""The extent of a dimension whose size is known only at run time."""

MAX_RANK, MAX_SIZE = 32, 2**58
"""The most dimensions and elements that NumPy can describe in every element type."""

# What may make a rule wrong about a value. A rule sees such values only if it asks to.
IS_DYNAMIC, IS_QUANTIZED, IS_OPAQUE = 1, 2, 4

_NUMPY_NAMES = {
    "i1": "bool",
    "bf16": "bfloat16",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}


class ElementType:
    """The type of a tensor's elements. Get one from `element_type("f32")` or `x.dtype`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.is_bool = name == "i1"
        self.is_unsigned = bool(re.fullmatch(r"ui\d+", name))
        self.is_signed = not self.is_bool and bool(re.fullmatch(r"s?i\d+", name))
        self.is_integer = self.is_signed or self.is_unsigned
        self.is_float = bool(re.fullmatch(r"(b|t)?f\d\w*", name))
        self.is_complex = name.startswith("complex<")
        self.is_quantized = name.startswith("!quant.")
        self.is_per_axis = self.is_quantized and "{" in name
        width = re.search(r"\d+", name)
        self.bits = (int(width[0]) if width else 64) * (2 if self.is_complex else 1)

    @cached_property
    def numpy(self) -> np.dtype[Any]:
        """The NumPy type with the same values. Raises TypeError if there is none."""
        if self.name in _NUMPY_NAMES:
            name = _NUMPY_NAMES[self.name]
        elif self.is_integer:
            name = f"{'uint' if self.is_unsigned else 'int'}{self.bits}"
        else:
            name = re.sub(r"^f(\d+)", r"float\1_", self.name).rstrip("_").lower()
        return np.dtype(getattr(_numbers(name), name, name))

    @property
    def real(self) -> "ElementType":
        """The type of a complex number's parts; any other type itself."""
        return element_type(self.name[len("complex<") : -1]) if self.is_complex else self

    @property
    def finfo(self) -> Any:
        """NumPy's description of a float type, or of a complex type's parts."""
        return _numbers(self.real.numpy.name).finfo(self.real.numpy)

    @cached_property
    def limits(self) -> tuple[Any, Any]:
        """The lowest and the highest value; infinities where the type has them."""
        if self.is_bool:
            return False, True
        if self.is_integer:
            low = 0 if self.is_unsigned else -(2 ** (self.bits - 1))
            return low, low + 2**self.bits - 1
        if np.isinf(np.array(math.inf).astype(self.numpy)):
            return -math.inf, math.inf
        info = self.finfo
        return float(info.min), float(info.max)

    def holds(self, other: "ElementType") -> bool:
        """Whether converting from `other` to this type keeps every value exactly."""
        return self is other or _holds(self, other)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return element_type, (self.name,)


def _numbers(name: str) -> Any:
    """The module that has a type. Most programs need not wait for ml_dtypes to load."""
    return np if hasattr(np, name) else import_module("ml_dtypes")


@cache
def element_type(name: str) -> ElementType:
    """The element type that MLIR spells `name`."""
    return ElementType(name)


def element_type_of(dtype: np.dtype[Any]) -> ElementType:
    """The inverse of `ElementType.numpy`."""
    name = next((ours for ours, theirs in _NUMPY_NAMES.items() if theirs == dtype.name), dtype.name)
    name = re.sub(r"^(u?i|f)(?:nt|loat)(\d+)_?(.*)", lambda m: m[1] + m[2] + m[3].upper(), name)
    return element_type(name)


@cache
def _holds(wide: ElementType, narrow: ElementType) -> bool:
    try:
        wide.numpy, narrow.numpy  # noqa: B018
    except TypeError:
        return False
    if narrow.is_complex or wide.is_complex:
        return wide.is_complex and wide.real.holds(narrow.real)
    if not wide.is_float:
        (low, high), (least, most) = wide.limits, narrow.limits
        return not narrow.is_float and bool(low <= least and most <= high)
    if narrow.bits > 16:
        return wide.bits > narrow.bits
    # Few enough values to try them all, which covers every oddity of the small float types.
    storage = np.uint8 if narrow.bits <= 8 else np.uint16
    with np.errstate(all="ignore"):
        values = np.arange(2**narrow.bits).astype(storage).view(narrow.numpy).astype(np.float64)
        back = values.astype(wide.numpy).astype(np.float64)
    same = (back == values) & (np.signbit(back) == np.signbit(values))
    return bool(np.where(np.isnan(values), np.isnan(back), same).all())


class Type:
    """The type of a value. Get one from `tensor(shape, dtype)` or `x.type`.

    Tokens, tuples, unranked and bounded tensors are opaque: they have only their text. So are
    static tensors that are too large for NumPy, even as a splat.
    """

    __slots__ = ("dtype", "is_plain", "is_static", "rank", "shape", "size", "text", "traits")

    def __init__(self, text: str, shape: tuple[int, ...], dtype: ElementType, traits: int) -> None:
        self.text, self.shape, self.dtype, self.traits = text, shape, dtype, traits
        self.rank = len(shape)
        self.is_static = not traits & (IS_DYNAMIC | IS_OPAQUE)
        self.is_plain = not traits
        """Whether it is a static tensor that is not quantised."""
        self.size = math.prod(shape) if self.is_static else DYNAMIC

    @property
    def is_opaque(self) -> bool:
        return bool(self.traits & IS_OPAQUE)

    @property
    def is_bounded(self) -> bool:
        """Whether it is a tensor whose dynamic extents have upper bounds."""
        return self.is_opaque and self.text.startswith("tensor") and "stablehlo.bounds" in self.text

    @property
    def has_array(self) -> bool:
        """Whether NumPy can hold a value of this type."""
        try:
            return self.is_plain and bool(self.dtype.numpy.itemsize)
        except TypeError:
            return False

    @property
    def members(self) -> list["Type"]:
        """Those of a tuple. Any other type has none."""
        if not self.text.startswith("tuple<"):
            return []
        native = ir.TupleType(ir.Type.parse(self.text))
        return [type_from_mlir(native.get_type(i)) for i in range(native.num_types)]

    @property
    def leaves(self) -> list["Type"]:
        """The types in a nested tuple, or else this one."""
        is_tuple = self.text.startswith("tuple<")
        return [leaf for member in self.members for leaf in member.leaves] if is_tuple else [self]

    @property
    def bounds(self) -> list[int]:
        """Those of a bounded tensor, with DYNAMIC for a dimension that has none."""
        found = re.findall(r"\d+|\?", self.text.rpartition("bounds")[2]) if self.is_bounded else []
        return [DYNAMIC if bound == "?" else int(bound) for bound in found]

    def without_bounds(self) -> "Type":
        """With plainly dynamic tensors in place of bounded ones, also inside a tuple."""
        text = re.sub(r", #stablehlo.bounds<[^>]*>", "", self.text)
        return self if text == self.text else type_from_mlir(ir.Type.parse(text))

    def with_shape(self, shape: Iterable[int]) -> "Type":
        return _tensor(tuple(shape), self.dtype)

    def with_dtype(self, dtype: ElementType) -> "Type":
        return _tensor(self.shape, dtype)

    def may_equal(self, other: "Type") -> bool:
        """Whether the two differ at most in which extents they know."""
        return self is other or (
            self.dtype is other.dtype
            and self.rank == other.rank
            and all(
                a == b or DYNAMIC in (a, b) for a, b in zip(self.shape, other.shape, strict=True)
            )
        )

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return (opaque, (self.text,)) if self.is_opaque else (tensor, (self.shape, self.dtype))


def tensor(shape: Iterable[int], dtype: ElementType) -> Type:
    """The tensor type with these extents, of which any may be DYNAMIC."""
    return _tensor(tuple(shape), dtype)


@cache
def _tensor(shape: tuple[int, ...], dtype: ElementType) -> Type:
    shape = tuple(map(int, shape))
    extents = "".join("?x" if n == DYNAMIC else f"{n}x" for n in shape)
    traits = (IS_DYNAMIC if DYNAMIC in shape else 0) | (IS_QUANTIZED if dtype.is_quantized else 0)
    return Type(f"tensor<{extents}{dtype}>", shape, dtype, traits)


@cache
def opaque(text: str) -> Type:
    """A type that is not a ranked tensor, as MLIR spells it: a token, a tuple or a scalar."""
    return Type(text, (), element_type(f"opaque {text}"), IS_OPAQUE)


def type_from_mlir(native: ir.Type) -> Type:
    """The `Type` that stands for one of MLIR's."""
    if not isinstance(native, ir.RankedTensorType) or native.encoding is not None:
        return opaque(str(native))
    shape = [max(n, DYNAMIC) for n in native.shape]
    if DYNAMIC not in shape and (
        len(shape) > MAX_RANK or math.prod(filter(None, shape)) > MAX_SIZE
    ):
        return opaque(str(native))
    return tensor(shape, element_type(str(native.element_type)))
