"""A gather or a scatter, seen as picking rows of a table.

The *windows* are what a gather gives, or what a scatter writes. A gather's dimension numbers are a
scatter's under other names.
"""

from collections.abc import Sequence
from functools import reduce

from hlo_opt import Node, ScatterDimensions
from hlo_opt import ops as o
from hlo_opt.ops import Extent, extent_product

from ..analysis.ranges import is_within
from ..analysis.size_algebra import is_same_size
from ..analysis.sizes import size_of
from ..analysis.views import inverse
from ..builders import I32, as_i32, clamped, index, part, permuted, static_shape

MAX_ROWS = I32.limits[1] - 2


def window_axes(rank: int, dims: ScatterDimensions) -> dict[int, int]:
    """For each dimension of the input that the windows have, where they have it."""
    kept = o.other_dims(rank, dims.inserted_window_dims, dims.input_batching_dims)
    return dict(zip(kept, dims.update_window_dims, strict=True))


def window_shape(x: Node, windows: Sequence[Extent], dims: ScatterDimensions) -> list[Extent]:
    axes = window_axes(x.rank, dims)
    return [windows[axes[d]] if d in axes else 1 for d in range(x.rank)]


def is_one_window(indices: Node, dims: ScatterDimensions) -> bool:
    others = o.other_dims(indices.rank, [dims.index_vector_dim])
    return indices.type.is_static and all(indices.shape[d] == 1 for d in others)


def start_indices(indices: Node, dims: ScatterDimensions) -> dict[int, Node]:
    """Where each window starts in each indexed dimension, without the index vector's dimension."""
    vector, indexed = dims.index_vector_dim, dims.scattered_dims_to_operand_dims
    shape = [n for d, n in enumerate(o.extents(indices)) if d != vector]
    return {
        d: o.reshape_to(part(indices, vector, k, 1) if indexed[1:] else indices, shape)
        for k, d in enumerate(indexed)
    }


class Rows:
    """A row is made of the `whole` dimensions, which every window covers from end to end.

    With `tables`, there is one for each index of those batching dimensions, and rows are flat.
    """

    def __init__(
        self,
        x: Node,
        windows: Sequence[Extent],
        dims: ScatterDimensions,
        whole: Sequence[int],
        tables: Sequence[int] | None = None,
    ) -> None:
        self._shape, self._windows, self._dims = o.extents(x), windows, dims
        self._sizes, self._axis_of = window_shape(x, windows, dims), window_axes(x.rank, dims)
        self._picks = o.other_dims(len(windows), dims.update_window_dims)
        pairs = zip(dims.input_batching_dims, dims.scatter_indices_batching_dims, strict=True)
        self._axis_of |= {d: self._picks[b - (b > dims.index_vector_dim)] for d, b in pairs}
        self._outer = o.other_dims(x.rank, whole, batch := tables or ())
        first, last = ([self._axis_of[d] for d in group] for group in (batch, whole))
        others = o.other_dims(len(windows), first, last)
        self._order, self._axes = [*batch, *self._outer, *whole], [*first, *others, *last]
        self._grid = [*first, *others]
        self.total = extent_product(self._shape[d] for d in self._outer)
        self.count = extent_product(windows[axis] for axis in others)
        self._row, self._tables = [self._shape[d] for d in whole], list[Extent]()
        if tables is not None:
            self._row = [extent_product(self._row)]
            self._tables = [extent_product(self._shape[d] for d in tables)]

    @staticmethod
    def to_update(x: Node, update: Node, dims: ScatterDimensions, are_elements: bool) -> "Rows":
        """If the update is small, the rows are only a reshape of `x`, which is then not copied."""
        axes, whole = window_axes(x.rank, dims), list[int]()
        is_large = x.type.is_static and 4 * update.size > x.size
        for d in () if are_elements else reversed(range(x.rank)):
            is_free = d in axes and d not in dims.scattered_dims_to_operand_dims
            if is_free and is_same_size(size_of(x, d), size_of(update, axes[d])):
                whole.insert(0, d)
            elif not is_large:
                break
        return Rows(x, o.extents(update), dims, whole)

    @staticmethod
    def of_tables(x: Node, windows: Sequence[int], dims: ScatterDimensions) -> "Rows":
        """As few rows as can be, for static shapes."""
        axes = window_axes(x.rank, dims)
        whole = [d for d, axis in axes.items() if windows[axis] == x.shape[d]]
        return Rows(x, windows, dims, whole, dims.input_batching_dims)

    @property
    def are_too_many(self) -> bool:
        return any(n > MAX_ROWS for n in static_shape([self.total, self.count]))

    def of_input(self, x: Node) -> Node:
        return o.reshape_to(permuted(x, self._order), [*self._tables, self.total, *self._row])

    def of_windows(self, windows: Node) -> Node:
        return o.reshape_to(permuted(windows, self._axes), [*self._tables, self.count, *self._row])

    def as_input(self, rows: Node) -> Node:
        return _restored(rows, self._shape, self._order)

    def as_windows(self, rows: Node) -> Node:
        return _restored(rows, self._windows, self._axes)

    def places(self, indices: Node, clamps: bool = False) -> tuple[Node, bool]:
        """The row of each pick, and whether those out of bounds were all given the row -1."""
        grid = [self._windows[axis] for axis in self._grid]
        starts, tests = start_indices(as_i32(indices), self._dims), []
        # With one coordinate and windows of one row, an index out of bounds is a row out of bounds.
        is_plain = [*starts] == self._outer and [self._sizes[d] for d in starts] == [1]
        for d, start in starts.items():
            last = self._shape[d] - self._sizes[d]
            start = o.cast(clamped(start, 0, last), I32) if clamps else start
            starts[d] = start = o.broadcast_to(start, grid, map(self._grid.index, self._picks))
            if not (clamps or is_plain or (isinstance(last, int) and is_within(start, 0, last))):
                tests.append(o.compare(start, 0, "GE") & o.compare(start, index(last), "LE"))
        place = None
        for d in self._outer:
            terms = [place and place * index(self._shape[d]), starts.get(d)]
            if d in self._axis_of and self._windows[self._axis_of[d]] != 1:
                terms.append(o.ramp(grid, I32, self._grid.index(self._axis_of[d])))
            place = reduce(o.add, filter(None, terms)) if any(terms) else None
        place = place or o.full(grid, 0, I32)
        place = o.select(reduce(o.and_, tests), place, -1) if tests else place
        return o.reshape_to(place, [*self._tables, self.count]), bool(tests)


def _restored(rows: Node, shape: Sequence[Extent], order: Sequence[int]) -> Node:
    return permuted(o.reshape_to(rows, [shape[d] for d in order]), inverse(order))
