"""Scatters for targets that take only the simplest one.

That is the row scatter `x[i[n, 0], ...] = body(x[i[n, 0], ...], u[n, ...])`, of one tensor, with
i32 indices that are all in bounds. Updates of one element keep their order throughout.

A window that is partly out of bounds is dropped whole, as XLA does. The specification keeps the
part that is inside, but the model's author validated XLA's results.
"""

import math
from collections.abc import Sequence
from functools import reduce

from hlo_opt import Node, Region, ScatterDimensions, element_type, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, BODY, DIMS, INDICES, INPUTS, UPDATES

from ..analysis.ranges import is_within
from ..analysis.views import inverse
from ..builders import I32, as_i32, clamped, repeat
from .barriers import barrier, look_through

MAX_ROWS = I32.limits[1] - 2
STATIC_SHAPES = "give the sizes with --input-shape, if they are dynamic"
Terms = dict[int, Node]
"""For some dimensions of the input, a part of each update's coordinate."""
any_scatter = o.scatter(INPUTS, INDICES, UPDATES, BODY, DIMS, ANY, ANY)


def row_dimensions(rank: int) -> ScatterDimensions:
    return ScatterDimensions(tuple(range(1, rank)), (0,), (), (), (0,), 1)


def _is_row_scatter(root: Node) -> bool:
    x, indices, update = (root.operands[i] for i in (0, len(root.results), -1))
    return (
        root.attrs["scatter_dimension_numbers"] == row_dimensions(x.rank)
        and (indices.rank, indices.dtype) == (2, I32)
        and update.shape[1:] == x.shape[1:]
        and 0 not in (x.size, update.size)
        and all(a.dtype is b.dtype for a, b in zip(root.operands, root.results, strict=False))
        # A body of several tensors can be applied only to one element at a time.
        and (len(root.results) == 1 or x.rank == 1)
    )


@form(any_scatter, way_out=STATIC_SHAPES)
def scatter_general(root: Node) -> bool:
    """a scatter other than of whole rows by a column of i32 indices"""
    return not _is_row_scatter(root)


class _Rows:
    """A scatter's tensors as rows, of the dimensions that every window covers from end to end."""

    def __init__(self, x: Node, update: Node, dims: ScatterDimensions, is_variadic: bool) -> None:
        windowed = o.other_dims(x.rank, dims.inserted_window_dims, dims.input_batching_dims)
        self.window = dict(zip(windowed, dims.update_window_dims, strict=True))
        self.whole = {
            d: axis
            for d, axis in self.window.items()
            if d not in dims.scattered_dims_to_operand_dims
            and update.shape[axis] == x.shape[d]
            and not is_variadic
        }
        self.outer = o.other_dims(x.rank, [*self.whole])
        self.axes = o.other_dims(update.rank, [*self.whole.values()])
        self._x, self._update, self._dims = x, update, dims
        self.extents = [x.shape[d] for d in self.outer]
        self.grid = [update.shape[axis] for axis in self.axes]
        self.row = [x.shape[d] for d in self.whole]
        self.most = max(math.prod(self.extents), math.prod(self.grid))

    def of_input(self, x: Node) -> Node:
        x = _permuted(x, [*self.outer, *self.whole])
        return o.reshape_to(x, [math.prod(self.extents), *self.row])

    def of_update(self, u: Node) -> Node:
        u = _permuted(u, [*self.axes, *self.whole.values()])
        return o.reshape_to(u, [math.prod(self.grid), *self.row])

    def restored(self, rows: Node) -> Node:
        rows = o.reshape_to(rows, [*self.extents, *self.row])
        return _permuted(rows, inverse([*self.outer, *self.whole]))

    def index(self, indices: Node) -> tuple[Node, bool]:
        """The row of each update, and whether those out of bounds were all given the row -1."""
        shape, window, grid = self._x.shape, self.window, self.grid
        starts, offsets = _coordinates(indices, self._dims, window, self.axes, grid)
        index = _row_major({d: shape[d] for d in self.outer}, starts, offsets) or o.full(
            grid, 0, I32
        )
        sizes = {d: self._update.shape[window[d]] if d in window else 1 for d in self.outer}
        # With one coordinate and windows of one row, an index out of bounds is a row out of bounds.
        tests = [] if [*sizes.values()] == [1] else _bounds_tests(starts, sizes, shape)
        index = o.select(reduce(o.and_, tests), index, -1) if tests else index
        return o.reshape_to(index, [math.prod(grid), 1]), bool(tests)


