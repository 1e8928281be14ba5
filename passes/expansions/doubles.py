"""Functions in double precision, for a compiler whose maths library has only `exp` and `log`."""

import math
from collections.abc import Callable

from hlo_opt import Node, expansion, form
from hlo_opt.ops import (
    abs_,
    atan2,
    bitcast_convert,
    cbrt,
    compare,
    convert,
    cosine,
    exponential,
    exponential_minus_one,
    is_finite,
    log,
    log_plus_one,
    maximum,
    minimum,
    remainder,
    select,
    shift_left,
    shift_right_logical,
    sine,
    tan,
    tanh,
)
from hlo_opt.patterns import X, any_of

from .floats import F64, I64, with_sign_of
from .powers import cbrt_formula
from .trigonometry import TRIGONOMETRIC, atan2_formula

_FRACTION_BITS = 52


def _tanh(x: Node) -> Node:
    grown = exponential_minus_one(2 * minimum(x, 20))  # From there on, it rounds to 1.
    return grown / (grown + 2)


def _decompose(x: Node) -> tuple[Node, Node]:
    """The integers m and e for which |x| = m 2**(e - 1075)."""
    bits = bitcast_convert(abs_(x), I64)
    exponent = maximum(shift_right_logical(bits, _FRACTION_BITS), 1)
    return bits - shift_left(exponent - 1, _FRACTION_BITS), exponent


def _multiply_modulo(a: Node, b: Node, modulus: Node) -> Node:
    """a b mod m, of either sign. The products wrap around, but their small difference is right."""
    quotient = convert(convert(a, F64) * convert(b, F64) / convert(modulus, F64), I64)
    return remainder(a * b - quotient * modulus, modulus)


def _remainder(x: Node, y: Node) -> Node:
    """m 2**gap mod n, exactly, where the power comes from repeated squaring."""
    (m, x_exponent), (n, y_exponent) = _decompose(x), _decompose(y)
    gap, n = maximum(x_exponent - y_exponent, 0), maximum(n, 1)
    scale = remainder(shift_left(1, shift_right_logical(gap, 6)), n)
    for bit in reversed(range(6)):
        scale = shift_left(_multiply_modulo(scale, scale, n), shift_right_logical(gap, bit) & 1)
    rest = convert(remainder(_multiply_modulo(m, scale, n) + n, n), F64) / 2.0**_FRACTION_BITS
    rest = with_sign_of(x, rest * bitcast_convert(shift_left(y_exponent, _FRACTION_BITS), F64))
    rest = select(compare(abs_(x), abs_(y), "LT"), x, rest)
    return select(is_finite(x) & compare(abs_(y), 0, "GT"), rest, math.nan)


_FORMULAS: dict[str, Callable[..., Node]] = {
    **TRIGONOMETRIC,
    "stablehlo.atan2": atan2_formula,
    "stablehlo.cbrt": cbrt_formula,
    "stablehlo.remainder": _remainder,
    "stablehlo.tanh": _tanh,
}


@form(any_of(atan2, cbrt, cosine, remainder, sine, tan, tanh)())
def libm_in_f64(root: Node) -> bool:
    """atan2, cbrt, cosine, remainder, sine, tan or tanh in double precision"""
    return root.dtype.real is F64


@expansion(libm_in_f64, dynamic=True)
def libm_as_arithmetic(root: Node) -> Node | None:
    """f(x) -> a series, or a formula in exp and log"""
    return None if root.dtype.is_complex else _FORMULAS[root.op](*root.operands)


@form(any_of(exponential_minus_one)(X))
def expm1_in_f64(x: Node) -> bool:
    """exponential_minus_one in double precision"""
    return x.dtype is F64


@expansion(expm1_in_f64, dynamic=True)
def expm1_by_exp(x: Node) -> Node:
    """expm1(x) -> (u - 1) x / log(u), where u = exp(x), whose rounding error cancels"""
    u = exponential(x)
    near_zero = select(compare(u, 1, "EQ"), x, (u - 1) * (x / log(u)))
    return select(compare(abs_(x), 1, "LT"), near_zero, u - 1)


@form(any_of(log_plus_one)(X))
def log1p_in_f64(x: Node) -> bool:
    """log_plus_one in double precision"""
    return x.dtype is F64


@expansion(log1p_in_f64, dynamic=True)
def log1p_by_log(x: Node) -> Node:
    """log1p(x) -> log(u) x / (u - 1), where u = 1 + x, whose rounding error cancels"""
    u = 1 + x
    near_zero = select(compare(u, 1, "EQ"), x, log(u) * (x / (u - 1)))
    return select(compare(abs_(x), 1, "LT"), near_zero, log(u))
