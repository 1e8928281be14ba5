"""A program as the checker holds it: bytes that any process can load, and its signatures."""

from collections.abc import Iterable
from dataclasses import dataclass

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import new_context, walk
from hlo_opt.ir.symbols import entry_points, signature, symbol_tables
from hlo_opt.ir.types import Type
from hlo_opt.ir.writing import to_bytecode

Tensors = list[tuple[int, Type]]
"""The tensors in some arguments or results, each with the index of the one that holds it.

Inputs and results are numbered by this list, in which a tuple is flat and a token is left out.
"""


@dataclass(frozen=True)
class Program:
    bytecode: bytes
    functions: dict[str, list[Type]]
    """The argument types of each entry point."""
    tensors: dict[str, dict[str, Tensors]]
    """The tensors of each entry point, under "argument" and "result"."""
    custom_calls: frozenset[str]

    @staticmethod
    def of(module: ir.Module) -> "Program":
        signatures = {name: signature(op) for name, op in entries(module).items()}
        functions = {name: inputs for name, (inputs, _) in signatures.items()}
        tensors = {
            name: {"argument": tensors_in(inputs), "result": tensors_in(results)}
            for name, (inputs, results) in signatures.items()
        }
        calls = [op for op in walk(module) if op.name == "stablehlo.custom_call"]
        targets = frozenset(ir.StringAttr(op.attributes["call_target_name"]).value for op in calls)
        return Program(to_bytecode(module), functions, tensors, targets)

    @staticmethod
    def read(bytecode: bytes) -> "Program":
        with new_context(allow_unregistered=True):
            return Program.of(ir.Module.parse(bytecode))


def entries(module: ir.Module) -> dict[str, ir.Operation]:
    """The entry points with a body. Those of nested modules are named `1::main` and so on."""
    tables = filter(None, symbol_tables(module))
    return {
        f"{index}::{name}" if index else name: op
        for index, table in enumerate(tables)
        for name, op in entry_points(table).items()
        if len(op.regions[0].blocks)
    }


def tensors_in(types: Iterable[Type]) -> Tensors:
    leaves = ((index, leaf) for index, type in enumerate(types) for leaf in type.leaves)
    return [(index, leaf) for index, leaf in leaves if leaf.text.startswith("tensor")]
