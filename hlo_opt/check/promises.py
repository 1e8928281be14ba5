"""Tells whether a run keeps the promise of `--fast-math=nnan,ninf`: no NaN, no infinity."""

from jaxlib.mlir import ir

from hlo_opt.check.plain import constant
from hlo_opt.check.prepare import TESTED, Prepared
from hlo_opt.ir.bindings import Value, hlo, new_context
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.ir.types import element_type, tensor, type_from_mlir
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.rewrite.rule import FastMath

_COUNT = tensor((), element_type("f32"))


def probe(program: Prepared, fast_math: FastMath) -> Prepared:
    """A program that counts the forbidden elements among the values of the tested function.

    It does not look inside regions and callees, only at what comes out of them.
    """
    with new_context():
        module = ir.Module.parse(program.bytecode)
        functions = next(symbol_tables(module))
        block = functions[TESTED].regions[0].blocks[0]
        *ops, terminator = list(block)
        with ir.InsertionPoint(terminator):
            count = constant(0, _COUNT)
            for value in (*block.arguments, *(result for op in ops for result in op.results)):
                if (type := type_from_mlir(value.type)).dtype.real.is_float and type.size > 0:
                    for part in (
                        (hlo.real(value), hlo.imag(value)) if type.dtype.is_complex else (value,)
                    ):
                        count = hlo.add(count, _forbidden(part, fast_math))
        _return(functions[TESTED], count)

        main = list(functions["main"].regions[0].blocks[0])
        call = next(op for op in main if op.operation.name == "func.call")
        with ir.InsertionPoint(call):
            callee = {"callee": call.attributes["callee"]}
            counted = ir.Operation.create("func.call", [count.type], list(call.operands), callee)
        _return(functions["main"], counted.result)
        for op in reversed(main[main.index(call) : -1]):
            op.erase()
        return program._replace(bytecode=to_bytecode(module), results=[_COUNT])


def _forbidden(value: Value, fast_math: FastMath) -> Value:
    is_nan = hlo.compare(value, value, hlo.ComparisonDirectionAttr.get("NE"))
    found = is_nan if FastMath.NINF not in fast_math else hlo.not_(hlo.is_finite(value))
    if FastMath.NNAN not in fast_math:
        found = hlo.xor(found, is_nan)
    type = type_from_mlir(value.type).with_dtype(_COUNT.dtype)
    ones = hlo.convert(ir.Type.parse(type.text), found)
    dims = list(range(type.rank))
    numbers = hlo.DotDimensionNumbers.get([], [], dims, dims)
    return hlo.dot_general(ir.Type.parse(_COUNT.text), ones, ones, numbers)


def _return(function: ir.Operation, value: Value) -> None:
    block = function.regions[0].blocks[0]
    block.operations[len(block.operations) - 1].erase()
    ir.Operation.create("func.return", [], [value], ip=ir.InsertionPoint(block))
    signature = ir.FunctionType.get([argument.type for argument in block.arguments], [value.type])
    function.attributes["function_type"] = ir.TypeAttr.get(signature)
    if "res_attrs" in function.attributes:
        del function.attributes["res_attrs"]
