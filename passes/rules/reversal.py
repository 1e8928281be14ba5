"""Reversals that cancel, or that move nothing."""

from collections.abc import Sequence

from hlo_opt import Node, rule
from hlo_opt.ops import iota, reverse
from hlo_opt.patterns import DIMS, INNER, OUTER, X

from ..analysis.views import is_spread


@rule(reverse(X, DIMS))
def drop_idle_reversal(x: Node, dims: Sequence[int]) -> Node | None:
    """reverse(x, dims) -> x, along each dimension in which x does not vary"""
    moving = [d for d in dims if _varies(x, d)]
    if not moving:
        return x
    return reverse(x, moving) if len(moving) < len(dims) else None


@rule(reverse(reverse(X, INNER), OUTER), dynamic=True)
def merge_reversals(x: Node, inner: Sequence[int], outer: Sequence[int]) -> Node:
    """reverse(reverse(x, a), b) -> reverse(x, a ^ b)"""
    dims = sorted({*inner} ^ {*outer})
    return reverse(x, dims) if dims else x


def _varies(x: Node, d: int) -> bool:
    if x.shape[d] <= 1 or is_spread(x, d):
        return False
    return x.op != iota.name or d == x.attrs["iota_dimension"]
