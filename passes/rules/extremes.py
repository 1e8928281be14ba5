"""Identities of maximum, minimum and clamp. Each passes a NaN on, and puts -0.0 below 0.0."""

from hlo_opt import Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, HIGH, INNER, LOW, A, B, X, Y, any_of, once, splat

from ..analysis.ranges import is_never_nan, is_ordered, range_of

extreme = any_of(o.maximum, o.minimum)


def _never_wins(bound: Node, x: Node, is_lower: bool) -> bool:
    """Whether max(x, bound), or for an upper bound min(x, bound), is always x."""
    if not is_ordered(x) or not is_never_nan(bound):
        return False
    a, b = range_of(x), range_of(bound)
    return a.is_at_least(b) if is_lower else b.is_at_least(a)


@rule(extreme(X, Y), dynamic=True)
def drop_idle_extreme(root: Node, x: Node, y: Node) -> Node | None:
    """max(x, y) -> x, where x is known to be at least y, as it is for y = -inf; likewise min"""
    return x if _never_wins(y, x, is_lower=root.op == o.maximum.name) else None


@rule(o.clamp(LOW, X, HIGH), dynamic=True)
def drop_idle_bound(low: Node, x: Node, high: Node) -> Node | None:
    """clamp(low, x, high) -> x, min(x, high) or max(x, low), where a bound is never reached"""
    if not _never_wins(low, x, is_lower=True):
        is_open = _never_wins(high, x, is_lower=False) and _never_wins(high, low, is_lower=False)
        return o.maximum(x, low) if is_open and low.type is x.type else None
    if _never_wins(high, x, is_lower=False):
        return x
    return o.minimum(x, high) if high.type is x.type else None


@rule(extreme(INNER(extreme(X, A(splat(ANY)))), B(splat(ANY))), dynamic=True)
def drop_weaker_bound(root: Node, inner: Node, x: Node, a: Node, b: Node) -> Node | None:
    """max(max(x, a), b) -> max(x, b), where b is at least a; likewise min"""
    is_weaker = root.op == inner.op and _never_wins(a, b, is_lower=root.op == o.maximum.name)
    return root.rebuild([x, b]) if is_weaker else None


@rule(o.minimum(once(o.maximum(X, LOW)), HIGH), dynamic=True)
def clamp_from_below(x: Node, low: Node, high: Node) -> Node | None:
    """min(max(x, low), high) -> clamp(low, x, high)"""
    return o.clamp(low, x, high) if is_ordered(x) and splat_value(x) is None else None


@rule(o.maximum(once(o.minimum(X, HIGH(splat(ANY)))), LOW(splat(ANY))), dynamic=True)
def clamp_from_above(x: Node, low: Node, high: Node) -> Node | None:
    """max(min(x, high), low) -> clamp(low, x, high), where low is at most high"""
    return o.clamp(low, x, high) if _never_wins(low, high, is_lower=True) else None


def _as_scalar(bound: Node) -> Node:
    is_broadcast = bound.op in (o.broadcast_in_dim.name, o.broadcast.name)
    if is_broadcast and bound.operands[0].type is bound.type.with_shape(()):
        return bound.operands[0]
    element = splat_value(bound) if bound.rank and bound.uses == 1 else None
    return bound if element is None else o.constant(element, bound.dtype)


@rule(o.clamp(LOW, X, HIGH), dynamic=True)
def clamp_to_scalars(low: Node, x: Node, high: Node) -> Node | None:
    """clamp(broadcast(low), x, broadcast(high)) -> clamp(low, x, high)"""
    bounds = _as_scalar(low), _as_scalar(high)
    return None if bounds == (low, high) else o.clamp(bounds[0], x, bounds[1])
