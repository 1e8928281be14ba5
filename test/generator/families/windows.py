"""`reduce_window` and `select_and_scatter`."""

from typing import NamedTuple

from .. import ops
from ..literals import dense
from ..moves import move
from ..operands import like, pick
from ..tensors import Tensor, array
from .reductions import accumulator, monoids, some


class Window(NamedTuple):
    """Along one dimension."""

    size: int = 1
    stride: int = 1
    low: int = 0
    high: int = 0
    base_dilation: int = 1
    dilation: int = 1

    def count(self, extent):
        padded = self.low + ops.dilated(extent, self.base_dilation) + self.high
        return max((padded - ops.dilated(self.size, self.dilation)) // self.stride + 1, 0)


def any_window(b, extent, dilates=True):
    """One that fits at least once."""
    if b.chance(0.15):
        return Window(extent, low=b.choice([0, extent - 1])) if extent <= 4 else Window()
    while True:
        dilations = [b.choice([1, 1, 1, 2]) for _ in range(2 * dilates)]
        padding = [b.choice([0, 0, 0, 1, 1, -1 if dilates else 0]) for _ in range(2)]
        window = Window(b.randint(1, 3), b.choice([1, 1, 2]), *padding, *dilations)
        if window.count(extent):
            return window


def column(windows, name):
    return array([getattr(window, name) for window in windows])


def padding(windows):
    return dense([n for w in windows for n in (w.low, w.high)], Tensor((len(windows), 2), "i64"))


def _windows(b, x, dilates):
    """The windows, the shape that they give, and the attributes that both ops have."""
    active = b.sample(range(x.rank), min(x.rank, b.choice([0, 1, 1, 1, 2, 2])))
    windows = [
        any_window(b, n, dilates) if d in active else Window() for d, n in enumerate(x.shape)
    ]
    attributes = {
        "window_dimensions": column(windows, "size"),
        "window_strides": column(windows, "stride"),
        "padding": padding(windows),
    }
    return windows, tuple(w.count(n) for w, n in zip(windows, x.shape, strict=True)), attributes


@move(3)
def reduce_window(b):
    x = pick(b, rank=1, empty=False)
    xs = [x, like(b, x.typed(b.dtype()))] if b.chance(0.15) else [x]
    windows, shape, attributes = _windows(b, x, dilates=True)
    if b.chance(0.5) or any(w.base_dilation * w.dilation > 1 for w in windows):
        attributes["base_dilations"] = column(windows, "base_dilation")
        attributes["window_dilations"] = column(windows, "dilation")
    inits, body, dtypes = monoids(b, xs)
    types = [Tensor(shape, dtype) for dtype in dtypes]
    return some(b, b.emit("reduce_window", [*xs, *inits], types, [body], **attributes))


@move(2)
def select_and_scatter(b):
    x = pick(b, "iuf", rank=1, empty=False)
    _, shape, attributes = _windows(b, x, dilates=False)
    direction, dtype = b.choice(["GE", "GE", "LE", "GT"]), accumulator(b, x)
    regions = [
        b.region([x.shaped(())] * 2, lambda p, q: [ops.compare(b, direction, p, q)]),
        b.region([Tensor((), dtype)] * 2, lambda p, q: [b.op("add", [p, q])]),
    ]
    operands = [x, like(b, x.shaped(shape)), b.scalar(0, x.dtype)]
    return b.op("select_and_scatter", operands, x.typed(dtype), regions, **attributes)
