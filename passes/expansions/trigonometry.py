"""Sines, cosines, tangents and angles, from arithmetic alone.

An angle is reduced as by Payne and Hanek: it is multiplied by the digits of 1/π, in a base small
enough for the products to be exact, and each product loses its whole turns before it is added.
"""

import math
from fractions import Fraction
from itertools import pairwise

from hlo_opt import Node, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import X, Y, any_of

from ..analysis.ranges import is_never_negative
from .floats import (
    F32,
    F64,
    I64,
    has_sign_bit,
    is_standard_float,
    polynomial,
    widened,
    with_sign_of,
)

_DIGIT_BITS = 26
_WINDOW = 8
"""How many digits of 1/π matter to an f64. Those before them give whole turns."""
_SKIPS = (24, 12, 6, 3)


def _compute_pi(bits: int) -> Fraction:
    """Euler's series: π = 2 (1 + 1/3 (1 + 2/5 (1 + 3/7 (...)))), which gains a bit a term."""
    total = 0
    for k in range(bits, 0, -1):
        total = (2 << bits) + total * k // (2 * k + 1)
    return Fraction(total, 1 << bits)


def _digits(number: Fraction, bits: int, count: int) -> list[int]:
    """The first digits after the point, in base 2**bits. They are signed, and so a bit shorter."""
    rounded = [round(number * 2 ** (bits * place)) for place in range(count + 1)]
    return [longer - (shorter << bits) for shorter, longer in pairwise(rounded)]


_PI = _compute_pi(1500)
_HALF_TURN_DIGITS = _digits(1 / _PI, _DIGIT_BITS, sum(_SKIPS) + _WINDOW)
_TURN_TERMS = [d / 2 ** (29 * place) for place, d in enumerate(_digits(1 / (2 * _PI), 29, 6), 1)]
_TURN_TERMS[4:] = [sum(_TURN_TERMS[4:])]  # Their product is small enough to be rounded.


def _fraction(x: Node) -> Node:
    """The distance from the nearest integer, with its sign."""
    return x - o.round_nearest_even(x)


