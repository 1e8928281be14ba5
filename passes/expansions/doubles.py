"""Functions in double precision, for a compiler whose maths library has only `exp` and `log`."""

import math
from collections.abc import Callable

from hlo_opt import Node, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import X, any_of

from .floats import F64, I64, with_sign_of
from .powers import cbrt_formula
from .trigonometry import TRIGONOMETRIC, atan2_formula

_FRACTION_BITS = 52


def _tanh(x: Node) -> Node:
    grown = o.exponential_minus_one(2 * o.minimum(x, 20))  # From there on, it rounds to 1.
    return grown / (grown + 2)


def _decompose(x: Node) -> tuple[Node, Node]:
    """The integers m and e for which |x| = m 2**(e - 1075)."""
    bits = o.bitcast_convert(o.abs_(x), I64)
    exponent = o.maximum(o.shift_right_logical(bits, _FRACTION_BITS), 1)
    return bits - o.shift_left(exponent - 1, _FRACTION_BITS), exponent


def _log2(x: Node) -> Node:
    """Exact for a power of two."""
    quotient, (mantissa, _) = o.log(x) / math.log(2), _decompose(x)
    is_power = o.compare(mantissa, 1 << _FRACTION_BITS, "EQ")
    return o.select(is_power, o.round_nearest_even(quotient), quotient)


def _multiply_modulo(a: Node, b: Node, modulus: Node) -> Node:
    """a b mod m, of either sign. The products wrap around, but their small difference is right."""
    quotient = o.convert(o.convert(a, F64) * o.convert(b, F64) / o.convert(modulus, F64), I64)
    return o.remainder(a * b - quotient * modulus, modulus)


def _remainder(x: Node, y: Node) -> Node:
    """m 2**gap mod n, exactly, where the power comes from repeated squaring."""
    (m, x_exponent), (n, y_exponent) = _decompose(x), _decompose(y)
    gap, n = o.maximum(x_exponent - y_exponent, 0), o.maximum(n, 1)
    scale = o.remainder(o.shift_left(1, o.shift_right_logical(gap, 6)), n)
    for bit in reversed(range(6)):
        scale = o.shift_left(_multiply_modulo(scale, scale, n), o.shift_right_logical(gap, bit) & 1)
    rest = o.convert(o.remainder(_multiply_modulo(m, scale, n) + n, n), F64) / 2.0**_FRACTION_BITS
    rest = with_sign_of(x, rest * o.bitcast_convert(o.shift_left(y_exponent, _FRACTION_BITS), F64))
    rest = o.select(o.compare(o.abs_(x), o.abs_(y), "LT"), x, rest)
    return o.select(o.is_finite(x) & o.compare(o.abs_(y), 0, "GT"), rest, math.nan)


_FORMULAS: dict[str, Callable[..., Node]] = {
    **TRIGONOMETRIC,
    "stablehlo.atan2": atan2_formula,
    "stablehlo.cbrt": cbrt_formula,
    "stablehlo.log2": _log2,
    "stablehlo.remainder": _remainder,
    "stablehlo.tanh": _tanh,
}


@form(any_of(*_FORMULAS)())
def libm_in_f64(root: Node) -> bool:
    """atan2, cbrt, cosine, log2, remainder, sine, tan or tanh in double precision"""
    return root.dtype.real is F64


@expansion(libm_in_f64, dynamic=True)
def libm_as_arithmetic(root: Node) -> Node | None:
    """f(x) -> a series, or a formula in exp and log"""
    return None if root.dtype.is_complex else _FORMULAS[root.op](*root.operands)


@form(any_of(o.exponential_minus_one)(X))
def expm1_in_f64(x: Node) -> bool:
    """exponential_minus_one in double precision"""
    return x.dtype is F64


@expansion(expm1_in_f64, dynamic=True)
def expm1_by_exp(x: Node) -> Node:
    """expm1(x) -> (u - 1) x / log(u), where u = exp(x), whose rounding error cancels"""
    u = o.exponential(x)
    near_zero = o.select(o.compare(u, 1, "EQ"), x, (u - 1) * (x / o.log(u)))
    return o.select(o.compare(o.abs_(x), 1, "LT"), near_zero, u - 1)


@form(any_of(o.log_plus_one)(X))
def log1p_in_f64(x: Node) -> bool:
    """log_plus_one in double precision"""
    return x.dtype is F64


@expansion(log1p_in_f64, dynamic=True)
def log1p_by_log(x: Node) -> Node:
    """log1p(x) -> log(u) x / (u - 1), where u = 1 + x, whose rounding error cancels"""
    u = 1 + x
    near_zero = o.select(o.compare(u, 1, "EQ"), x, o.log(u) * (x / (u - 1)))
    return o.select(o.compare(o.abs_(x), 1, "LT"), near_zero, o.log(u))
