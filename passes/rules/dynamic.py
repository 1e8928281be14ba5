"""Ops that take their shapes as operands, where those are known; and sizes that can be traced."""

from collections.abc import Sequence

from hlo_opt import DYNAMIC, Array, Node, rule
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, DIMS, SHAPE, A, B, C, D, X, any_of, elements, splat

from ..analysis.size_algebra import is_same_size
from ..analysis.sizes import entry_of, size_of, static_form


@rule(o.dynamic_reshape(X, ANY, ANY), quantized=True)
def static_reshape(root: Node, x: Node) -> Node | None:
    """dynamic_reshape(x, known) -> reshape(x)"""
    return o.reshape(x, root.shape) if root.dtype is x.dtype and root.size == x.size else None


@rule(o.dynamic_broadcast_in_dim(X, ANY, ANY, DIMS, ANY, ANY))
def static_broadcast(root: Node, x: Node, dims: Sequence[int]) -> Node:
    """dynamic_broadcast_in_dim(x, known) -> broadcast_in_dim(x)"""
    return o.broadcast_in_dim(x, root.shape, dims)


@rule(o.dynamic_iota(ANY, ANY, ANY, D))
def static_iota(root: Node, d: int) -> Node:
    """dynamic_iota(known) -> iota"""
    return o.iota(root.shape, root.dtype, d)


@rule(any_of("stablehlo.dynamic_pad")(ANY, ANY, elements(A), elements(B), elements(C)))
def static_pad(root: Node, a: Array, b: Array, c: Array) -> Node | None:
    """dynamic_pad(x, v, constants) -> pad(x, v)"""
    return _static(root, a, b, c)


@rule(any_of("stablehlo.real_dynamic_slice")(ANY, elements(A), elements(B), elements(C)))
def static_slice(root: Node, a: Array, b: Array, c: Array) -> Node | None:
    """real_dynamic_slice(x, constants) -> slice(x)"""
    return _static(root, a, b, c)


@rule(any_of(o.dynamic_gather)(ANY, ANY, elements(A)), dynamic=True)
def static_gather(root: Node, a: Array) -> Node | None:
    """dynamic_gather(x, i, constant) -> gather(x, i)"""
    return _static(root, a)


@rule(any_of(o.dynamic_conv)(ANY, ANY, elements(A)), dynamic=True)
def static_convolution(root: Node, a: Array) -> Node | None:
    """dynamic_conv(x, w, constant) -> convolution(x, w)"""
    return _static(root, a)


def _static(root: Node, *sizes: Array) -> Node | None:
    """Nothing verifies that constant operands agree with the result's type."""
    new = static_form(root, *(size.tolist() for size in sizes))
    # On an op that has no builder, an annotation with no dot in its name counts as an attribute.
    return new if new and new.type is root.type and root.attrs.keys() <= new.attrs.keys() else None


@rule(o.get_dimension_size(X, D), dynamic=True, quantized=True)
def trace_dimension_size(root: Node, x: Node, d: int) -> Node | None:
    """get_dimension_size(f(x)) -> a constant, get_dimension_size(x), or the size f was given"""
    size = size_of(x, d)
    if isinstance(size, int):
        return o.constant(size, root.dtype) if size <= root.dtype.limits[1] else None
    if isinstance(size, Node):
        return o.cast(o.reshape_to(_unwrapped(size), ()), root.dtype)
    return None if size == (x, d) else o.get_dimension_size(*size)


def _unwrapped(size: Node) -> Node:
    """Each use wraps a size in reshapes and casts, which must not pile up from layer to layer."""
    while size.op in (o.reshape.name, o.convert.name) and size.operands[0].dtype.is_integer:
        if not size.dtype.holds(size.operands[0].dtype):
            break
        size = size.operands[0]
    return size


@rule(o.select(o.compare(ANY, splat(1), "EQ"), A, B))
def drop_choice_of_size(root: Node, a: Node, b: Node) -> Node | None:
    """select(n == 1, m, n) -> n or m, if that is the same size"""
    return next((x for x in (b, a) if is_same_size(root, x)), None) if root.size == 1 else None


@rule(any_of(o.dynamic_reshape, o.dynamic_broadcast_in_dim)(X, SHAPE), dynamic=True)
def drop_dynamic_identity(root: Node, x: Node, shape: Node) -> Node | None:
    """dynamic_broadcast_in_dim(x, shape of x) -> x, and likewise for dynamic_reshape"""
    dims = tuple(range(x.rank))
    if root.type is not x.type or root.attrs.get("broadcast_dimensions", dims) != dims:
        return None
    unknown = [d for d in dims if x.shape[d] == DYNAMIC]
    if root.op == o.dynamic_reshape.name and len(unknown) == 1 and 0 not in x.shape:
        return x
    return x if all(is_same_size(entry_of(shape, d), size_of(x, d)) for d in unknown) else None


@rule(o.dynamic_reshape(any_of(o.dynamic_reshape, o.reshape)(X), SHAPE, ANY), dynamic=True)
def merge_dynamic_reshapes(root: Node, x: Node, shape: Node) -> Node:
    """dynamic_reshape(dynamic_reshape(x, s), t) -> dynamic_reshape(x, t)"""
    return root.rebuild([x, shape])
