"""The arithmetic of one op, by XLA's conventions: a multiply-add is two, moving data is none."""

import math
from collections.abc import Sequence

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.traits import full_names
from hlo_opt.ops import ELEMENTWISE_OPS, Window, windows_of
from hlo_opt.rewrite.codecs import ConvDimensions
from hlo_opt.rewrite.node import Node

ALIASING = CONSTANT_OPS | full_names(
    """after_all bitcast_convert create_token dynamic_reshape get_tuple_element
    optimization_barrier reshape sdy.sharding_constraint tuple"""
)
"""The ops whose results are in memory already."""

_MOVING = ALIASING | full_names(
    """all_gather all_to_all broadcast broadcast_in_dim collective_broadcast collective_permute
    concatenate dynamic_broadcast_in_dim dynamic_gather dynamic_iota dynamic_pad dynamic_slice
    dynamic_update_slice gather get_dimension_size infeed iota outfeed pad partition_id
    real_dynamic_slice recv replica_id reverse send slice torch_index_select transpose"""
)


def flops(op: Node, per_call: Sequence[int]) -> int | None:
    """For an op on static shapes whose regions take `per_call` each; None if it is not known."""
    if op.op in _MOVING:
        return 0
    if op.op in ELEMENTWISE_OPS or op.op.startswith("chlo.broadcast_"):
        return op.size
    x, size = op.operands[0] if op.operands else op, op.results[0].size if op.results else 0
    match op.op.removeprefix("stablehlo."):
        case "dot":
            return 2 * size * x.shape[-1]
        case "dot_general":
            contracted = op.attrs["dot_dimension_numbers"].lhs_contracting
            return 2 * size * math.prod(x.shape[d] for d in contracted)
        case "convolution":
            return 2 * _products(op)
        case "reduce":
            return per_call[0] * max(x.size - size, 0)
        case "reduce_window":
            return per_call[0] * size * (math.prod(op.attrs["window_dimensions"]) - 1)
        case "select_and_scatter":
            window = math.prod(op.attrs.get("window_dimensions") or ())
            return op.operands[1].size * (per_call[0] * (window - 1) + per_call[1])
        case "scatter":
            return per_call[0] * op.operands[-1].size
        case "map":
            return per_call[0] * size
        case "sort":
            length: int = x.shape[op.attrs.get("dimension", -1)]
            return per_call[0] * x.size * (length - 1).bit_length()
        case "cholesky":
            return size * x.shape[-1] // 3
        case "triangular_solve":
            return size * x.shape[-1]
    return None


def _products(conv: Node) -> int:
    """The multiplications of a convolution, leaving out those with padding and holes."""
    image, kernel = conv.operands
    dims: ConvDimensions = conv.attrs["dimension_numbers"]
    taps = math.prod(_taps(window, image.shape[d]) for d, window in windows_of(conv).items())
    outputs = conv.shape[dims.output_batch] * conv.shape[dims.output_feature]
    return taps * outputs * kernel.shape[dims.kernel_input_feature]


def _taps(window: Window, extent: int) -> int:
    """How often an element of the window meets one of the input, over all its positions."""
    count, gap, stride = 0, window.base_dilation, window.stride
    for tap in range(window.size):
        start = tap * window.window_dilation - window.low
        stop = min(start + window.positions(extent) * stride, (extent - 1) * gap + 1)
        inside = range(start if start >= 0 else start % stride, stop, stride)
        count += sum(len(inside[i::gap]) for i, at in enumerate(inside[:gap]) if at % gap == 0)
    return count
