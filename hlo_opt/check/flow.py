"""The data flow of a program, across calls and regions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.traits import full_names
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import ARGUMENT, Node

MOVING = full_names(
    "broadcast broadcast_in_dim concatenate convert pad reshape reverse slice transpose"
)
PLUMBING = full_names("while if case tuple get_tuple_element optimization_barrier")
PLUMBING |= {"func.call", ARGUMENT}


class Flow:
    """Which values each value may depend on, across calls and regions."""

    def __init__(self, graph: Graph) -> None:
        self.functions = {function.name: function for function in graph.functions}
        self.main = self.functions["main"].body
        self.nodes = list(graph.nodes())
        self.sources: dict[Node, list[Node]] = defaultdict(list)
        self._users: dict[Node, list[Node]] = defaultdict(list)
        self._work: dict[Node, int] = {}
        for node in self.nodes:
            for value, sources in self._edges(node):
                self.sources[value] += sources
                for source in sources:
                    self._users[source].append(value)

    def _callee(self, node: Node) -> Node | None:
        return self.functions.get(node.attrs["callee"]) if node.op == "func.call" else None

    def _edges(self, node: Node) -> Iterator[tuple[Node, list[Node]]]:
        operands, regions = node.operands, node.regions
        if callee := self._callee(node):
            body = callee.regions[0]
            pairs = zip((*body.arguments, *node.results), (*operands, *body.results), strict=True)
            yield from ((value, [source]) for value, source in pairs)
        elif node.op == "stablehlo.while":
            cond, body = regions
            for i, result in enumerate(node.results):
                for value in (cond.arguments[i], body.arguments[i]):
                    yield value, [operands[i], body.results[i]]
                yield result, [cond.arguments[i], *cond.results]
        elif node.op in ("stablehlo.if", "stablehlo.case"):
            for i, result in enumerate(node.results):
                yield result, [*operands, *(region.results[i] for region in regions)]
        elif node.op == "stablehlo.get_tuple_element" and operands[0].op == "stablehlo.tuple":
            yield node, [operands[0].operands[node.attrs["index"]]]
        else:
            yield from ((a, list(operands)) for region in regions for a in region.arguments)
            everything = [*operands, *(result for region in regions for result in region.results)]
            yield from ((result, everything) for result in node.results)

    def forward(self, values: Iterable[Node]) -> set[Node]:
        return _closure(values, lambda value: self._users.get(value, ()))

    def spread(self, values: Iterable[Node], by_one: Callable[[Node], bool]) -> set[Node]:
        """Like `forward`, but a value needs all of its sources, unless one is enough for it."""
        arrived = Counter[Node]()

        def step(source: Node) -> Iterator[Node]:
            for value in self._users.get(source, ()):
                arrived[value] += 1
                if arrived[value] == len(self.sources[value]) or by_one(value):
                    yield value

        return _closure(set(values), step)

    def backward(self, values: Iterable[Node], through: Callable[[Node], bool]) -> set[Node]:
        return _closure(values, lambda value: self.sources.get(value, ()) if through(value) else ())

    def work(self, nodes: Iterable[Node]) -> int:
        return sum(map(self._work_of, nodes))

    def _work_of(self, node: Node) -> int:
        if callee := self._callee(node):
            if callee not in self._work:
                self._work[callee] = 0
                self._work[callee] = self.work(callee.regions[0].nodes)
            return self._work[callee]
        size = max((value.size for value in (*node.results, *node.operands)), default=0)
        inside = sum(self.work(region.nodes) for region in node.regions)
        if node.op in ("stablehlo.if", "stablehlo.case", "stablehlo.while"):
            return inside * (20 if node.op == "stablehlo.while" else 1)
        if node.op in ("stablehlo.dot_general", "stablehlo.dot", "stablehlo.convolution"):
            lhs, rhs = node.operands
            return int((lhs.size * rhs.size * node.size) ** 0.5) * (3 + 20 * ("conv" in node.op))
        return 5 + size * (0 if node.op in CONSTANT_OPS else 1 + inside)


def _closure(values: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> set[Node]:
    pending = list(values)
    seen = set(pending)
    while pending:
        for value in step(pending.pop()):
            if value not in seen:
                seen.add(value)
                pending.append(value)
    return seen
