"""Windows that IREE fails on, or mistakes for a scan, and their padding."""

from itertools import compress

from hlo_opt import Node, expansion, form
from hlo_opt.ops import Window, convolution, pad, reduce_window, reverse, windows_of
from hlo_opt.patterns import INIT, X, any_of

from ..analysis.monoids import is_identity
from .barriers import barrier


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


@form(any_of(reduce_window)(X, INIT))
def false_scan(root: Node, x: Node, init: Node) -> bool:
    """reduce_window that is padded like a running sum, but is longer or has an init that counts"""
    moving = [(x.shape[d], w) for d, w in windows_of(root).items() if w != Window(1, 1, 1, 1, 0, 0)]
    if len(moving) != 1 or len(root.results) > 1:
        return False
    [(n, w)] = moving
    if w[:4] != (n, 1, 1, 1) or n == 1 or n - 1 not in (w.low, w.high):
        return False
    return w.low + w.high != n - 1 or not is_identity(init, root.regions[0])


@expansion(false_scan, dynamic=True)
def pad_before_window(root: Node) -> Node:
    """reduce_window(x, init, padding) -> reduce_window(pad(x, init), init)"""
    return with_explicit_padding(root)


def with_explicit_padding(root: Node) -> Node:
    """A reduce_window as the specification defines it."""
    count, slides = len(root.results), windows_of(root).values()
    inits = root.operands[count:]
    low, high = [w.low for w in slides], [w.high for w in slides]
    holes = [w.base_dilation - 1 for w in slides]
    padded = [pad(x, init, low, high, holes) for x, init in zip(root.operands, inits, strict=False)]
    return root.rebuild([*padded, *inits], padding=None, base_dilations=None)


@form(any_of(convolution)())
def window_reversal(root: Node) -> bool:
    """a convolution that reverses its windows"""
    return any(root.attrs["window_reversal"] or ())


@expansion(window_reversal, dynamic=True)
def reverse_kernel(root: Node) -> Node:
    """convolution(x, k, reversal) -> convolution(x, reverse(k))"""
    (x, kernel), spatial = root.operands, root.attrs["dimension_numbers"].kernel_spatial
    dims = list(compress(spatial, root.attrs["window_reversal"]))
    return root.rebuild([x, reverse(kernel, dims)], window_reversal=None)


@form(any_of(convolution, pad, reduce_window)(X), contextual=True)
def padded_interior_pad(root: Node, x: Node) -> bool:
    """padding, by a pad or a window, of the result of a pad, where either is interior"""
    if x.op != pad.name:
        return False
    if root.op == pad.name:
        return any(root.attrs["interior_padding"] + x.attrs["interior_padding"])
    slides, has_holes = windows_of(root).values(), any(x.attrs["interior_padding"])
    return any(w.base_dilation > 1 or (has_holes and (w.low or w.high)) for w in slides)


@expansion(padded_interior_pad, dynamic=True)
def separate_pads(root: Node, x: Node) -> Node:
    """pad(pad(x)) -> pad(optimization_barrier(pad(x))); also windows"""
    return root.rebuild([barrier(x), *root.operands[1:]])
