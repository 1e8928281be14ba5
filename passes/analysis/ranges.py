"""What can be told of a value's elements from the few ops above it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from hlo_opt import ElementType, Node, full_names, splat_value

DEPTH = 8
MAX_SCANNED = 1 << 22
_SELECTING = full_names("""broadcast broadcast_in_dim dynamic_broadcast_in_dim dynamic_reshape
    dynamic_slice gather reshape reverse slice transpose tensor.reshape""")
_ARITHMETIC = {"add", "subtract", "multiply", "divide", "remainder", "and", "shift_right_logical"}
_FLOAT_RANGES = {
    "stablehlo.abs": (0.0, math.inf),
    "stablehlo.exponential": (0.0, math.inf),
    "stablehlo.logistic": (0.0, 1.0),
}


class Range(NamedTuple):
    """Every element lies between these, or is a NaN of either sign. -0.0 lies below 0.0."""

    low: Any
    high: Any

    def is_at_least(self, other: "Range") -> bool:
        return bool(_order(self.low) >= _order(other.high))

    def fits(self, dtype: ElementType) -> bool:
        return bool(dtype.limits[0] <= self.low and self.high <= dtype.limits[1])


Look = Callable[[Node], Range]


def _order(number: Any) -> tuple[Any, bool]:
    return number, not (number == 0 and math.copysign(1, number) < 0)


def _hull(*ranges: Range) -> Range:
    return Range(
        min((r.low for r in ranges), key=_order), max((r.high for r in ranges), key=_order)
    )


def is_ordered(x: Node) -> bool:
    return x.dtype.is_float or x.dtype.is_integer


def is_plain_comparison(comparison: Node) -> bool:
    """Whether it orders values as their type does, rather than totally or with another sign."""
    dtype = comparison.operands[0].dtype
    own = "SIGNED" if dtype.is_signed else "FLOAT" if dtype.real.is_float else "UNSIGNED"
    return comparison.attrs["compare_type"] in (None, "NOTYPE", own)


def range_of(x: Node) -> Range:
    """For a value that `is_ordered`."""
    known: dict[tuple[Node, int], Range] = {}  # Without it, shared operands take exponential time.

    def look(node: Node, depth: int) -> Range:
        if (node, depth) not in known:
            found = _narrowed(node, lambda operand: look(operand, depth - 1)) if depth else None
            # A range that the type cannot hold has wrapped around, or is that of a NaN.
            known[node, depth] = (
                found if found and found.fits(node.dtype) else Range(*node.dtype.limits)
            )
        return known[node, depth]

    return look(x, DEPTH)


def _narrowed(x: Node, look: Look) -> Range | None:
    op, operands = x.op.removeprefix("stablehlo."), x.operands
    if (element := splat_value(x)) is not None:
        return Range(element.item(), element.item())
    if any(operand.type.is_opaque for operand in operands):  # A bounded tensor has no `dtype`.
        return None
    if x.op in _SELECTING:
        return look(operands[0])
    if op in ("select", "pad", "concatenate") and len(operands) <= 16:
        return _hull(*(look(part) for part in operands[op == "select" :]))
    if op in ("maximum", "minimum"):
        return _extreme(max if op == "maximum" else min, *(look(o) for o in operands))
    if op == "clamp":
        low, middle, high = (look(operand) for operand in operands)
        return _extreme(min, _extreme(max, middle, low), high)
    if x.dtype.is_float:
        is_square = op == "multiply" and operands[0] is operands[1]
        known = (0.0, math.inf) if is_square else _FLOAT_RANGES.get(x.op)
        return None if known is None else Range(*known)
    return _of_integers(x, op, look)


def _extreme(choose: Any, a: Range, b: Range) -> Range:
    return Range(choose(a.low, b.low, key=_order), choose(a.high, b.high, key=_order))


def _of_integers(x: Node, op: str, look: Look) -> Range | None:
    if 0 < x.size <= MAX_SCANNED and (array := x.value) is not None:
        return Range(int(array.min()), int(array.max()))
    if op == "iota" and x.size > 0:
        return Range(0, x.shape[x.attrs["iota_dimension"]] - 1)
    if op in ("dynamic_iota", "get_dimension_size") and x.dtype.bits >= 32:
        return Range(0, 2**31 - 1)
    if op == "convert" and (source := x.operands[0]).dtype.is_bool:
        return Range(0, 1)
    if op == "convert" and source.dtype.is_integer:
        return look(source)
    if op not in _ARITHMETIC:
        return None
    a, b = (look(operand) for operand in x.operands)
    if op == "add":
        return Range(a.low + b.low, a.high + b.high)
    if op == "subtract":
        return Range(a.low - b.high, a.high - b.low)
    if op == "multiply":
        corners = [m * n for m in a for n in b]
        return Range(min(corners), max(corners))
    if op == "and":
        tops = [r.high for r in (a, b) if r.low >= 0]
        return Range(0, min(tops)) if tops else None
    if op == "remainder" and b.low > 0:
        return Range(max(min(a.low, 0), 1 - b.high), min(max(a.high, 0), b.high - 1))
    if op == "divide" and a.low >= 0 and b.low > 0:
        return Range(a.low // b.high, a.high // b.low)
    if op == "shift_right_logical" and a.low >= 0 and 0 <= b.low <= b.high < x.dtype.bits:
        return Range(a.low >> b.high, a.high >> b.low)
    return None


def is_never_nan(x: Node) -> bool:
    return not x.dtype.is_float or ((element := splat_value(x)) is not None and element == element)


def is_never_negative(x: Node) -> bool:
    """Nor -0.0. It may still be a NaN whose sign is set."""
    return is_ordered(x) and range_of(x).is_at_least(Range(0, 0))


def is_within(x: Node, low: int, high: int) -> bool:
    """Whether low <= x <= high is certain."""
    least, most = range_of(x)
    return bool(low <= least and most <= high)
