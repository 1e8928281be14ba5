"""Splits one region into parts and the host's ops."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hlo_opt import Graph, Node, Region, full_names, inputs

from .grouping import groups
from .placement import Placement

CONTROL_FLOW = full_names("while if case")


class _Group(NamedTuple):
    ops: Sequence[Node]
    is_part: bool


def outline_region(
    graph: Graph,
    body: Region,
    placement: Placement,
    min_ops: int,
    names: Iterator[str],
    pinned: Container[Node] = (),
) -> list[Node]:
    """Gives the calls of the new parts. The `pinned` ops stay on the host."""
    ops = [op for op in body.ops if not placement.is_constant(op)]
    is_taken = [op not in pinned and placement.takes(op) for op in ops]
    plan = []
    for numbers in groups(_needs(ops), is_taken):
        members = [ops[n] for n in numbers]
        size = sum(map(_size, members))
        plan.append(_Group(members, is_taken[numbers[0]] and size >= min_ops))
    if not any(group.is_part for group in plan):
        return []
    return [graph.outline(part, next(names)) for part in _arrange(graph, body, plan, placement)]


def _size(op: Node) -> int:
    is_loop_or_branch = op.op in CONTROL_FLOW
    return 1 + sum(_size(inner) for r in op.regions if is_loop_or_branch for inner in r.ops)


def _needs(ops: Sequence[Node]) -> list[list[int]]:
    """For each op, the numbers of its producers, and of the effect before its own."""
    numbers = {x: n for n, op in enumerate(ops) for x in op.results}
    needs = [[numbers[x] for x in inputs(op) if x in numbers] for op in ops]
    for earlier, later in pairwise(n for n, op in enumerate(ops) if not op.pure):
        needs[later].append(earlier)
    return needs


def _arrange(
    graph: Graph, body: Region, plan: Sequence[_Group], placement: Placement
) -> list[list[Node]]:
    """Builds the ops again in the order of the plan, and gives those of each part.

    With a part's ops in a row, outlining them moves no other op.
    """
    copies: dict[Node, Node] = {}
    parts: list[list[Node]] = []

    def build_all() -> Node:
        for ops, is_part in plan:
            own = _own_constants(ops, placement) if is_part else []
            built = [_copy(op, copies) for op in (*own, *ops)]
            parts.extend([built] * is_part)
            for constant in own:
                del copies[constant]
        return _copy(body.nodes[-1], copies)

    graph.replace(body.nodes[-1], build_all)
    for op in (op for group in reversed(plan) for op in reversed(group.ops)):
        if not op.dead:
            graph.remove(op)
    return parts


def _own_constants(ops: Sequence[Node], placement: Placement) -> list[Node]:
    """The cheap values that these ops use, and the weights that no other op does."""
    uses = Counter(x for op in ops for x in inputs(op) if placement.is_constant(x))
    own = [x for x, count in uses.items() if count == x.uses or placement.is_cheap(x)]
    return list(dict.fromkeys(op for x in own for op in (*x.operands, x)))


def _copy(op: Node, copies: dict[Node, Node]) -> Node:
    operands = [copies.get(x, x) for x in op.operands]
    copy = op.rebuild(operands, regions=[region.copy(copies) for region in op.regions])
    copy.annotations = op.annotations
    copies.update(zip(op.results, copy.results, strict=True))
    return copy
