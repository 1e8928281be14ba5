"""Identities of arithmetic that hold for every bit pattern.

A number in a pattern matches exactly: -0.0 is not 0.0, though an integer 0 is both. No number
matches a complex value, since even (1 + 0j) * z changes infinities and the signs of zeros.
"""

from typing import Any

import numpy as np

from hlo_opt import Node, rule
from hlo_opt import ops as o
from hlo_opt.patterns import FLOATS, INNER, INTEGERS, A, B, C, X, Y, any_of, once, splat

from ..analysis.ranges import is_never_nan, is_never_negative, is_ordered, range_of

rounding = any_of(o.floor, o.ceil, o.round_nearest_even, o.round_nearest_afz)
shift = any_of(o.shift_left, o.shift_right_logical, o.shift_right_arithmetic)
_ASSOCIATIVE = {
    o.add.name: np.add,
    o.multiply.name: np.multiply,
    o.and_.name: np.bitwise_and,
    o.or_.name: np.bitwise_or,
    o.xor.name: np.bitwise_xor,
}


def combine(op: str, a: Any, b: Any) -> Any:
    """Two NumPy scalars under an associative op, wrapped or rounded to their type."""
    with np.errstate(all="ignore"):
        return np.asarray(_ASSOCIATIVE[op](np.asarray(a), np.asarray(b))).astype(a.dtype)


@rule(X + -0.0, dynamic=True)
def drop_add_negative_zero(x: Node) -> Node:
    """x + -0.0 -> x, and x + 0 for integers"""
    return x


@rule(X - 0.0, dynamic=True)
def drop_subtract_zero(x: Node) -> Node:
    """x - 0.0 -> x"""
    return x


@rule(X * 1, dynamic=True)
def drop_multiply_one(x: Node) -> Node:
    """x * 1 -> x"""
    return x


@rule(X * once(splat(2)), dynamic=True)
def double_by_adding(x: Node) -> Node:
    """x * 2 -> x + x, where that saves the constant"""
    return x + x


@rule(any_of(o.divide, o.power)(X, 1), dynamic=True)
def drop_right_one(x: Node) -> Node:
    """x / 1 -> x, and x ** 1 -> x"""
    return x


@rule(X * Y(splat(0)), dynamic=True, on=INTEGERS)
def integer_times_zero(y: Node) -> Node:
    """x * 0 -> 0, for integers"""
    return y


@rule(X - X, on=INTEGERS)
def integer_minus_itself(x: Node) -> Node:
    """x - x -> 0, for integers"""
    return o.full_like(x, 0)


@rule((X + Y) - Y, dynamic=True, on=INTEGERS)
def cancel_integer_addend(x: Node) -> Node:
    """(x + y) - y -> x, for integers"""
    return x


@rule((X - Y) + Y, dynamic=True, on=INTEGERS)
def cancel_integer_subtrahend(x: Node) -> Node:
    """(x - y) + y -> x, for integers"""
    return x


@rule((X + splat(A)) - splat(B), on=INTEGERS)
def subtract_integer_offsets(x: Node, a: Any, b: Any) -> Node:
    """(x + a) - b -> x + (a - b), for integers"""
    return x + _wrapped(int(a) - int(b), x)


@rule((X - splat(A)) + splat(B), on=INTEGERS)
def add_integer_offsets(x: Node, a: Any, b: Any) -> Node:
    """(x - a) + b -> x + (b - a), for integers"""
    return x + _wrapped(int(b) - int(a), x)


def _wrapped(number: int, like: Node) -> int:
    low = int(like.dtype.limits[0])
    return int((number - low) % 2**like.dtype.bits + low)


associative = any_of(*_ASSOCIATIVE)


@rule(associative(INNER(once(associative(X, splat(A)))), splat(B)), on=INTEGERS)
def combine_integer_constants(root: Node, inner: Node, x: Node, a: Any, b: Any) -> Node | None:
    """(x op a) op b -> x op (a op b), for integers under +, *, &, | and ^"""
    if root.op != inner.op:
        return None
    return root.rebuild([x, o.full_like(x, combine(root.op, a, b))])


@rule(o.remainder(X, splat(C)), dynamic=True, on=INTEGERS)
def drop_idle_remainder(x: Node, c: Any) -> Node | None:
    """x % c -> x, for integers known to lie in (-c, c)"""
    low, high = range_of(x)
    return x if -int(c) < low and high < int(c) else None


@rule(o.remainder(X, 1), on=INTEGERS)
def remainder_of_one(x: Node) -> Node:
    """x % 1 -> 0, for integers"""
    return o.full_like(x, 0)


@rule(shift(X, 0), dynamic=True)
def drop_zero_shift(x: Node) -> Node:
    """x << 0 -> x, and x >> 0 -> x"""
    return x


@rule(shift(INNER(shift(X, splat(A))), splat(B)))
def merge_shifts(root: Node, inner: Node, x: Node, a: Any, b: Any) -> Node | None:
    """(x << a) << b -> x << (a + b), while the sum is below the width; likewise >>"""
    if root.op != inner.op or min(int(a), int(b)) < 0 or int(a) + int(b) >= x.dtype.bits:
        return None
    return root.rebuild([x, o.full_like(x, int(a) + int(b))])


@rule(o.power(X, splat(C)))
def expand_small_power(x: Node, c: Any) -> Node | None:
    """x ** 0 -> 1, and x ** 2 -> x * x"""
    if not is_ordered(x):
        return None
    # A library's pow of doubles may miss the correctly rounded square by a bit.
    is_exact = x.dtype.is_integer or x.dtype.bits <= 32
    return o.full_like(x, 1) if c == 0 else x * x if c == 2 and is_exact else None


@rule(o.abs_(X), dynamic=True)
def drop_abs(x: Node) -> Node | None:
    """abs(x) -> x, where x is an abs, or is known to be neither negative nor NaN"""
    # abs clears the sign of a NaN too, which signbit, copysign and TOTALORDER see.
    return x if x.op == o.abs_.name or (is_never_nan(x) and is_never_negative(x)) else None


@rule(o.abs_(X) * o.abs_(X), dynamic=True)
def square_of_abs(x: Node) -> Node | None:
    """abs(x) * abs(x) -> x * x, for real x"""
    return None if x.dtype.is_complex else x * x


@rule(rounding(X(rounding())), dynamic=True)
def drop_second_rounding(x: Node) -> Node:
    """round(floor(x)) -> floor(x), for any two roundings to whole numbers"""
    return x


@rule(o.sign(X(o.sign(Y))), dynamic=True)
def drop_second_sign(x: Node) -> Node | None:
    """sign(sign(x)) -> sign(x), for real x"""
    return None if x.dtype.is_complex else x


_SPREADS_NAN = any_of(o.add, o.subtract, o.multiply, o.divide, o.maximum, o.minimum)


# IREE does these too, and then folds its series for a function of that NaN to a number.
@rule(_SPREADS_NAN(X, Y(splat(C))), on=FLOATS)
def propagate_nan(y: Node, c: Any) -> Node | None:
    """x + NaN -> NaN, and likewise for -, *, /, max and min"""
    return y if c != c else None


@rule(_SPREADS_NAN(X(splat(C)), Y), on=FLOATS)
def propagate_leading_nan(x: Node, c: Any) -> Node | None:
    """NaN + y -> NaN, and likewise for -, *, /, max and min"""
    return x if c != c else None
