"""Reductions that compilers simplify wrongly, or refuse."""

from collections.abc import Sequence

from hlo_opt import ElementType, Node, Region, element_type, expansion, form, splat_value
from hlo_opt.ops import broadcast_to, cast, extents, reduce, reduce_window, reshape_to, scatter
from hlo_opt.patterns import BODY, DIMS, INITS, XS, any_of

from ..analysis.monoids import is_identity
from ..analysis.regions import on_tensors
from .barriers import barrier
from .retyping import Retyping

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


def _float_types(root: Node) -> set[ElementType]:
    return {y.dtype for y in root.results if y.dtype.is_float}


@form(any_of(reduce, reduce_window, scatter)())
def mixed_float_reduction(root: Node) -> bool:
    """a reduction or scatter of several tensors, of different floating-point types"""
    return len(_float_types(root)) > 1


@expansion(mixed_float_reduction, dynamic=True)
def reduce_in_one_float_type(root: Node) -> list[Node]:
    """reduce([x: f16, y: f32], f) -> reduce([f32(x), y], f with the same roundings)"""
    wide = element_type(f"f{max(32, *(dtype.bits for dtype in _float_types(root)))}")
    return Retyping(lambda dtype: wide if dtype.is_float else dtype, cast, cast)(root)


def _is_splat(x: Node) -> bool:
    return x.size > 1 and splat_value(x) is not None


@form(any_reduce, contextual=True)
def variadic_reduce_of_splat(xs: Sequence[Node]) -> bool:
    """reduce of several tensors, of which one repeats a constant"""
    return len(xs) > 1 and any(map(_is_splat, xs))


@expansion(variadic_reduce_of_splat, dynamic=True)
def hide_reduced_splat(root: Node) -> Node:
    """reduce([x, splat]) -> reduce([x, optimization_barrier(splat)])"""
    return root.rebuild([barrier(x) if _is_splat(x) else x for x in root.operands])
