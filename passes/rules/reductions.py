"""Reductions look through the ops that only rearrange, repeat or pad what they reduce."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import prod
from typing import NamedTuple

from hlo_opt import Node, Region, build, rule, splat_value
from hlo_opt.ops import (
    broadcast_in_dim,
    cast,
    other_dims,
    pad,
    reduce,
    reshape,
    reverse,
    transpose,
)
from hlo_opt.patterns import (
    ANY,
    BODY,
    DIMS,
    FILL,
    FIRST,
    GAPS,
    HIGH,
    INIT,
    INITS,
    INNER,
    LOW,
    START,
    XS,
    X,
    any_of,
    once,
)

from ..analysis.factors import (
    Step,
    before,
    behind,
    cost,
    flat,
    layout_for,
    leaves,
    producer,
    route,
    shape_of,
    steps_to,
    surviving,
)
from ..analysis.monoids import combining_op, is_idempotent, is_identity, is_same_scalar, may_repeat
from ..analysis.views import VIEW_OPS, Move, Shape, apply

MOST_UNITS = 4
"""How many unit dimensions are tried both reduced and kept."""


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


@rule(reduce([once(reduce([X], [START], INNER, FIRST))], [INIT], DIMS, BODY))
def merge_reductions(
    x: Node,
    start: Node,
    inner: Sequence[int],
    first: Region,
    init: Node,
    dims: Sequence[int],
    body: Region,
) -> Node | None:
    """reduce(reduce(x, d), e) -> reduce(x, d + e)"""
    if (
        combining_op(first) != combining_op(body)
        or first.results[0].type is not body.results[0].type
    ):
        return None
    if not is_same_scalar(start, init) or not may_repeat(init, body):
        return None
    kept = other_dims(x.rank, inner)
    return reduce([x], [init], sorted([*inner, *(kept[d] for d in dims)]), body)


@rule(reduce([reverse(X, INNER)], [INIT], DIMS, BODY))
def drop_reduced_reverse(
    root: Node, x: Node, inner: Sequence[int], init: Node, dims: Sequence[int], body: Region
) -> Node | None:
    """reduce(reverse(x, d), d) -> reduce(x, d), for a commutative body"""
    return root.rebuild([x, init]) if set(inner) <= set(dims) and combining_op(body) else None


@rule(reduce([pad(X, FILL, LOW, HIGH, GAPS)], [INIT], DIMS, BODY))
def drop_reduced_pad(
    root: Node,
    x: Node,
    fill: Node,
    low: Shape,
    high: Shape,
    gaps: Shape,
    init: Node,
    dims: Shape,
    body: Region,
) -> Node | None:
    """reduce(pad(x, init), init) -> reduce(x, init), where only reduced dimensions grow"""
    if any(
        n < 0 or (n and d not in dims) for part in (low, high, gaps) for d, n in enumerate(part)
    ):
        return None
    return (
        root.rebuild([x, init]) if is_same_scalar(fill, init) and may_repeat(init, body) else None
    )


class Plan(NamedTuple):
    """Look `depth` views behind the operand, reduce `dims` to give `shape`, and move that."""

    depth: int
    dims: Sequence[int]
    shape: Shape
    moves: Sequence[Move]


@rule(any_of(reduce, reshape, transpose)(any_of(reduce, *VIEW_OPS)()))
def absorb_views_into_reduce(root: Node) -> Node | None:
    """view(reduce(view(x))) -> reduce(x), with the fewest views that must remain"""
    found = producer(root, reduce.name)
    if not found or len(found[0].results) > 1:
        return None
    reduction, moves = found
    (x, init), (body,) = reduction.operands, reduction.regions
    present = Plan(0, reduction.attrs["dimensions"], reduction.shape, moves)
    plan = _cheapest(
        present, x.shape, steps_to(x, reduction), bool(combining_op(body)), is_idempotent(body)
    )
    if plan == present:
        return None
    return apply(reduce([behind(x, plan.depth)], [init], plan.dims, body), plan.moves)


@lru_cache(maxsize=1 << 12)
def _cheapest(
    present: Plan, shape: Shape, steps: tuple[Step, ...], commutes: bool, idempotent: bool
) -> Plan:
    def plans(depth: int) -> Iterator[Plan]:
        if not depth and not present.moves:
            return
        layout = layout_for(shape)
        if (source := before(layout, steps[:depth])) is None:
            return
        result = [layout[d] for d in other_dims(len(shape), present.dims)]
        kept = set(flat(result))
        was, now = ([f for f in flat(side) if f not in kept] for side in (layout, source))
        if not (was == now or idempotent or (commutes and len(was) == len(now))):
            return
        dims = [d for d, factors in enumerate(source) if set(leaves(factors)) - kept]
        if not kept.isdisjoint(flat([source[d] for d in dims])):
            return
        units = [d for d, factors in enumerate(source) if not factors][:MOST_UNITS]
        for count in range(len(units) + 1):
            for chosen in combinations(units, count):
                made = [source[d] for d in other_dims(len(source), dims, chosen)]
                if (moves := route(made, result, present.moves)) is not None:
                    yield Plan(depth, sorted([*dims, *chosen]), shape_of(made), moves)

    def price(plan: Plan) -> tuple[int, ...]:
        views = [*plan.moves, *surviving(steps, plan.depth)]
        return *cost(views, prod(plan.shape)), len(plan.moves) - plan.depth

    return min([present, *(p for depth in range(len(steps) + 1) for p in plans(depth))], key=price)
