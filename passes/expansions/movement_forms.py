"""Data-movement ops that are canonicalised to another op, such as a broadcast that transposes."""

from collections.abc import Sequence

from hlo_opt import Node, expansion, form
from hlo_opt.ops import broadcast_in_dim, reshape, reverse, slice_, transpose
from hlo_opt.patterns import ANY, DIMS, PART, X, any_of

from ..analysis.views import inverse


@form(broadcast_in_dim(X, ANY, DIMS))
def transposing_broadcast(root: Node, x: Node, dims: Sequence[int]) -> bool:
    """broadcast_in_dim that only changes the order of the dimensions"""
    is_reordering = x.rank == root.rank and list(dims) != sorted(dims)
    return is_reordering and x.shape == tuple(root.shape[d] for d in dims)


@expansion(transposing_broadcast, quantized=True)
def transpose_for_broadcast(x: Node, dims: Sequence[int]) -> Node:
    """broadcast_in_dim(x, p) -> transpose(x, p⁻¹)"""
    return transpose(x, inverse(dims))


@form(reverse(X, DIMS))
def reverse_of_scalar(x: Node) -> bool:
    """reverse of a scalar"""
    return not x.rank


@expansion(reverse_of_scalar)
def reshape_for_reverse(x: Node) -> Node:
    """reverse(x) -> reshape(x), for a scalar"""
    return reshape(x, ())


@form(any_of(broadcast_in_dim, reshape)(PART(any_of(slice_)(X))), contextual=True)
def raised_element(root: Node, part: Node) -> bool:
    """a slice of one element that is then given more dimensions"""
    return root.size == 1 and root.rank > part.rank


@expansion(raised_element, quantized=True)
def raise_before_slice(root: Node, part: Node, x: Node) -> Node:
    """reshape(slice(x)) -> slice(reshape(x))"""
    more = root.rank - x.rank
    starts = [0] * more + list(part.attrs["start_indices"])
    limits = [start + 1 for start in starts]
    return slice_(reshape(x, [1] * more + list(x.shape)), starts, limits, [1] * root.rank)
