"""Which ops only compute their results. Any op that is not listed may have an effect."""

from functools import cache

from hlo_opt.ir.constants import CONSTANT_OPS

_STABLEHLO = """
    abs add and atan2 batch_norm_grad batch_norm_inference batch_norm_training bitcast_convert
    broadcast broadcast_in_dim case cbrt ceil cholesky clamp compare complex concatenate convert
    convolution cosine count_leading_zeros divide dot dot_general dynamic_broadcast_in_dim
    dynamic_conv dynamic_gather dynamic_iota dynamic_pad dynamic_reshape dynamic_slice
    dynamic_update_slice einsum exp2 exponential exponential_minus_one fft floor fma gather
    get_dimension_size get_tuple_element if imag iota is_finite log log2 log_plus_one logistic map
    maximum minimum multiply negate not or pad partition_id popcnt power real real_dynamic_slice
    reduce reduce_precision reduce_window remainder replica_id reshape reverse rng_bit_generator
    round_nearest_afz round_nearest_even rsqrt scatter select select_and_scatter
    set_dimension_size shift_left shift_right_arithmetic shift_right_logical sign sine slice sort
    sqrt subtract tan tanh torch_index_select transpose triangular_solve tuple unary_einsum
    uniform_dequantize uniform_quantize while xor
"""
_PURE = CONSTANT_OPS | {f"stablehlo.{name}" for name in _STABLEHLO.split()}


@cache
def is_pure(op: str) -> bool:
    """Whether an op of this name may be dropped or merged, if the ops in its regions may."""
    return op in _PURE or op.startswith("chlo.")
