"""What the expansions share for computing with indices, and for counting through them."""

from collections.abc import Callable, Sequence

from hlo_opt import Node, element_type, region
from hlo_opt.ops import cast, clamp, compare, constant, while_

from ..analysis.ranges import is_within

I32 = element_type("i32")


def clamped(x: Node, low: int, high: int) -> Node:
    """Clamps `x` to limits that may lie outside the range of its type."""
    if is_within(x, low, high):
        return x
    least, most = x.dtype.limits
    return clamp(constant(max(low, least), x.dtype), x, constant(min(high, most), x.dtype))


def as_i32(x: Node) -> Node:
    """Saturates, so that an index which is out of bounds stays so."""
    return cast(clamped(x, *I32.limits), I32)


def repeat(count: int, step: Callable[..., Sequence[Node]], *xs: Node) -> Sequence[Node]:
    """for i in range(count): xs = step(i, *xs)"""
    state = [constant(0, I32), *xs]
    types = [value.type for value in state]
    more = region(types, lambda i, *_: compare(i, count, "LT"))
    return while_(state, more, region(types, lambda i, *ys: [i + 1, *step(i, *ys)])).results[1:]
