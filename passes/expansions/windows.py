"""IREE fails where a strided window has one position, and elements are left over after it."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import Window, convolution, reduce_window, windows_of
from hlo_opt.patterns import any_of


def _slack(window: Window, extent: int) -> int:
    return window._replace(stride=1).positions(extent) - 1 if window.positions(extent) == 1 else 0


def _has_slack(root: Node) -> bool:
    return any(_slack(w, root.operands[0].shape[d]) for d, w in windows_of(root).items())


def _trimmed(root: Node) -> Node:
    # Not a `pad`: XLA skips an op's own padding and holes, where it would read those of a `pad`.
    shape = root.operands[0].shape
    padding = [(w.low, w.high - _slack(w, shape[d])) for d, w in windows_of(root).items()]
    return root.rebuild(root.operands, padding=padding)


@form(any_of(convolution)())
def convolution_with_slack(root: Node) -> bool:
    """a strided convolution whose only window stops short of the end of its input"""
    return _has_slack(root)


@expansion(convolution_with_slack, dynamic=True)
def trim_convolution_input(root: Node) -> Node:
    """convolution(x, k) -> the same, with padding that ends where the window does"""
    return _trimmed(root)


@form(any_of(reduce_window)())
def reduce_window_with_slack(root: Node) -> bool:
    """a strided reduce_window whose only window stops short of the end of its input"""
    return _has_slack(root)


@expansion(reduce_window_with_slack)
def trim_reduce_window_input(root: Node) -> Node:
    """reduce_window(x, init) -> the same, with padding that ends where the window does"""
    return _trimmed(root)
