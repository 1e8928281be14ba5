"""Reads functions into nodes, looking at each op once."""

from collections.abc import Hashable
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import Value
from hlo_opt.ir.types import Type, type_from_mlir
from hlo_opt.rewrite.merging import digest
from hlo_opt.rewrite.node import ARGUMENT, NO_TYPE, OPS, Node, Region


class Unliftable(Exception):
    """A function has branches between blocks, or uses a value before it defines it."""


class _Types(dict[ir.Type, Type]):
    def __missing__(self, native: ir.Type) -> Type:
        self[native] = type_from_mlir(native)
        return self[native]


class _Annotations(dict[tuple[str, ...], list[str]]):
    """For an op's name and those of its attributes, the ones that are not the op's own."""

    def __missing__(self, key: tuple[str, ...]) -> list[str]:
        op, *names = key
        is_own = OPS[op].is_own if op in OPS else lambda name: "." not in name
        self[key] = [name for name in names if not is_own(name)]
        return self[key]


class Lifter:
    def __init__(self) -> None:
        self.lifted: list[Node] = []
        """Every op, after those whose results it uses."""
        self.annotated = False
        self._values: dict[Value, Node] = {}
        self._types = _Types()
        self._annotations = _Annotations()
        self._first_of_kind: dict[Hashable, Node] = {}

    def function(self, op: ir.Operation) -> Node:
        start = len(self.lifted)
        try:
            function = Node(op.name, (), [], None, (self._region(op.regions[0]),))
        except (KeyError, Unliftable):
            del self.lifted[start:]
            raise Unliftable from None
        finally:
            self._values.clear()
        function.handle = function.origin = op
        function.regions[0].owner = function
        return function

    def _region(self, native: ir.Region) -> Region:
        if len(native.blocks) != 1:
            raise Unliftable
        block = native.blocks[0]
        values, types, lifted = self._values, self._types, self.lifted
        region = Region([Node(ARGUMENT, (), [types[a.type]]) for a in block.arguments], [])
        region.block = block
        values.update(zip(block.arguments, region.arguments, strict=True))
        for view in block:
            op = view.operation
            operands = tuple([values[value] for value in op.operands])
            for operand in operands:
                operand.uses += 1
                if operand.owner is not None:
                    operand.owner.uses += 1
            results = op.results
            if len(results) == 1 and not op.regions:  # As nearly all are.
                node = Node(op.name, operands, (types[(result := results[0]).type],), None)
                values[result] = node
                lifted.append(node)
            else:
                node = self._compound(op, operands, region)
            node.handle = node.origin = op
            node.region = region
            self._read_attributes(node, op)
            region.nodes.append(node)
        return region

    def _compound(self, op: ir.Operation, operands: tuple[Node, ...], region: Region) -> Node:
        place = len(self.lifted)  # An op goes before what it holds, which is erased first.
        regions, results = tuple([self._region(inner) for inner in op.regions]), list(op.results)
        node = Node(op.name, operands, [self._types[r.type] for r in results], None, regions)
        for value, result in zip(results, node.results, strict=True):
            self._values[value] = result
            result.region = region
        for inner in regions:
            inner.owner = node
        self.lifted.insert(place, node)
        return node

    def _read_attributes(self, node: Node, op: ir.Operation) -> None:
        """Ops with the same type and attributes share what the first of them was found to have."""
        attributes = op.attributes
        names = attributes.keys()
        try:
            kind = node.op, node.type, *names, *[attributes[name] for name in names]
        except TypeError:  # The bindings cannot read one of them.
            kind = None
        if first := self._first_of_kind.get(kind):
            node.describe_as(first)
            return
        if names := self._annotations[node.op, *names]:
            node.annotations = {name: _annotation(op, name) for name in names}
            self.annotated = True
        if kind and node.op in OPS and node.type is not NO_TYPE:
            node.digest = digest(node)
            if node.digest is not node:
                self._first_of_kind[kind] = node


def _annotation(op: ir.Operation, name: str) -> Any:
    try:
        return op.attributes[name]
    except TypeError:  # It cannot be read, so it cannot be carried either.
        return None
