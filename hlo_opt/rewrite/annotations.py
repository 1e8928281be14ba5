"""Carries shardings and other annotations through a rewrite, or says that it cannot be done."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.node import Node, current
from hlo_opt.rewrite.pattern import equal
from hlo_opt.rewrite.rule import Rule

FRONTEND = "mhlo.frontend_attributes"
_OF_RESULT = {"mhlo.sharding", "sdy.sharding", "xla_shape", "result_layout"}
_OF_OPERANDS = {"sdy.sharding_rule"}


def carry(rule: Rule, root: Node, values: Sequence[Node], fresh: Sequence[Node]) -> str | None:
    """Annotates the `fresh` ops that replace `root`; or names an annotation that would be lost.

    Front-end attributes go to every new op. Any other stays with an op of the root's kind, or,
    in a lowering, goes to the op that now gives the result.
    """
    if not rule.is_lowering:
        for orphan in _orphans(root, values, fresh):
            for name, value in orphan.annotations.items():
                if name != FRONTEND or not equal(root.annotations.get(name), value):
                    return name

    heir = next((node for node in reversed(fresh) if node.results == tuple(values)), None)
    if not rule.is_lowering and (heir is None or heir.op != root.op):
        return next(iter(root.annotations), None)
    kin = next((node for node in reversed(fresh) if node.op == root.op), heir)
    for name, value in root.annotations.items():
        if name in rule.consumes:
            continue
        if name == FRONTEND:
            takers = [node for node in fresh if node.op not in CONSTANT_OPS or node is heir]
        else:
            takers = [taker] if (taker := heir if name in _OF_RESULT else kin) else []
        taken = not all(equal(node.annotations.get(name, value), value) for node in takers)
        if value is None or taken or not takers or name in _OF_OPERANDS:
            return name
        for node in takers:
            node.annotations = {**node.annotations, name: value}
    return None


def _orphans(root: Node, values: Sequence[Node], fresh: Sequence[Node]) -> Iterator[Node]:
    """The ops that would be left without a user."""
    gained = Counter(value.owner or value for value in values)
    for node in reversed(fresh):
        if gained[node] or not node.pure:
            gained.update(_inputs(node))
    pending = [root]
    while pending:
        for source in _inputs(pending.pop()):
            gained[source] -= 1
            if source.pure and source.uses + gained[source] == 0 and not _inside(source, root):
                yield source
                pending.append(source)


def _inputs(node: Node) -> Iterator[Node]:
    for inner in node.subtree():
        for operand in map(current, inner.operands):
            yield operand.owner or operand


def _inside(node: Node, root: Node) -> bool:
    parent = node.region.owner if node.region else None
    return parent is not None and (parent is root or _inside(parent, root))
