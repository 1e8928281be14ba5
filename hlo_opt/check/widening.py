"""Makes a prepared program compute in a wider floating-point type."""

import re
from functools import cache, partial

from jaxlib.mlir import ir

from hlo_opt.check import interface
from hlo_opt.check.engine_workarounds import convert
from hlo_opt.check.engines import Side
from hlo_opt.check.flow import op_names
from hlo_opt.check.prepare import TESTED
from hlo_opt.ir.bindings import Value, walk
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.ir.types import ElementType, element_type, type_from_mlir

_BOUND_TO_TYPES = op_names("bitcast_convert constant custom_call rng_bit_generator")
"""These ops keep their types, with conversions around them."""
_FLOAT = re.compile(r"(?<=[<x])b?f\d\w*(?=>)")


def widened(side: Side, name: str, wide: ElementType) -> Side | None:
    """It takes the same arguments, and gives wider results. None if nothing is narrower."""
    if copy := side.variant(name, partial(_widen, wide=wide)):
        results = [
            type.with_dtype(element_type(_widened(f"<{type.dtype}>", wide)[1:-1]))
            for type in side.program.results
        ]
        copy.program = copy.program._replace(results=results)
    return copy


def _widened(text: str, wide: ElementType) -> str:
    return _FLOAT.sub(lambda found: found[0] if found[0] == "f64" else wide.name, text)


def _widen(module: ir.Module, wide: ElementType) -> bool:
    wider = cache(lambda type: ir.Type.parse(_widened(str(type), wide)))
    functions = next(symbol_tables(module))
    functions.pop("main").erase()
    called = " ".join(str(op.attributes.get("called_computations", "")) for op in walk(module))
    arguments = [argument.type for argument in functions[TESTED].regions[0].blocks[0].arguments]
    changed = False
    for name, function in functions.items():
        if re.search(rf'@"?{re.escape(name)}[\]",]', called):
            continue
        ops = walk(function)
        bound = [(op, [x.type for x in op.operands]) for op in ops if op.name in _BOUND_TO_TYPES]
        for op in ops:
            values: list[Value] = [
                *(() if op.name in _BOUND_TO_TYPES else op.results),
                *(a for region in op.regions for block in region for a in block.arguments),
            ]
            for value in values:
                changed |= value.type != (type := wider(value.type))
                value.set_type(type)
            if "algorithm" in op.attributes:
                del op.attributes["algorithm"]
        for op, types in bound:
            with ir.InsertionPoint.after(op):
                for result in op.results:
                    _convert_for_users(result, wider(result.type))
            with ir.InsertionPoint(op):
                for place, type in enumerate(types):
                    op.operands[place] = convert(op.operands[place], type_from_mlir(type).dtype)
        for op in ops:
            if op.name == "stablehlo.reduce_precision":
                op.result.replace_all_uses_with(op.operands[0])
                op.erase()
        _update_signature(function)
    block = functions[TESTED].regions[0].blocks[0]
    with ir.InsertionPoint.at_block_begin(block):
        for argument, type in zip(block.arguments, arguments, strict=True):
            argument.set_type(type)
            _convert_for_users(argument, wider(type))
    _update_signature(functions[TESTED])
    interface.wrap(module, functions[TESTED])
    return changed and module.operation.verify()


def _convert_for_users(value: Value, type: ir.Type) -> None:
    if value.type != type:
        converted = _converted(value, type)
        value.replace_all_uses_except(converted[-1].result, converted)


def _converted(value: Value, type: ir.Type) -> list[ir.Operation]:
    """The ops that convert a tensor, or the members of a tuple. The last gives the result."""
    if not isinstance(type, ir.TupleType):
        return [ir.Operation.create("stablehlo.convert", [type], [value]).operation]
    ops, members = [], []
    for i, (old, new) in enumerate(zip(*map(interface.members, (value.type, type)), strict=True)):
        ops.append(interface.member(value, i).owner.operation)
        ops += _converted(ops[-1].result, new) if old != new else []
        members.append(ops[-1].result)
    return [*ops, ir.Operation.create("stablehlo.tuple", [type], members).operation]


def _update_signature(function: ir.Operation) -> None:
    for block in function.regions[0]:
        results = block.operations[len(block.operations) - 1].operands
        signature = ir.FunctionType.get(
            [x.type for x in block.arguments], [x.type for x in results]
        )
        function.attributes["function_type"] = ir.TypeAttr.get(signature)
