"""Turns one of StableHLO's test programs into a function, its inputs and its expected results.

Such a program takes no arguments: it calls `@inputs` and `@expected`, and compares with `@check.*`
custom calls. A compiler would fold most of it away.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.ir.bindings import new_context, run_native
from hlo_opt.ir.constants import Array, literal_of
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.ir.types import type_from_mlir

CONSTANT = "stablehlo.constant"


@dataclass(frozen=True)
class Case:
    text: str
    """A module whose `@main` takes the inputs and returns the values that were checked."""
    inputs: list[Array]
    expected: list[Array]
    checks: list[str]
    """How each result was compared, such as `check.expect_close`."""


def load(path: Path) -> Case:
    """Raises ValueError if the program is not of the kind described above."""
    with new_context(), ir.Location.unknown():
        try:
            module = ir.Module.parse(path.read_text())
        except ir.MLIRError as error:
            raise ValueError(error.error_diagnostics[0].message) from None
        functions = next(symbol_tables(module))
        if "main" not in functions:
            raise ValueError("it has no @main")
        block = functions["main"].regions[0].blocks[0]
        ops = [op.operation for op in block.operations]

        checks = [op for op in ops if _symbol(op, "call_target_name").startswith("check.")]
        if not checks or len(block.arguments) or any(len(op.operands) != 2 for op in checks):
            raise ValueError("@main must take no arguments, and check pairs of values")
        names = [_symbol(op, "call_target_name") for op in checks]
        pairs = [sorted(op.operands, key=_is_expected) for op in checks]
        expected = [_known(wanted, functions) for _, wanted in pairs]
        with ir.InsertionPoint(ops[-1]):
            result = ir.Operation.create("func.return", operands=[actual for actual, _ in pairs])

        sources = [op for op in ops if _symbol(op, "callee").startswith("inputs")]
        # Scalars beside real inputs are parameters of the op under test, such as an init value.
        sources += [
            op
            for op in ops
            if op.name == CONSTANT and (not sources or type_from_mlir(op.result.type).rank)
        ]
        values = [value for op in sources for value in op.results]
        inputs = [_known(value, functions) for value in values]
        for value in values:
            value.replace_all_uses_with(block.add_argument(value.type, ir.Location.unknown()))
        unused = [op for op in ops if _symbol(op, "callee").startswith("expected")]
        for op in [ops[-1], *checks, *sources, *unused]:
            if not any(list(value.uses) for value in op.results):
                op.erase()

        attributes = functions["main"].attributes
        types = [a.type for a in block.arguments], [value.type for value in result.operands]
        attributes["function_type"] = ir.TypeAttr.get(ir.FunctionType.get(*types))
        for name in ("arg_attrs", "res_attrs"):
            if name in attributes:
                del attributes[name]
        run_native(module, "symbol-dce", verify=True)
        return Case(str(module), inputs, expected, names)


def _symbol(op: ir.Operation, attribute: str) -> str:
    if op.name not in ("func.call", "stablehlo.custom_call") or attribute not in op.attributes:
        return ""
    return str(op.attributes[attribute]).strip('@"')


def _producer(value: Any) -> ir.Operation:
    return ir.OpResult(value).owner.operation


def _is_expected(value: Any) -> bool:
    return _symbol(_producer(value), "callee").startswith("expected")


def _known(value: Any, functions: dict[str, ir.Operation]) -> Array:
    """The elements of a constant, which may be what a call returns."""
    op = _producer(value)
    if callee := _symbol(op, "callee"):
        *_, last = functions[callee].regions[0].blocks[0].operations
        return _known(last.operands[ir.OpResult(value).result_number], functions)
    array = literal_of(op).array if op.name == CONSTANT else None
    if array is None:
        raise ValueError(f"an input or expected value comes from {op.name}, not from a constant")
    return np.array(array)
