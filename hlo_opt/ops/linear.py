"""Dots, convolutions, and the ops of linear algebra."""

from collections.abc import Sequence
from typing import Annotated

from hlo_opt.ir.bindings import hlo
from hlo_opt.ir.types import DYNAMIC, Type, element_type, tensor
from hlo_opt.ops.reductions import windows
from hlo_opt.rewrite.codecs import (
    Algorithm,
    Bool,
    ConvNumbers,
    Dims,
    DotNumbers,
    Flags,
    Int64,
    OptionalDims,
    Padding,
    Precision,
    enum,
)
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.opdef import DType, ResultType, op

__all__ = [
    "cholesky", "convolution", "dot", "dot_general", "dynamic_conv", "fft", "other_dims",
    "triangular_solve",
]  # fmt: skip


def other_dims(rank: int, *taken: Sequence[int]) -> list[int]:
    """The dimensions that are in none of the given lists, in order."""
    return [d for d in range(rank) if not any(d in dims for dims in taken)]


@op("dot_general")
def dot_general(
    lhs: Node,
    rhs: Node,
    dtype: DType,
    dot_dimension_numbers: DotNumbers,
    precision_config: Precision = None,
    algorithm: Algorithm = None,
) -> Type:
    lhs_batching, rhs_batching, lhs_contracting, rhs_contracting = dot_dimension_numbers
    left = [*lhs_batching, *other_dims(lhs.rank, lhs_batching, lhs_contracting)]
    right = other_dims(rhs.rank, rhs_batching, rhs_contracting)
    return tensor([lhs.shape[d] for d in left] + [rhs.shape[d] for d in right], dtype)


@op("dot")
def dot(lhs: Node, rhs: Node, dtype: DType, precision_config: Precision = None) -> Type:
    return tensor(lhs.shape[:-1] + rhs.shape[1:], dtype)


@op("convolution")
def convolution(
    lhs: Node,
    rhs: Node,
    dtype: DType,
    dimension_numbers: ConvNumbers,
    window_strides: OptionalDims = None,
    padding: Padding = None,
    lhs_dilation: OptionalDims = None,
    rhs_dilation: OptionalDims = None,
    window_reversal: Flags = None,
    feature_group_count: Int64 = 1,
    batch_group_count: Int64 = 1,
    precision_config: Precision = None,
) -> Type:
    dims, shape = dimension_numbers, [0] * lhs.rank
    sizes = [rhs.shape[d] for d in dims.kernel_spatial]
    slides = windows(sizes, window_strides, lhs_dilation, rhs_dilation, padding)
    for window, source, target in zip(slides, dims.input_spatial, dims.output_spatial, strict=True):
        shape[target] = window.positions(lhs.shape[source])
    batch = lhs.shape[dims.input_batch]
    shape[dims.output_batch] = batch if batch == DYNAMIC else batch // batch_group_count
    shape[dims.output_feature] = rhs.shape[dims.kernel_output_feature]
    return tensor(shape, dtype)


@op("dynamic_conv")
def dynamic_conv(
    lhs: Node,
    rhs: Node,
    padding: Node,
    type: ResultType,
    dimension_numbers: ConvNumbers,
    window_strides: OptionalDims = None,
    lhs_dilation: OptionalDims = None,
    rhs_dilation: OptionalDims = None,
    window_reversal: Flags = None,
    feature_group_count: Int64 = 1,
    batch_group_count: Int64 = 1,
    precision_config: Precision = None,
) -> Type:
    return type


@op("cholesky")
def cholesky(a: Node, lower: Bool = False) -> Type:
    return a.type


@op("triangular_solve")
def triangular_solve(
    a: Node,
    b: Node,
    left_side: Bool,
    lower: Bool,
    unit_diagonal: Bool,
    transpose_a: Annotated[str, enum(hlo.TransposeAttr)],
) -> Type:
    return b.type


@op("fft")
def fft(operand: Node, fft_type: Annotated[str, enum(hlo.FftTypeAttr)], fft_length: Dims) -> Type:
    *leading, length = *operand.shape[:-1], fft_length[-1]
    if fft_type == "RFFT":
        halved = length and length // 2 + 1
        return tensor([*leading, halved], element_type(f"complex<{operand.dtype}>"))
    return tensor([*leading, length], operand.dtype.real) if fft_type == "IRFFT" else operand.type
