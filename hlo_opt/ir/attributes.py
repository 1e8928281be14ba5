"""Attributes as Python values, and back.

A value that was read keeps its attribute, so that it is written back with the very same type.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.ir.constants import Literal, from_attribute, read_entry, to_attribute
from hlo_opt.ir.types import Type, element_type_of, type_from_mlir

_REFERENCE = re.compile(r'@(?:"([^"]*)"|([\w$.]+))')


class Read:
    """A value that knows the attribute it was read from, and has its members for older plug-ins."""

    native: Any = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.native, name)


class Symbol(Read, str):
    """An attribute that refers to a function, as `Symbol("f")` does for `@f`."""


class Syntax(Read, str):
    """Any attribute, as MLIR writes it: `Syntax("#stablehlo<rng_algorithm PHILOX>")`."""


_Int, _Unit, _Float, _Str, _Tuple, _Dict, _Array = (
    type(base.__name__, (Read, base), {})
    for base in (int, int, float, str, tuple, dict, np.ndarray)
)


def decode(native: Any) -> Any:
    """A bool, number, string, tuple, dictionary, NumPy array or `Symbol`; or else `Syntax`."""
    value: Any
    if isinstance(native, ir.BoolAttr):
        return native.value
    if isinstance(native, ir.StringAttr):
        value = _Str(native.value_bytes.decode(errors="replace"))
    elif isinstance(native, ir.DictAttr):
        names = [native[i].name for i in range(len(native))]
        value = _Dict({name: decode(read_entry(native, name)) for name in names})
    elif isinstance(native, ir.IntegerAttr | ir.FloatAttr):
        value = (_Int if isinstance(native, ir.IntegerAttr) else _Float)(native.value)
    elif isinstance(native, ir.FlatSymbolRefAttr):
        value = Symbol(native.value)
    elif isinstance(native, ir.UnitAttr):
        value = _Unit(True)
    elif isinstance(native, ir.ArrayAttr):
        value = _Tuple([decode(read_entry(native, i)) for i in range(len(native))])
    elif type(native).__name__.endswith("ArrayAttr"):
        value = _Tuple(native)
    elif isinstance(native, ir.DenseElementsAttr) and _fits_numpy(type_from_mlir(native.type)):
        value = from_attribute(native, type_from_mlir(native.type)).view(_Array)
    else:
        value = Syntax(native)
    value.native = native
    return value


def _fits_numpy(type: Type) -> bool:
    return type.has_array or type.dtype.name == "index"


def encode(value: Any, is_nested: bool = False) -> ir.Attribute:
    """Python's numbers have 64 bits, and NumPy's their own. A list of ints is a dense array."""
    if (native := getattr(value, "native", None)) is not None:
        return native  # type: ignore[no-any-return]
    match value:
        case ir.Attribute():
            return value
        case Literal():
            return value.attribute
        case Symbol():
            return ir.FlatSymbolRefAttr.get(value)
        case Syntax() | Type():
            return ir.Attribute.parse(str(value))
        case str():
            return ir.StringAttr.get(value)
        case bool() | np.bool_():
            return ir.BoolAttr.get(bool(value))
        case np.ndarray():
            return to_attribute(np.asarray(value), element_type_of(value.dtype))
        case int() | float() | np.generic():
            dtype = element_type_of(np.asarray(value).dtype)
            kind: Any = ir.FloatAttr if dtype.is_float else ir.IntegerAttr
            return kind.get(ir.Type.parse(dtype.name), np.asarray(value).item())  # type: ignore[no-any-return]
        case Mapping():
            return ir.DictAttr.get({name: encode(item, True) for name, item in value.items()})
        case list() | tuple() if value and not is_nested and all(type(n) is int for n in value):
            return ir.DenseI64ArrayAttr.get(list(value))
        case list() | tuple():
            return ir.ArrayAttr.get([encode(item, True) for item in value])
    raise TypeError(f"{value!r} cannot be an attribute")


def attribute_value(attribute: Any) -> Any:
    """An attribute in the types of JSON: arrays and tuples become lists."""
    match value := decode(attribute) if isinstance(attribute, ir.Attribute) else attribute:
        case dict():
            return {name: attribute_value(item) for name, item in value.items()}
        case tuple() | list():
            return list(map(attribute_value, value))
        case np.ndarray():
            return value.tolist()
    plain = {_Int: int, _Unit: bool, _Float: float, _Str: str}.get(type(value))
    return plain(value) if plain else value


def symbols_in(value: Any) -> Iterator[str]:
    """The names that an attribute refers to."""
    if isinstance(value, Symbol):
        yield value
    elif isinstance(value, Syntax):
        yield from map("".join, _REFERENCE.findall(value))
    elif isinstance(value, ir.Attribute):
        yield from symbols_in(decode(value))
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from symbols_in(item)
