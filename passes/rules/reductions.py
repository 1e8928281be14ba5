"""Reductions look through the ops that only rearrange, repeat or pad what they reduce."""

from collections.abc import Sequence

from hlo_opt import Node, Region, build, rule, splat_value
from hlo_opt.ops import broadcast_in_dim, cast, other_dims, pad, reduce, reshape, reverse, transpose
from hlo_opt.patterns import (
    ANY,
    BODY,
    DIMS,
    FILL,
    INIT,
    INITS,
    INNER,
    PADDED,
    START,
    XS,
    X,
    any_of,
    once,
)

from ..analysis.factors import behind, producer, steps_to
from ..analysis.monoids import combining_op, is_idempotent, is_identity, is_same_scalar, may_repeat
from ..analysis.reductions import ReductionRewrite, cheapest_reduction
from ..analysis.views import VIEW_OPS, apply


@rule(reduce(XS, INITS, ANY, ANY))
def reduce_nothing(root: Node, xs: Sequence[Node], inits: Sequence[Node]) -> list[Node] | None:
    """reduce(empty, init) -> broadcast(init)"""
    if xs[0].size or not root.results[0].size:
        return None
    pairs = zip(inits, root.results, strict=True)
    return [broadcast_in_dim(cast(init, y.dtype), y.shape, ()) for init, y in pairs]


@rule(reduce([X], [INIT], ANY, BODY))
def reduce_one_element(root: Node, x: Node, init: Node, body: Region) -> Node | None:
    """reduce(x, init, f) -> f(x, init), or x for f's identity, over unit or no dimensions"""
    if x.size != root.size or not x.size or not (op := combining_op(body)):
        return None
    y = cast(x if x.shape == root.shape else reshape(x, root.shape), root.dtype)
    if is_identity(init, body):
        return y
    if splat_value(init) is None or x.type is not root.type:  # It would take more ops.
        return None
    return build(op, [y, broadcast_in_dim(init, root.shape, ())], root.type)


@rule(reduce([INNER(once(reduce([X], [START], ANY, ANY)))], [INIT], ANY, BODY))
def merge_reductions(
    root: Node, inner: Node, x: Node, start: Node, init: Node, body: Region
) -> Node | None:
    """reduce(reduce(x, d), e) -> reduce(x, d + e)"""
    is_alike = inner.dtype is root.dtype and combining_op(inner.regions[0]) == combining_op(body)
    if not is_alike or not is_same_scalar(start, init) or not may_repeat(init, body):
        return None
    first, second = inner.attrs["dimensions"], root.attrs["dimensions"]
    kept = other_dims(x.rank, first)
    return reduce([x], [init], sorted([*first, *(kept[d] for d in second)]), body)


@rule(reduce([reverse(X, INNER)], [INIT], DIMS, BODY))
def drop_reduced_reverse(
    root: Node, x: Node, inner: Sequence[int], init: Node, dims: Sequence[int], body: Region
) -> Node | None:
    """reduce(reverse(x, d), d) -> reduce(x, d), for a commutative body"""
    return root.rebuild([x, init]) if set(inner) <= set(dims) and combining_op(body) else None


@rule(reduce([PADDED(any_of(pad)(X, FILL))], [INIT], DIMS, ANY))
def drop_reduced_pad(
    root: Node, padded: Node, x: Node, fill: Node, init: Node, dims: Sequence[int]
) -> Node | None:
    """reduce(pad(x, init), init) -> reduce(x, init), where only reduced dimensions grow"""
    amounts = [(d, n) for padding in padded.attrs.values() for d, n in enumerate(padding) if n]
    if any(n < 0 or d not in dims for d, n in amounts) or not is_same_scalar(fill, init):
        return None
    return root.rebuild([x, init]) if may_repeat(init, root.regions[0]) else None


@rule(any_of(reduce, reshape, transpose)(any_of(reduce, *VIEW_OPS)()))
def absorb_views_into_reduce(root: Node) -> Node | None:
    """view(reduce(view(x))) -> reduce(x), with the fewest views that must remain"""
    found = producer(root, reduce.name)
    if not found or len(found[0].results) > 1:
        return None
    reduction, moves = found
    (x, init), (body,) = reduction.operands, reduction.regions
    present = ReductionRewrite(0, reduction.attrs["dimensions"], reduction.shape, moves)
    plan = cheapest_reduction(
        present, x.shape, steps_to(x, reduction), bool(combining_op(body)), is_idempotent(body)
    )
    if plan == present:
        return None
    return apply(reduce([behind(x, plan.depth)], [init], plan.dims, body), plan.moves)
