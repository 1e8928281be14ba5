"""`select_and_scatter` as the two ops that its name promises."""

from hlo_opt import Node, expansion, region, tensor
from hlo_opt.ops import (
    broadcast_to,
    cast,
    compare,
    constant,
    iota,
    reduce_window,
    reshape_to,
    scatter,
    select,
    select_and_scatter,
    windows_of,
)
from hlo_opt.patterns import INIT, SOURCE, X, any_of

from .indices import I32
from .scatter_forms import MAX_ROWS, row_dimensions


@expansion(any_of(select_and_scatter)(X, SOURCE, INIT))
def split_select_and_scatter(root: Node, x: Node, source: Node, init: Node) -> Node | None:
    """select_and_scatter(x, s, init) -> scatter(init, the place chosen in each window of x, s)"""
    init = cast(init, root.dtype)
    if 0 in (x.size, source.size):
        return broadcast_to(init, x.shape)
    if x.size > MAX_ROWS:
        return None
    places = reshape_to(_chosen(root, x, source), [source.size, 1])
    start = broadcast_to(init, [x.size])
    updates = reshape_to(cast(source, root.dtype), [source.size])
    scattered = scatter([start], places, [updates], root.regions[1], row_dimensions(1))
    return reshape_to(scattered, x.shape)


def _chosen(root: Node, x: Node, source: Node) -> Node:
    """For each window, the flat place in `x` of the element that it selects."""
    choose = root.regions[0]

    # Padding has the place -1. No value would do to mark it, as `choose` may prefer any.
    def better(a: Node, a_place: Node, b: Node, b_place: Node) -> list[Node]:
        keep = compare(b_place, 0, "LT") | (compare(a_place, 0, "GE") & choose(a, b)[0])
        return [select(keep, a, b), select(keep, a_place, b_place)]

    # What no window reaches is cropped: IREE fails on it where a dimension has a single window.
    slides = windows_of(root).values()
    cropped = [
        (w.low, (count - 1) * w.stride + w.size - w.low - extent)
        for w, count, extent in zip(slides, source.shape, x.shape, strict=True)
    ]
    return reduce_window(
        [x, reshape_to(iota([x.size], I32, 0), x.shape)],
        [constant(0, x.dtype), constant(-1, I32)],
        region([tensor((), x.dtype), tensor((), I32)] * 2, better),
        [w.size for w in slides],
        [w.stride for w in slides],
        padding=cropped if any(map(any, cropped)) else None,
    ).results[1]
