"""Cuts ops out of a module, and mends what used them and what they used."""

import re
from collections.abc import Container, Iterable, Sequence

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.ir.bindings import Value, walk
from hlo_opt.ir.constants import CONSTANT_OPS, to_attribute
from hlo_opt.ir.symbols import is_private, symbol_name
from hlo_opt.ir.types import type_from_mlir

CALLS = {"func.call": "callee", "stablehlo.composite": "decomposition"}
_REFERENCES = CALLS | {"stablehlo.custom_call": "called_computations"}


def is_used(value: Value) -> bool:
    return any(True for _ in value.uses)


def block_of(function: ir.Operation) -> ir.Block:
    block: ir.Block = function.regions[0].blocks[0]
    return block


def ops_of(block: ir.Block) -> list[ir.Operation]:
    return [op.operation for op in block]


def callees(op: ir.Operation) -> list[str]:
    names = re.findall(r'@(?:"(.*?)"|([\w.$]+))', str(op.attributes.get(_REFERENCES[op.name])))
    return [quoted or bare for quoted, bare in names]


def zeros(native: ir.Type, before: ir.Operation) -> Value | None:
    """A new constant, if the type can have one."""
    type = type_from_mlir(native)
    if type.traits:
        return None
    try:
        zero = np.zeros((), type.dtype.numpy)
    except TypeError:
        return None
    value = to_attribute(np.broadcast_to(zero, type.shape), type.dtype)
    at = ir.InsertionPoint(before)
    return ir.Operation.create("stablehlo.constant", [native], [], {"value": value}, ip=at).result


class Surgery:
    """One change to a module. Only entries, the functions that nothing calls, change signature."""

    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self.called = self.find_called()
        self._released: set[Value] = set()
        self._invented: set[Value] = set()

    @property
    def functions(self) -> list[ir.Operation]:
        found, pending = [], [self.module.operation]
        for table in pending:
            ops = ops_of(block_of(table))
            found += [op for op in ops if op.name == "func.func" and len(op.regions[0].blocks)]
            pending += [op for op in ops if op.name == "builtin.module"]
        return found

    @property
    def entries(self) -> list[ir.Operation]:
        return [function for function in self.functions if self._is_entry(function)]

    @property
    def ops(self) -> list[ir.Operation]:
        """Those in functions, each before what it holds, and no terminator."""
        return [op for f in self.functions for op in walk(f)[1:] if not op.name.endswith(".return")]

    def find_called(self) -> set[str]:
        return {name for op in walk(self.module) if op.name in _REFERENCES for name in callees(op)}

    def _is_entry(self, op: ir.Operation | None) -> bool:
        return op is not None and op.name == "func.func" and symbol_name(op) not in self.called

    def stand_in(self, type: ir.Type, at: ir.Operation) -> Value | None:
        """Some value to use at an op: in an entry, a new argument."""
        if self._is_entry(at.parent):
            argument = at.block.add_argument(type, ir.Location.unknown())
            self._invented.add(argument)
            return argument
        return next((a for a in at.block.arguments if a.type == type), None) or zeros(type, at)

    def _replace(self, old: Iterable[Value], new: Sequence[Value], at: ir.Operation) -> bool:
        """Each value by its counterpart if that has its type, or else by a stand-in."""
        for index, value in enumerate(old):
            if is_used(value):
                fits = index < len(new) and new[index] is not None and new[index].type == value.type
                if (other := new[index] if fits else self.stand_in(value.type, at)) is None:
                    return False
                value.replace_all_uses_with(other)
        return True

    def remove(self, op: ir.Operation, replacements: Sequence[Value] = ()) -> None:
        """The op stays if nothing can stand in for a result."""
        if self._replace(op.results, replacements, op):
            self._released.update(value for inner in walk(op) for value in inner.operands)
            op.erase()

    def splice(self, op: ir.Operation, blocks: Iterable[ir.Block]) -> None:
        """Moves the ops of some blocks into the place of an op, fed by its operands."""
        returned: list[Value] = []
        for block in filter(ops_of, blocks):
            if not self._replace(block.arguments, list(op.operands), op):
                return
            *body, terminator = ops_of(block)
            for inner in body:
                inner.move_before(op)
            returned = list(terminator.operands)
            self._released.update(returned)
        self.remove(op, returned)

    def drop_results(self, function: ir.Operation, dropped: Container[int]) -> None:
        """With all that only they need."""
        *body, terminator = ops_of(block_of(function))
        unwanted = set(terminator.operands)
        self.set_signature(function, results=dropped)
        for op in reversed(body):
            if unwanted.intersection(op.results) and not any(map(is_used, op.results)):
                unwanted.update(value for inner in walk(op) for value in inner.operands)
                op.erase()

    def set_signature(
        self,
        function: ir.Operation,
        arguments: Container[int] = (),
        results: Container[int] = (),
        added: Sequence[Value] = (),
    ) -> None:
        """Drops the unused ones of these `arguments` and these `results`, and adds results."""
        block = block_of(function)
        terminator = block.operations[len(block.operations) - 1]
        values = [*terminator.operands, *added]
        outputs = [i for i in range(len(values)) if i not in results]
        at = ir.InsertionPoint(terminator)
        ir.Operation.create("func.return", [], [values[i] for i in outputs], ip=at)
        terminator.erase()
        inputs = [i for i, a in enumerate(block.arguments) if i not in arguments or is_used(a)]
        for index in sorted({*range(len(block.arguments))} - {*inputs}, reverse=True):
            block.erase_argument(index)

        types = [a.type for a in block.arguments], [values[i].type for i in outputs]
        function.attributes["function_type"] = ir.TypeAttr.get(ir.FunctionType.get(*types))
        for key, kept in (("arg_attrs", inputs), ("res_attrs", outputs)):
            if key in function.attributes:
                old = dict(enumerate(ir.ArrayAttr(function.attributes[key])))
                new = [old.get(i, ir.DictAttr.get({})) for i in kept]
                function.attributes[key] = ir.ArrayAttr.get(new)

    def close(self) -> None:
        """What lost its last user becomes a result or an entry, so that no compiler skips it."""
        if not self._released and not self._invented and self.called == self.find_called():
            return
        for op in self.ops:
            if op.name in CONSTANT_OPS and self._is_stranded(op.result):
                op.erase()
        was_called, self.called = self.called, self.find_called()
        for function in self.entries:
            block = block_of(function)
            *body, terminator = ops_of(block)
            if not body and self._released and symbol_name(function) != "main":
                function.erase()
                continue
            if symbol_name(function) in was_called and is_private(function):
                del function.attributes["sym_visibility"]
            self.set_signature(
                function,
                {i for i, value in enumerate(block.arguments) if value in self._invented},
                {i for i, value in enumerate(terminator.operands) if value in self._invented},
                [value for op in body for value in op.results if self._is_stranded(value)],
            )

    def _is_stranded(self, value: Value) -> bool:
        return value in self._released and not is_used(value)
