"""Makes the module equal to the rewritten nodes, touching only what differs."""

from collections.abc import Sequence

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import Value
from hlo_opt.ir.types import Type
from hlo_opt.rewrite.firing import RuleError
from hlo_opt.rewrite.node import ARGUMENT, OPS, Node, Region, current


class _Types(dict[Type, ir.Type]):
    def __missing__(self, type: Type) -> ir.Type:
        self[type] = ir.Type.parse(type.text)
        return self[type]


class Writer:
    def __init__(self) -> None:
        self.created: list[Node] = []
        self._types = _Types()

    def write(self, functions: Sequence[Node], lifted: Sequence[Node]) -> bool:
        """Says whether anything changed."""
        for function in functions:
            self._update(function.regions[0])
        dead = [node for node in lifted if node.dead]
        for node in dead:
            for result in node.results:
                if result.forward is not None and (new := _value(current(result))) is not None:
                    _value(result).replace_all_uses_with(new)
        for node in reversed(dead):
            assert node.handle is not None
            node.handle.erase()
        return bool(dead)

    def _update(self, region: Region) -> None:
        waiting: list[Node] = []
        for node in region.nodes:
            if node.dead:
                continue
            if node.handle is None:
                waiting.append(node)
                continue
            if waiting:
                self._create(waiting, ir.InsertionPoint(node.handle))
                waiting = []
            for inner in node.regions:
                self._update(inner)
        if waiting:
            block = region.block
            assert block is not None
            count = len(block.operations)  # The last is then a terminator that was replaced.
            self._create(
                waiting, ir.InsertionPoint(block.operations[count - 1] if count else block)
            )

    def _create(self, nodes: Sequence[Node], point: ir.InsertionPoint) -> None:
        types = self._types
        for node in nodes:
            location = node.location
            try:
                attrs = OPS[node.op].encode(node.attrs) if node.op in OPS else node.attrs
                node.handle = ir.Operation.create(
                    node.op,
                    [types[result.type] for result in node.results],
                    [_value(current(operand)) for operand in node.operands],
                    {**attrs, **node.annotations},
                    regions=len(node.regions),
                    loc=location,
                    ip=point,
                )
            except Exception as error:
                problem = f"rule '{node.rule}' built a {node.op} that cannot exist"
                raise RuleError(problem, node) from error
            self.created.append(node)
            for index, region in enumerate(node.regions):
                arguments = [types[argument.type] for argument in region.arguments]
                region.block = ir.Block.create_at_start(
                    node.handle.regions[index], arguments, [location] * len(arguments)
                )
                self._update(region)


def to_module(function: Node) -> ir.Module:
    """A module whose `main` is a function of new nodes. It is not verified."""
    body = function.regions[0]
    arguments = ", ".join(f"%a{i}: {x.type}" for i, x in enumerate(body.arguments))
    results = ", ".join(result.type.text for result in body.results)
    inputs = [ir.Type.parse(argument.type.text) for argument in body.arguments]
    module = ir.Module.parse(f"func.func private @main({arguments}) -> ({results})")
    main = module.body.operations[0]
    del main.attributes["sym_visibility"]
    body.block = ir.Block.create_at_start(main.regions[0], inputs)
    Writer().write([function], [])
    return module


def _value(node: Node) -> Value:
    """The MLIR value, or None if the node never reached the module."""
    if node.op == ARGUMENT:
        block = node.region.block if node.region else None
        return None if block is None else block.arguments[node.index]
    handle = (node.owner or node).handle
    return None if handle is None else handle.results[node.index]
