"""Makes the module equal to the nodes, touching only what differs."""

from collections.abc import Sequence
from functools import cache

from jaxlib.mlir import ir

from hlo_opt.ir.attributes import encode
from hlo_opt.ir.bindings import Value
from hlo_opt.ir.iree_dialects import IREE_PREFIXES
from hlo_opt.rewrite.firing import RuleError
from hlo_opt.rewrite.function import FUNCTION, MODULE
from hlo_opt.rewrite.node import ARGUMENT, Node, Region
from hlo_opt.rewrite.schema import OPS


class Writer:
    def __init__(self, written: list[Node]) -> None:
        self.written = written
        """The ops that the module has: each after its operands, and before what it holds."""
        self.rewired: set[Node] = set()
        self.relabelled: set[Node] = set()
        """The ops with other operands than in the module, and those with other attributes."""
        self.retyped: set[Node] = set()
        self.created: list[Node] = []
        self._native = cache(lambda type: ir.Type.parse(type.text))

    def write(self, body: Region) -> None:
        """Nothing is erased before all else is written."""
        before, self.written = self.written, []
        self._surplus: list[tuple[ir.Block, int]] = []
        for value in self.retyped:
            if (value.owner or value).handle is not None and not (value.owner or value).dead:
                _value(value).set_type(self._native(value.type))
        self._update(body)
        for node in reversed(before):
            if node.dead:
                node.handle.erase()
        for block, count in self._surplus:
            for index in reversed(range(count)):
                block.erase_argument(index)
        self.rewired, self.relabelled, self.retyped = set(), set(), set()

    def _update(self, region: Region) -> None:
        waiting: list[Node] = []
        for node in region.nodes:
            if node.dead:
                continue
            if (op := node.handle) is None:
                waiting.append(node)
                continue
            if waiting:
                self._create(waiting, ir.InsertionPoint(op))
                waiting = []
            self.written.append(node)
            if node in self.rewired:
                operands = op.operands
                for index, operand in enumerate(node.operands):
                    operands[index] = _value(operand)
            if node in self.relabelled:
                self._relabel(node, op)
            for inner in node.regions:
                self._update(inner)
        if waiting and (block := region.block) is not None:
            count = len(block.operations)  # The last is then a terminator that was replaced.
            is_open = not count or (region.owner and region.owner.op == MODULE)
            end = block if is_open else block.operations[count - 1]
            self._create(waiting, ir.InsertionPoint(end))

    def _relabel(self, node: Node, op: ir.Operation) -> None:
        attributes = self._attributes(node)
        for name in set(op.attributes) - attributes.keys():
            del op.attributes[name]
        for name, attribute in attributes.items():
            op.attributes[name] = attribute
        if node.op == FUNCTION and node.regions and (block := node.regions[0].block) is not None:
            # The bindings can add an argument only at the end, so all are made anew.
            self._surplus.append((block, len(block.arguments)))
            for argument in node.regions[0].arguments:
                new = block.add_argument(self._native(argument.type), argument.location)
                if argument.handle is not None:
                    argument.handle.replace_all_uses_with(new)
                argument.handle = new

    def _attributes(self, node: Node) -> dict[str, ir.Attribute]:
        if node.op in OPS:
            natives, others = OPS[node.op].encode(node.attrs), node.annotations
        else:
            natives, others = {}, {**node.attrs, **node.annotations}
        natives |= {name: encode(value) for name, value in others.items()}
        if node.op == FUNCTION and node.regions:
            sides = node.regions[0].arguments, node.regions[0].results
            inputs, results = ([self._native(x.type) for x in side] for side in sides)
            natives["function_type"] = ir.TypeAttr.get(ir.FunctionType.get(inputs, results))
        return natives

    def _create(self, nodes: Sequence[Node], point: ir.InsertionPoint) -> None:
        for node in nodes:
            location = node.location
            if node.op.startswith(IREE_PREFIXES):
                location.context.allow_unregistered_dialects = True
            try:
                op = ir.Operation.create(
                    node.op,
                    [self._native(result.type) for result in node.results],
                    [_value(operand) for operand in node.operands],
                    self._attributes(node),
                    regions=len(node.regions) or int(node.op == FUNCTION),
                    loc=location,
                    ip=point,
                ).operation
            except Exception as error:
                maker = f"rule '{node.rule}'" if node.rule else "it"
                raise RuleError(f"{maker} built a {node.op} that cannot exist", node) from error
            node.handle = node.origin = op
            self.written.append(node)
            self.created.append(node)
            for index, region in enumerate(node.regions):
                region.block = ir.Block.create_at_start(op.regions[index])
                for x in region.arguments:
                    x.handle = region.block.add_argument(self._native(x.type), x.site or location)
                self._update(region)


def to_module(body: Region, *others: Node) -> ir.Module:
    """A module whose `main` has this body of new nodes, beside other new functions. Unverified."""
    module = ir.Module.create()
    top = Region([], [Node(FUNCTION, (), [], {"sym_name": "main"}, (body,)), *others])
    top.block = module.body
    Writer([]).write(top)
    return module


def _value(node: Node) -> Value:
    if (op := node.owner or node).dead or op.handle is None:  # MLIR would crash on it.
        raise RuleError(f"{op} is used, but is not in the program at that point", op)
    return op.handle if op.op == ARGUMENT else op.handle.results[node.index]
