"""Identities of real numbers that floats obey only under `--fast-math`."""

from typing import Any

import numpy as np

from hlo_opt import FastMath, Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import (
    ANY,
    DIRECTION,
    FLOATS,
    INNER,
    TEST,
    A,
    B,
    C,
    X,
    Y,
    Z,
    any_of,
    once,
    splat,
)

from ..analysis.ranges import is_never_negative
from .arithmetic import combine
from .comparisons import OPPOSITE
from .selection import choice

NSZ, ARCP, REASSOC = FastMath.NSZ, FastMath.ARCP, FastMath.REASSOC
FINITE = FastMath.NNAN | FastMath.NINF
sum_ = any_of(o.add, o.subtract)


def _normal(x: Node, number: Any) -> Node | None:
    """A splat like `x`, unless the number has left the range in which its type is precise."""
    size, info = abs(float(number)), x.dtype.finfo
    return o.full_like(x, number) if float(info.tiny) <= size <= float(info.max) else None


@rule(X + splat(C), needs=NSZ, dynamic=True)
def drop_add_zero(x: Node, c: Any) -> Node | None:
    """x + 0.0 -> x"""
    return x if c == 0 else None


@rule(X - splat(C), needs=NSZ, dynamic=True)
def drop_subtract_any_zero(x: Node, c: Any) -> Node | None:
    """x - -0.0 -> x"""
    return x if c == 0 else None


@rule(0.0 - X, needs=NSZ, dynamic=True)
def subtract_from_positive_zero(x: Node) -> Node:
    """0.0 - x -> -x"""
    return -x


@rule(-once(X - Y), needs=NSZ, dynamic=True)
def negate_difference(x: Node, y: Node) -> Node:
    """-(x - y) -> y - x"""
    return y - x


@rule(X * Y(splat(C)), needs=NSZ | FINITE, dynamic=True)
def times_zero(y: Node, c: Any) -> Node | None:
    """x * 0.0 -> 0.0"""
    return y if c == 0 else None


@rule(X - X, needs=FINITE)
def minus_itself(x: Node) -> Node:
    """x - x -> 0.0"""
    return o.full_like(x, 0)


@rule(o.is_finite(X), needs=FINITE)
def assume_finite(root: Node) -> Node:
    """is_finite(x) -> true"""
    return o.full_like(root, True)


@rule(o.abs_(X), needs=FastMath.NNAN, dynamic=True, on=FLOATS)
def drop_float_abs(x: Node) -> Node | None:
    """abs(x) -> x, where x is known not to be negative"""
    return x if is_never_negative(x) else None


@rule(o.compare(X, X, DIRECTION, ANY), needs=FastMath.NNAN)
def assume_not_nan(root: Node, direction: str) -> Node:
    """x == x -> true, and x != x -> false"""
    return o.full_like(root, direction in ("EQ", "LE", "GE"))


@rule(~INNER(once(o.compare(X, Y, DIRECTION, ANY))), needs=FastMath.NNAN, dynamic=True)
def invert_float_comparison(inner: Node, x: Node, y: Node, direction: str) -> Node | None:
    """not(x < y) -> x >= y"""
    opposite = OPPOSITE[direction]
    return inner.rebuild([x, y], comparison_direction=opposite) if x.dtype.is_float else None


@rule(o.select(TEST(any_of(o.compare)()), X, Y), needs=NSZ | FastMath.NNAN, dynamic=True, on=FLOATS)
def select_float_extreme(test: Node, x: Node, y: Node) -> Node | None:
    """select(x < y, x, y) -> min(x, y)"""
    return choice(test, x, y)


@rule(X / splat(C), needs=ARCP, on=FLOATS)
def multiply_by_reciprocal(x: Node, c: Any) -> Node | None:
    """x / c -> x * (1 / c)"""
    reciprocal = _normal(x, 1 / float(c)) if c != 0 else None
    return None if reciprocal is None else x * reciprocal


@rule(1 / o.sqrt(X), needs=ARCP, dynamic=True)
def reciprocal_root(x: Node) -> Node:
    """1 / sqrt(x) -> rsqrt(x)"""
    return o.rsqrt(x)


@rule(X * once(1 / Y), needs=ARCP, dynamic=True, on=FLOATS)
def times_reciprocal(x: Node, y: Node) -> Node | None:
    """x * (1 / y) -> x / y"""
    return x / y if splat_value(y) is None else None


@rule(once(X + splat(A)) + splat(B), needs=REASSOC, on=FLOATS)
def add_constants(x: Node, a: Any, b: Any) -> Node | None:
    """(x + a) + b -> x + (a + b)"""
    return x + total if np.isfinite(total := combine(o.add.name, a, b)) else None


@rule(once(X * splat(A)) * splat(B), needs=REASSOC, on=FLOATS)
def multiply_constants(x: Node, a: Any, b: Any) -> Node | None:
    """(x * a) * b -> x * (a * b)"""
    factor = _normal(x, float(a) * float(b))
    return None if factor is None else x * factor


@rule(sum_(once(X * Z), once(Y * Z)), needs=REASSOC | NSZ, dynamic=True, on=FLOATS)
def factor_out(root: Node, x: Node, y: Node, z: Node) -> Node:
    """x * z + y * z -> (x + y) * z"""
    return root.rebuild([x, y]) * z


@rule(sum_(once(X / Z), once(Y / Z)), needs=REASSOC | NSZ, dynamic=True, on=FLOATS)
def common_denominator(root: Node, x: Node, y: Node, z: Node) -> Node:
    """x / z + y / z -> (x + y) / z"""
    return root.rebuild([x, y]) / z
