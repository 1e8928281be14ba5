"""Identities of select."""

from typing import Any

from hlo_opt import Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, INTEGERS, TEST, C, P, X, Y, any_of, splat

from ..analysis.ranges import is_plain_comparison


@rule(o.select(splat(C), X, Y), dynamic=True)
def select_constant(c: Any, x: Node, y: Node) -> Node:
    """select(true, x, y) -> x, and select(false, x, y) -> y"""
    return x if c else y


@rule(o.select(ANY, X, X), dynamic=True)
def select_same(x: Node) -> Node:
    """select(p, x, x) -> x"""
    return x


@rule(o.select(~P, X, Y), dynamic=True)
def select_not(p: Node, x: Node, y: Node) -> Node:
    """select(not(p), x, y) -> select(p, y, x)"""
    return o.select(p, y, x)


@rule(o.select(P, o.select(P, X, ANY), Y), dynamic=True)
def select_true_twice(p: Node, x: Node, y: Node) -> Node:
    """select(p, select(p, x, _), y) -> select(p, x, y)"""
    return o.select(p, x, y)


@rule(o.select(P, X, o.select(P, ANY, Y)), dynamic=True)
def select_false_twice(p: Node, x: Node, y: Node) -> Node:
    """select(p, x, select(p, _, y)) -> select(p, x, y)"""
    return o.select(p, x, y)


@rule(
    o.select(any_of(o.broadcast_in_dim, o.broadcast, o.dynamic_broadcast_in_dim)(P), X, Y),
    dynamic=True,
)
def select_on_scalar(p: Node, x: Node, y: Node) -> Node | None:
    """select(broadcast(p), x, y) -> select(p, x, y), for a scalar p"""
    return None if p.rank else o.select(p, x, y)


@rule(o.select(P, X, Y), dynamic=True)
def select_booleans(p: Node, x: Node, y: Node) -> Node | None:
    """select(p, q, false) -> p & q, and select(p, true, q) -> p | q"""
    if x.type is not p.type:
        return None
    if y is p or splat_value(y) == 0:
        return p & x
    if x is p or splat_value(x) == 1:
        return p | y
    return ~p if splat_value(x) == 0 and splat_value(y) == 1 else None


@rule(o.select(P, 1, 0.0), dynamic=True)
def select_one_or_zero(root: Node, p: Node) -> Node | None:
    """select(p, 1, 0) -> convert(p)"""
    return o.cast(p, root.dtype) if p.shape == root.shape else None


def choice(test: Node, x: Node, y: Node) -> Node | None:
    """select(test, x, y) where the test compares x and y, if equal values are the same value."""
    direction = test.attrs["comparison_direction"]
    if set(test.operands) != {x, y} or not is_plain_comparison(test):
        return None
    if direction in ("EQ", "NE"):
        return y if direction == "EQ" else x
    takes_larger = (direction in ("GT", "GE")) == (test.operands[0] is x)
    return o.maximum(x, y) if takes_larger else o.minimum(x, y)


@rule(o.select(TEST(any_of(o.compare)()), X, Y), dynamic=True, on=INTEGERS)
def select_integer_extreme(test: Node, x: Node, y: Node) -> Node | None:
    """select(x < y, x, y) -> min(x, y), and select(x == y, x, y) -> y, for integers"""
    return choice(test, x, y)
