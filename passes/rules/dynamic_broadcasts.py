"""Broadcasts to shapes that are known only at run time sink, and absorb views, as others do."""

from hlo_opt import Node, rule, splat_value
from hlo_opt.ops import constant, dynamic_broadcast_in_dim, reshape, transpose
from hlo_opt.patterns import EXTENTS, INNER, X, any_of

from ..analysis.views import move_of
from .broadcasts import dies_with, elementwise

spread = any_of(dynamic_broadcast_in_dim)


@rule(spread(INNER(any_of(reshape, transpose)(X)), EXTENTS), dynamic=True)
def absorb_view_into_dynamic_broadcast(
    root: Node, inner: Node, x: Node, extents: Node
) -> Node | None:
    """broadcast(view(x), shape) -> broadcast(x, shape), if the view permutes or adds units"""
    if not (x.type.is_static and inner.type.is_static and x.size):
        return None
    if (places := move_of(inner).dims) is None:
        later = iter(range(inner.rank))
        places = tuple(next((d for d in later if inner.shape[d] == n), -1) for n in x.shape)
    if -1 in places:
        return None
    hints = {
        name: [d for d, place in enumerate(places) if place in (root.attrs[name] or ())] or None
        for name in ("known_expanding_dimensions", "known_nonexpanding_dimensions")
    }
    dims = [root.attrs["broadcast_dimensions"][place] for place in places]
    return dynamic_broadcast_in_dim(x, extents, root.shape, dims, **hints)


@rule(elementwise(spread()), dynamic=True)
def sink_dynamic_broadcasts(root: Node) -> Node | None:
    """f(broadcast(x, shape), broadcast(y, shape), ...) -> broadcast(f(x, y, ...), shape)"""
    varying = [x for x in dict.fromkeys(root.operands) if splat_value(x) is None]
    if not varying or any(x.op != dynamic_broadcast_in_dim.name for x in varying):
        return None
    first = varying[0]
    source, extents = first.operands
    if not all(x.shape == root.shape for x in root.operands) or source.type.is_opaque:
        return None
    # Two sources of unknown extent may differ: one of them may be 1, and expand.
    if not source.type.is_static and len(set(root.operands)) > 1:
        return None
    for x in varying:
        if (x.operands[0].shape, x.operands[1], x.attrs) != (source.shape, extents, first.attrs):
            return None
    if not any(dies_with(x, root) for x in varying):
        return None
    operands = [
        x.operands[0] if x in varying else constant(splat_value(x), x.dtype, source.shape)
        for x in root.operands
    ]
    return first.rebuild(
        [root.rebuild(operands, source.type.with_dtype(root.dtype)), extents], root.type
    )
