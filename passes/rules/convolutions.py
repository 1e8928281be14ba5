"""Convolutions absorb the transposes, padding and reversal around them."""

from collections.abc import Sequence

from hlo_opt import ConvDimensions, Node, rule
from hlo_opt.ops import convolution, transpose
from hlo_opt.patterns import ANY, CONV, PERMUTATION, W, X, any_of, once

from ..views import inverse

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
