"""Sums and means over some dimensions, for static and dynamic shapes."""

from collections.abc import Sequence

from hlo_opt import Node
from hlo_opt.ops import (
    add,
    broadcast_to,
    cast,
    divide,
    extent_product,
    extents,
    other_dims,
    reduce_with,
    subtract,
)

Dims = Sequence[int]


def spread(statistic: Node, x: Node, dims: Dims) -> Node:
    """A statistic of `x` over `dims`, repeated along them."""
    return broadcast_to(statistic, extents(x), other_dims(x.rank, dims))


def total(x: Node, dims: Dims) -> Node:
    return reduce_with(add, x, 0, dims)


def mean(x: Node, dims: Dims) -> Node:
    return per_element(total(x, dims), x, dims)


def per_element(summed: Node, x: Node, dims: Dims) -> Node:
    """A sum over `dims` of something shaped as `x`, divided by the number of its terms."""
    count = extent_product(n for d, n in enumerate(extents(x)) if d in dims)
    return divide(summed, cast(count, x.dtype) if isinstance(count, Node) else count)


def centred(x: Node, dims: Dims) -> Node:
    """x - mean(x). Variances square this, since E[x²] - mean² cancels if the mean is large."""
    return subtract(x, spread(mean(x, dims), x, dims))
