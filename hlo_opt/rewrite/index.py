"""Finds the few patterns that are worth trying on an op.

Ops that look alike get the same answer, which is worked out on the first of them.
"""

from collections.abc import Hashable, Sequence

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.pattern import (
    COPYING_OPS,
    Match,
    Number,
    OpPattern,
    Pattern,
    Splat,
    Variable,
    Wrapper,
    splat_value,
)
from hlo_opt.rewrite.rule import Rule

KEYED_OPERANDS = 3

Candidate = tuple[Rule, Pattern]


def retag(node: Node) -> None:
    """A splat is known by its element's bits as well as by its op."""
    if node.op in CONSTANT_OPS:
        element = node.attrs["value"].splat
        node.tag = node.op if element is None else (node.op, element.dtype, element.tobytes())
    else:
        source = node.operands[0].tag
        node.tag = (node.op, *source[1:]) if isinstance(source, tuple) else node.op


class RuleIndex:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.by_root: dict[str, list[Candidate]] = {}
        self._known: dict[Hashable, list[Candidate]] = {}
        wants_splats = any(_has_splat(rule.pattern) for rule in rules if rule.pattern)
        self.tagged = CONSTANT_OPS | COPYING_OPS if wants_splats else frozenset()
        """The ops to `retag` before their users are looked up."""
        for rule in rules:
            for name in rule.roots:
                self.by_root.setdefault(name, []).extend((rule, p) for p in rule.orders)

    def candidates(self, node: Node) -> list[Candidate]:
        operands = node.operands
        if len(operands) == 2:
            a, b = operands
            key: Hashable = node.op, node.type.dtype, a.tag, b.tag, a is b
        else:
            key = node.op, node.type.dtype, *[o.tag for o in operands[:KEYED_OPERANDS]]
        found = self._known.get(key)
        if found is None:
            found = self._known[key] = [c for c in self.by_root[node.op] if _admits(*c, node)]
        return found


def _has_splat(pattern: Pattern) -> bool:
    return isinstance(pattern, Splat) or any(map(_has_splat, pattern.parts()))


def _admits(rule: Rule, pattern: Pattern, node: Node) -> bool:
    """It may look only at what the key holds."""
    if rule.on is not None and not rule.on(node.dtype):
        return False
    while isinstance(pattern, Wrapper):
        pattern = pattern.inner
    if not isinstance(pattern, OpPattern):
        return True
    keyed = dict(enumerate(node.operands[:KEYED_OPERANDS]))
    parts = [(part, keyed[place]) for _, _, place, part in pattern.fields if place in keyed]
    if len(parts) == len(node.operands) == 2:
        (left, a), (right, b) = parts
        repeats = (
            isinstance(left, Variable) and isinstance(right, Variable) and left.name == right.name
        )
        if repeats and a is not b:
            return False
    return all(_may_match(part, operand) for part, operand in parts)


def _may_match(pattern: Pattern, operand: Node) -> bool:
    while isinstance(pattern, Wrapper) and not isinstance(pattern, Splat) and pattern.inner.ops:
        pattern = pattern.inner
    if not isinstance(pattern, Splat):
        return pattern.ops is None or operand.op in pattern.ops
    if isinstance(operand.tag, str):
        return False
    return not isinstance(pattern.inner, Number) or pattern.inner.match(
        splat_value(operand), Match()
    )
