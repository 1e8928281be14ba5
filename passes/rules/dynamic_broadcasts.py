"""Broadcasts to shapes that are known only at run time sink, and absorb views, as others do."""

from collections.abc import Sequence

from hlo_opt import Node, function_of, rule, splat_value
from hlo_opt.ops import broadcast_in_dim, constant, dynamic_broadcast_in_dim, reshape, transpose
from hlo_opt.patterns import EXTENTS, INNER, X, any_of

from ..analysis.size_algebra import is_same_size
from ..analysis.sizes import entry_of, size_of, undecided_dims
from ..analysis.views import move_of
from .broadcasts import dies_with, elementwise

spread = any_of(dynamic_broadcast_in_dim)
_EXPANDS, _STAYS = "known_expanding_dimensions", "known_nonexpanding_dimensions"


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
    expands, stays = _hinted(root, _EXPANDS, places), _hinted(root, _STAYS, places)
    dims = [root.attrs["broadcast_dimensions"][place] for place in places]
    return dynamic_broadcast_in_dim(x, extents, root.shape, dims, expands or None, stays or None)


@rule(spread(INNER(any_of(dynamic_broadcast_in_dim, broadcast_in_dim)(X)), EXTENTS), dynamic=True)
def merge_dynamic_broadcasts(root: Node, inner: Node, x: Node, extents: Node) -> Node:
    """dynamic_broadcast(broadcast(x), s) -> dynamic_broadcast(x, s)"""
    places = inner.attrs["broadcast_dimensions"]
    stays = [d for d in _hinted(root, _STAYS, places) if d in (inner.attrs.get(_STAYS) or ())]
    dims = [root.attrs["broadcast_dimensions"][place] for place in places]
    return dynamic_broadcast_in_dim(x, extents, root.shape, dims, None, stays or None)


def _hinted(broadcast: Node, hint: str, places: Sequence[int]) -> list[int]:
    """Which of `places` the hint names."""
    return [d for d, place in enumerate(places) if place in (broadcast.attrs[hint] or ())]


@rule(spread(X, EXTENTS), dynamic=True)
def hint_extents_that_stay(root: Node, x: Node, extents: Node) -> Node | None:
    """dynamic_broadcast(x, s) -> the same, saying which dynamic extents of x do not expand"""
    dims, stays = root.attrs["broadcast_dimensions"], root.attrs[_STAYS] or ()
    found = [
        d
        for d in undecided_dims(root)
        if _is_from_jax(root) or is_same_size(entry_of(extents, dims[d]), size_of(x, d))
    ]
    return root.rebuild(root.operands, **{_STAYS: sorted([*stays, *found])}) if found else None


def _is_from_jax(op: Node) -> bool:
    """JAX expands only an extent that is 1 whatever its symbols are."""
    function = function_of(op)
    module = function and function.region and function.region.owner
    return bool(module and module.attrs.get("jax.uses_shape_polymorphism"))


@rule(elementwise(spread()), dynamic=True)
def sink_dynamic_broadcasts(root: Node) -> Node | None:
    """f(broadcast(x, shape), broadcast(y, shape), ...) -> broadcast(f(x, y, ...), shape)"""
    varying = [x for x in dict.fromkeys(root.operands) if splat_value(x) is None]
    if not _are_alike(varying, root) or not any(dies_with(x, root) for x in varying):
        return None
    source, extents = varying[0].operands
    operands = [
        x.operands[0] if x in varying else constant(splat_value(x), x.dtype, source.shape)
        for x in root.operands
    ]
    small = root.rebuild(operands, source.type.with_dtype(root.dtype))
    return varying[0].rebuild([small, extents], root.type)


def _are_alike(broadcasts: Sequence[Node], root: Node) -> bool:
    """Whether these operands of `root` spread sources of one shape in the same way."""
    if not broadcasts or any(x.op != dynamic_broadcast_in_dim.name for x in broadcasts):
        return False
    source, extents = broadcasts[0].operands
    if source.type.is_opaque or any(x.shape != root.shape for x in root.operands):
        return False
    # Two sources of unknown extent may differ: one of them may be 1, and expand.
    if not source.type.is_static and len(set(root.operands)) > 1:
        return False
    first = source.shape, extents, broadcasts[0].attrs
    return all((x.operands[0].shape, x.operands[1], x.attrs) == first for x in broadcasts)
