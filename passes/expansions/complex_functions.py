"""Functions of a complex number z = a + bi, in real arithmetic."""

import math

from hlo_opt import Node, expansion, form
from hlo_opt.ops import (
    abs_,
    atan2,
    cbrt,
    compare,
    complex_,
    cosine,
    divide,
    exponential,
    exponential_minus_one,
    imag,
    is_finite,
    log,
    log_plus_one,
    logistic,
    maximum,
    minimum,
    power,
    real,
    remainder,
    rsqrt,
    select,
    sign,
    sine,
    sqrt,
    tan,
    tanh,
)
from hlo_opt.patterns import W, Z, any_of

from .floats import with_sign_of


def _parts(z: Node) -> tuple[Node, Node]:
    return real(z), imag(z)


def _is_infinite(x: Node) -> Node:
    return compare(abs_(x), math.inf, "EQ")


def _times_i(z: Node) -> Node:
    return complex_(-imag(z), real(z))


def _over_i(z: Node) -> Node:
    return complex_(imag(z), -real(z))


def _times(factor: Node, size: Node) -> Node:
    """factor * size, where zero stays zero though the size has overflowed."""
    return select(compare(factor, 0, "EQ") & ~is_finite(size), factor, factor * size)


def _polar(radius: Node, angle: Node) -> Node:
    angle = select(compare(radius, 0, "EQ") & ~is_finite(angle), 0, angle)
    return complex_(cosine(angle) * radius, _times(sine(angle), radius))


def _normalised(z: Node) -> tuple[Node, Node, Node]:
    """s, a / s and b / s, for s = max(|a|, |b|). Their squares cannot overflow or both vanish."""
    is_infinite = _is_infinite(real(z)) | _is_infinite(imag(z))  # Even beside a NaN.
    scale = select(is_infinite, math.inf, maximum(*map(abs_, _parts(z))))
    a, b = (
        select(compare(abs_(x), scale, "EQ"), sign(x), select(is_infinite, 0, x / scale))
        for x in _parts(z)
    )
    return scale, a, b


def _sinh(x: Node) -> Node:
    return (exponential_minus_one(x) - exponential_minus_one(-x)) / 2


def _cosh(x: Node) -> Node:
    return (exponential(x) + exponential(-x)) / 2


@form(abs_(Z))
def complex_abs(z: Node) -> bool:
    """abs of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_abs, dynamic=True)
def abs_by_scaling(z: Node) -> Node:
    """|z| -> s |z / s|, for s = max(|a|, |b|)"""
    scale, a, b = _normalised(z)
    return scale * sqrt(a * a + b * b)


@form(divide(Z, W))
def complex_divide(z: Node) -> bool:
    """divide of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_divide, dynamic=True)
def divide_by_scaling(z: Node, w: Node) -> Node:
    """z / w -> z conj(w / s) / |w / s|² / s, for the larger part s of w"""
    (a, b), (scale, c, d) = _parts(z), _normalised(w)
    c = select(compare(scale, 0, "EQ"), 1, c)  # So that each part is divided by the zero.
    norm = c * c + d * d
    c, d = c / norm, d / norm
    return complex_((a * c + b * d) / scale, (b * c - a * d) / scale)


@form(any_of(exponential, exponential_minus_one, logistic)(Z))
def complex_exponential(z: Node) -> bool:
    """exponential, exponential_minus_one or logistic of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_exponential, dynamic=True)
def exponential_by_parts(root: Node, z: Node) -> Node:
    """exp(z) -> exp(a) (cos b + i sin b)"""
    if root.op == "stablehlo.logistic":
        return 1 / (1 + exponential(-z))
    a, b = _parts(z)
    grown = _polar(exponential(a), b)
    if root.op == "stablehlo.exponential":
        return grown
    half = sine(b / 2)  # cos b - 1 would cancel.
    return complex_(exponential_minus_one(a) * cosine(b) - 2 * half * half, imag(grown))


@form(any_of(log, log_plus_one)(Z))
def complex_logarithm(z: Node) -> bool:
    """log or log_plus_one of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_logarithm, dynamic=True)
