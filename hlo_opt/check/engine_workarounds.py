"""Restates ops that an engine lacks, or gets wrong, in plainer ones."""

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import Value, hlo, walk
from hlo_opt.ir.constants import CONSTANT_OPS, Array, Literal, to_attribute
from hlo_opt.ir.types import ElementType, Type, element_type, type_from_mlir

_INDEX_OPERANDS = {
    "stablehlo.gather": slice(1, 2),
    "stablehlo.dynamic_slice": slice(1, None),
    "stablehlo.dynamic_update_slice": slice(2, None),
}


def restate(op: ir.Operation) -> None:
    _promote(op)
    _sign_indices(op)
    if op.name == "stablehlo.scatter":  # The interpreter of jaxlib 0.10 overwrites the inputs.
        with ir.InsertionPoint(op):
            for place, value in enumerate(list(op.operands)[: len(op.results)]):
                copy = ir.Operation.create("stablehlo.reshape", [value.type], [value])
                op.operands[place] = copy.result
    elif op.name == "stablehlo.compare" and "TOTALORDER" in str(op.attributes.get("compare_type")):
        with ir.InsertionPoint(op):  # The interpreter compares as if it were FLOAT.
            op.operands[0], op.operands[1] = map(_rank_in_total_order, list(op.operands))
        del op.attributes["compare_type"]
    elif op.name == "stablehlo.divide" and type_from_mlir(op.result.type).dtype.is_signed:
        _wrap_quotient(op)
    elif op.name == "stablehlo.convolution":  # That of jaxlib 0.10 multiplies before it widens.
        dtype = type_from_mlir(op.result.type).dtype
        with ir.InsertionPoint(op):
            for place, value in enumerate(list(op.operands)) if dtype.is_integer else ():
                op.operands[place] = convert(value, dtype)
    elif op.name == "stablehlo.dot_general" and type_from_mlir(op.operands[0].type).size == 0:
        with ir.InsertionPoint(op):  # The interpreter aborts on an empty sum.
            op.result.replace_all_uses_with(constant(0, type_from_mlir(op.result.type)))
        op.erase()


def _wrap_quotient(op: ir.Operation) -> None:
    """The interpreter gives 0 for the lowest integer over -1, where compilers wrap around."""
    x, y = op.operands
    with ir.InsertionPoint.after(op):
        minus_one = constant(-1, type_from_mlir(y.type))
        is_negation = hlo.compare(y, minus_one, hlo.ComparisonDirectionAttr.get("EQ"))
        wrapped = hlo.select(is_negation, hlo.negate(x), op.result)
    op.result.replace_all_uses_except(wrapped, wrapped.owner.operation)


def _rank_in_total_order(value: Value) -> Value:
    """A float's bits as an integer, with those of a negative one turned around."""
    if not (type := type_from_mlir(value.type)).dtype.is_float:
        return value
    type = type.with_dtype(element_type(f"i{type.dtype.bits}"))
    bits = hlo.bitcast_convert(_native(type), value)
    is_negative = hlo.compare(bits, constant(0, type), hlo.ComparisonDirectionAttr.get("LT"))
    return hlo.select(is_negative, hlo.xor(bits, constant(type.dtype.limits[1], type)), bits)


def constant(value: float | Array | None, type: Type) -> Value:
    array = np.broadcast_to(np.array(value, type.dtype.numpy), type.shape)
    attributes: dict[str, ir.Attribute] = {"value": to_attribute(array, type.dtype)}
    return ir.Operation.create("stablehlo.constant", [_native(type)], [], attributes).result


def _native(type: Type) -> ir.Type:
    return ir.Type.parse(type.text)


def inline_constants(module: ir.Module) -> None:
    for op in walk(module):
        if op.name in CONSTANT_OPS and not (type := type_from_mlir(op.result.type)).traits:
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


def convert(value: Value, dtype: ElementType) -> Value:
    type = type_from_mlir(value.type)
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
    wide = [type_from_mlir(result.type).dtype for result in op.results]
    places = [i for i in range(len(op.operands)) if (kind, i) != ("scatter", len(wide))]
    if kind == "select_and_scatter":
        block = op.regions[0].blocks[0]
        for argument in block.arguments:
            if (narrow := type_from_mlir(argument.type)).dtype is not wide[0]:
                argument.set_type(_native(narrow.with_dtype(wide[0])))
                with ir.InsertionPoint.at_block_begin(block):
                    back = convert(argument, narrow.dtype)
                argument.replace_all_uses_except(back, back.owner.operation)
    with ir.InsertionPoint(op):
        for count, place in enumerate(places):
            op.operands[place] = convert(op.operands[place], wide[count % len(wide)])


def _sign_indices(op: ir.Operation) -> None:
    """The reference interpreter reads a large unsigned index as negative."""
    count = len(op.results)
    places = (
        slice(count, count + 1) if op.name == "stablehlo.scatter" else _INDEX_OPERANDS.get(op.name)
    )
    for place in range(len(op.operands))[places] if places else ():
        index = op.operands[place]
        if (type := type_from_mlir(index.type)).dtype.is_unsigned:
            with ir.InsertionPoint(op):
                if type.dtype.bits == 64:
                    operands = [index, constant(2**62, type)]
                    index = ir.Operation.create("stablehlo.minimum", [index.type], operands).result
                op.operands[place] = convert(index, element_type("i64"))
