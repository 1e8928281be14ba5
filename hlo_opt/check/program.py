"""A program as the checker holds it: bytes that any process can load, and its signatures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.ir.attributes import attribute_value
from hlo_opt.ir.bindings import new_context, walk
from hlo_opt.ir.symbols import entry_points, signature, symbol_tables
from hlo_opt.ir.types import Type
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.rewrite.lineage import SPECIALIZATION_OF

_FIXED = "hlo_opt.fixed_at"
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
    assertions: list[str]
    """The messages of the shape assertions, which name the symbolic sizes."""
    fixed: dict[str, dict[int, tuple[int]]]
    """For each entry point, the values that a pass has fixed for scalar arguments."""
    origins: dict[str, str]
    """For each entry point that is a specialisation, the one that it replaces."""
    has_shape_ops: bool

    @staticmethod
    def of(module: ir.Module) -> "Program":
        signatures = {name: signature(op) for name, op in entries(module).items()}
        functions = {name: inputs for name, (inputs, _) in signatures.items()}
        tensors = {
            name: {"argument": tensors_in(inputs), "result": tensors_in(results)}
            for name, (inputs, results) in signatures.items()
        }
        ops = walk(module)
        has_shape_ops = any(is_shape_op(op.name) for op in ops)
        calls = [op for op in ops if op.name == "stablehlo.custom_call"]
        targets = frozenset(ir.StringAttr(op.attributes["call_target_name"]).value for op in calls)
        assertions = [str(m) for op in calls if (m := _attribute(op, "error_message"))]
        fixed, origins = {}, {}
        for name, op in entries(module).items():
            rows = enumerate(_attribute(op, "arg_attrs") or ())
            fixed[name] = {i: (row[_FIXED],) for i, row in rows if _FIXED in row}
            origins[name] = _attribute(op, SPECIALIZATION_OF)
        return Program(
            to_bytecode(module),
            functions,
            tensors,
            targets,
            assertions,
            fixed,
            origins,
            has_shape_ops,
        )

    def versions_of(self, name: str) -> Iterator["Program"]:
        """This program, or else one for each specialisation of an entry point, under its name."""
        copies = [copy for copy, origin in self.origins.items() if origin == name]
        if name in self.functions or not copies:
            yield self
        for copy in () if name in self.functions else copies:
            with new_context(allow_unregistered=True):
                module = ir.Module.parse(self.bytecode)
                entries(module)[copy].attributes["sym_name"] = ir.StringAttr.get(name)
                renamed = Program.of(module)
            yield renamed

    @staticmethod
    def read(bytecode: bytes) -> "Program":
        with new_context(allow_unregistered=True):
            return Program.of(ir.Module.parse(bytecode))


def is_shape_op(name: str) -> bool:
    return (
        name.startswith(("arith.", "cf.assert", "flow.tensor.tie_shape", "shape.", "tensor."))
        and name != "arith.constant"
    )


def _attribute(op: ir.Operation, name: str) -> Any:
    return attribute_value(op.attributes[name]) if name in op.attributes else None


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
