"""Why a pattern does not match an op. Matching itself only says no, so that it can be fast."""

from copy import copy
from typing import Any

from hlo_opt.ir.types import IS_DYNAMIC, IS_QUANTIZED
from hlo_opt.rewrite.combinators import Either, Where
from hlo_opt.rewrite.node import ARGUMENT, Node
from hlo_opt.rewrite.pattern import (
    FAIL,
    Each,
    Elements,
    Match,
    Once,
    OpPattern,
    Pattern,
    Splat,
    Variable,
    equal,
    splat_value,
)


def mismatch(pattern: Pattern, node: Node, refused: int) -> tuple[int, list[str]]:
    """How many parts of the pattern fit, which tells a near miss from a far one, and the faults."""
    match = Match(root=node)
    match.root, match.refused = node, refused
    reasons: list[str] = []
    return _visit(pattern, node, match, "the op", reasons), reasons


def _visit(pattern: Pattern, value: Any, match: Match, what: str, reasons: list[str]) -> int:
    def inner(part: Pattern, of: Any = value, called: str = what) -> int:
        return _visit(part, of, match, called, reasons)

    def fault(reason: str) -> int:
        reasons.append(f"{what} {reason}")
        return 0

    match pattern:
        case Variable(inner=part, name=name):
            if not (match.setdefault(name, value) is value or equal(match[name], value)):
                return fault(f"is not the same value as the other {name.upper()}")
            return inner(part)
        case Once(inner=part):
            faults, matched = len(reasons), inner(part)
            if len(reasons) == faults and value.uses > 1:
                fault(f"has a second user ({value.uses} uses), and the rule asks for one")
            elif len(reasons) == faults and value.region is not match.root.region:
                fault("is computed outside this region, and the rule would move it in")
            return matched
        case Where(inner=part):
            faults, matched = len(reasons), inner(part)
            if len(reasons) == faults and pattern.enter(value, match) is FAIL:
                fault("is not one that the rule is for")
            return matched
        case Either() | OpPattern(commutative=True):
            return _nearest(pattern, value, match, what, reasons)
        case Splat(inner=part):
            if (element := splat_value(value)) is None:
                return fault(f"is {_kind(value)}, not a constant with one value throughout")
            return 1 + inner(part, element)
        case Elements(inner=part):
            if value.value is None:
                return fault(f"is {_kind(value)}, not a constant whose values can be read")
            return 1 + inner(part, value.value)
        case Each(items=items) if value is not None and len(value) == len(items):
            return sum(
                inner(p, v, f"item {i} of {what}")
                for i, (p, v) in enumerate(zip(items, value, strict=True))
            )
        case OpPattern():
            if value.op not in pattern.ops:
                return fault(f"is {_kind(value)}, not {_names(pattern.ops)}")
            _check_types(value, match.refused, fault)
            matched, owner = 1, "" if value is match.root else f" of {what}"
            for name, get, place, part in pattern.fields:
                if place is not None and place >= len(value.operands):
                    return fault(f"has no operand {place}")
                matched += inner(
                    part, get(value), f"{name if place is None else f'operand {place}'}{owner}"
                )
            return matched
    if not pattern.match(value, match):
        shown = list(value) if isinstance(value, tuple) else value
        if repr(pattern) == "None":
            return fault(f"is {shown}, but the pattern leaves it out; give ANY or a variable")
        return fault(f"is {repr(shown) if isinstance(shown, str) else shown}, not {pattern}")
    return 0


def _nearest(pattern: Pattern, value: Any, match: Match, what: str, reasons: list[str]) -> int:
    """Follows the alternative that comes nearest."""
    ways = [(variant, value) for variant in pattern.variants]
    if isinstance(pattern, Either):
        ways = [goal for (goal,) in pattern.alternatives(value, match)]
    tried = []
    for part, of in ways:
        bound, faults = copy(match), list[str]()
        tried.append((_visit(part, of, bound, what, faults), faults, bound))
    matched, faults, bound = max(tried, key=lambda way: (not way[1], 2 * way[0] - len(way[1])))
    match.update(bound)
    reasons += faults
    return matched


def _check_types(node: Node, refused: int, fault: Any) -> None:
    for value in (*node.results, *node.operands):
        if traits := value.type.traits & refused:
            flag = {IS_DYNAMIC: "dynamic", IS_QUANTIZED: "quantized"}.get(
                traits & -traits, "opaque"
            )
            fault(f"works on {value.type}, and the rule does not say {flag}=True")
            return


def _kind(node: Node) -> str:
    return "an argument" if node.op == ARGUMENT else (node.owner or node).op


def _names(ops: frozenset[str]) -> str:
    names = sorted(ops)
    return " or ".join(names) if len(names) <= 4 else f"one of {', '.join(names[:3])}, ..."
