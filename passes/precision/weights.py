"""Finds the weights of an op: the constant behind an operand, and the axes that share a scale."""

from collections.abc import Container, Iterator, Mapping, Set
from math import prod
from typing import NamedTuple

from hlo_opt import CONSTANT_OPS, DYNAMIC, Array, DotDimensions, Node, splat_value
from hlo_opt import ops as o

from ..expansions.floats import F32
from .policy import FLOATS, SMALL

LEAST_ELEMENTS = 256
LEAST_DEPTH = 8
"""A scale takes four bytes, so it must serve several elements."""
LEAST_ROWS = 8
"""A smaller table, such as that of token types, is added to everything and takes no room."""
LEAST_VOCABULARY = 256
"""A slice of a table with fewer rows is more likely one layer's bias than an embedding."""
Axes = Mapping[int, int]
_NONE: Axes = {}
_BROADCASTS = o.broadcast_in_dim.name, o.dynamic_broadcast_in_dim.name
_SAME_AXES = o.convert.name, o.slice_.name, o.dynamic_slice.name


class Use(NamedTuple):
    """An operand that may be a weight."""

    side: int
    summed: Set[int]
    outer: Axes = _NONE
    """For each axis that is not summed, the axis of the result."""
    inner: Axes = _NONE
    """For each axis that a dot sums, the axis of its other operand."""


def uses_in(op: Node) -> Iterator[Use]:
    if op.op == o.convolution.name:
        dims = op.attrs["dimension_numbers"]
        summed = {dims.kernel_input_feature, *dims.kernel_spatial}
        yield Use(1, summed, {dims.kernel_output_feature: dims.output_feature})
    elif op.op == o.gather.name:
        dims, table = op.attrs["dimension_numbers"], op.operands[0]
        rows = prod(table.shape[d] for d in dims.start_index_map)
        if not dims.operand_batching_dims and (rows >= LEAST_ROWS or table.size >= SMALL):
            yield Use(0, set(o.other_dims(table.rank, dims.start_index_map)[-1:]))
    elif op.op == o.dynamic_slice.name:
        if (table := op.operands[0]).rank == 2 and table.shape[0] >= LEAST_VOCABULARY:
            yield Use(0, {1})
    elif not op.attrs.get("algorithm"):
        plain = DotDimensions([], [], [op.operands[0].rank - 1], [0])
        dims = op.attrs.get("dot_dimension_numbers", plain)
        for side in (1, 0):
            batch, summed = dims[side::2]
            free = o.other_dims(op.operands[side].rank, batch, summed)
            first = op.rank - len(free) if side else len(batch)
            outer = {axis: place for place, axis in (*enumerate(batch), *enumerate(free, first))}
            yield Use(side, set(summed), outer, dict(zip(summed, dims[3 - side], strict=True)))


class Weight(NamedTuple):
    constant: Node
    summed: tuple[int, ...]
    """The axes of the constant along which its user sums, or which make up a row of a table."""
    views: list[Node]
    """The ops that lead from the constant to the operand, in order."""

    @property
    def channels(self) -> list[int]:
        return o.other_dims(self.constant.rank, self.summed)

    @property
    def order(self) -> list[int]:
        """The order of the axes in which each channel is a row."""
        return [*self.channels, *self.summed]

    @property
    def depth(self) -> int:
        return prod(self.constant.shape[d] for d in self.summed)

    def viewed(self, x: Node) -> Node:
        """The operand, if `x` stood for the constant. It keeps the element type of `x`."""
        for view in self.views:
            if view.op != o.convert.name:
                x = view.rebuild([x, *view.operands[1:]], view.type.with_dtype(x.dtype))
        return x

    def spread(self, values: Array, axes: Container[int]) -> Node:
        """Scales along some axes of the constant, as the operand has those axes."""
        shape = [n if d in axes else 1 for d, n in enumerate(self.constant.shape)]
        scale = o.constant(values.reshape(shape), F32)
        for view in self.views:
            if view.op == o.transpose.name:
                scale = o.transpose(scale, view.attrs["permutation"])
            elif view.op in _BROADCASTS:
                extents = dict(zip(view.attrs["broadcast_dimensions"], scale.shape, strict=True))
                shape = [extents.get(d, 1) for d in range(view.rank)]
                scale = o.broadcast_in_dim(scale, shape, list(extents))
            elif view.op == o.reshape.name:
                scale = _reshaped(scale, view)
            elif view.op == o.dynamic_slice.name:  # An index into an extent of 1 is clamped to 0.
                sizes = list(map(min, scale.shape, view.shape))
                scale = o.dynamic_slice(scale, view.operands[1:], sizes)
            elif view.op == o.slice_.name:
                bounds = (view.attrs[n] for n in ("start_indices", "limit_indices", "strides"))
                ranges = [
                    b if n > 1 else (0, 1, 1) for n, *b in zip(scale.shape, *bounds, strict=True)
                ]
                scale = o.slice_(scale, *zip(*ranges, strict=True))
        return scale


def weight_behind(x: Node, summed: Set[int]) -> Weight | None:
    """None if the operand is no view of a constant that is worth quantising."""
    views: list[Node] = []
    while x.op not in CONSTANT_OPS:
        if x.annotations or x.dtype not in FLOATS:
            return None
        if x.op == o.transpose.name:
            summed = {x.attrs["permutation"][d] for d in summed}
        elif x.op in _BROADCASTS:
            summed = {i for i, d in enumerate(x.attrs["broadcast_dimensions"]) if d in summed}
        elif x.op == o.reshape.name and x.size > 0 and DYNAMIC not in x.operands[0].shape:
            summed = {d for old, new in _groups(x) if not summed.isdisjoint(new) for d in old}
        elif x.op not in _SAME_AXES:
            return None
        views.insert(0, x)
        x = x.operands[0]
    weight = Weight(x, tuple(d for d in sorted(summed) if x.shape[d] > 1), views)
    is_large = x.size >= LEAST_ELEMENTS and weight.depth >= LEAST_DEPTH
    is_plain = x.dtype in FLOATS and not x.annotations and splat_value(x) is None
    return weight if is_large and is_plain else None


def _reshaped(scale: Node, reshape: Node) -> Node:
    source, shape = list(scale.shape), [1] * reshape.rank
    for old, new in _groups(reshape):
        if any(scale.shape[d] > 1 for d in old):
            for d in old:
                source[d] = reshape.operands[0].shape[d]
            for d in new:
                shape[d] = reshape.shape[d]
    return o.reshape(o.broadcast_to(scale, source, range(scale.rank)), shape)


def _groups(reshape: Node) -> Iterator[tuple[list[int], list[int]]]:
    """The runs of the operand's and the result's axes that hold the same elements."""
    shapes = reshape.operands[0].shape, reshape.shape
    left = [[d for d, n in enumerate(shape) if n > 1] for shape in shapes]
    while left[0]:
        group, sizes = (list[int](), list[int]()), [1, 1]
        while sizes[0] != sizes[1] or not group[0]:
            side = int(sizes[1] < sizes[0])
            group[side].append(left[side].pop(0))
            sizes[side] *= shapes[side][group[side][-1]]
        yield group
