"""Gather and scatter."""

from collections.abc import Sequence

from hlo_opt.ir.types import Type
from hlo_opt.rewrite.codecs import Bool, Dims, GatherNumbers, ScatterNumbers
from hlo_opt.rewrite.node import Node, Region
from hlo_opt.rewrite.opdef import Nodes, ResultType, op

__all__ = ["dynamic_gather", "gather", "scatter"]


@op("gather")
def gather(
    operand: Node,
    start_indices: Node,
    dimension_numbers: GatherNumbers,
    slice_sizes: Dims,
    indices_are_sorted: Bool = False,
) -> Type:
    dims = dimension_numbers
    dropped = {*dims.collapsed_slice_dims, *dims.operand_batching_dims}
    shape = [n for d, n in enumerate(start_indices.shape) if d != dims.index_vector_dim]
    window = [n for d, n in enumerate(slice_sizes) if d not in dropped]
    for place, size in zip(dims.offset_dims, window, strict=True):
        shape.insert(place, size)
    return operand.type.with_shape(shape)


@op("dynamic_gather")
def dynamic_gather(
    operand: Node,
    start_indices: Node,
    slice_sizes: Node,
    type: ResultType,
    dimension_numbers: GatherNumbers,
    indices_are_sorted: Bool = False,
) -> Type:
    return type


@op("scatter")
def scatter(
    inputs: Nodes,
    scatter_indices: Node,
    updates: Nodes,
    update_computation: Region,
    scatter_dimension_numbers: ScatterNumbers,
    indices_are_sorted: Bool = False,
    unique_indices: Bool = False,
) -> Sequence[Type]:
    return [inputs[0].type.with_dtype(result.dtype) for result in update_computation.results]
