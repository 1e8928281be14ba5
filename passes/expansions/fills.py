"""IREE fills a buffer with 64-bit elements by a kernel, and fails if two ops share that fill."""

from hlo_opt import ElementType, Node, expansion, form, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import FILL, X, any_of

from .barriers import barrier
from .window_forms import with_explicit_padding


def _is_wide(dtype: ElementType) -> bool:
    return dtype.bits == 64 and not dtype.is_complex


def _needs_kernel(fill: Node) -> bool:
    """Whether the fill needs a kernel. One that repeats every 32 bits, such as zero, does not."""
    element = splat_value(fill)
    return _is_wide(fill.dtype) and (element is None or (raw := element.tobytes())[:4] != raw[4:])


@form(any_of(o.pad)(X, FILL), on=_is_wide)
def wide_fill_of_pad(fill: Node) -> bool:
    """pad with a 64-bit value other than zero"""
    return _needs_kernel(fill)


@expansion(wide_fill_of_pad, dynamic=True)
def select_wide_fill(root: Node, x: Node, fill: Node) -> Node:
    """pad(x, c) -> select(pad(1, 0) != 0, pad(x, 0), c)"""
    ones = o.full_like(x, 1)
    inside, padded = (root.rebuild([y, o.constant(0, x.dtype)]) for y in (ones, x))
    return o.select(o.compare(inside, 0, "NE"), padded, fill)


@form(any_of(o.reduce_window)(), on=_is_wide)
def wide_fill_of_window(root: Node) -> bool:
    """a padded or dilated reduce_window whose init is a 64-bit value other than zero"""
    pads = any(w.low or w.high or w.base_dilation > 1 for w in o.windows_of(root).values())
    return pads and any(map(_needs_kernel, root.operands[len(root.results) :]))


@expansion(wide_fill_of_window, dynamic=True)
def pad_wide_window(root: Node) -> Node:
    """reduce_window(x, init, padding) -> reduce_window(pad(x, init), init)"""
    return with_explicit_padding(root)


def _is_shared_fill(x: Node) -> bool:
    while x.op == o.broadcast_in_dim.name and x.operands[0].rank:
        x = x.operands[0]
    scalar = x.operands[0] if x.op == o.broadcast_in_dim.name else x
    return (scalar is not x or splat_value(x) is not None) and x.rank > 0 and _needs_kernel(scalar)


@form(any_of(o.dynamic_update_slice, o.scatter)(X), on=_is_wide)
def wide_fill_of_update(x: Node) -> bool:
    """an update of, or a scatter into, a tensor that repeats a 64-bit value other than zero"""
    return _is_shared_fill(x)


@expansion(wide_fill_of_update, dynamic=True)
def hide_wide_fill(root: Node, x: Node) -> Node:
    """update(broadcast(c), u) -> update(optimization_barrier(broadcast(c)), u)"""
    return root.rebuild([barrier(x), *root.operands[1:]])
