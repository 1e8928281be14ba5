"""Conversions from floats to integers. The specification leaves overflow open; XLA saturates."""

from hlo_opt import ElementType, Node, expansion, form, splat_value
from hlo_opt.ops import clamp, compare, constant, convert, real, select
from hlo_opt.patterns import DTYPE, X

from ..analysis.ranges import range_of
from .floats import is_standard_float


def _replaces_nan(x: Node) -> bool:
    """Whether it is select(y == y, y, 0)."""
    if x.op != "stablehlo.select":
        return False
    test, y, otherwise = x.operands
    return (
        test.op == "stablehlo.compare"
        and test.operands == (y, y)
        and test.attrs["comparison_direction"] == "EQ"
        and test.attrs["compare_type"] != "TOTALORDER"
        and splat_value(otherwise) == 0
    )


@form(convert(X, DTYPE))
def saturating_convert(x: Node, dtype: ElementType) -> bool:
    """convert to an integer of a float that may be NaN or out of range"""
    if not (dtype.is_integer and is_standard_float(x.dtype.real) and x.size):
        return False
    return x.dtype.is_complex or not (_replaces_nan(x) and range_of(x).fits(dtype))


@expansion(saturating_convert, dynamic=True)
def clamp_before_convert(x: Node, dtype: ElementType) -> Node:
    """convert(x) -> convert(clamp(x)), and 0 for NaN"""
    x = real(x) if x.dtype.is_complex else x
    (least, most), info = dtype.limits, x.dtype.finfo
    # The outermost floats that fit. Where they fall short of a limit, the next float is past it.
    low = max(least, float(info.min))
    high = min(most - (most >> (info.nmant + 1)), float(info.max))
    fits = range_of(x).fits(dtype)
    y = x if fits else clamp(constant(float(low), x.dtype), x, constant(float(high), x.dtype))
    result = convert(select(compare(y, y, "EQ"), y, 0), dtype)
    for bound, limit, beyond in (low, least, "LT"), (high, most, "GT"):
        if bound != limit and not fits:
            result = select(compare(x, float(bound), beyond), limit, result)
    return result
