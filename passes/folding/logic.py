"""Elementwise ops that compare, choose, or work on bits."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hlo_opt import Array, ElementType, Node

from ..analysis.ranges import is_plain_comparison
from .evaluator import pointwise, require
from .rounding import from_bits, narrow, to_bits, widen

_DIRECTIONS: dict[str, Callable[[Array, Array], Any]] = {
    "EQ": np.equal,
    "NE": np.not_equal,
    "LT": np.less,
    "LE": np.less_equal,
    "GT": np.greater,
    "GE": np.greater_equal,
}


@pointwise("compare")
def _compare(node: Node, a: Array, b: Array) -> Any:
    dtype, direction = node.operands[0].dtype, node.attrs["comparison_direction"]
    require(not dtype.is_complex or direction in ("EQ", "NE"))
    a, b, holds = widen(a, dtype), widen(b, dtype), _DIRECTIONS[direction]
    result = holds(a, b)
    if node.attrs["compare_type"] == "TOTALORDER" and dtype.is_float:
        # The reference interpreter ignores the total order, so fold only where it does not matter.
        require(result == holds(_rank(a), _rank(b)))
    elif direction not in ("EQ", "NE"):
        # XLA compares signed integers as UNSIGNED if it is told to, and the interpreter does not.
        require(is_plain_comparison(node))
    return result


def _rank(x: Array) -> Array:
    bits = x.view(np.int64)
    return np.where(bits < 0, bits ^ np.int64(2**63 - 1), bits)


def extreme(a: Array, b: Array, dtype: ElementType, is_maximum: bool) -> Array:
    x, y = widen(a, dtype), widen(b, dtype)
    wins = x > y if is_maximum else x < y
    if dtype.is_complex:  # NumPy's order is the lexicographic one.
        require(~np.isnan(x) & ~np.isnan(y))
        wins = wins if is_maximum else ~(x > y) & (x != y)
    elif dtype.is_float:
        wins |= np.isnan(x) | ((x == y) & (np.signbit(x) != is_maximum))
    return np.where(wins, a, b)


pointwise("maximum")(lambda node, a, b: extreme(a, b, node.dtype, is_maximum=True))
pointwise("minimum")(lambda node, a, b: extreme(a, b, node.dtype, is_maximum=False))
pointwise("select")(lambda node, pred, on_true, on_false: np.where(pred, on_true, on_false))


@pointwise("clamp")
def _clamp(node: Node, low: Array, x: Array, high: Array) -> Array:
    return extreme(extreme(x, low, node.dtype, is_maximum=True), high, node.dtype, is_maximum=False)


def _define(name: str, formula: Callable[..., Any]) -> None:
    """`formula` takes the width and the bits of each operand."""

    @pointwise(name)
    def compute(node: Node, *operands: Array) -> Array:
        bits = (to_bits(x, node.dtype) for x in operands)
        return from_bits(formula(node.dtype.bits, *bits), node.dtype)


def _shifts(width: int, x: Array) -> Any:
    return (x >> np.uint64(place) for place in range(width))


_define("and", lambda width, a, b: a & b)
_define("or", lambda width, a, b: a | b)
_define("xor", lambda width, a, b: a ^ b)
_define("not", lambda width, x: ~x)
_define("shift_left", lambda width, x, n: x << n)
_define("shift_right_logical", lambda width, x, n: x >> n)
_define("popcnt", lambda width, x: sum(rest & np.uint64(1) != 0 for rest in _shifts(width, x)))
_define("count_leading_zeros", lambda width, x: sum(rest == 0 for rest in _shifts(width, x)))


@pointwise("shift_right_arithmetic")
def _shift_right_arithmetic(node: Node, x: Array, n: Array) -> Array:
    dtype, spare = node.dtype, 64 - node.dtype.bits
    top = (to_bits(x, dtype) << np.uint64(spare)).astype(np.int64)
    places = np.minimum(to_bits(n, dtype), np.uint64(dtype.bits - 1)).astype(np.int64)
    return from_bits(top >> (places + spare), dtype)


@pointwise("chlo.mulhi")
def _mulhi(node: Node, a: Array, b: Array) -> Array:
    dtype = node.dtype
    exact = widen(a, dtype).astype(object) * widen(b, dtype).astype(object)
    return narrow(widen(np.asarray(exact >> dtype.bits, object), dtype), dtype)
