"""A `main` that every engine can call: flat, and with only the element types they all carry.

A complex tensor travels as two real ones, a small float or integer as its bits or in a wider
type. Tuples are flattened, and tokens are made inside.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import Value
from hlo_opt.ir.constants import Array
from hlo_opt.ir.symbols import symbol_name, symbol_tables
from hlo_opt.ir.types import ElementType, Type, element_type, type_from_mlir

TOKEN = "!stablehlo.token"


def carrier(dtype: ElementType) -> tuple[ElementType, str]:
    """The type that `dtype` travels as, and the op that goes there and back."""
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


def wrap(module: ir.Module, function: ir.Operation) -> tuple[list[Type], list[Type]]:
    """Adds the `main` that calls `function`, and gives the tensors in its signature."""
    signature = ir.FunctionType(ir.TypeAttr(function.attributes["function_type"]).value)
    arguments = [leaf for type in signature.inputs for leaf in _leaves(type)]
    results = [leaf for type in signature.results for leaf in _leaves(type)]
    function.attributes["sym_visibility"] = ir.StringAttr.get("private")
    for name in {"arg_attrs", "res_attrs"} & set(function.attributes):
        del function.attributes[name]

    inputs, outputs = (
        [_carried(types[i]) for i in places(types)] for types in (arguments, results)
    )
    attributes = {
        "sym_name": ir.StringAttr.get("main"),
        "function_type": ir.TypeAttr.get(ir.FunctionType.get(inputs, outputs)),
    }
    if sharding := _replicated(module):
        for name, types in (("arg_attrs", inputs), ("res_attrs", outputs)):
            cells = ", ".join(sharding(type_from_mlir(type).rank) for type in types)
            attributes[name] = ir.Attribute.parse(f"[{cells}]")
    point = ir.InsertionPoint.at_block_begin(module.body)
    main = ir.Operation.create("func.func", attributes=attributes, regions=1, ip=point)
    block = ir.Block.create_at_start(main.regions[0], inputs)
    with ir.InsertionPoint(block):
        parts = iter(block.arguments)
        operands = [_assemble(type, parts) for type in signature.inputs]
        callee: dict[str, ir.Attribute] = {
            "callee": ir.FlatSymbolRefAttr.get(symbol_name(function))
        }
        call = ir.Operation.create("func.call", list(signature.results), operands, callee)
        ir.Operation.create("func.return", [], [p for r in call.results for p in _take_apart(r)])
    return arguments, results


def takes_arrays(module: ir.Module) -> bool:
    """Whether `main` needs no wrapping: it is for one device, and has only plain tensors."""
    main = next(symbol_tables(module))["main"]
    signature = ir.FunctionType(ir.TypeAttr(main.attributes["function_type"]).value)
    types = map(type_from_mlir, (*signature.inputs, *signature.results))
    return not _replicated(module) and not any(t.is_opaque or t.dtype.is_quantized for t in types)


def _replicated(module: ir.Module) -> Callable[[int], str] | None:
    """For a partitioned program, the attributes that put a whole tensor on every device."""
    partitions = module.operation.attributes.get("mhlo.num_partitions")
    if partitions is None or ir.IntegerAttr(partitions).value == 1:
        return None
    meshes = [symbol_name(op) for op in module.body if op.operation.name == "sdy.mesh"]
    if not meshes:
        return lambda rank: '{mhlo.sharding = "{replicated}"}'
    return lambda rank: (
        f'{{sdy.sharding = #sdy.sharding<@"{meshes[0]}", [{", ".join(["{}"] * rank)}]>}}'
    )


def members(type: ir.Type) -> list[ir.Type]:
    packed = ir.TupleType(type)
    return [packed.get_type(i) for i in range(packed.num_types)]


def member(value: Value, place: int) -> Value:
    index = ir.IntegerAttr.get(ir.IntegerType.get_signless(32), place)
    return _op("get_tuple_element", members(value.type)[place], [value], index=index)


def _leaves(native: ir.Type) -> list[Type]:
    if isinstance(native, ir.TupleType):
        return [leaf for part in members(native) for leaf in _leaves(part)]
    if (type := type_from_mlir(native)).traits and type.text != TOKEN:
        raise CannotCheck(f"engines cannot pass a value of type {type}")
    return [] if type.text == TOKEN else [type]


def _carried(type: Type) -> ir.Type:
    return ir.Type.parse(type.with_dtype(carrier(type.dtype)[0]).text)


def _op(name: str, type: ir.Type, operands: list[Value], **attributes: ir.Attribute) -> Value:
    return ir.Operation.create(f"stablehlo.{name}", [type], operands, attributes).result


def _assemble(type: ir.Type, parts: Iterator[Value]) -> Value:
    if isinstance(type, ir.TupleType):
        return _op("tuple", type, [_assemble(inner, parts) for inner in members(type)])
    if str(type) == TOKEN:
        return _op("after_all", type, [])
    op = carrier(type_from_mlir(type).dtype)[1]
    operands = [next(parts) for _ in range(1 + (op == "complex"))]
    return _op(op, type, operands) if op else operands[0]


def _take_apart(value: Value) -> Iterator[Value]:
    if isinstance(value.type, ir.TupleType):
        for place in range(len(members(value.type))):
            yield from _take_apart(member(value, place))
    elif (type := type_from_mlir(value.type)).text != TOKEN:
        op = carrier(type.dtype)[1]
        for name in ("real", "imag") if op == "complex" else (op,):
            yield _op(name, _carried(type), [value]) if name else value
