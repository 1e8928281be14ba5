"""Keeps use counts true as nodes come and go. An op's count includes those of its results."""

from collections.abc import Sequence

from hlo_opt.rewrite.node import Node, Region, current

FEW = 2


def count(value: Node, change: int) -> None:
    value.uses += change
    if value.owner is not None:
        value.owner.uses += change


def adopt(fresh: Sequence[Node], region: Region, root: Node, rule: str) -> list[Node]:
    """Enters the new ops that are needed into the graph, as children of the firing on `root`."""
    kept = []
    for node in reversed(fresh):
        if node.pure and not node.uses:
            continue
        node.rule, node.generation = rule, root.generation + 1
        node.origin = node.origin or root.origin
        for result in (node, *node.results):
            result.region = region
        for operand in node.operands:
            count(operand, 1)
        for inner in node.regions:
            inner.nodes = adopt(inner.nodes, inner, root, rule)
        kept.append(node)
    return kept[::-1]


def release(node: Node) -> list[Node]:
    """Marks an op dead, and with it each pure op that only it kept alive.

    Gives the ops and arguments that are left with few uses, which may let a rule fire.
    """
    pending, freed = [node], []
    while pending:
        node = pending.pop()
        if node.dead:
            continue
        for inner in list(node.subtree()) if node.regions else (node,):
            inner.dead = True
            for operand in inner.operands:
                if operand.forward is not None:
                    operand = current(operand)
                count(operand, -1)
                source = operand.owner or operand
                if source.pure and not source.uses:
                    pending.append(source)
                elif operand.uses <= FEW:
                    freed.append(source)
    return freed
