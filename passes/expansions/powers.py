"""Powers and cube roots, for compilers whose own hold only for some operands."""

import math

from hlo_opt import Node, expansion, form, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import X, Y, any_of

from ..analysis.ranges import is_within
from .barriers import look_through
from .floats import F64, has_sign_bit, is_standard_float, widened, with_sign_of

_MAX_MULTIPLIED = 16
"""Up to this exponent, products are more accurate than exp and log."""
_DIGIT_BITS = 5
_MOVES = {"stablehlo.broadcast_in_dim", "stablehlo.dynamic_broadcast_in_dim", "stablehlo.reshape"}


def _number(x: Node) -> float | None:
    """The value of a splat, even through the `convert` that exporters leave to be folded."""
    source = look_through(x, _MOVES)
    if source.op == "stablehlo.convert" and not source.operands[0].dtype.is_complex:
        source = source.operands[0]
    value = splat_value(source)
    return None if value is None else float(value.astype(x.dtype.numpy))


@form(o.power(X, Y))
def power_of_any_base(x: Node, y: Node) -> bool:
    """power of floats that may differ from exp(y log x), as for a negative base or 0 ** 0"""
    if not is_standard_float(x.dtype):
        return False
    if (base := _number(x)) is not None and 0 < base < math.inf and base != 1:
        return False
    if (exponent := _number(y)) is None:
        return True
    # Compilers turn the smallest whole powers into products themselves.
    return not math.isfinite(exponent) or (exponent.is_integer() and not -2 <= exponent <= 3)


def _multiplied(x: Node, n: int) -> Node:
    if n < 2:
        return 1 / _multiplied(x, -n) if n < 0 else x
    return _multiplied(x * x, n // 2) * x if n % 2 else _multiplied(x * x, n // 2)


def _power(x: Node, y: Node) -> Node:
    is_whole = o.compare(o.floor(y), y, "EQ")
    is_odd = is_whole & o.compare(o.floor(y / 2), y / 2, "NE")
    is_one = o.compare(y, 0, "EQ") | o.compare(o.select(is_whole, o.abs_(x), x), 1, "EQ")
    size = o.select(is_one, 1, o.exponential(y * o.log(o.abs_(x))))
    is_complex = o.compare(x, 0, "LT") & o.is_finite(x) & ~is_whole
    return o.select(is_complex, math.nan, o.select(is_odd & has_sign_bit(x), -size, size))


@expansion(power_of_any_base, dynamic=True)
def power_by_cases(x: Node, y: Node) -> Node:
    """x ** y -> ±exp(y log |x|), 1 or NaN; products, for a small whole constant y"""
    if (n := _number(y)) is not None and abs(n) <= _MAX_MULTIPLIED:
        return widened(lambda base: _multiplied(base, int(n)), x)
    return widened(_power, x, y)


@form(o.power(X, Y))
def large_integer_power(y: Node) -> bool:
    """power of integers whose exponent may be 64 or more"""
    return y.dtype.is_integer and not is_within(y, y.dtype.limits[0], 63)


@expansion(large_integer_power, dynamic=True)
def power_by_digits(x: Node, y: Node) -> Node:
    """x ** y -> x ** (y % 32) * (x ** 32) ** (y / 32)"""
    radix, base, product = 2**_DIGIT_BITS, x, o.full_like(x, 1)
    for shift in range(0, y.dtype.bits, _DIGIT_BITS):
        product *= o.power(base, o.shift_right_logical(y, shift) & (radix - 1))
        base = o.power(base, radix)
    if y.dtype.is_unsigned:
        return product
    return o.select(o.compare(y, 0, "LT") & o.compare(o.abs_(x), 1, "NE"), 0, product)


def cbrt_formula(x: Node) -> Node:
    guess = with_sign_of(x, o.exponential(o.log(o.abs_(x)) / 3))
    root = guess + (x / (guess * guess) - guess) / 3
    return o.select(o.is_finite(x) & o.compare(x, 0, "NE"), root, x)


@form(any_of(o.cbrt)(X))
def narrow_cbrt(x: Node) -> bool:
    """cbrt in f16, bf16 or f32"""
    return is_standard_float(x.dtype) and x.dtype is not F64


@expansion(narrow_cbrt, dynamic=True)
def cbrt_by_newton(x: Node) -> Node:
    """cbrt(x) -> ±exp(log |x| / 3), and one step of Newton's method"""
    return widened(cbrt_formula, x)
