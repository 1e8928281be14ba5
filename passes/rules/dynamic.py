"""Ops that take their shapes as operands, where those are known; and sizes that can be traced."""

from collections.abc import Sequence
from typing import Any

from hlo_opt import DYNAMIC, Node, rule
from hlo_opt.ops import (
    broadcast_in_dim,
    cast,
    constant,
    convolution,
    dynamic_broadcast_in_dim,
    dynamic_iota,
    dynamic_reshape,
    gather,
    get_dimension_size,
    iota,
    pad,
    reshape,
    slice_,
)
from hlo_opt.patterns import ANY, DIMS, SHAPE, A, B, C, D, V, X, Y, any_of, elements

from ..analysis.sizes import entry_of, is_same_size, size_of


@rule(dynamic_reshape(X, ANY, ANY), quantized=True)
def static_reshape(root: Node, x: Node) -> Node | None:
    """dynamic_reshape(x, known) -> reshape(x)"""
    return reshape(x, root.shape) if root.dtype is x.dtype and root.size == x.size else None


@rule(dynamic_broadcast_in_dim(X, ANY, ANY, DIMS, ANY, ANY))
def static_broadcast(root: Node, x: Node, dims: Sequence[int]) -> Node:
    """dynamic_broadcast_in_dim(x, known) -> broadcast_in_dim(x)"""
    return broadcast_in_dim(x, root.shape, dims)


@rule(dynamic_iota(ANY, ANY, ANY, D))
def static_iota(root: Node, d: int) -> Node:
    """dynamic_iota(known) -> iota"""
    return iota(root.shape, root.dtype, d)


@rule(any_of("stablehlo.dynamic_pad")(X, V, elements(A), elements(B), elements(C)))
def static_pad(root: Node, x: Node, v: Node, a: Any, b: Any, c: Any) -> Node | None:
    """dynamic_pad(x, v, constants) -> pad(x, v)"""
    return (
        _in_place_of(root, pad(x, v, a.tolist(), b.tolist(), c.tolist())) if all(c >= 0) else None
    )


@rule(any_of("stablehlo.real_dynamic_slice")(X, elements(A), elements(B), elements(C)))
def static_slice(root: Node, x: Node, a: Any, b: Any, c: Any) -> Node | None:
    """real_dynamic_slice(x, constants) -> slice(x)"""
    if not all((a >= 0) & (a <= b) & (b <= x.shape) & (c > 0)):
        return None
    return _in_place_of(root, slice_(x, a.tolist(), b.tolist(), c.tolist()))


@rule(any_of("stablehlo.dynamic_gather")(X, Y, elements(A)), dynamic=True)
def static_gather(root: Node, x: Node, y: Node, a: Any) -> Node | None:
    """dynamic_gather(x, i, constant) -> gather(x, i)"""
    sizes = a.tolist()
    if any(size < 0 or DYNAMIC != n < size for size, n in zip(sizes, x.shape, strict=True)):
        return None
    return _in_place_of(root, gather(x, y, slice_sizes=sizes, **_attributes(root, gather)))


@rule(any_of("stablehlo.dynamic_conv")(X, Y, elements(A)), dynamic=True)
def static_convolution(root: Node, x: Node, y: Node, a: Any) -> Node | None:
    """dynamic_conv(x, w, constant) -> convolution(x, w)"""
    attributes = {**_attributes(root, convolution), "padding": a.tolist()}
    return _in_place_of(root, convolution(x, y, root.dtype, **attributes))


def _attributes(root: Node, op: Any) -> dict[str, Any]:
    """The attributes of an op that has no builder, as the builder of its static form takes them."""
    known = root.attrs.keys() & op.attributes
    return {name: op.attributes[name].role.decode(root.attrs[name]) for name in known}


def _in_place_of(root: Node, new: Node) -> Node | None:
    """Nothing verifies that constant operands agree with the result's type."""
    # On an op that has no builder, an annotation with no dot in its name counts as an attribute.
    return new if new.type is root.type and root.attrs.keys() <= new.attrs.keys() else None


@rule(get_dimension_size(X, D), dynamic=True, quantized=True)
def trace_dimension_size(root: Node, x: Node, d: int) -> Node | None:
    """get_dimension_size(f(x)) -> a constant, get_dimension_size(x), or the size f was given"""
    size = size_of(x, d)
    if isinstance(size, int):
        return constant(size, root.dtype) if size <= root.dtype.limits[1] else None
    if isinstance(size, Node):
        return cast(size, root.dtype)
    return None if size == (x, d) else get_dimension_size(*size)


@rule(any_of(dynamic_reshape, dynamic_broadcast_in_dim)(X, SHAPE), dynamic=True)
def drop_dynamic_identity(root: Node, x: Node, shape: Node) -> Node | None:
    """dynamic_broadcast_in_dim(x, shape of x) -> x, and likewise for dynamic_reshape"""
    dims = tuple(range(x.rank))
    if root.type is not x.type or root.attrs.get("broadcast_dimensions", dims) != dims:
        return None
    unknown = [d for d in dims if x.shape[d] == DYNAMIC]
    if root.op == dynamic_reshape.name and len(unknown) == 1 and 0 not in x.shape:
        return x
    return x if all(is_same_size(entry_of(shape, d), size_of(x, d)) for d in unknown) else None


@rule(dynamic_reshape(any_of(dynamic_reshape, reshape)(X), SHAPE, ANY), dynamic=True)
def merge_dynamic_reshapes(root: Node, x: Node, shape: Node) -> Node:
    """dynamic_reshape(dynamic_reshape(x, s), t) -> dynamic_reshape(x, t)"""
    return root.rebuild([x, shape])
