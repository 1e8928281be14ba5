"""Comparisons whose answer is known, or that can be made on simpler values."""

import operator
from typing import Any

from hlo_opt import Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, DIRECTION, INNER, C, X, Y, once, splat

from ..analysis.ranges import is_ordered, is_plain_comparison, range_of

OPPOSITE = {"EQ": "NE", "NE": "EQ", "LT": "GE", "GE": "LT", "GT": "LE", "LE": "GT"}
MIRRORED = {"EQ": "EQ", "NE": "NE", "LT": "GT", "GT": "LT", "LE": "GE", "GE": "LE"}


def _holds(direction: str, a: Any, b: Any) -> bool:
    return bool(getattr(operator, direction.lower())(a, b))


@rule(o.compare(X, X, DIRECTION, ANY))
def compare_with_itself(root: Node, x: Node, direction: str) -> Node | None:
    """x < x -> false; x == x -> true, unless x may be NaN"""
    if x.dtype.is_complex or (x.dtype.is_float and direction not in ("LT", "GT")):
        return None
    return o.full_like(root, _holds(direction, 0, 0))


@rule(o.compare(X, Y, DIRECTION, ANY), dynamic=True)
def compare_ranges(root: Node, x: Node, y: Node, direction: str) -> Node | None:
    """x < y -> true or false, where the ranges of x and y decide it"""
    if not is_ordered(x) or not is_plain_comparison(root) or not root.type.is_static:
        return None
    a, b = range_of(x), range_of(y)
    signs = (
        [-1] * (a.low < b.high)
        + [0] * (a.low <= b.high and b.low <= a.high)
        + [1] * (a.high > b.low)
    )
    answers = {_holds(direction, sign, 0) for sign in signs}
    if x.dtype.is_float:
        answers.add(direction == "NE")  # What a NaN gives.
    return o.full_like(root, answers.pop()) if len(answers) == 1 else None


@rule(~INNER(once(o.compare(X, Y, DIRECTION, ANY))), dynamic=True)
def invert_comparison(inner: Node, x: Node, y: Node, direction: str) -> Node | None:
    """not(x < y) -> x >= y, unless either may be NaN; not(x == y) -> x != y"""
    if x.dtype.real.is_float and direction not in ("EQ", "NE"):
        return None
    return inner.rebuild([x, y], comparison_direction=OPPOSITE[direction])


@rule(o.compare(X(splat(ANY)), Y, DIRECTION, ANY), dynamic=True)
def compare_constant_last(root: Node, x: Node, y: Node, direction: str) -> Node | None:
    """c < x -> x > c"""
    if splat_value(y) is not None:
        return None
    return root.rebuild([y, x], comparison_direction=MIRRORED[direction])


@rule(o.compare(X, splat(C), DIRECTION, ANY))
def compare_boolean(root: Node, x: Node, c: Any, direction: str) -> Node | None:
    """p == c, convert(p) < c, ... -> p, not(p), true or false"""
    p = x.operands[0] if x.op == o.convert.name and is_ordered(x) else x
    if not p.dtype.is_bool or not is_plain_comparison(root):
        return None
    if_false, if_true = (_holds(direction, n, c.item()) for n in (0, 1))
    return o.full_like(root, if_true) if if_true == if_false else p if if_true else ~p


@rule(o.compare(o.convert(X, ANY), o.convert(Y, ANY), DIRECTION, ANY), dynamic=True)
def compare_before_widening(root: Node, x: Node, y: Node, direction: str) -> Node | None:
    """convert(x) < convert(y) -> x < y, where the conversion loses nothing"""
    wide = root.operands[0]
    if x.dtype is y.dtype and is_ordered(x) and is_ordered(wide) and wide.dtype.holds(x.dtype):
        return o.compare(x, y, direction) if is_plain_comparison(root) else None
    return None
