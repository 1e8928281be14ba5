"""Window reductions absorb padding and transposes, and go where a window is one element."""

from collections.abc import Mapping, Sequence

from hlo_opt import Node, rule
from hlo_opt.ops import Window, pad, reduce_window, slice_, transpose, windows_of
from hlo_opt.patterns import FILL, INIT, INNER, OUTER, PADDED, POOL, X, any_of, once

from ..analysis.monoids import combining_op, is_identity, is_same_scalar, may_repeat
from ..analysis.views import inverse

pooling = any_of(reduce_window)
_PER_DIMENSION = (
    "window_dimensions",
    "window_strides",
    "base_dilations",
    "window_dilations",
    "padding",
)


def with_padding(padded: Node, slides: Mapping[int, Window]) -> list[tuple[int, int]] | None:
    """The padding with which the window of each of these dimensions does a pad's work too."""
    # Interior padding stays: XLA skips the holes of a dilation, and so 0 * inf would not be NaN.
    if any(padded.attrs["interior_padding"]) or not padded.operands[0].size:
        return None
    low, high = padded.attrs["edge_padding_low"], padded.attrs["edge_padding_high"]
    for d, edges in enumerate(zip(low, high, strict=True)):
        # What a pad cuts off must not come back as the window's own padding.
        if any(edges) and (d not in slides or slides[d].base_dilation > 1 or min(edges) < 0):
            return None
    return [(w.low + low[d], w.high + high[d]) for d, w in slides.items()]


@rule(pooling(PADDED(any_of(pad)(X, FILL)), INIT))
def absorb_pad_into_window(
    root: Node, padded: Node, x: Node, fill: Node, init: Node
) -> Node | None:
    """reduce_window(pad(x, init), init) -> reduce_window(x, init), with more padding"""
    if len(root.results) > 1 or not is_same_scalar(fill, init):
        return None
    if not may_repeat(init, root.regions[0]):  # XLA skips a window's own padding.
        return None
    padding = with_padding(padded, windows_of(root))
    return root.rebuild([x, init], padding=padding) if padding else None


@rule(pooling(X, INIT))
def slice_for_unit_window(root: Node, x: Node, init: Node) -> Node | None:
    """reduce_window(x, identity) -> x, or slice(x), where a window is one element"""
    slides = windows_of(root).values()
    if x.dtype is not root.dtype or not is_identity(init, root.regions[0]):
        return None
    if any((w.size, w.base_dilation, w.low, w.high) != (1, 1, 0, 0) for w in slides):
        return None
    return (
        x if x.type is root.type else slice_(x, [0] * x.rank, x.shape, [w.stride for w in slides])
    )


@rule(transpose(POOL(once(pooling(transpose(X, INNER), INIT))), OUTER))
def cancel_transposes_around_window(
    root: Node, pool: Node, x: Node, init: Node, inner: Sequence[int], outer: Sequence[int]
) -> Node | None:
    """transpose(reduce_window(transpose(x, p)), p⁻¹) -> reduce_window(x), for a commutative body"""
    if inverse(inner) != outer or not combining_op(pool.regions[0]):
        return None
    attrs = {n: [pool.attrs[n][d] for d in outer] for n in _PER_DIMENSION if pool.attrs[n]}
    return pool.rebuild([x, init], root.type, None, **attrs)
