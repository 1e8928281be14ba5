"""`select_and_scatter` as a `reduce_window` that selects, followed by a `scatter`."""

from hlo_opt import Node, expansion, region, tensor
from hlo_opt import ops as o
from hlo_opt.patterns import INIT, SOURCE, X, any_of

from ..builders import I32
from .scatter_forms import MAX_ROWS, row_dimensions


@expansion(any_of(o.select_and_scatter)(X, SOURCE, INIT))
def split_select_and_scatter(root: Node, x: Node, source: Node, init: Node) -> Node | None:
    """select_and_scatter(x, s, init) -> scatter(init, the place chosen in each window of x, s)"""
    init = o.cast(init, root.dtype)
    if 0 in (x.size, source.size):
        return o.broadcast_to(init, x.shape)
    if x.size > MAX_ROWS:
        return None
    places = o.reshape_to(_chosen(root, x, source), [source.size, 1])
    start = o.broadcast_to(init, [x.size])
    updates = o.reshape_to(o.cast(source, root.dtype), [source.size])
    scattered = o.scatter([start], places, [updates], root.regions[1], row_dimensions(1))
    return o.reshape_to(scattered, x.shape)


def _chosen(root: Node, x: Node, source: Node) -> Node:
    """For each window, the flat place in `x` of the element that it selects."""
    choose = root.regions[0]

    # Padding has the place -1. No value would do to mark it, as `choose` may prefer any.
    def better(a: Node, a_place: Node, b: Node, b_place: Node) -> list[Node]:
        keep = o.compare(b_place, 0, "LT") | (o.compare(a_place, 0, "GE") & choose(a, b)[0])
        return [o.select(keep, a, b), o.select(keep, a_place, b_place)]

    # What no window reaches is cropped: IREE fails on it where a dimension has a single window.
    slides = o.windows_of(root).values()
    cropped = [
        (w.low, (count - 1) * w.stride + w.size - w.low - extent)
        for w, count, extent in zip(slides, source.shape, x.shape, strict=True)
    ]
    return o.reduce_window(
        [x, o.reshape_to(o.iota([x.size], I32, 0), x.shape)],
        [o.constant(0, x.dtype), o.constant(-1, I32)],
        region([tensor((), x.dtype), tensor((), I32)] * 2, better),
        [w.size for w in slides],
        [w.stride for w in slides],
        padding=cropped if any(map(any, cropped)) else None,
    ).results[1]
