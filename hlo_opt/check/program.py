"""A program as the checker holds it: bytes that any process can load, and its signatures."""

from dataclasses import dataclass

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import walk
from hlo_opt.ir.symbols import entry_points, symbol_tables
from hlo_opt.ir.types import Type, type_from_mlir
from hlo_opt.ir.writing import to_bytecode


@dataclass(frozen=True)
class Program:
    bytecode: bytes
    functions: dict[str, list[Type]]
    """The argument types of each entry point."""
    custom_calls: frozenset[str]

    @staticmethod
    def of(module: ir.Module) -> "Program":
        functions = {
            name: [type_from_mlir(argument.type) for argument in op.regions[0].blocks[0].arguments]
            for name, op in entries(module).items()
        }
        calls = [op for op in walk(module) if op.name == "stablehlo.custom_call"]
        targets = frozenset(ir.StringAttr(op.attributes["call_target_name"]).value for op in calls)
        return Program(to_bytecode(module), functions, targets)


def entries(module: ir.Module) -> dict[str, ir.Operation]:
    """The entry points with a body. Those of nested modules are named `1::main` and so on."""
    tables = filter(None, symbol_tables(module))
    return {
        f"{index}::{name}" if index else name: op
        for index, table in enumerate(tables)
        for name, op in entry_points(table).items()
        if len(op.regions[0].blocks)
    }
