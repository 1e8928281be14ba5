"""Ops that make tensors, or move their elements about."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from hlo_opt.ir.constants import Literal
from hlo_opt.ir.types import DYNAMIC, ElementType, Type, element_type, tensor
from hlo_opt.rewrite.codecs import Codec, Dims, Int64, OptionalDims
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.opdef import DType, Nodes, Shape, op

__all__ = [
    "broadcast", "broadcast_in_dim", "concatenate", "constant", "dynamic_broadcast_in_dim",
    "dynamic_iota", "dynamic_reshape", "dynamic_slice", "dynamic_update_slice",
    "get_dimension_size", "iota", "pad", "reshape", "reverse", "slice_", "transpose",
]  # fmt: skip


@op("constant")
def _constant(value: Annotated[Literal, Codec(encode=lambda literal: literal.attribute)]) -> Type:
    return value.type


def constant(values: Any, dtype: ElementType, shape: Sequence[int] | None = None) -> Node:
    """A constant of these values. One value with a `shape` gives a splat."""
    array = np.asarray(values, dtype.numpy)
    if dtype.is_integer and array is not values and (array != np.asarray(values)).any():
        raise ValueError(f"{dtype} cannot hold {values}")
    return _constant(Literal(tensor(array.shape if shape is None else shape, dtype), array))


@op("iota")
def iota(shape: Shape, dtype: DType, iota_dimension: Int64) -> Type:
    return tensor(shape, dtype)


@op("reshape")
def reshape(operand: Node, shape: Shape) -> Type:
    return operand.type.with_shape(shape)


@op("transpose")
def transpose(operand: Node, permutation: Dims) -> Type:
    return operand.type.with_shape([operand.shape[d] for d in permutation])


@op("broadcast_in_dim")
def broadcast_in_dim(operand: Node, shape: Shape, broadcast_dimensions: Dims) -> Type:
    return operand.type.with_shape(shape)


@op("broadcast")
def broadcast(operand: Node, broadcast_sizes: Dims) -> Type:
    return operand.type.with_shape([*broadcast_sizes, *operand.shape])


@op("reverse")
def reverse(operand: Node, dimensions: Dims) -> Type:
    return operand.type


@op("slice")
def slice_(operand: Node, start_indices: Dims, limit_indices: Dims, strides: Dims) -> Type:
    ranges = zip(start_indices, limit_indices, strides, strict=True)
    return operand.type.with_shape([len(range(*bounds)) for bounds in ranges])


@op("pad")
def pad(
    operand: Node,
    padding_value: Node,
    edge_padding_low: Dims,
    edge_padding_high: Dims,
    interior_padding: Dims,
) -> Type:
    sizes = zip(operand.shape, edge_padding_low, edge_padding_high, interior_padding, strict=True)
    return operand.type.with_shape(
        n if n == DYNAMIC else low + n + max(n - 1, 0) * gap + high for n, low, high, gap in sizes
    )


@op("concatenate")
def concatenate(inputs: Nodes, dimension: Int64) -> Type:
    shape, extents = list(inputs[0].shape), [x.shape[dimension] for x in inputs]
    shape[dimension] = DYNAMIC if DYNAMIC in extents else sum(extents)
    return inputs[0].type.with_shape(shape)


@op("dynamic_slice")
def dynamic_slice(operand: Node, start_indices: Nodes, slice_sizes: Dims) -> Type:
    return operand.type.with_shape(slice_sizes)


@op("dynamic_update_slice")
def dynamic_update_slice(operand: Node, update: Node, start_indices: Nodes) -> Type:
    return operand.type


@op("get_dimension_size")
def get_dimension_size(operand: Node, dimension: Int64) -> Type:
    return tensor((), element_type("i32"))


@op("dynamic_reshape")
def dynamic_reshape(operand: Node, output_shape: Node, shape: Shape) -> Type:
    return operand.type.with_shape(shape)


@op("dynamic_iota")
def dynamic_iota(output_shape: Node, shape: Shape, dtype: DType, iota_dimension: Int64) -> Type:
    return tensor(shape, dtype)


@op("dynamic_broadcast_in_dim")
def dynamic_broadcast_in_dim(
    operand: Node,
    output_dimensions: Node,
    shape: Shape,
    broadcast_dimensions: Dims,
    known_expanding_dimensions: OptionalDims = None,
    known_nonexpanding_dimensions: OptionalDims = None,
) -> Type:
    return operand.type.with_shape(shape)
