"""Pads that add nothing, keep nothing, or follow another."""

from hlo_opt import Node, rule
from hlo_opt.ops import pad
from hlo_opt.patterns import INNER, V, W, X, Y, any_of

from ..analysis.boxes import box_of, common, filled, place, shape_of, steps, take, whole
from ..analysis.monoids import is_same_scalar
from ..analysis.profitability import no_worse

any_pad = any_of(pad)


@rule(any_pad(X, V))
def pad_to_slice(root: Node, x: Node) -> Node | None:
    """pad(x, v) -> x[..], or x, where no v is left in the result"""
    kept = tuple(map(common, box_of(root), whole(root.shape)))
    return take(x, kept) if shape_of(kept) == root.shape else None


@rule(any_pad(X, V))
def pad_to_fill(root: Node, x: Node, v: Node) -> Node | None:
    """pad(x, v) -> broadcast(v), where x is empty, cropped away, or all v"""
    is_seen = all(map(common, box_of(root), whole(root.shape)))
    return filled(v, root.shape) if not is_seen or is_same_scalar(x, v) else None


@rule(any_pad(INNER(any_pad(Y, W)), V))
def merge_pads(root: Node, inner: Node, y: Node, v: Node, w: Node) -> Node | None:
    """pad(pad(x, v), v) -> pad(x, v)"""
    first, second = box_of(inner), box_of(root)
    # What the first pad crops must not come back.
    is_cropped = shape_of(tuple(map(common, first, whole(inner.shape)))) != y.shape
    if is_cropped or not y.size or not is_same_scalar(v, w):
        return None
    box = tuple(
        steps(b[a.start], len(a), a.step * b.step) for a, b in zip(first, second, strict=True)
    )
    return no_worse(root, place(y, v, box, root.shape))
