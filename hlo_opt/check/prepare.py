"""Turns one function of a program into a module that engines can run.

Both sides of a check go through this. It uses jaxlib's passes and plain edits, and none of the
rewrites that it is there to test.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check import custom_calls, interface
from hlo_opt.check.analysis import Profile, analyse
from hlo_opt.check.program import entries
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import Value, new_context, run_native, walk
from hlo_opt.ir.constants import CONSTANT_OPS, Literal, to_attribute
from hlo_opt.ir.diagnostics import native_errors
from hlo_opt.ir.refining import refine_with_jax
from hlo_opt.ir.symbols import symbol_name, symbol_tables
from hlo_opt.ir.types import ElementType, Type, element_type, from_mlir
from hlo_opt.ir.writing import to_bytecode

TESTED = "function.under.test"
_UNCHECKABLE = {"rng": "is random"} | dict.fromkeys(
    ("infeed", "outfeed", "send", "recv"), "talks to another device or the host"
)
_INDEX_OPERANDS = {
    "stablehlo.gather": slice(1, 2),
    "stablehlo.dynamic_slice": slice(1, None),
    "stablehlo.dynamic_update_slice": slice(2, None),
}


class Prepared(NamedTuple):
    bytecode: bytes
    """Its `main` takes and gives only the tensors that `interface.pack` makes."""
    arguments: list[Type]
    results: list[Type]
    profile: Profile
    stand_ins: frozenset[str]


def prepare(bytecode: bytes, name: str, types: Sequence[Type], bind: int | None) -> Prepared:
    """`types` are static. With `bind`, leading integer scalars are taken for that size."""
    with new_context(allow_unregistered=True), native_errors():
        module = _isolate(bytecode, name)
        _plain_constants(module)
        if any(op.name == "stablehlo.composite" for op in walk(module)):
            run_native(module, "func.func(stablehlo-legalize-composite-to-call),symbol-dce")
        if _is_dynamic(module):
            _bind_sizes(module, bind)
            module = refine_with_jax(module, types)
        stand_ins = custom_calls.replace_unknown(module)
        if any(from_mlir(v.type).dtype.is_quantized for v in _values(module)):
            run_native(module, "func.func(stablehlo-legalize-quant-to-math)")
        if any(op.name.startswith("chlo.") for op in walk(module)):
            run_native(module, "func.func(chlo-legalize-to-stablehlo,shape-legalize-to-stablehlo)")
        for op in walk(module):
            if reason := _UNCHECKABLE.get(op.name.removeprefix("stablehlo.")):
                raise CannotCheck(f"{op.name} {reason}")
            _promote(op)
            _sign_indices(op)
        function = _rename(module, "main", TESTED)
        arguments, results = interface.wrap(module, function)
        module.operation.verify()
        profile = analyse(module)
        return Prepared(to_bytecode(module), arguments, results, profile, stand_ins)


def _isolate(bytecode: bytes, name: str) -> ir.Module:
    """The module that holds the function, with it as `main` and only what it needs."""
    outer = ir.Module.parse(bytecode)
    function = entries(outer)[name]
    module, holder = outer, function.parent
    assert holder is not None
    name = symbol_name(function)
    if holder != outer.operation:
        module = ir.Module.parse(str(holder))
    functions = next(symbol_tables(module))
    for op in functions.values():
        op.attributes["sym_visibility"] = ir.StringAttr.get("private")
    if name != "main" and "main" in functions:
        _rename(module, "main", "other.main")
    del _rename(module, name, "main").attributes["sym_visibility"]
    run_native(module, "symbol-dce")
    return module


def _rename(module: ir.Module, old: str, new: str) -> ir.Operation:
    functions = next(symbol_tables(module))
    for function in functions.values():
        ir.SymbolTable.replace_all_symbol_uses(old, new, function)
    functions[old].attributes["sym_name"] = ir.StringAttr.get(new)
    return functions[old]


def _values(module: ir.Module) -> list[Value]:
    ops = walk(module)
    blocks = [block for op in ops for region in op.regions for block in region]
    values = [r for op in ops for r in op.results] + [a for b in blocks for a in b.arguments]
    return list({value.type: value for value in values}.values())


def _is_dynamic(module: ir.Module) -> bool:
    dynamic_ops = ("stablehlo.dynamic_", "stablehlo.real_dynamic_slice")
    static_ops = ("stablehlo.dynamic_slice", "stablehlo.dynamic_update_slice")
    return any("?" in str(value.type) for value in _values(module)) or any(
        op.name.startswith(dynamic_ops) and op.name not in static_ops for op in walk(module)
    )


def _bind_sizes(module: ir.Module, size: int | None) -> None:
    """Older JAX exports take each symbolic size as a leading scalar argument."""
    block = next(symbol_tables(module))["main"].regions[0].blocks[0]
    for argument in block.arguments if size is not None else ():
        type = from_mlir(argument.type)
        if type.rank or not type.dtype.is_signed:
            break
        with ir.InsertionPoint.at_block_begin(block):
            argument.replace_all_uses_with(_constant(size, type))


def _constant(value: int | None, type: Type) -> Value:
    array = np.broadcast_to(np.array(value, type.dtype.numpy), type.shape)
    attributes: dict[str, ir.Attribute] = {"value": to_attribute(array, type.dtype)}
    return ir.Operation.create("stablehlo.constant", [_native(type)], [], attributes).result


def _native(type: Type) -> ir.Type:
    return ir.Type.parse(type.text)


def _plain_constants(module: ir.Module) -> None:
    for op in walk(module):
        if op.name in CONSTANT_OPS and not (type := from_mlir(op.result.type)).traits:
            literal = Literal(type, op)
            if type.dtype.is_complex or not isinstance(literal.attribute, ir.DenseElementsAttr):
                if literal.array is None:
                    raise CannotCheck(f"a constant of type {type} has its values left out")
                value = to_attribute(literal.array, type.dtype)
            elif op.name != "stablehlo.constant":
                value = literal.attribute
            else:
                continue
            plain = ir.Operation.create(
                "stablehlo.constant",
                [op.result.type],
                [],
                {"value": value},
                ip=ir.InsertionPoint(op),
            )
            op.result.replace_all_uses_with(plain.result)
            op.erase()


def _convert(value: Value, dtype: ElementType) -> Value:
    type = from_mlir(value.type)
    if type.dtype is dtype:
        return value
    return ir.Operation.create(
        "stablehlo.convert", [_native(type.with_dtype(dtype))], [value]
    ).result


def _promote(op: ir.Operation) -> None:
    """Converts the operands of a reduction to the type of its body."""
    kind = op.name.removeprefix("stablehlo.")
    if kind not in (
        "reduce",
        "reduce_window",
        "all_reduce",
        "reduce_scatter",
        "scatter",
        "select_and_scatter",
    ):
        return
    wide = [from_mlir(result.type).dtype for result in op.results]
    places = [i for i in range(len(op.operands)) if (kind, i) != ("scatter", len(wide))]
    if kind == "select_and_scatter":
        block = op.regions[0].blocks[0]
        for argument in block.arguments:
            if (narrow := from_mlir(argument.type)).dtype is not wide[0]:
                argument.set_type(_native(narrow.with_dtype(wide[0])))
                with ir.InsertionPoint.at_block_begin(block):
                    back = _convert(argument, narrow.dtype)
                argument.replace_all_uses_except(back, back.owner.operation)
    with ir.InsertionPoint(op):
        for count, place in enumerate(places):
            op.operands[place] = _convert(op.operands[place], wide[count % len(wide)])


def _sign_indices(op: ir.Operation) -> None:
    """The reference interpreter reads a large unsigned index as negative."""
    count = len(op.results)
    places = (
        slice(count, count + 1) if op.name == "stablehlo.scatter" else _INDEX_OPERANDS.get(op.name)
    )
    for place in range(len(op.operands))[places] if places else ():
        index = op.operands[place]
        if (type := from_mlir(index.type)).dtype.is_unsigned:
            with ir.InsertionPoint(op):
                if type.dtype.bits == 64:
                    operands = [index, _constant(2**62, type)]
                    index = ir.Operation.create("stablehlo.minimum", [index.type], operands).result
                op.operands[place] = _convert(index, element_type("i64"))
