"""Carries shardings and other annotations through a rewrite, or says that it cannot be done."""

from collections.abc import Sequence
from typing import Any

from hlo_opt.ir.attributes import encode
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.rule import Rule
from hlo_opt.rewrite.uses import dies_with

FRONTEND = "mhlo.frontend_attributes"
_OF_RESULT = {"mhlo.sharding", "sdy.sharding", "xla_shape", "result_layout"}
_OF_OPERANDS = {"sdy.sharding_rule"}


def carry(rule: Rule, root: Node, values: Sequence[Node], fresh: Sequence[Node]) -> str | None:
    """Annotates the `fresh` ops that replace `root`; or names an annotation that would be lost.

    Front-end attributes go to every new op. Any other stays with an op of the root's kind, or,
    in a lowering, goes to the op that now gives the result.
    """
    if not rule.is_lowering:
        for orphan in dies_with(root, values):
            for name, value in orphan.annotations.items():
                if name != FRONTEND or not _same(root.annotations.get(name), value):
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
        taken = not all(_same(node.annotations.get(name, value), value) for node in takers)
        if taken or not takers or name in _OF_OPERANDS:
            return name
        for node in takers:
            node.annotations = {**node.annotations, name: value}
            node.digest = None
    return None


def _same(a: Any, b: Any) -> bool:
    return a is b or (a is not None and encode(a) == encode(b))
