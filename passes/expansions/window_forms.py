"""IREE fails where a strided window has one position, and elements are left over after it."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import Window, convolution, reduce_window, windows_of
from hlo_opt.patterns import any_of


def _slack(window: Window, extent: int) -> int:
    return window._replace(stride=1).positions(extent) - 1 if window.positions(extent) == 1 else 0


@form(any_of(convolution, reduce_window)())
def window_with_slack(root: Node) -> bool:
    """a strided convolution or reduce_window whose only window stops short of its input's end"""
    return any(_slack(w, root.operands[0].shape[d]) for d, w in windows_of(root).items())


@expansion(window_with_slack, dynamic=True)
def trim_window_slack(root: Node) -> Node:
    """convolution(x, k), reduce_window(x) -> the same, with padding that ends with the window"""
    # Not a `pad`: XLA skips an op's own padding and holes, where it would read those of a `pad`.
    shape = root.operands[0].shape
    padding = [(w.low, w.high - _slack(w, shape[d])) for d, w in windows_of(root).items()]
    return root.rebuild(root.operands, padding=padding)
