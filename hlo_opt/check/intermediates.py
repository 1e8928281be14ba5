"""Lists the values that a function computes, and makes it return them. This runs in the worker."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.check.prepare import Bound, set_results, static_main
from hlo_opt.check.program import tensors_in
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import Value, new_context, walk
from hlo_opt.ir.constants import CONSTANT_OPS, Literal
from hlo_opt.ir.diagnostics import Position, native_errors, position_of
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.ir.types import Type, type_from_mlir

MAX_OPS = 30_000
MAX_ELEMENTS = 1 << 25
"""Of one value."""
_SKIPPED = CONSTANT_OPS | {"stablehlo.reshape", "stablehlo.broadcast_in_dim", "stablehlo.broadcast"}


class Intermediate(NamedTuple):
    op: str
    """Nothing for an argument."""
    form: int
    """A hash of the op with its attributes, and with the constants that it is given."""
    operand_types: tuple[Type, ...]
    type: Type
    operands: tuple[int, ...]
    """The listed values that it is computed from, through any that are not listed."""
    position: Position | None = None
    call: Position | None = None
    """The call in the entry point that leads to it."""


class Survey(NamedTuple):
    values: list[Intermediate]
    """Each comes after its operands."""
    roots: tuple[int, ...]
    """Those that make up the result."""


def survey(bytecode: bytes, name: str, types: Sequence[Type], bind: Bound, result: int) -> Survey:
    """The values that one result depends on. Of a loop or a branch, only what comes out."""
    with new_context(allow_unregistered=True), native_errors():
        return _list(static_main(bytecode, name, types, bind), result)[0]


def expose(module: ir.Module, result: int, numbers: range) -> None:
    """Makes `main` give these values of its survey."""
    handles = _list(module, result)[1]
    set_results(next(symbol_tables(module))["main"], [handles[i] for i in numbers])


def _list(module: ir.Module, result: int) -> tuple[Survey, list[Value]]:
    *ops, (end, _) = _inline(module)
    returned = list(end.operands)
    root = returned[tensors_in([value.type for value in returned])[result][0]]
    needed, live = {root}, []
    for op, call in reversed(ops):
        if not needed.isdisjoint(op.results):
            operands = [operand for inner in walk(op) for operand in inner.operands]
            needed.update(operands)
            live.append((op, call, operands))

    values: list[Intermediate] = []
    handles: list[Value] = []
    sources: dict[Value, tuple[int, ...]] = {}

    def add(handle: Value, value: Intermediate) -> None:
        sources[handle] = value.operands
        if 0 < value.type.size <= MAX_ELEMENTS and value.op not in _SKIPPED:
            sources[handle] = (len(values),)
            values.append(value)
            handles.append(handle)

    for argument in next(symbol_tables(module))["main"].regions[0].blocks[0].arguments:
        if argument in needed:
            add(argument, Intermediate("", 0, (), type_from_mlir(argument.type), ()))
    for op, call, operands in reversed(live):
        inputs = tuple(dict.fromkeys(i for operand in operands for i in sources.get(operand, ())))
        form, position = 0 if op.name in _SKIPPED else _form(op), position_of(op.location)
        types = tuple(type_from_mlir(operand.type) for operand in op.operands)
        for handle in filter(needed.__contains__, op.results):
            type = type_from_mlir(handle.type)
            add(handle, Intermediate(op.name, form, types, type, inputs, position, call))
    return Survey(values, sources[root]), handles


def _form(op: ir.Operation) -> int:
    attributes = [(name, str(op.attributes[name])) for name in op.attributes]
    inner = [each.name for each in walk(op)]
    return zlib.crc32(repr((inner, attributes, list(map(_constant, op.operands)))).encode())


def _constant(value: Value) -> object:
    """A splat's element or a checksum, if the value is a constant in some shape."""
    while isinstance(value, ir.OpResult) and (op := value.owner.operation).name in _SKIPPED:
        if op.name in CONSTANT_OPS:
            literal = Literal(type_from_mlir(value.type), op)
            if not literal.type.is_plain or literal.array is None:
                return None
            return zlib.crc32(literal.array.tobytes()) if literal.splat is None else literal.splat
        value = op.operands[0]
    return None


def _inline(module: ir.Module) -> list[tuple[ir.Operation, Position | None]]:
    """Inlines the calls of `main`, and gives its ops, each with the place of its outermost call."""
    functions = next(symbol_tables(module))
    last_first = reversed(list(functions["main"].regions[0].blocks[0]))
    pending: list[tuple[ir.Operation, Position | None]] = [
        (op.operation, None) for op in last_first
    ]
    ops = []
    for _ in range(MAX_OPS):
        op, call = pending.pop()
        if op.name != "func.call":
            ops.append((op, call))
            if not pending:
                return ops
            continue
        callee = functions[ir.FlatSymbolRefAttr(op.attributes["callee"]).value]
        copy = callee.clone(ir.InsertionPoint(module.body)).operation
        body = copy.regions[0].blocks[0]
        *inner, end = (each.operation for each in list(body))
        for argument, operand in zip(body.arguments, op.operands, strict=True):
            argument.replace_all_uses_with(operand)
        for each in inner:
            each.move_before(op)
        for old, new in zip(op.results, end.operands, strict=True):
            old.replace_all_uses_with(new)
        pending += [(each, call or position_of(op.location)) for each in reversed(inner)]
        op.erase()
        copy.erase()
    raise CannotCheck("it has too many ops")
