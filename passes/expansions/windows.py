"""IREE fails where a strided window has one position, and elements are left over after it."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import Window, constant, convolution, pad, reduce_window, windows
from hlo_opt.patterns import any_of


def _convolution_windows(root: Node) -> dict[int, Window]:
    attrs, dims = root.attrs, root.attrs["dimension_numbers"]
    options = (attrs[n] for n in ("window_strides", "lhs_dilation", "rhs_dilation", "padding"))
    slides = windows([root.operands[1].shape[d] for d in dims.kernel_spatial], *options)
    return dict(zip(dims.input_spatial, slides, strict=True))


def _reduction_windows(root: Node) -> dict[int, Window]:
    names = ("window_dimensions", "window_strides", "base_dilations", "window_dilations", "padding")
    return dict(enumerate(windows(*(root.attrs[name] for name in names))))


def _slack(window: Window, extent: int) -> int:
    return window._replace(stride=1).positions(extent) - 1 if window.positions(extent) == 1 else 0


def _has_slack(x: Node, slides: dict[int, Window]) -> bool:
    return any(_slack(window, x.shape[d]) for d, window in slides.items())


def _trimmed(x: Node, fill: Node, slides: dict[int, Window]) -> Node:
    """`x` as the windows see it, padded and dilated, without what is left over."""
    low, high, interior = ([0] * x.rank for _ in range(3))
    for d, w in slides.items():
        low[d], high[d], interior[d] = w.low, w.high - _slack(w, x.shape[d]), w.base_dilation - 1
    return pad(x, fill, low, high, interior)


@form(any_of(convolution)())
def convolution_with_slack(root: Node) -> bool:
    """a strided convolution whose only window stops short of the end of its input"""
    return _has_slack(root.operands[0], _convolution_windows(root))


@expansion(convolution_with_slack, dynamic=True)
def trim_convolution_input(root: Node) -> Node:
    """convolution(x, k) -> convolution(pad(x) cut to the window's end, k)"""
    lhs, rhs = root.operands
    padded = _trimmed(lhs, constant(0, lhs.dtype), _convolution_windows(root))
    return root.rebuild([padded, rhs], padding=None, lhs_dilation=None)


@form(any_of(reduce_window)())
def reduce_window_with_slack(root: Node) -> bool:
    """a strided reduce_window whose only window stops short of the end of its input"""
    return _has_slack(root.operands[0], _reduction_windows(root))


@expansion(reduce_window_with_slack)
def trim_reduce_window_input(root: Node) -> Node:
    """reduce_window(x, init) -> reduce_window(pad(x, init) cut to the window's end, init)"""
    count, slides = len(root.results), _reduction_windows(root)
    inputs, inits = root.operands[:count], root.operands[count:]
    padded = [_trimmed(x, init, slides) for x, init in zip(inputs, inits, strict=True)]
    return root.rebuild([*padded, *inits], padding=None, base_dilations=None)
