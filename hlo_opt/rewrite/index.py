"""Finds the few patterns that are worth trying on an op.

Ops that look alike get the same answer, which is worked out on the first of them.
"""

from collections.abc import Hashable, Sequence
from functools import cache

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.pattern import (
    COPYING_OPS,
    Each,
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
        self.by_root: dict[str, list[Rule]] = {}
        self._known: dict[Hashable, list[Candidate]] = {}
        wants_splats = any(_has_splat(rule.pattern) for rule in rules if rule.pattern)
        self.tagged = CONSTANT_OPS | COPYING_OPS if wants_splats else frozenset()
        """The ops to `retag` before their users are looked up."""
        for rule in rules:
            for name in rule.roots:
                self.by_root.setdefault(name, []).append(rule)

    def candidates(self, node: Node) -> list[Candidate]:
        operands = node.operands
        if len(operands) == 2:
            a, b = operands
            key: Hashable = node.op, node.type.dtype, a.tag, b.tag, a is b
        else:
            key = node.op, node.type.dtype, *[o.tag for o in operands[:KEYED_OPERANDS]]
        found = self._known.get(key)
        if found is None:  # This may look only at what the key holds.
            found = self._known[key] = [
                (rule, pattern)
                for rule in self.by_root[node.op]
                if rule.on is None or rule.on(node.dtype)
                for pattern, demands in _demands(rule)
                if demands.are_met_by(operands)
            ]
        return found


class _Demands:
    """What a pattern asks of its root's leading operands."""

    def __init__(self, pattern: Pattern) -> None:
        while isinstance(pattern, Wrapper):
            pattern = pattern.inner
        parts = _leading_operands(pattern)[:KEYED_OPERANDS]
        names = [part.name for part in parts if isinstance(part, Variable)]
        self.repeats = len(parts) == len(names) == 2 and names[0] == names[1]
        self.parts = [(place, p) for place, part in enumerate(parts) if (p := _core(part)).ops]

    def are_met_by(self, operands: Sequence[Node]) -> bool:
        for place, part in self.parts:
            if place >= len(operands) or (x := operands[place]).op not in (part.ops or ()):
                return False
            if isinstance(part, Splat) and (
                isinstance(x.tag, str)
                or (
                    isinstance(part.inner, Number) and not part.inner.match(splat_value(x), Match())
                )
            ):
                return False
        return not self.repeats or len(operands) != 2 or operands[0] is operands[1]


@cache
def _demands(rule: Rule) -> list[tuple[Pattern, _Demands]]:
    return [(pattern, _Demands(pattern)) for pattern in rule.orders]


def _has_splat(pattern: Pattern) -> bool:
    return isinstance(pattern, Splat) or any(map(_has_splat, pattern.parts()))


def _leading_operands(pattern: Pattern) -> list[Pattern]:
    """The patterns of the operands whose places are known."""
    fields = pattern.fields if isinstance(pattern, OpPattern) else ()
    if fields and fields[0].operand is None and isinstance(listed := fields[0].pattern, Each):
        return list(listed.items) if any(item.ops for item in listed.items) else []
    return [field.pattern for field in fields if field.operand is not None]


def _core(pattern: Pattern) -> Pattern:
    while isinstance(pattern, Wrapper) and not isinstance(pattern, Splat) and pattern.inner.ops:
        pattern = pattern.inner
    return pattern
