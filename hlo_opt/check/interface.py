"""A `main` that every engine can call: flat, and with only the element types they all carry.

A complex tensor travels as two real ones, a small float or integer as its bits or in a wider
type. Tuples are flattened, and tokens are made inside.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.attributes import Syntax
from hlo_opt.ir.constants import Array
from hlo_opt.ir.symbols import signature, symbol_tables
from hlo_opt.ir.types import ElementType, Type, element_type
from hlo_opt.ops import get_tuple_element, imag, real
from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, build, region

TOKEN = "!stablehlo.token"


def carrier(dtype: ElementType) -> tuple[ElementType, str]:
    """The type in which `dtype` is passed, and the op that converts to and from that type."""
    if dtype.is_complex:
        return dtype.real, "complex"
    if dtype.bits < 8:
        return element_type("f32" if dtype.is_float else "i8"), "convert"
    if dtype.is_float and dtype.bits < 32:
        return element_type(f"i{dtype.bits}"), "bitcast_convert"
    return dtype, ""


def pack(arrays: Iterable[Array], types: Sequence[Type]) -> list[Array]:
    packed = []
    for array, type in zip(arrays, types, strict=True):
        dtype, op = carrier(type.dtype)
        if op == "complex":
            packed += [array.real, array.imag]
        else:
            packed.append(array.astype(dtype.numpy) if op == "convert" else array.view(dtype.numpy))
    return [np.asarray(array, order="C") for array in packed]


def unpack(packed: Iterable[Array], types: Sequence[Type]) -> list[Array]:
    arrays, parts = [], iter(packed)
    for type in types:
        (dtype, op), wanted = carrier(type.dtype), type.dtype.numpy
        array = np.asarray(next(parts), order="C").view(dtype.numpy).reshape(type.shape)
        if op == "complex":
            array = np.stack([array, next(parts).reshape(type.shape)], -1).view(wanted)[..., 0]
        arrays.append(array.astype(wanted) if op == "convert" else array.view(wanted))
    return arrays


def places(types: Sequence[Type]) -> list[int]:
    """For each packed tensor, which of `types` it carries."""
    return [i for i, type in enumerate(types) for _ in range(1 + type.dtype.is_complex)]


def function_named(graph: Graph, name: str) -> Function:
    top = graph.modules[0].regions[0]
    if found := next((f for f in graph.functions if f.name == name and f.region is top), None):
        return found
    raise CannotCheck("it has branches between blocks")


def wrap(graph: Graph, function: Function) -> tuple[list[Type], list[Type]]:
    """Adds the `main` that calls `function`, and gives the tensors in its signature."""
    arguments, results = _tensors(function.body.arguments), _tensors(function.body.results)
    inputs, outputs = (
        [types[i].with_dtype(carrier(types[i].dtype)[0]) for i in places(types)]
        for types in (arguments, results)
    )

    def body(*packed: Node) -> list[Node]:
        parts = iter(packed)
        call = function(*[_assemble(x.type, parts) for x in function.body.arguments])
        return [part for leaf in tensors_of(call.results) for part in _take_apart(leaf)]

    attrs: dict[str, Any] = {"sym_visibility": "public"}
    if device_count(graph.module, "partitions") > 1:
        for name, types in (("arg_attrs", inputs), ("res_attrs", outputs)):
            attrs[name] = [_replicated(graph, type) for type in types]
    kept = {n: v for n, v in function.attrs.items() if n not in ("arg_attrs", "res_attrs")}
    graph.update(function, kept | {"sym_visibility": "private"})
    graph.add_function("main", region(inputs, body), attrs)
    return arguments, results


def takes_arrays(module: ir.Module) -> bool:
    """Whether `main` needs no wrapping: it is for one device, and has only plain tensors."""
    types = chain(*signature(next(symbol_tables(module))["main"]))
    is_plain = not any(type.is_opaque or type.dtype.is_quantized for type in types)
    return is_plain and device_count(module, "partitions") == 1


def device_count(module: ir.Module, kind: str) -> int:
    """The number of "replicas" or "partitions"."""
    attribute = module.operation.attributes.get(f"mhlo.num_{kind}")
    return 1 if attribute is None else ir.IntegerAttr(attribute).value


def _replicated(graph: Graph, type: Type) -> dict[str, str]:
    """The attributes that put a whole tensor on every device."""
    meshes = [
        op.attrs["sym_name"] for op in graph.modules[0].regions[0].nodes if op.op == "sdy.mesh"
    ]
    if not meshes:
        return {"mhlo.sharding": "{replicated}"}
    dims = ", ".join(["{}"] * type.rank)
    return {"sdy.sharding": Syntax(f'#sdy.sharding<@"{meshes[0]}", [{dims}]>')}


def _tensors(values: Iterable[Node]) -> list[Type]:
    leaves = [leaf for x in values for leaf in x.type.leaves if leaf.text != TOKEN]
    if unsupported := [type for type in leaves if type.traits]:
        raise CannotCheck(f"engines cannot pass a value of type {unsupported[0]}")
    return leaves


def tensors_of(values: Iterable[Node]) -> Iterator[Node]:
    """Takes tuples apart, and leaves tokens out."""
    for x in values:
        if x.type.text.startswith("tensor"):
            yield x
        yield from tensors_of(get_tuple_element(x, i, t) for i, t in enumerate(x.type.members))


def _assemble(type: Type, parts: Iterator[Node]) -> Node:
    if type.text == TOKEN:
        return build("stablehlo.after_all", [], type)
    if type.is_opaque:
        return build("stablehlo.tuple", [_assemble(inner, parts) for inner in type.members], type)
    op = carrier(type.dtype)[1]
    operands = [next(parts) for _ in range(1 + (op == "complex"))]
    return build(f"stablehlo.{op}", operands, type) if op else operands[0]


def _take_apart(x: Node) -> list[Node]:
    dtype, op = carrier(x.dtype)
    if op == "complex":
        return [real(x), imag(x)]
    return [build(f"stablehlo.{op}", [x], x.type.with_dtype(dtype)) if op else x]
