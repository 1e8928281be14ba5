"""Types and values, and their spelling."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

DYNAMIC = -1
"""Every dynamic extent in a program stands for the same size."""

ANY, NUMBER, REAL, INTEGER = "biufc", "iufc", "biuf", "iu"
"""Sets of kinds: bool, signed, unsigned, float, complex."""

DTYPES = {
    "f32": 12,
    "f64": 2,
    "f16": 2,
    "bf16": 3,
    "f8E4M3FN": 1,
    "f8E5M2": 1,
    "i1": 3,
    "i32": 6,
    "i64": 2,
    "i16": 1,
    "i8": 2,
    "i4": 1,
    "ui32": 2,
    "ui64": 1,
    "ui16": 1,
    "ui8": 2,
    "ui4": 1,
    "complex<f32>": 2,
    "complex<f64>": 1,
}
"""Each element type with its weight."""


def kind(dtype):
    return "b" if dtype == "i1" else "f" if dtype == "bf16" else dtype[0]


def part(dtype):
    """The type of a complex number's parts; any other type itself."""
    return dtype.removeprefix("complex<").removesuffix(">")


def bits(dtype):
    if kind(dtype) == "c":
        return 2 * bits(part(dtype))
    return int(dtype.lstrip("bfiu").partition("E")[0])


def wider(dtype):
    """The types that `dtype` may be promoted to."""
    return [d for d in DTYPES if kind(d) == kind(dtype) and bits(d) > bits(dtype)]


class Tensor(NamedTuple):
    shape: tuple[int, ...]
    dtype: str

    def __str__(self):
        extents = "".join("?x" if n == DYNAMIC else f"{n}x" for n in self.shape)
        return f"tensor<{extents}{self.dtype}>"


@dataclass(eq=False)
class Value:
    name: str
    type: Tensor | str
    """Text for a tuple."""
    op: str = ""
    """Empty for an argument."""
    operands: tuple["Value", ...] = ()
    attributes: tuple[str, ...] = ()
    undo: Callable[["Value"], "Value"] | None = None
    """Applies the inverse of this value's op to a value of the same type."""
    sharding: str = ""
    """Text that occurs in this value's sharding and in no other."""
    used: bool = False

    shape = property(lambda self: self.type.shape)
    dtype = property(lambda self: self.type.dtype)
    kind = property(lambda self: kind(self.dtype))
    rank = property(lambda self: len(self.shape))
    size = property(lambda self: prod(3 if n == DYNAMIC else n for n in self.shape))

    def shaped(self, shape):
        return Tensor(tuple(shape), self.dtype)

    def typed(self, dtype):
        return Tensor(self.shape, dtype)


def commas(items):
    return ", ".join(map(str, items))


def names(values):
    return commas(value.name for value in values)


def types(values):
    return commas(value.type for value in values)


def parameters(values):
    return commas(f"{value.name}: {value.type}" for value in values)


def array(numbers, dtype="i64"):
    return f"array<{dtype}: {commas(numbers)}>" if len(numbers) else f"array<{dtype}>"


def struct(name, **fields):
    given = commas(f"{key} = {value}" for key, value in fields.items() if value != [])
    return f"#stablehlo.{name}<{given}>"


def replaced(items, index, item):
    return (*items[:index], item, *items[index + 1 :])


def inverse(permutation):
    return sorted(range(len(permutation)), key=permutation.__getitem__)
