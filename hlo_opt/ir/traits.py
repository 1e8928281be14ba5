"""What holds for every op of a name: whether it is pure, and whether it is elementwise."""

import re
from functools import cache

from hlo_opt.ir.constants import CONSTANT_OPS


def full_names(names: str) -> frozenset[str]:
    """The ops that a text lists, as `full_names("add sdy.reshard")`, each with its dialect."""
    return frozenset(name if "." in name else f"stablehlo.{name}" for name in names.split())


UNARY_OPS = full_names("""abs bitcast_convert cbrt ceil convert cosine count_leading_zeros exp2
    exponential exponential_minus_one floor imag is_finite log log2 log_plus_one logistic negate not
    popcnt real reduce_precision round_nearest_afz round_nearest_even rsqrt sign sine sqrt tan tanh
    uniform_dequantize uniform_quantize chlo.acos chlo.acosh chlo.asin chlo.asinh chlo.atan
    chlo.atanh chlo.bessel_i1e chlo.conj chlo.cosh chlo.digamma chlo.erf chlo.erf_inv chlo.erfc
    chlo.is_inf chlo.is_neg_inf chlo.is_pos_inf chlo.lgamma chlo.sinh chlo.square chlo.tan""")
"""The elementwise ops of one operand. `bitcast_convert` is one only if it keeps the shape."""

ELEMENTWISE_OPS = UNARY_OPS | full_names("""add and atan2 clamp compare complex divide fma maximum
    minimum multiply or power remainder select shift_left shift_right_arithmetic shift_right_logical
    subtract xor chlo.mulhi chlo.next_after chlo.polygamma chlo.zeta""")
"""All elementwise ops. The predicate of `select` and the bounds of `clamp` may be scalars."""

TAKE_SHAPES = full_names("""dynamic_broadcast_in_dim dynamic_conv dynamic_gather dynamic_iota
    dynamic_pad dynamic_reshape real_dynamic_slice""")
"""The ops that have a static form, and take as operands what it has as attributes."""

RANDOM_COMPOSITES = frozenset({"odml.random_uniform", "odml.random_standard_normal"})
"""LiteRT's. They decompose into constants, but draw anew where they are kept."""

_PURE = full_names("""batch_norm_grad batch_norm_inference batch_norm_training broadcast
    broadcast_in_dim case cholesky concatenate convolution dot dot_general dynamic_slice
    dynamic_update_slice einsum fft gather get_dimension_size get_tuple_element if iota map pad
    partition_id reduce reduce_window replica_id reshape reverse rng_bit_generator scatter
    select_and_scatter set_dimension_size slice sort torch_index_select transpose triangular_solve
    tuple unary_einsum while flow.tensor.constant flow.tensor.tie_shape""").union(
    CONSTANT_OPS, ELEMENTWISE_OPS, TAKE_SHAPES
)
"""Any other op may have an effect."""
_STRUCTURAL = re.compile("yield|return|func")


@cache
def is_pure(op: str) -> bool:
    """Whether an op of this name may be dropped or merged, if the ops in its regions may."""
    computes_sizes = op.startswith(("arith.", "shape.", "tensor.")) and not _STRUCTURAL.search(op)
    return op in _PURE or op.startswith("chlo.") or computes_sizes
