"""What it takes to replace some ops of a region by one."""

from collections.abc import Iterable

from hlo_opt.rewrite.node import ARGUMENT, Node, Region
from hlo_opt.rewrite.rewriter import Rewriter
from hlo_opt.rewrite.uses import inputs


def ancestor_in(region: Region | None, op: Node) -> Node:
    """The op of `region` that is or holds `op`."""
    while op.region is not region and op.region is not None and op.region.owner is not None:
        op = op.region.owner
    return op


class Cut:
    """The one op will stand where the last of them does. Raises ValueError if it cannot."""

    def __init__(self, graph: Rewriter, nodes: Iterable[Node]) -> None:
        members = {node.owner or node for node in nodes}
        self.ops = sorted(members, key=lambda op: op.ordinal)
        is_op = not any(op.dead or op.op == ARGUMENT or op.op.endswith(".return") for op in members)
        if not is_op or len({op.region for op in members}) != 1 or self.ops[0].region is None:
            raise ValueError("only ops of one region can be outlined together")
        region, first, last = self.ops[0].region, self.ops[0].ordinal, self.ops[-1].ordinal

        def users(uses: Iterable[tuple[Node, int]]) -> set[Node]:
            return {ancestor_in(region, user) for user, _ in uses} - members

        used = dict.fromkeys(x for op in self.ops for x in inputs(op))
        self.inputs = [x for x in used if (x.owner or x) not in members]
        results = (result for op in self.ops for result in op.results)
        self.outputs = [x for x in results if users(graph.uses(x))]
        early, pending = set[Node](), list(self.ops)
        while pending:
            uses = (use for x in pending.pop().results for use in graph.uses(x))
            found = {op for op in users(uses) if op.ordinal < last} - early
            early |= found
            pending += found
        self.delayed = sorted(early, key=lambda op: op.ordinal)
        """The other ops that need a result before the last member, and so must move after it."""
        if cycle := early.intersection(x.owner or x for x in self.inputs):
            raise ValueError(f"the ops both feed {cycle.pop()} and use it")
        if moved := [op for op in (*self.ops, *self.delayed) if not op.pure]:
            effects = [op for op in region.ops if first <= op.ordinal <= last and not op.pure]
            if effects[len(effects) - len(moved) :] != moved:
                raise ValueError("outlining these ops would change the order of effects")
