"""Reads a module into nodes, looking at each op once."""

from collections.abc import Hashable, Mapping
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.ir.attributes import decode, symbols_in
from hlo_opt.ir.bindings import Value, walk
from hlo_opt.ir.constants import CONSTANT_OPS, Literal, read_entry
from hlo_opt.ir.types import Type, type_from_mlir
from hlo_opt.rewrite.function import FUNCTION, MODULE, Function
from hlo_opt.rewrite.merging import digest
from hlo_opt.rewrite.node import ARGUMENT, NONE, Node, Region
from hlo_opt.rewrite.schema import OPS


class _Unliftable(Exception):
    """A function has branches between blocks, or uses a value before it defines it."""


class _Types(dict[ir.Type, Type]):
    def __missing__(self, native: ir.Type) -> Type:
        self[native] = type_from_mlir(native)
        return self[native]


class Lifter:
    def __init__(self, module: ir.Module) -> None:
        self.lifted: list[Node] = []
        """Every op, after those whose results it uses, and before those that it holds."""
        self.modules: list[Node] = []
        self.referrers: list[Node] = []
        """The ops whose attributes may refer to functions."""
        self.skipped: list[Function] = []
        """The functions whose bodies could not be lifted."""
        self.pinned: set[str] = set()
        """The names that those, and other ops whose regions are not lifted, refer to."""
        self.annotated = False
        self._values: dict[Value, Node] = {}
        self._types, self._count = _Types(), 0
        self._first_of_kind: dict[Hashable, Node] = {}
        self._global(module.operation, {})

    def _global(self, op: ir.Operation, table: dict[str, Function]) -> Node:
        """A module, or an op directly in one."""
        node = (Function if op.name == FUNCTION else Node)(op.name, (), [])
        node.handle = node.origin = op
        node.pure, node.ordinal = False, (-2,)  # A function comes before any op.
        self._describe(node, op)
        self.lifted.append(node)
        if isinstance(node, Function):
            node.table, table[node.name] = table, node
        if node.op == MODULE:
            self.modules.append(node)
            block, table = op.regions[0].blocks[0], {}
            node.regions = (Region([], [self._global(inner.operation, table) for inner in block]),)
            node.regions[0].block = block
            for inner in node.regions[0].nodes:
                inner.region = node.regions[0]
        elif not (isinstance(node, Function) and self._body(node, op)):
            for hidden in walk(op)[1:]:
                self.pinned.update(symbols_in(list(_attributes(hidden).values())))
        for region in node.regions:
            region.owner = node
        return node

    def _body(self, function: Function, op: ir.Operation) -> bool:
        ops, referrers = len(self.lifted), len(self.referrers)
        try:
            function.regions = (self._region(op.regions[0]),)
        except (KeyError, _Unliftable):
            del self.lifted[ops:], self.referrers[referrers:]
            self.skipped += [function] if len(op.regions[0].blocks) else []
            return False
        finally:
            self._values.clear()
        for argument in function.body.arguments:
            argument.site = argument.handle.location
        return True

    def _region(self, native: ir.Region) -> Region:
        if len(native.blocks) != 1:
            raise _Unliftable
        block, nodes = native.blocks[0], list[Node]()
        values, types, lifted = self._values, self._types, self.lifted
        arguments = list(block.arguments)
        region = Region([Node(ARGUMENT, (), [types[a.type]]) for a in arguments], nodes)
        region.block = block
        for argument, node in zip(arguments, region.arguments, strict=True):
            values[argument], node.handle = node, argument
        for view in block:
            op = view.operation
            used, results = op.operands, op.results  # Iterating over these is slower than indexing.
            operands = tuple([values[used[index]] for index in range(len(used))])
            if len(results) == 1 and not op.regions:  # As nearly all are.
                node = Node(op.name, operands, (types[(result := results[0]).type],))
                values[result] = node
                lifted.append(node)
            else:
                node = self._compound(op, operands, region)
            for index, operand in enumerate(operands):
                operand.used_by.append((node, index))
                operand.uses += 1
                if operand.owner is not None:
                    operand.owner.uses += 1
            self._count += 1
            node.handle = node.origin = op
            node.region, node.ordinal = region, (self._count,)
            self._describe(node, op)
            nodes.append(node)
        return region

    def _compound(self, op: ir.Operation, operands: tuple[Node, ...], region: Region) -> Node:
        place = len(self.lifted)
        regions, results = tuple([self._region(inner) for inner in op.regions]), list(op.results)
        node = Node(op.name, operands, [self._types[r.type] for r in results], NONE, regions)
        for value, result in zip(results, node.results, strict=True):
            self._values[value] = result
            result.region = region
        for inner in regions:
            inner.owner = node
        self.lifted.insert(place, node)
        return node

    def _describe(self, node: Node, op: ir.Operation) -> None:
        """Ops with the same type and attributes share what was decoded for the first of them."""
        natives = _attributes(op) if op.attributes else NONE
        kind = node.op, node.type, *natives.items()
        if first := self._first_of_kind.get(kind):
            node.attrs, node.annotations, node.digest = first.attrs, first.annotations, first.digest
        else:
            self._decode(node, natives)
            if len(node.results) == 1 and (found := digest(node)) is not node:
                node.digest, self._first_of_kind[kind] = found, node
        if node.annotations or (natives and node.op not in OPS):
            self.referrers.append(node)

    def _decode(self, node: Node, natives: Mapping[str, Any]) -> None:
        if node.op in CONSTANT_OPS or node.op == "sdy.constant":
            node.attrs = {"value": Literal(node.type, natives["value"])}
        elif node.op in OPS:
            node.attrs = OPS[node.op].decode(natives)
        else:
            is_global = node.op in (FUNCTION, MODULE)
            node.attrs = {n: decode(a) for n, a in natives.items() if is_global or "." not in n}
        if names := [name for name in natives if name not in node.attrs]:
            node.annotations, self.annotated = {name: decode(natives[name]) for name in names}, True


def _attributes(op: ir.Operation) -> dict[str, Any]:
    attributes = op.attributes
    return {name: read_entry(attributes, name) for name in attributes.keys()}  # noqa: SIM118
