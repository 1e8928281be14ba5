"""Builders that work alike on static and dynamic shapes.

An extent is an int where it is known, and otherwise a rank-0 i64 node. Both can be multiplied.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from hlo_opt.ir.types import DYNAMIC, ElementType, element_type
from hlo_opt.ops.shapes import (
    broadcast_in_dim,
    concatenate,
    constant,
    dynamic_broadcast_in_dim,
    dynamic_iota,
    dynamic_reshape,
    get_dimension_size,
    iota,
    reshape,
)
from hlo_opt.rewrite.node import Node, build

__all__ = [
    "Extent",
    "broadcast_to",
    "extent_product",
    "extents",
    "full",
    "full_like",
    "ramp",
    "reshape_to",
    "shape_tensor",
]  # fmt: skip

Extent = int | Node
"""The size of a dimension: a number, or a scalar node if it is known only at run time."""
_I64 = element_type("i64")


def extents(x: Node) -> list[Extent]:
    """The extent of each dimension."""
    return [_measure(x, d) if n == DYNAMIC else n for d, n in enumerate(x.shape)]


def _measure(x: Node, dimension: int) -> Node:
    size = get_dimension_size(x, dimension)
    return build("stablehlo.convert", [size], size.type.with_dtype(_I64))


def extent_product(factors: Iterable[Extent]) -> Extent:
    """The product of extents, as a number if they all are."""
    known, unknown = 1, None
    for factor in factors:
        if isinstance(factor, Node):
            unknown = factor if unknown is None else unknown * factor
        else:
            known *= factor
    return known if unknown is None or known == 0 else unknown if known == 1 else unknown * known


def _static(shape: Sequence[Extent]) -> tuple[int, ...]:
    return tuple(DYNAMIC if isinstance(n, Node) else n for n in shape)


def shape_tensor(shape: Sequence[Extent]) -> Node:
    """The extents as the i64 vector that dynamic ops take."""
    parts = [reshape(n, [1]) if isinstance(n, Node) else constant([n], _I64) for n in shape]
    return concatenate(parts, 0) if len(parts) > 1 else parts[0]


def reshape_to(x: Node, shape: Sequence[Extent]) -> Node:
    """`x` in the given shape; `x` itself if it has that shape."""
    static = _static(shape)
    if static == x.shape and static.count(DYNAMIC) <= (0 not in static):
        return x
    if DYNAMIC in static or not x.type.is_static:
        return dynamic_reshape(x, shape_tensor(shape), static) if shape else reshape(x, ())
    return reshape(x, static)


def broadcast_to(x: Node, shape: Sequence[Extent], dims: Iterable[int] = ()) -> Node:
    """`x` broadcast to `shape`, where its own dimensions are `dims`."""
    static, dims = _static(shape), tuple(dims)
    if static == x.shape and dims == tuple(range(x.rank)):
        return x
    if DYNAMIC not in static and x.type.is_static:
        return broadcast_in_dim(x, static, dims)
    # Only an extent that is known to be 1 expands. Compilers need to be told so.
    expanding = [d for d, n in enumerate(x.shape) if n == 1]
    others = [d for d, n in enumerate(x.shape) if n != 1]
    return dynamic_broadcast_in_dim(
        x, shape_tensor(shape), static, dims, expanding or None, others or None
    )


def full(shape: Sequence[Extent], value: Any, dtype: ElementType) -> Node:
    """A tensor with `value` in every element."""
    static = _static(shape)
    if DYNAMIC in static:
        return broadcast_to(constant(value, dtype), shape)
    return constant(value, dtype, static)


def full_like(x: Node, value: Any) -> Node:
    """A tensor of the type of `x`, with `value` in every element."""
    return full(extents(x), value, x.dtype)


def ramp(shape: Sequence[Extent], dtype: ElementType, dimension: int) -> Node:
    """A tensor whose elements are their own index along `dimension`."""
    static = _static(shape)
    if DYNAMIC in static:
        return dynamic_iota(shape_tensor(shape), static, dtype, dimension)
    return iota(static, dtype, dimension)
