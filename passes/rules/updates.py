"""Dynamic slices and updates whose indices are known, do not matter, or repeat."""

from collections.abc import Sequence

from hlo_opt import Node, rule, splat_value
from hlo_opt.ops import clamp, constant, dynamic_slice, dynamic_update_slice
from hlo_opt.patterns import ANY, SIZES, STARTS, U, V, X, any_of

from ..analysis.access import known_box
from ..analysis.boxes import overwritten, take
from ..analysis.profitability import no_worse


@rule(dynamic_slice(X, STARTS, SIZES))
def dynamic_slice_to_slice(x: Node, starts: Sequence[Node], sizes: Sequence[int]) -> Node | None:
    """dynamic_slice(x, constant) -> x[..], from the clamped start"""
    box = known_box(x, starts, sizes)
    return None if box is None else take(x, box)


@rule(dynamic_slice(dynamic_update_slice(ANY, U, STARTS), STARTS, ANY))
def read_back_update(root: Node, u: Node) -> Node | None:
    """dynamic_slice(update(x, u, i), i) -> u"""
    return u if u.type is root.type else None


@rule(dynamic_update_slice(X, U, ANY))
def drop_trivial_update(x: Node, u: Node) -> Node | None:
    """update(x, u, i) -> u if it covers x, and x if it is empty"""
    return u if u.type is x.type else None if u.size else x


@rule(dynamic_update_slice(X, dynamic_slice(X, STARTS, ANY), STARTS))
def drop_write_back(x: Node) -> Node:
    """update(x, dynamic_slice(x, i), i) -> x"""
    return x


@rule(dynamic_update_slice(dynamic_update_slice(X, V, STARTS), U, STARTS))
def drop_overwritten_update(x: Node, u: Node, v: Node, starts: Sequence[Node]) -> Node | None:
    """update(update(x, v, i), u, i) -> update(x, u, i), where u is as large as v"""
    covers = all(a >= b for a, b in zip(u.shape, v.shape, strict=True))
    return dynamic_update_slice(x, u, starts) if covers else None


@rule(dynamic_update_slice(X, U, STARTS))
def update_to_pieces(root: Node, x: Node, u: Node, starts: Sequence[Node]) -> Node | None:
    """update(x, u, constant) -> pad(u) if x is a splat, or concatenate(x[..], u, x[..])"""
    box = known_box(x, starts, u.shape) if u.size else None
    return None if box is None else no_worse(root, overwritten(x, u, box))


@rule(any_of(dynamic_slice, dynamic_update_slice)(X))
def simplify_starts(root: Node, x: Node) -> Node | None:
    """x[clamp(i), j] -> x[i, 0], where the op clamps i as tightly and j has no room to move"""
    count = len(root.operands) - x.rank
    window, starts = root.operands[1] if count == 2 else root, root.operands[count:]
    rows = zip(starts, x.shape, window.shape, strict=True)
    simpler = tuple(_plain_start(start, extent - size) for start, extent, size in rows)
    return None if simpler == starts else root.rebuild([*root.operands[:count], *simpler])


def _plain_start(start: Node, last: int) -> Node:
    if last == 0 and splat_value(start) is None:
        return constant(0, start.dtype)
    if start.op == clamp.name:
        low, high = (splat_value(bound) for bound in start.operands[::2])
        if low is not None and high is not None and int(low) <= 0 and last <= int(high):
            return start.operands[1]
    return start
