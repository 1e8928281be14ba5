"""Tells whether a run keeps the promise of `--fast-math=nnan,ninf`: no NaN, no infinity."""

from functools import partial, reduce

from jaxlib.mlir import ir

from hlo_opt.check.engine_workarounds import constant
from hlo_opt.check.engines import Side
from hlo_opt.check.prepare import TESTED
from hlo_opt.ir.bindings import Value, hlo
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.ir.types import element_type, tensor, type_from_mlir
from hlo_opt.rewrite.rule import FastMath

COUNT = tensor((), element_type("f32"))


def probe(side: Side, fast_math: FastMath) -> Side | None:
    """A copy whose one result is the number of forbidden elements."""
    if copy := side.variant("probe", partial(_count_forbidden, fast_math=fast_math)):
        copy.program = copy.program._replace(results=[COUNT])
    return copy


def _count_forbidden(module: ir.Module, fast_math: FastMath) -> bool:
    """Makes `main` give the number of forbidden elements among the values that it computes.

    It follows calls. Of a loop, a branch or any other region, it sees only what comes out.
    """
    functions = next(symbol_tables(module))
    counters: set[str] = set()

    def count_in(name: str, operands: list[Value]) -> Value:
        counter = f"count.in.{name}"
        if name not in counters:
            counters.add(name)
            copy = functions[name].clone(ir.InsertionPoint(module.body)).operation
            copy.attributes["sym_name"] = ir.StringAttr.get(counter)
            _return(copy, count_of(copy.regions[0].blocks[0]))
        callee: dict[str, ir.Attribute] = {"callee": ir.FlatSymbolRefAttr.get(counter)}
        return ir.Operation.create(
            "func.call", [ir.Type.parse(COUNT.text)], operands, callee
        ).result

    def count_of(block: ir.Block) -> Value:
        *ops, terminator = list(block)
        with ir.InsertionPoint(terminator):
            values = (*block.arguments, *(result for op in ops for result in op.results))
            counts = [_forbidden(part, fast_math) for value in values for part in _floats(value)]
            counts += [count_in(_callee(op), list(op.operands)) for op in ops if _callee(op)]
            return reduce(hlo.add, counts, constant(0, COUNT))

    main = list(functions["main"].regions[0].blocks[0])
    call = next(op for op in main if _callee(op))
    with ir.InsertionPoint(call):
        count = count_in(TESTED, list(call.operands))
    _return(functions["main"], count)
    for op in reversed(main[main.index(call) : -1]):
        op.erase()
    return True


def _callee(op: ir.OpView) -> str:
    is_call = op.operation.name == "func.call"
    return ir.FlatSymbolRefAttr(op.attributes["callee"]).value if is_call else ""


def _floats(value: Value) -> list[Value]:
    if not (type := type_from_mlir(value.type)).dtype.real.is_float or type.size <= 0:
        return []
    return [hlo.real(value), hlo.imag(value)] if type.dtype.is_complex else [value]


def _forbidden(value: Value, fast_math: FastMath) -> Value:
    is_nan = hlo.compare(value, value, hlo.ComparisonDirectionAttr.get("NE"))
    found = is_nan if FastMath.NINF not in fast_math else hlo.not_(hlo.is_finite(value))
    if FastMath.NNAN not in fast_math:
        found = hlo.xor(found, is_nan)
    type = type_from_mlir(value.type).with_dtype(COUNT.dtype)
    ones = hlo.convert(ir.Type.parse(type.text), found)
    dims = list(range(type.rank))
    numbers = hlo.DotDimensionNumbers.get([], [], dims, dims)
    return hlo.dot_general(ir.Type.parse(COUNT.text), ones, ones, numbers)


def _return(function: ir.Operation, value: Value) -> None:
    block = function.regions[0].blocks[0]
    block.operations[len(block.operations) - 1].erase()
    ir.Operation.create("func.return", [], [value], ip=ir.InsertionPoint(block))
    signature = ir.FunctionType.get([argument.type for argument in block.arguments], [value.type])
    function.attributes["function_type"] = ir.TypeAttr.get(signature)
    if "res_attrs" in function.attributes:
        del function.attributes["res_attrs"]
