"""Finds the few patterns that are worth trying on an op.

Ops that look alike get the same answer, which is worked out on the first of them.
"""

from collections.abc import Hashable, Sequence

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.pattern import (
    ANY,
    COPYING_OPS,
    Match,
    Number,
    Pattern,
    Splat,
    Variable,
    Wrapper,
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
            key: Hashable = node.op, node.type.dtype, node.traits, a.tag, b.tag, a is b
        else:
            key = node.op, node.type.dtype, node.traits, *[o.tag for o in operands[:KEYED_OPERANDS]]
        found = self._known.get(key)
        if found is None:  # This may look only at what the key holds.
            found = self._known[key] = [
                (rule, pattern)
                for rule in self.by_root[node.op]
                if not node.traits & rule.refused and (rule.on is None or rule.on(node.dtype))
                for pattern in (rule.pattern or ANY).variants
                if may_match(pattern, node) and _has_values_for(pattern, operands)
            ]
        return found


def may_match(pattern: Pattern, node: Node) -> bool:
    """Whether an op and its leading operands are of the kinds that a pattern asks for."""
    for part, x in zip(pattern.leading[:KEYED_OPERANDS], node.operands, strict=False):
        if part.ops and x.op not in part.ops:
            return False
    return node.op in (pattern.ops or ())


def _has_values_for(pattern: Pattern, operands: Sequence[Node]) -> bool:
    """Whether its splats are there, and both operands are the same if it repeats a variable."""
    parts = pattern.leading[:KEYED_OPERANDS]
    for part, x in zip(map(_core, parts), operands, strict=False):
        if isinstance(part, Splat):
            is_other_number = isinstance(part.inner, Number) and not part.match(x, Match())
            if is_other_number or isinstance(x.tag, str):
                return False
    names = [part.name for part in parts if isinstance(part, Variable)]
    repeats = len(parts) == len(names) == len(operands) == 2 and names[0] == names[1]
    return not repeats or operands[0] is operands[1]


def _has_splat(pattern: Pattern) -> bool:
    return isinstance(pattern, Splat) or any(map(_has_splat, pattern.parts()))


def _core(pattern: Pattern) -> Pattern:
    while isinstance(pattern, Wrapper) and not isinstance(pattern, Splat) and pattern.inner.ops:
        pattern = pattern.inner
    return pattern