def _series(h: Node, powers: range) -> Node:
    """Taylor's series of cos(πh), given the even powers, or of sin(πh), given the odd ones."""
    terms = [float((-1) ** (n // 2) * _PI**n / math.factorial(n)) for n in powers]
    total = polynomial(h * h, terms)
    return h * total if powers.start else total


def _single_sine(x: Node, phase: float) -> Node:
    """sin(x + π phase) of an f32, whose products with the digits fit in an f64."""
    wide = o.cast(x, F64)
    first, *others = (_fraction(wide * term) for term in _TURN_TERMS)
    h = 2 * _fraction(sum(others, first + phase / 2 if phase else first))
    return o.cast(_series(o.maximum(o.minimum(h, 1 - h), -1 - h), range(1, 14, 2)), F32)


def _skip_whole_turns(x: Node) -> tuple[Node, list[Node]]:
    """x scaled to below 2**131, and the terms of 1/2π that are left, scaled the other way."""
    digits = [o.full_like(x, digit) for digit in _HALF_TURN_DIGITS]
    for skip in _SKIPS:
        scale = 2.0 ** (_DIGIT_BITS * skip)
        is_large = o.compare(o.abs_(x), 2**53 * scale, "GE")
        x = o.select(is_large, x / scale, x)
        digits = [o.select(is_large, *pair) for pair in zip(digits[skip:], digits, strict=False)]
    return x, [digit * 0.5 ** (_DIGIT_BITS * place + 1) for place, digit in enumerate(digits, 1)]


def _double_sine(x: Node, phase: float) -> Node:
    """sin(x + π phase) of an f64. With no wider type, x is split and the sum kept within ±½."""
    x, terms = _skip_whole_turns(x)
    high = o.bitcast_convert(o.bitcast_convert(x, I64) & -(2**_DIGIT_BITS), F64)
    low, h, whole = x - high, o.full_like(x, phase), o.full_like(x, 0)
    for turns in high * terms[0], *(low * a + high * b for a, b in pairwise(terms)):
        h += 2 * _fraction(turns)
        nearest = o.round_nearest_even(h)
        h, whole = h - nearest, whole + nearest
    near_peak = o.sign(h) * _series(0.5 - o.abs_(h), range(0, 18, 2))
    value = o.select(o.compare(o.abs_(h), 0.25, "GT"), near_peak, _series(h, range(1, 18, 2)))
    return o.select(o.compare(_fraction(whole / 2), 0, "EQ"), value, -value)


def _shifted_sine(x: Node, phase: float) -> Node:
    return (_double_sine if x.dtype is F64 else _single_sine)(x, phase)


def sine_formula(x: Node) -> Node:
    # The reduction would lose the sign of a zero, and underflow near it.
    return o.select(o.compare(o.abs_(x), 1e-9, "LT"), x, _shifted_sine(x, 0))


def cosine_formula(x: Node) -> Node:
    return _shifted_sine(x, 0.5)


def tan_formula(x: Node) -> Node:
    return sine_formula(x) / cosine_formula(x)


def atan2_formula(y: Node, x: Node) -> Node:
    """Gregory's series within π/8 of an axis or a diagonal, then reflections."""
    a, b = o.abs_(x), o.abs_(y)
    # On a diagonal, the quotient may be 0 / 0 or ∞ / ∞.
    slope = o.select(o.compare(a, b, "EQ"), o.sign(a), o.minimum(a, b) / o.maximum(a, b))
    is_diagonal = o.compare(slope, math.tan(math.pi / 8), "GT")
    t = o.select(is_diagonal, (slope - 1) / (slope + 1), slope)
    terms = 20 if x.dtype is F64 else 9
    angle = t * polynomial(t * t, [(-1) ** k / (2 * k + 1) for k in range(terms)])
    angle = o.select(is_diagonal, math.pi / 4 + angle, angle)
    angle = o.select(o.compare(b, a, "GT"), math.pi / 2 - angle, angle)
    return with_sign_of(y, o.select(has_sign_bit(x), math.pi - angle, angle))


TRIGONOMETRIC = {
    "stablehlo.cosine": cosine_formula,
    "stablehlo.sine": sine_formula,
    "stablehlo.tan": tan_formula,
}


@form(any_of(o.cosine, o.sine, o.tan)(X))
def trigonometry_in_f32(x: Node) -> bool:
    """cosine, sine or tan in f32, or in bf16, which has the same range"""
    return x.dtype.name in ("f32", "bf16")


@expansion(trigonometry_in_f32, dynamic=True)
def trigonometry_as_series(root: Node, x: Node) -> Node:
    """sin(x) -> a polynomial of x mod 2π"""
    return widened(TRIGONOMETRIC[root.op], x)


@form(o.atan2(Y, X))
def narrow_atan2(x: Node) -> bool:
    """atan2 in f16, bf16 or f32"""
    return is_standard_float(x.dtype) and x.dtype is not F64


@expansion(narrow_atan2, dynamic=True)
def atan2_as_series(y: Node, x: Node) -> Node:
    """atan2(y, x) -> a polynomial of y / x, reflected into its octant"""
    return widened(atan2_formula, y, x)


@form(any_of(o.sine, o.tan)(X))
def sine_of_negative(x: Node) -> bool:
    """sine or tan in f16, bf16 or f32 of a number that may be negative"""
    # IREE goes back to -π/2 for a small negative number, and so loses its digits.
    return is_standard_float(x.dtype) and x.dtype.bits < 64 and not is_never_negative(x)


@expansion(sine_of_negative, dynamic=True)
def sine_by_symmetry(root: Node, x: Node) -> Node:
    """sine(x) -> sign(x) * sine(abs(x)), and likewise tan"""
    return o.sign(x) * root.rebuild([o.abs_(x)])