@expansion(scatter_general)
def scatter_to_rows(
    root: Node, inputs: list[Node], indices: Node, updates: list[Node], dims: ScatterDimensions
) -> list[Node] | None:
    """scatter(x, i, u) -> scatter(x as rows, the row of each update, u as rows), shaped as x"""
    dtypes = [result.dtype for result in root.results]
    inputs, updates = list(map(o.cast, inputs, dtypes)), list(map(o.cast, updates, dtypes))
    if 0 in (inputs[0].size, updates[0].size):
        return inputs
    rows = _Rows(inputs[0], updates[0], dims, is_variadic=len(inputs) > 1)
    if rows.most > MAX_ROWS:
        return None
    index, may_collide = rows.index(indices)
    xs, us = list(map(rows.of_input, inputs)), list(map(rows.of_update, updates))
    unique = root.attrs["unique_indices"] and not may_collide
    new = o.scatter(
        xs, index, us, root.regions[0], row_dimensions(xs[0].rank), unique_indices=unique
    )
    return list(map(rows.restored, new.results))


def _permuted(x: Node, order: Sequence[int]) -> Node:
    return x if list(order) == sorted(order) else o.transpose(x, order)


def _coordinates(
    indices: Node, dims: ScatterDimensions, window: dict[int, int], axes: list[int], grid: list[int]
) -> tuple[Terms, Terms]:
    """Where each update's window starts, and how far into the window or the batch it lies.

    All have the shape `grid`, which is that of the updates along `axes`.
    """
    batch = o.other_dims(indices.rank, [dims.index_vector_dim])
    places = [place for place, axis in enumerate(axes) if axis not in dims.update_window_dims]
    offsets = {
        d: o.iota(grid, I32, axes.index(axis))
        for d, axis in window.items()
        if axis in axes and grid[axes.index(axis)] > 1
    }
    for d, source in zip(dims.input_batching_dims, dims.scatter_indices_batching_dims, strict=True):
        offsets[d] = o.iota(grid, I32, places[batch.index(source)])
    starts, indices = {}, as_i32(indices)
    for k, d in enumerate(dims.scattered_dims_to_operand_dims):
        start = indices
        if len(dims.scattered_dims_to_operand_dims) > 1:
            start = _between(indices, dims.index_vector_dim, k, k + 1)
        starts[d] = o.broadcast_to(
            o.reshape_to(start, [indices.shape[b] for b in batch]), grid, places
        )
    return starts, offsets


def _row_major(extents: dict[int, int], starts: Terms, offsets: Terms) -> Node | None:
    """The index of `starts + offsets` among these dimensions; None if it has no terms."""
    index = None
    for d, extent in extents.items():
        terms = [index and index * extent, starts.get(d), offsets.get(d)]
        index = reduce(o.add, filter(None, terms)) if any(terms) else None
    return index


def _bounds_tests(starts: Terms, sizes: dict[int, int], shape: Sequence[int]) -> list[Node]:
    """The conditions for a window to lie wholly in bounds, without those known to hold."""
    return [
        o.compare(start, 0, "GE") & o.compare(start, shape[d] - sizes[d], "LE")
        for d, start in starts.items()
        if not is_within(start, 0, shape[d] - sizes[d])
    ]


def _between(x: Node, dimension: int, start: int, limit: int) -> Node:
    starts, limits = [0] * x.rank, list(x.shape)
    starts[dimension], limits[dimension] = start, limit
    return o.slice_(x, starts, limits, [1] * x.rank)


