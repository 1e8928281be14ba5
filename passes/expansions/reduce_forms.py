"""Compilers take a reduction of single elements for a reshape, and so lose its init value."""

from collections.abc import Sequence

from hlo_opt import Node, Region, expansion, form
from hlo_opt.ops import broadcast_to, cast, extents, reduce, reshape_to
from hlo_opt.patterns import BODY, DIMS, INITS, XS

from ..analysis.monoids import is_identity
from ..analysis.regions import on_tensors

any_reduce = reduce(XS, INITS, DIMS, BODY)


def _init_counts(inits: Sequence[Node], body: Region) -> bool:
    return len(inits) > 1 or not is_identity(inits[0], body)


@form(any_reduce)
def reduce_over_no_dimensions(inits: Sequence[Node], dims: Sequence[int], body: Region) -> bool:
    """reduce over no dimensions, from an init value that is not known to be neutral"""
    return not dims and _init_counts(inits, body)


@form(any_reduce)
def reduce_over_unit_dimensions(
    xs: Sequence[Node], inits: Sequence[Node], dims: Sequence[int], body: Region
) -> bool:
    """reduce over dimensions of one element, from an init value that is not known to be neutral"""
    return {xs[0].shape[d] for d in dims} == {1} and _init_counts(inits, body)


def _combined(root: Node) -> Sequence[Node] | None:
    count, dims = len(root.results), root.attrs["dimensions"]
    shape = [n for d, n in enumerate(extents(root.operands[0])) if d not in dims]
    values = [cast(x, y.dtype) for x, y in zip(root.operands, root.results * 2, strict=True)]
    inits = [broadcast_to(init, shape) for init in values[count:]]
    return on_tensors(root.regions[0], [*inits, *(reshape_to(x, shape) for x in values[:count])])


@expansion(reduce_over_no_dimensions, dynamic=True)
def combine_with_init(root: Node) -> Sequence[Node] | None:
    """reduce(x, init, f), over no dimensions -> f(init, x)"""
    return _combined(root)


@expansion(reduce_over_unit_dimensions, dynamic=True)
def combine_reshaped_with_init(root: Node) -> Sequence[Node] | None:
    """reduce(x, init, f), over dimensions of one element -> f(init, reshape(x))"""
    return _combined(root)
