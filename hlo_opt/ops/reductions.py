"""Ops that combine elements with a region."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hlo_opt.ir.types import DYNAMIC, ElementType, Type, tensor
from hlo_opt.ops.shapes import constant
from hlo_opt.rewrite.codecs import Bool, Dims, Int64, OptionalDims, Padding
from hlo_opt.rewrite.node import Node, Region, region
from hlo_opt.rewrite.opdef import Nodes, op

__all__ = [
    "Window", "combiner", "reduce", "reduce_window", "reduce_with", "select_and_scatter", "sort",
    "windows_of",
]  # fmt: skip


class Window(NamedTuple):
    """How a window slides along one dimension."""

    size: int
    stride: int
    base_dilation: int
    window_dilation: int
    low: int
    high: int

    def positions(self, extent: int) -> int:
        if DYNAMIC in (extent, self.size):
            return DYNAMIC
        padded = self.low + (extent and (extent - 1) * self.base_dilation + 1) + self.high
        span = self.size and (self.size - 1) * self.window_dilation + 1
        return 0 if padded <= 0 or span > padded else (padded - span) // self.stride + 1


def windows(
    sizes: Sequence[int],
    strides: Sequence[int] | None = None,
    base_dilations: Sequence[int] | None = None,
    window_dilations: Sequence[int] | None = None,
    padding: Sequence[Sequence[int]] | None = None,
) -> list[Window]:
    """The window of each dimension, from an op's attributes, with the defaults filled in."""
    ones = [1] * len(sizes)
    columns = (sizes, strides or ones, base_dilations or ones, window_dilations or ones)
    pads = padding or [(0, 0)] * len(sizes)
    return [Window(*row, *pad) for *row, pad in zip(*columns, pads, strict=True)]


def windows_of(node: Node) -> dict[int, Window]:
    """The windows of a convolution, reduce_window or select_and_scatter, by input dimension."""
    attrs, dims = node.attrs, range(node.operands[0].rank)
    if node.op == "stablehlo.convolution":
        numbers, dilations = attrs["dimension_numbers"], ("lhs_dilation", "rhs_dilation")
        dims = numbers.input_spatial
        sizes = [node.operands[1].shape[d] for d in numbers.kernel_spatial]
    else:
        dilations = ("base_dilations", "window_dilations")
        sizes = attrs["window_dimensions"] or [1] * len(dims)
    slides = windows(sizes, *map(attrs.get, ("window_strides", *dilations, "padding")))
    return dict(zip(dims, slides, strict=True))


@op("reduce")
def reduce(inputs: Nodes, init_values: Nodes, dimensions: Dims, body: Region) -> Sequence[Type]:
    shape = [n for d, n in enumerate(inputs[0].shape) if d not in dimensions]
    return [tensor(shape, result.dtype) for result in body.results]


@op("reduce_window")
def reduce_window(
    inputs: Nodes,
    init_values: Nodes,
    body: Region,
    window_dimensions: Dims,
    window_strides: OptionalDims = None,
    base_dilations: OptionalDims = None,
    window_dilations: OptionalDims = None,
    padding: Padding = None,
) -> Sequence[Type]:
    slides = windows(window_dimensions, window_strides, base_dilations, window_dilations, padding)
    shape = list(map(Window.positions, slides, inputs[0].shape))
    return [tensor(shape, result.dtype) for result in body.results]


@op("select_and_scatter")
def select_and_scatter(
    operand: Node,
    source: Node,
    init_value: Node,
    select: Region,
    scatter: Region,
    window_dimensions: OptionalDims = None,
    window_strides: OptionalDims = None,
    padding: Padding = None,
) -> Type:
    return operand.type.with_dtype(scatter.results[0].dtype)


@op("sort")
def sort(
    inputs: Nodes, comparator: Region, dimension: Int64 = -1, is_stable: Bool = False
) -> Sequence[Type]:
    return [x.type for x in inputs]


def combiner(combine: Callable[[Node, Node], Node], dtype: ElementType) -> Region:
    """The region that combines two scalars, as in `combiner(add, x.dtype)`."""
    return region([tensor((), dtype)] * 2, combine)


def reduce_with(
    combine: Callable[[Node, Node], Node], x: Node, init: Any, dimensions: Sequence[int]
) -> Node:
    """Reduces one tensor from a number, as in `reduce_with(add, x, 0, [1])`."""
    return reduce([x], [constant(init, x.dtype)], dimensions, combiner(combine, x.dtype))