@form(any_scatter, way_out=STATIC_SHAPES)
def scatter_out_of_bounds(root: Node, inputs: list[Node], indices: Node) -> bool:
    """a scatter of rows whose indices may be out of bounds"""
    return _is_row_scatter(root) and not is_within(indices, 0, inputs[0].shape[0] - 1)


@expansion(scatter_out_of_bounds)
def scatter_into_spare_rows(
    inputs: list[Node], indices: Node, updates: list[Node], body: Region, dims: ScatterDimensions
) -> list[Node] | None:
    """scatter(x, i, u) -> scatter(x between two spare rows, clamp(i + 1), u)[1:-1]"""
    rows = inputs[0].shape[0]
    if rows > MAX_ROWS or not body.is_pure:
        return None
    # Not `pad`, on which IREE crashes if the type is complex.
    spares = [_between(x, 0, 0, 1) for x in inputs]
    padded = [o.concatenate([spare, x, spare], 0) for x, spare in zip(inputs, spares, strict=True)]
    scattered = o.scatter(padded, clamped(indices + 1, 0, rows + 1), updates, body, dims)
    return [_between(y, 0, 1, rows + 1) for y in scattered.results]


@form(any_scatter, way_out=STATIC_SHAPES)
def scatter_variadic(inputs: list[Node]) -> bool:
    """a scatter of several tensors at once"""
    return len(inputs) > 1


@expansion(scatter_variadic)
def scatter_to_loop(
    root: Node, inputs: list[Node], indices: Node, updates: list[Node], body: Region
) -> Sequence[Node] | None:
    """scatter(xs, i, us) -> for each n: xs[i[n]] = body(xs[i[n]], us[n])"""
    if scatter_general(root) or scatter_out_of_bounds(root):
        return None
    count = indices.shape[0]
    column = o.reshape(indices, [count])

    def element(x: Node, place: Node) -> Node:
        return o.reshape(o.dynamic_slice(x, [place], [1]), [])

    def step(n: Node, *xs: Node) -> list[Node]:
        place = element(column, n)
        values = body(*(element(x, place) for x in xs), *(element(u, n) for u in updates))
        pairs = zip(xs, values, strict=True)
        return [o.dynamic_update_slice(x, o.reshape(v, [1]), [place]) for x, v in pairs]

    return repeat(count, step, *inputs)


@form(any_scatter, contextual=True)
def scatter_of_one_input_twice(inputs: list[Node]) -> bool:
    """a scatter into several tensors, of which two are the same"""
    return len(set(inputs)) < len(inputs)


@expansion(scatter_of_one_input_twice, dynamic=True)
def separate_scatter_inputs(root: Node, inputs: list[Node]) -> Node:
    """scatter([x, x], ...) -> scatter([x, select(optimization_barrier(true), x, 0)], ...)"""
    apart = [_copy(x) if x in inputs[:i] else x for i, x in enumerate(inputs)]
    return root.rebuild([*apart, *root.operands[len(inputs) :]])


def _copy(x: Node) -> Node:
    return o.select(barrier(o.full([], True, element_type("i1"))), x, o.full_like(x, 0))


def _buffers(*xs: Node) -> set[Node]:
    return {look_through(x, {o.reshape.name}) for x in xs}


@form(any_scatter, contextual=True)
def scatter_of_its_input(inputs: list[Node], indices: Node, updates: list[Node]) -> bool:
    """a scatter whose updates or indices are the tensor that it updates"""
    return not _buffers(*inputs).isdisjoint(_buffers(indices, *updates))


@expansion(scatter_of_its_input, dynamic=True)
def copy_scatter_input(root: Node, inputs: list[Node]) -> Node:
    """scatter(x, i, x) -> scatter(select(optimization_barrier(true), x, 0), i, x)"""
    return root.rebuild([*map(_copy, inputs), *root.operands[len(inputs) :]])
