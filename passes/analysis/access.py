"""Which elements a dynamic slice, a gather or a scatter reaches, when its indices are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hlo_opt import Array, GatherDimensions, Node, splat_value
from hlo_opt.ops import iota, other_dims, reverse

from .boxes import Box, fit, reshaped, shape_of, steps, strides_of, take
from .views import VIEW_OPS, Move, Run, apply, inverse, move_of, shortest

MOST_INDICES = 1 << 18


def known_box(x: Node, starts: Sequence[Node], sizes: Sequence[int]) -> Box | None:
    """The window of a dynamic slice or update, if each start is constant or cannot matter."""
    box = []
    for extent, start, size in zip(x.shape, starts, sizes, strict=True):
        index = 0 if size == extent else splat_value(start)
        if index is None:
            return None
        box.append(steps(min(max(int(index), 0), extent - size), size))
    return tuple(box)


def known_indices(x: Node) -> Array | None:
    """The elements of a constant, an iota or a view of either, saturated well within int64."""
    if not x.type.is_static or not 0 < x.size <= MOST_INDICES:
        return None
    if x.op == iota.name:
        d = x.attrs["iota_dimension"]
        fits = x.shape[d] - 1 <= x.dtype.limits[1]
        return _spread(np.arange(x.shape[d]), x.shape, [d]) if fits else None
    if x.op in VIEW_OPS:
        array, dims = known_indices(x.operands[0]), move_of(x).dims
        if array is None:
            return None
        return array.reshape(x.shape) if dims is None else _spread(array, x.shape, dims)
    if (array := x.value) is None:
        return None
    if x.dtype.is_unsigned:
        array = np.minimum(array.astype(np.uint64), 1 << 61)
    return np.asarray(np.clip(array.astype(np.int64), -(1 << 61), 1 << 61))


def _spread(array: Array, shape: Sequence[int], dims: Sequence[int]) -> Array:
    placed = np.expand_dims(array.transpose(inverse(dims)), tuple(other_dims(len(shape), dims)))
    return np.broadcast_to(placed, shape)


def window_starts(x: Node, indices: Node, dims: GatherDimensions) -> Array | None:
    """Where each window starts in `x`, before any clamping: an array of shape [*batch, rank]."""
    array, vector = known_indices(indices), dims.index_vector_dim
    if array is None:
        return None
    array = array[..., None] if vector == indices.rank else np.moveaxis(array, vector, -1)
    batch = array.shape[:-1]
    starts = np.zeros((*batch, x.rank), np.int64)
    starts[..., list(dims.start_index_map)] = array
    for d, b in zip(dims.operand_batching_dims, dims.start_indices_batching_dims, strict=True):
        starts[..., d] = _spread(np.arange(x.shape[d]), batch, [b - (b > vector)])
    return starts


class Lattice(NamedTuple):
    """Evenly spaced elements of a tensor: a flat offset, and a run for each dimension."""

    offset: int
    runs: list[Run]

    def order(self) -> list[int]:
        """The dimensions that move, slowest first."""
        moving = [d for d, run in enumerate(self.runs) if run.stride]
        return sorted(moving, key=lambda d: -abs(self.runs[d].stride))

    def backwards(self) -> list[int]:
        return [d for d, run in enumerate(self.runs) if run.stride < 0]

    def box(self, shape: Sequence[int]) -> Box | None:
        first = self.offset + sum((size - 1) * min(stride, 0) for size, stride in self.runs)
        runs = [Run(self.runs[d].size, abs(self.runs[d].stride)) for d in self.order()]
        return fit(first, runs, shape)


def lattice(x: Node, starts: Array, dims: GatherDimensions, box: Box) -> Lattice | None:
    """The elements of `x` behind `box` of a gather's result, if they are evenly spaced."""
    units = strides_of(x.shape)
    batch = other_dims(len(box), dims.offset_dims)
    picked = starts[tuple(slice(box[d].start, box[d].stop, box[d].step) for d in batch)]
    flat = np.asarray(picked @ np.array(units, np.int64))
    offset, strides = int(flat.flat[0]), [0] * len(box)
    for axis, d in enumerate(batch):
        if flat.shape[axis] > 1:
            gaps = np.diff(flat, axis=axis)
            strides[d] = int(gaps.flat[0])
            if (gaps != strides[d]).any():
                return None
    windowed = other_dims(x.rank, dims.collapsed_slice_dims, dims.operand_batching_dims)
    for d, source in zip(dims.offset_dims, windowed, strict=True):
        offset += box[d].start * units[source]
        strides[d] = box[d].step * units[source] * (len(box[d]) > 1)
    return Lattice(offset, list(map(Run, shape_of(box), strides)))


def read(gather: Node, box: Box) -> Node | None:
    """`gather[box]` as a slice and views of it, if it is that."""
    (x, indices), attrs = gather.operands, gather.attrs
    dims, sizes = attrs["dimension_numbers"], attrs["slice_sizes"]
    starts = window_starts(x, indices, dims) if all(box) and all(sizes) else None
    if starts is None:
        return None
    found = lattice(x, np.clip(starts, 0, np.array(x.shape, int) - np.array(sizes, int)), dims, box)
    if found is None or (inner := found.box(x.shape)) is None:
        return None
    order = tuple(found.order())
    moves = Move(tuple(len(box[d]) for d in order)), Move(shape_of(box), order)
    fewest = shortest(shape_of(inner), moves)
    result = apply(take(x, inner), moves if fewest is None else fewest)
    return reverse(result, found.backwards()) if found.backwards() else result


def scalar_starts(indices: Node, dims: GatherDimensions) -> dict[int, Node] | None:
    """The start in each indexed dimension, if there is only one window."""
    mapped = dims.start_index_map
    if not mapped or indices.size != len(mapped):
        return None
    vector = reshaped(indices, [len(mapped)])
    return {d: reshaped(take(vector, (steps(k, 1),)), ()) for k, d in enumerate(mapped)}


def without_vector(indices: Node, dims: GatherDimensions) -> GatherDimensions | None:
    """`dims` for the operand of the reshape `indices`, if that only adds the index vector."""
    vector, source = dims.index_vector_dim, indices.operands[0]
    if indices.shape != (*source.shape[:vector], 1, *source.shape[vector:]) or vector > source.rank:
        return None
    batching = [d - (d > vector) for d in dims.start_indices_batching_dims]
    return dims._replace(start_indices_batching_dims=batching, index_vector_dim=source.rank)
