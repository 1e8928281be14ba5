"""Convolutions absorb the transposes, padding and reversal around them."""

from collections.abc import Sequence

from hlo_opt import ConvDimensions, Node, rule
from hlo_opt.ops import convolution, pad, reverse, transpose, windows_of
from hlo_opt.patterns import ANY, CONV, DIMS, PADDED, PERMUTATION, W, X, any_of, once, splat

from ..analysis.views import inverse
from .windows import with_padding

any_convolution = any_of(convolution)


def _renumbered(conv: Node, tensor: str, new: Sequence[int]) -> ConvDimensions:
    """The dimension numbers, with dimension `d` of the input, kernel or output now at `new[d]`."""
    dims: ConvDimensions = conv.attrs["dimension_numbers"]
    return dims._replace(
        **{
            name: new[d] if isinstance(d, int) else [new[each] for each in d]  # type: ignore[arg-type]
            for name, d in dims._asdict().items()
            if name.startswith(tensor)
        }
    )


@rule(any_convolution(transpose(X, PERMUTATION), W))
def absorb_input_transpose(root: Node, x: Node, permutation: Sequence[int], w: Node) -> Node:
    """convolution(transpose(x), w) -> convolution(x, w)"""
    return root.rebuild([x, w], dimension_numbers=_renumbered(root, "input", permutation))


@rule(any_convolution(X, transpose(W, PERMUTATION)))
def absorb_kernel_transpose(root: Node, x: Node, w: Node, permutation: Sequence[int]) -> Node:
    """convolution(x, transpose(w)) -> convolution(x, w)"""
    return root.rebuild([x, w], dimension_numbers=_renumbered(root, "kernel", permutation))


@rule(transpose(CONV(once(any_convolution(ANY, ANY))), PERMUTATION))
def absorb_output_transpose(root: Node, conv: Node, permutation: Sequence[int]) -> Node:
    """transpose(convolution(x, w)) -> convolution(x, w)"""
    dims = _renumbered(conv, "output", inverse(permutation))
    return conv.rebuild(conv.operands, root.type, dimension_numbers=dims)


@rule(any_convolution(PADDED(any_of(pad)(X, splat(0.0))), W))
def absorb_pad_into_convolution(root: Node, padded: Node, x: Node, w: Node) -> Node | None:
    """convolution(pad(x, 0), w) -> convolution(x, w), with more padding"""
    padding = with_padding(padded, windows_of(root))
    return root.rebuild([x, w], padding=padding) if padding else None


@rule(any_convolution(X, reverse(W, DIMS)))
def cancel_window_reversal(root: Node, x: Node, w: Node, dims: Sequence[int]) -> Node | None:
    """convolution(x, reverse(w)), with the window reversed -> convolution(x, w)"""
    # No reversal is ever added: XLA's CPU back end runs such a convolution many times slower.
    spatial = root.attrs["dimension_numbers"].kernel_spatial
    flipped = {
        d for d, flag in zip(spatial, root.attrs["window_reversal"] or (), strict=False) if flag
    }
    if not set(dims) <= flipped:
        return None
    return root.rebuild([x, w], window_reversal=[d in flipped and d not in dims for d in spatial])
