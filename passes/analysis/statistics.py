"""Sums and means over some dimensions, for static and dynamic shapes."""

from collections.abc import Sequence

from hlo_opt import Node
from hlo_opt import ops as o

Dims = Sequence[int]


def spread(statistic: Node, x: Node, dims: Dims) -> Node:
    """A statistic of `x` over `dims`, repeated along them."""
    return o.broadcast_to(statistic, o.extents(x), o.other_dims(x.rank, dims))


def total(x: Node, dims: Dims) -> Node:
    return o.reduce_with(o.add, x, 0, dims)


def mean(x: Node, dims: Dims) -> Node:
    return per_element(total(x, dims), x, dims)


def per_element(summed: Node, x: Node, dims: Dims) -> Node:
    """A sum over `dims` of something shaped as `x`, divided by the number of its terms."""
    count = o.extent_product(n for d, n in enumerate(o.extents(x)) if d in dims)
    return o.divide(summed, o.cast(count, x.dtype) if isinstance(count, Node) else count)


def centred(x: Node, dims: Dims) -> Node:
    """x - mean(x). Variances square this, since E[x²] - mean² cancels if the mean is large."""
    return o.subtract(x, spread(mean(x, dims), x, dims))
