"""Which ops may go into a target's parts."""

from functools import cache

from hlo_opt import CONSTANT_OPS, Function, Graph, Node, Target, Type, build, inputs, region

from .parts import is_part

SMALL_BITS = 8 * 1024
"""A constant from this size on is a weight, unless it is a splat."""


class Placement:
    def __init__(self, graph: Graph, target: Target) -> None:
        self._graph, self._target = graph, target
        self._runs = dict.fromkeys(graph.entry_points, False)
        self._crosses = cache(self._can_cross)

    def takes(self, op: Node) -> bool:
        """Whether the target runs the op, and any of its values could be passed to or from it."""
        values = (*op.results, *(x for x in inputs(op) if not self.is_cheap(x)))
        return self._takes_whole(op) and all(self._crosses(x.type) for x in values)

    def runs(self, function: Function | None) -> bool:
        """Whether a part may call this function. It may call no part, and none that recurses."""
        if function is not None and function not in self._runs:
            self._runs[function] = False
            self._runs[function] = not is_part(function) and self._takes_whole(function)
        return function is not None and self._runs[function]

    def is_cheap(self, x: Node) -> bool:
        """Whether each part that uses a value should make it for itself."""
        source = x.operands[0] if x.op == "stablehlo.broadcast_in_dim" else x
        is_small = source.op in CONSTANT_OPS and (
            source.size * source.dtype.bits < SMALL_BITS or source.attrs["value"].splat is not None
        )
        is_cheap = is_small or source.op == "stablehlo.iota"
        return is_cheap and self._target.takes(x) and self._target.takes(source)

    def is_constant(self, x: Node) -> bool:
        """Whether a value is cheap, or a weight that a part could hold."""
        return self._target.takes(x) if x.op in CONSTANT_OPS else self.is_cheap(x)

    def _takes_whole(self, op: Node) -> bool:
        calls = (inner for inner in op.subtree() if inner.op == "func.call")
        return self._target.takes(op) and all(self.runs(self._graph.callee(c)) for c in calls)

    def _can_cross(self, type: Type) -> bool:
        """Asks about a function that takes and gives the type. Tokens belong to the host."""
        if any(not leaf.text.startswith("tensor") for leaf in type.leaves):
            return False
        body = region([type, *type.leaves], lambda *arguments: arguments)
        signature = (
            build("func.func", [], [], regions=[body]),
            build("func.return", body.results, []),
        )
        return not any(any(self._target.refusals(op)) for op in signature)
