"""Elementwise arithmetic. Each formula works on wide values, and its result is rounded once."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from hlo_opt import Array, ElementType, Node

from .evaluator import pointwise, require
from .rounding import narrow, pair, widen


def add(a: Array, b: Array, dtype: ElementType) -> Array:
    return narrow(widen(a, dtype) + widen(b, dtype), dtype)


def multiply(a: Array, b: Array, dtype: ElementType) -> Array:
    if not dtype.is_complex:
        return narrow(widen(a, dtype) * widen(b, dtype), dtype)
    # NumPy's own product may be fused, and so rounded less often.
    return pair(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real, dtype)


pointwise("add")(lambda node, a, b: add(a, b, node.dtype))
pointwise("multiply")(lambda node, a, b: multiply(a, b, node.dtype))


def _has_default_accuracy(node: Node) -> bool:
    accuracy = node.attrs.get("result_accuracy")
    return accuracy is None or "<DEFAULT>" in str(accuracy)


def _define(name: str, formula: Callable[..., Any], on_complex: bool = True) -> None:
    @pointwise(name)
    def compute(node: Node, *operands: Array) -> Array:
        dtype = node.operands[0].dtype
        require(_has_default_accuracy(node) and (on_complex or not dtype.is_complex))
        return narrow(formula(*(widen(x, dtype) for x in operands)), node.dtype)


def _regular(formula: Callable[..., Any]) -> Callable[..., Any]:
    """Leaves alone the poles and the far reaches of a complex function, where libraries differ."""

    def checked(*operands: Array) -> Any:
        result = formula(*operands)
        if operands[0].dtype.kind == "c":
            require(all((np.abs(x) < 1e300).all() for x in (*operands, result)))
        return result

    return checked


def _shifted(formula: Callable[[Array], Any]) -> Callable[[Array], Any]:
    """For expm1 and log1p, whose complex forms lose their digits near 0 in most libraries."""

    def checked(x: Array) -> Any:
        require(x.dtype.kind != "c" or (x == 0) | (np.abs(x) > 2**-8))
        return formula(x)

    return checked


def _magnitude(x: Array) -> Any:
    return np.hypot(x.real, x.imag) if x.dtype.kind == "c" else np.abs(x)


def _round_away(x: Array) -> Any:
    whole = np.trunc(x)
    return np.copysign(np.abs(whole) + (np.abs(x - whole) >= 0.5), x)


def _power(base: Array, exponent: Array) -> Any:
    if base.dtype.kind == "c":
        require(base != 0)
        return np.exp(exponent * np.log(base))
    if base.dtype.kind == "f":
        return np.power(base, exponent)
    is_inverse = exponent < 0
    require(~is_inverse | (base != 0))
    result = np.power(base, np.where(is_inverse, exponent % exponent.dtype.type(2), exponent))
    return np.where(is_inverse & (np.abs(base) != 1), np.zeros_like(result), result)


_EXACT: dict[str, Callable[..., Any]] = {
    "abs": _magnitude,
    "ceil": np.ceil,
    "floor": np.floor,
    "is_finite": np.isfinite,
    "negate": np.negative,
    "round_nearest_afz": _round_away,
    "round_nearest_even": np.rint,
    "subtract": np.subtract,
    "chlo.conj": np.conj,
    "chlo.is_inf": np.isinf,
    "chlo.is_neg_inf": np.isneginf,
    "chlo.is_pos_inf": np.isposinf,
}
_ANALYTIC: dict[str, Callable[..., Any]] = {
    "cosine": np.cos,
    "exponential": np.exp,
    "exponential_minus_one": _shifted(np.expm1),
    "log": np.log,
    "log_plus_one": _shifted(np.log1p),
    "power": _power,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sine": np.sin,
    "sqrt": np.sqrt,
    "tan": np.tan,
    "tanh": np.tanh,
}
_REAL: dict[str, Callable[..., Any]] = {
    "atan2": np.arctan2,
    "cbrt": np.cbrt,
    "exp2": np.exp2,
    "log2": np.log2,
    "chlo.acos": np.arccos,
    "chlo.acosh": np.arccosh,
    "chlo.asin": np.arcsin,
    "chlo.asinh": np.arcsinh,
    "chlo.atan": np.arctan,
    "chlo.atanh": np.arctanh,
    "chlo.cosh": np.cosh,
    "chlo.erf": np.vectorize(math.erf, otypes=[float]),
    "chlo.sinh": np.sinh,
    "chlo.square": np.square,
    "chlo.tan": np.tan,
}
for _name, _formula in _EXACT.items():
    _define(_name, _formula)
for _name, _formula in _ANALYTIC.items():
    _define(_name, _regular(_formula))
for _name, _formula in _REAL.items():
    _define(_name, _formula, on_complex=False)


def _check_division(a: Array, b: Array, dtype: ElementType) -> None:
    require(b != 0)
    require(not dtype.is_signed or (a != dtype.limits[0]) | (b != -1))


def divide(a: Array, b: Array, dtype: ElementType) -> Array:
    a, b = widen(a, dtype), widen(b, dtype)
    if dtype.is_complex:
        norm = b.real * b.real + b.imag * b.imag
        real, imag = a.real * b.real + a.imag * b.imag, a.imag * b.real - a.real * b.imag
        result = pair(real / norm, imag / norm, dtype)
        # Where the textbook formula leaves the range, implementations scale it in their own ways.
        require(np.isfinite(norm) & (norm >= dtype.finfo.smallest_normal) & np.isfinite(result))
        return result
    if dtype.is_float:
        return narrow(a / b, dtype)
    _check_division(a, b, dtype)
    return narrow((a - np.fmod(a, b)) // b, dtype)


pointwise("divide")(lambda node, a, b: divide(a, b, node.dtype))


@pointwise("remainder")
def _remainder(node: Node, a: Array, b: Array) -> Array:
    require(not node.dtype.is_complex)
    a, b = widen(a, node.dtype), widen(b, node.dtype)
    if not node.dtype.is_float:
        _check_division(a, b, node.dtype)
    return narrow(np.fmod(a, b), node.dtype)


@pointwise("sign")
def _sign(node: Node, x: Array) -> Array:
    dtype, wide = node.dtype, widen(x, node.dtype)
    if dtype.is_complex:
        size = narrow(np.where(wide == 0, 1, _magnitude(wide)), dtype)
        return np.where(wide == 0, np.zeros_like(x), divide(x, size, dtype))
    return narrow(np.where(wide == 0, wide, np.sign(wide)), dtype)


@pointwise("logistic")
def _logistic(node: Node, x: Array) -> Array:
    """The specification defines it as three ops, each of which rounds."""
    dtype, one = node.dtype, narrow(1.0, node.dtype)
    require(_has_default_accuracy(node))
    decay = narrow(_regular(np.exp)(-widen(x, dtype)), dtype)
    return divide(one, add(one, decay, dtype), dtype)
