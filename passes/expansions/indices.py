"""What the expansions of gather and scatter know about indices."""

from hlo_opt import Node, element_type
from hlo_opt.ops import cast, clamp, constant

from ..analysis.ranges import is_within

I32 = element_type("i32")


def clamped(x: Node, low: int, high: int) -> Node:
    """`x` brought within limits, which its type need not hold."""
    if is_within(x, low, high):
        return x
    least, most = x.dtype.limits
    return clamp(constant(max(low, least), x.dtype), x, constant(min(high, most), x.dtype))


def as_i32(x: Node) -> Node:
    """Saturates, so that an index which is out of bounds stays so."""
    return cast(clamped(x, *I32.limits), I32)
