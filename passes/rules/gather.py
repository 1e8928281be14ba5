"""Gathers that are really slices, and indices that need no reshape."""

from collections.abc import Sequence

from hlo_opt import GatherDimensions, Node, rule
from hlo_opt.ops import constant, dynamic_slice, gather, other_dims, reshape
from hlo_opt.patterns import ANY, DIMS, INDICES, INNER, SIZES, X, once

from ..analysis.access import read, scalar_starts, without_vector
from ..analysis.boxes import reshaped, whole
from ..analysis.profitability import no_worse


@rule(gather(X, INDICES, DIMS, SIZES, ANY))
def gather_to_slice(root: Node) -> Node | None:
    """gather(x, evenly spaced constant) -> x[..], reversed, transposed or broadcast as needed"""
    return no_worse(root, read(root, whole(root.shape)))


@rule(gather(X, INDICES, DIMS, SIZES, ANY))
def gather_to_dynamic_slice(
    root: Node, x: Node, indices: Node, dims: GatherDimensions, sizes: Sequence[int]
) -> Node | None:
    """gather(x, one index vector i) -> dynamic_slice(x, i)"""
    starts = scalar_starts(indices, dims) if root.size and all(sizes) else None
    if starts is None:
        return None
    zero = constant(0, indices.dtype)
    window = dynamic_slice(x, [starts.get(d, zero) for d in range(x.rank)], sizes)
    return no_worse(root, reshaped(window, root.shape))


@rule(gather(X, INDICES(reshape(ANY, ANY)), DIMS, SIZES, ANY))
def absorb_gather_index_reshape(
    root: Node, x: Node, indices: Node, dims: GatherDimensions
) -> Node | None:
    """gather(x, i[..., None]) -> gather(x, i), with the index vector implicit"""
    implicit = without_vector(indices, dims)
    return implicit and root.rebuild([x, indices.operands[0]], dimension_numbers=implicit)


@rule(reshape(once(INNER(gather(X, INDICES, DIMS, SIZES, ANY))), ANY))
def collapse_gathered_units(
    root: Node, inner: Node, dims: GatherDimensions, sizes: Sequence[int]
) -> Node | None:
    """reshape(gather(x, i)) -> gather(x, i), collapsing the unit windows that the reshape drops"""
    units = [d for d in dims.offset_dims if inner.shape[d] == 1]
    kept = other_dims(inner.rank, units)
    if not units or root.shape != tuple(inner.shape[d] for d in kept):
        return None
    windowed = other_dims(len(sizes), dims.collapsed_slice_dims, dims.operand_batching_dims)
    collapsed = dims._replace(
        offset_dims=[kept.index(d) for d in dims.offset_dims if d in kept],
        collapsed_slice_dims=sorted(
            [*dims.collapsed_slice_dims, *(d for d in windowed if sizes[d] == 1)]
        ),
    )
    return inner.rebuild(inner.operands, root.type, dimension_numbers=collapsed)
