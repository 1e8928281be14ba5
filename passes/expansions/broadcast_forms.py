"""IREE turns a broadcast that only reorders dimensions into the inverse of that transpose."""

from collections.abc import Sequence

from hlo_opt import Node, expansion, form
from hlo_opt.ops import broadcast_in_dim, transpose
from hlo_opt.patterns import ANY, DIMS, X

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
