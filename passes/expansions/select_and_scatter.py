"""`select_and_scatter` as a `reduce_window` that selects, followed by a `scatter`."""

from hlo_opt import DYNAMIC, Node, expansion, region, tensor
from hlo_opt import ops as o
from hlo_opt.patterns import INIT, SOURCE, X, any_of

from ..builders import I32
from .rows import MAX_ROWS
from .scatter_forms import row_dimensions


@expansion(any_of(o.select_and_scatter)(X, SOURCE, INIT), dynamic=True)
def split_select_and_scatter(root: Node, x: Node, source: Node, init: Node) -> Node | None:
    """select_and_scatter(x, s, init) -> scatter(init, the place chosen in each window of x, s)"""
    init, shape = o.cast(init, root.dtype), o.extents(x)
    if 0 in x.shape + source.shape:
        return o.broadcast_to(init, shape)
    if x.size > MAX_ROWS:
        return None
    count = o.extent_product(o.extents(source))
    places = o.reshape_to(_chosen(root, x, source), [count, 1])
    start = o.broadcast_to(init, [o.extent_product(shape)])
    updates = o.reshape_to(o.cast(source, root.dtype), [count])
    scattered = o.scatter([start], places, [updates], root.regions[1], row_dimensions(1))
    return o.reshape_to(scattered, shape)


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
        (
            w.low,
            w.high
            if DYNAMIC in (count, extent)
            else (count - 1) * w.stride + w.size - w.low - extent,
        )
        for w, count, extent in zip(slides, source.shape, x.shape, strict=True)
    ]
    return o.reduce_window(
        [x, o.reshape_to(o.ramp([o.extent_product(o.extents(x))], I32, 0), o.extents(x))],
        [o.constant(0, x.dtype), o.constant(-1, I32)],
        region([tensor((), x.dtype), tensor((), I32)] * 2, better),
        [w.size for w in slides],
        [w.stride for w in slides],
        padding=cropped if any(map(any, cropped)) else None,
    ).results[1]