def logarithm_by_parts(root: Node, z: Node) -> Node:
    """log(z) -> log |z| + i atan2(b, a)"""
    a, b = _parts(z)
    if root.op == "stablehlo.log":
        scale, c, d = _normalised(z)
        return complex_(log(scale) + log_plus_one(minimum(c * c, d * d)) / 2, atan2(b, a))
    far, angle = _parts(log(complex_(1 + a, b)))
    near = log_plus_one(a * (2 + a) + b * b) / 2
    return complex_(select(compare(abs_(z), 0.5, "LT"), near, far), angle)


@form(power(Z, W))
def complex_power(z: Node) -> bool:
    """power of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_power, dynamic=True)
def power_by_logarithm(z: Node, w: Node) -> Node:
    """z ** w -> exp(w log z)"""
    (size, angle), (c, d) = _parts(log(z)), _parts(w)
    return _polar(exponential(_times(c, size) - d * angle), _times(d, size) + c * angle)


@form(any_of(cbrt, rsqrt, sqrt)(Z))
def complex_root(z: Node) -> bool:
    """cbrt, rsqrt or sqrt of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_root, dynamic=True)
def root_by_parts(root: Node, z: Node) -> Node:
    """sqrt(z) -> t + i b / 2t, for t = sqrt((|z| + a) / 2), mirrored where a < 0"""
    if root.op == "stablehlo.rsqrt":
        return 1 / sqrt(z)
    a, b = _parts(z)
    if root.op == "stablehlo.cbrt":
        return _polar(cbrt(abs_(z)), atan2(b, a) / 3)
    large = select(_is_infinite(b), math.inf, sqrt(abs_(z) / 2 + abs_(a) / 2))
    small = select(is_finite(b) & compare(b, 0, "NE"), abs_(b) / (2 * large), abs_(b))
    is_left = compare(a, 0, "LT")
    return complex_(select(is_left, small, large), with_sign_of(b, select(is_left, large, small)))


@form(any_of(cosine, sine)(Z))
def complex_sine(z: Node) -> bool:
    """cosine or sine of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_sine, dynamic=True)
def sine_by_parts(root: Node, z: Node) -> Node:
    """sin(z) -> sin a cosh b + i cos a sinh b"""
    a, b = _parts(z)
    value, slope = (sine(a), cosine(a)) if root.op == "stablehlo.sine" else (cosine(a), -sine(a))
    return complex_(_times(value, _cosh(b)), _times(slope, _sinh(b)))


@form(any_of(tan, tanh)(Z))
def complex_tangent(z: Node) -> bool:
    """tan or tanh of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_tangent, dynamic=True)
def tangent_by_parts(root: Node, z: Node) -> Node:
    """tanh(z) -> (sinh a cosh a + i sin b cos b) / (sinh² a + cos² b)"""
    if root.op == "stablehlo.tan":
        return _over_i(tanh(_times_i(z)))
    a, b = _parts(z)
    sinh, cos = _sinh(a), cosine(b)
    norm = sinh * sinh + cos * cos
    is_flat = compare(abs_(a), 20, "GT")  # The quotient rounds to ±1, or is ∞ / ∞.
    return complex_(select(is_flat, sign(a), sinh * _cosh(a) / norm), sine(b) * cos / norm)


@form(atan2(W, Z))
def complex_atan2(z: Node) -> bool:
    """atan2 of complex numbers"""
    return z.dtype.is_complex


@expansion(complex_atan2, dynamic=True)
def atan2_by_logarithm(w: Node, z: Node) -> Node:
    """atan2(w, z) -> -i log((z + iw) / sqrt(z² + w²))"""
    return _over_i(log((z + _times_i(w)) / sqrt(z * z + w * w)))


@form(remainder(Z, W), way_out="StableHLO does not define it, so compute it from the parts")
def complex_remainder(z: Node) -> bool:
    """remainder of complex numbers"""
    return z.dtype.is_complex
