"""Ops that take their shapes as operands, where those are known; and sizes that can be traced."""

from collections.abc import Sequence
from typing import Any

from hlo_opt import DYNAMIC, Node, rule
from hlo_opt.ops import (
    ELEMENTWISE_OPS,
    broadcast_in_dim,
    cast,
    concatenate,
    constant,
    convert,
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
    transpose,
)
from hlo_opt.patterns import ANY, DIMS, INNER, OUTER, SHAPE, A, B, C, D, V, X, Y, any_of, elements

_SHAPED = {op.name for op in (dynamic_broadcast_in_dim, dynamic_iota, dynamic_reshape)}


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
    return {name: op.attributes[name].role.decode(value) for name, value in root.attrs.items()}


def _in_place_of(root: Node, new: Node) -> Node | None:
    """Nothing verifies that constant operands agree with the result's type."""
    return new if new.type is root.type else None


@rule(get_dimension_size(X, D), dynamic=True, quantized=True)
def trace_dimension_size(root: Node, x: Node, d: int) -> Node | None:
    """get_dimension_size(f(x)) -> a constant, get_dimension_size(x), or the size f was given"""
    size = _extent(x, d)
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
    return (
        x if all(_identity(_entry(shape, d)) == _identity(_extent(x, d)) for d in unknown) else None
    )


@rule(dynamic_reshape(any_of(dynamic_reshape, reshape)(X), SHAPE, ANY), dynamic=True)
def merge_dynamic_reshapes(root: Node, x: Node, shape: Node) -> Node:
    """dynamic_reshape(dynamic_reshape(x, s), t) -> dynamic_reshape(x, t)"""
    return root.rebuild([x, shape])


@rule(
    dynamic_broadcast_in_dim(
        INNER(any_of(dynamic_broadcast_in_dim, broadcast_in_dim)(X)), SHAPE, ANY, OUTER, ANY, ANY
    ),
    dynamic=True,
)
def merge_dynamic_broadcasts(
    root: Node, inner: Node, x: Node, shape: Node, outer: Sequence[int]
) -> Node:
    """dynamic_broadcast(broadcast(x), s) -> dynamic_broadcast(x, s)"""
    dims = [outer[d] for d in inner.attrs["broadcast_dimensions"]]
    kept = [
        d
        for d, e in enumerate(inner.attrs["broadcast_dimensions"])
        if _is_kept(inner, d) and _is_kept(root, e)
    ]
    return dynamic_broadcast_in_dim(x, shape, root.shape, dims, None, kept or None)


def _is_kept(broadcast: Node, d: int) -> bool:
    """Whether the op promises not to expand this dimension of its operand."""
    return d in (broadcast.attrs.get("known_nonexpanding_dimensions") or ())


Size = int | Node | tuple[Node, int]
"""A number, a scalar that holds it, or the value and the dimension to measure."""

FARTHEST = 64
"""How many ops back to trace a size."""


def _extent(x: Node, d: int) -> Size:
    for _ in range(FARTHEST):
        if x.shape[d] != DYNAMIC:
            return x.shape[d]
        if x.op in _SHAPED:
            size = _entry(x.operands[-1], d)
            return (x, d) if size is None else size
        if x.op == transpose.name:
            source, e = x.operands[0], x.attrs["permutation"][d]
        elif x.op in ELEMENTWISE_OPS and x.operands[-1].rank == x.rank:
            source, e = x.operands[-1], d
        else:
            break
        if source.type.is_opaque:
            break
        x, d = source, e
    return x, d


def _entry(shape: Node, d: int) -> int | Node | None:
    """Element `d` of a shape operand, if it is at hand."""
    if shape.op == concatenate.name and all(piece.type.is_static for piece in shape.operands):
        shape, d = [(piece, k) for piece in shape.operands for k in range(piece.size)][d]
    if (array := shape.value) is not None:
        return int(array[d])
    is_scalar = shape.op == reshape.name and shape.operands[0].type is shape.type.with_shape(())
    return shape.operands[0] if is_scalar and shape.dtype.is_integer else None


def _identity(size: Size | None) -> Size | None:
    """Equal for sizes that are known to be equal."""
    while isinstance(size, Node) and size.op == convert.name:
        if not size.dtype.holds(size.operands[0].dtype):
            break
        size = size.operands[0]
    if isinstance(size, Node) and size.op == get_dimension_size.name:
        return size.operands[0], size.attrs["dimension"]
    return size
