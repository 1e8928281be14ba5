"""Reductions become row or column reductions of a matrix.

The reduced dimensions keep their order, as the specification lets a body rely on it.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

from hlo_opt import Graph, Node, Region, Target, lowering, register_graph_pass
from hlo_opt.ops import extent_product, extents, reduce, reshape_to, transpose
from hlo_opt.patterns import BODY, DIMS, INITS, XS

Groups = list[list[int]]
REDUCE = reduce(XS, INITS, DIMS, BODY)


@lowering(REDUCE, dynamic=True, quantized=True)
def group_reduction_dimensions(
    xs: Sequence[Node], inits: Sequence[Node], dims: Sequence[int], body: Region, *, columns: bool
) -> list[Node] | None:
    """reduce(x, dims) -> reduce(x as a vector or matrix, one dimension)"""
    groups = _groups(xs[0], dims)
    if len(dims) == 1 and xs[0].rank == len(groups) + all(xs[0].shape[d] == 1 for d in dims) <= 2:
        return None
    return _reduce_matrix(xs, inits, dims, body, columns, vector=True)


@lowering(REDUCE, dynamic=True, quantized=True)
def canonicalize_reduction(
    xs: Sequence[Node], inits: Sequence[Node], dims: Sequence[int], body: Region
) -> list[Node] | None:
    """reduce(x, dims) -> reduce(x as a matrix, one dimension)"""
    if xs[0].rank == 2 and len(dims) == 1:
        return None
    return _reduce_matrix(xs, inits, dims, body, len(dims) == xs[0].rank, vector=False)


def _groups(x: Node, dims: Sequence[int]) -> Groups:
    """The runs of adjacent dimensions that are all reduced or all kept, without the unit ones."""
    wide = [d for d, extent in enumerate(x.shape) if extent != 1]
    return [list(group) for _, group in groupby(wide, dims.__contains__)]


def _reduce_matrix(
    xs: Sequence[Node],
    inits: Sequence[Node],
    dims: Sequence[int],
    body: Region,
    columns: bool,
    vector: bool,
) -> list[Node] | None:
    """`columns` decides where the order of the elements does not. `vector` allows rank 1."""
    if any(x.shape != xs[0].shape or x.dtype.is_per_axis for x in xs):
        return None
    shape, groups = extents(xs[0]), _groups(xs[0], dims)
    reduced = [i for i, group in enumerate(groups) if group[0] in dims]
    kept = [i for i, group in enumerate(groups) if group[0] not in dims]
    sizes = [extent_product(shape[d] for d in group) for group in groups]
    if len(groups) == 2:
        columns = reduced == [0]
    elif len(groups) > 2:
        order = reduced + kept if columns else kept + reduced
        xs = [transpose(x if len(groups) == x.rank else reshape_to(x, sizes), order) for x in xs]

    # Even one element must meet the init value, so a reduced dimension always remains.
    matrix = [extent_product(sizes[i] for i in side) for side in (reduced, kept)]
    if vector and not kept:
        matrix, columns = matrix[:1], True
    xs = [reshape_to(x, matrix if columns else matrix[::-1]) for x in xs]
    results = reduce(xs, inits, [0 if columns else 1], body).results
    return [reshape_to(r, [n for d, n in enumerate(shape) if d not in dims]) for r in results]


@register_graph_pass("group-reduction-dimensions")
def group_reduction_dimensions_pass(
    graph: Graph,
    prefer_columns_reductions: Annotated[bool, "Put the reduced dimension first."] = True,
) -> None:
    """Merges a reduction's adjacent dimensions, and transposes until it has rank 1 or 2."""
    Target("default").optimize(
        graph, [group_reduction_dimensions], columns=prefer_columns_reductions
    )


@register_graph_pass("canonicalize-reduction", aliases=["hlo-canonicalize-reduction"])
def canonicalize_reduction_pass(graph: Graph) -> None:
    """Turns each reduction into a row or column reduction of a matrix."""
    Target("default").optimize(graph, [canonicalize_reduction])
