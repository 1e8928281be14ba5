"""A batch of matrices with NumPy's operators, so that an algorithm reads as in the textbook.

A vector is a matrix of one column, and a number for each matrix is a matrix of one element. Extents
of 1 broadcast. A complex matrix is a pair of real tensors, as compilers disagree on complex ops.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from hlo_opt import DotDimensions, ElementType, Node, element_type
from hlo_opt import ops as o
from hlo_opt.ops import Extent

from ..builders import I32, box, index, loop, take, updated

ROW, COLUMN = -2, -1
SAFE = 2.0**10
"""Magnitudes within this factor of 1 need no scaling before they are squared."""


@dataclass(frozen=True, eq=False)
class Matrix:
    parts: tuple[Node, ...]
    """The real part, and the imaginary one if there is one."""
    shape: tuple[Extent, ...]

    @staticmethod
    def of(x: Node) -> Matrix:
        """Floats are computed in at least 32 bits."""
        if x.dtype.is_float and x.dtype.bits < 32:
            x = o.cast(x, element_type("f32"))
        return Matrix((o.real(x), o.imag(x)) if x.dtype.is_complex else (x,), (*o.extents(x),))

    @staticmethod
    def of_vectors(x: Node) -> Matrix:
        return Matrix.of(o.broadcast_to(x, [*o.extents(x), 1], range(x.rank)))

    def tensor(self, dropped: int = 0) -> Node:
        """Without the last dimensions: 1 for a vector, and 2 for a number."""
        parts = [o.reshape_to(x, self.shape[: x.rank - dropped]) for x in self.parts]
        return o.complex_(*parts) if parts[1:] else parts[0]

    # Shapes and indices.

    @property
    def dtype(self) -> ElementType:
        return self.parts[0].dtype

    @property
    def rows(self) -> Matrix:
        """The number of each row, as a column."""
        shape = (*[1] * (len(self.shape) - 2), self.shape[ROW], 1)
        return Matrix((o.ramp(shape, I32, len(shape) + ROW),), shape)

    @property
    def columns(self) -> Matrix:
        """The number of each column, as a row."""
        shape = (*[1] * (len(self.shape) - 1), self.shape[COLUMN])
        return Matrix((o.ramp(shape, I32, len(shape) + COLUMN),), shape)

    def filled(
        self, value: float, m: Extent, n: Extent, dtype: ElementType | None = None
    ) -> Matrix:
        """An m by n matrix for each of this batch, of its type unless another is given."""
        shape = (*self.shape[:ROW], m, n)
        x = Matrix((o.full(shape, value, dtype or self.dtype),), shape)
        return x if dtype else x.like(self, shape)

    def identity(self, m: Extent, n: Extent) -> Matrix:
        zeros = self.filled(0, m, n)
        return where(zeros.rows.equals(zeros.columns), 1, zeros)

    def like(self, other: Matrix, shape: Sequence[Extent] = ()) -> Matrix:
        """With as many parts as `other`, and broadcast to its shape unless another is given."""
        shape, parts = tuple(shape or other.shape), [self.real, self.imag][: len(other.parts)]
        return Matrix(tuple(_spread(x, shape, self.dtype) for x in parts), shape)

    def lines(self, axis: int, start: Extent, count: Extent) -> Matrix:
        starts: list[Extent] = [0] * len(self.shape)
        shape = list(self.shape)
        starts[axis], shape[axis] = start, count
        return self._map(lambda x: box(x, starts, shape), shape)

    def row(self, i: Extent) -> Matrix:
        return self.lines(ROW, i, 1)

    def column(self, j: Extent) -> Matrix:
        return self.lines(COLUMN, j, 1)

    def with_row(self, i: Extent, row: Matrix) -> Matrix:
        pairs = zip(self.parts, row.parts, strict=True)
        starts: list[Extent] = [*[0] * (len(self.shape) - 2), i, 0]
        return Matrix(tuple(updated(x, y, starts) for x, y in pairs), self.shape)

    def rows_at(self, order: Node) -> Matrix:
        """The rows of each matrix in one other order."""
        return self._map(lambda x: take(x, order, x.rank + ROW))

    def beside(self, *others: Matrix) -> Matrix:
        groups = zip(self.parts, *(x.parts for x in others), strict=True)
        width = sum((x.shape[COLUMN] for x in others), self.shape[COLUMN])
        parts = tuple(o.concatenate(group, len(self.shape) + COLUMN) for group in groups)
        return Matrix(parts, (*self.shape[:COLUMN], width))

    def reversed(self, *axes: int) -> Matrix:
        return self._map(lambda x: o.reverse(x, [x.rank + axis for axis in axes]))

    @property
    def T(self) -> Matrix:
        *batch, m, n = range(len(self.shape))
        order = [*batch, n, m]
        return self._map(lambda x: o.transpose(x, order), [self.shape[d] for d in order])

    @property
    def H(self) -> Matrix:
        return self.conjugate.T

    def _map(self, function: Callable[[Node], Node], shape: Sequence[Extent] = ()) -> Matrix:
        return Matrix(tuple(map(function, self.parts)), tuple(shape or self.shape))

    # Arithmetic. The other operand may be a number, or a scalar node.

    @property
    def real(self) -> Matrix:
        return Matrix(self.parts[:1], self.shape)

    @property
    def imag(self) -> Any:
        return Matrix(self.parts[1:], self.shape) if self.parts[1:] else 0

    @property
    def conjugate(self) -> Matrix:
        return pair(self.real, -self.imag) if self.parts[1:] else self

    @property
    def magnitude(self) -> Matrix:
        """|real| + |imag|, by which LAPACK chooses pivots."""
        return reduce(Matrix.__add__, (Matrix((o.abs_(x),), self.shape) for x in self.parts))

    @property
    def squared(self) -> Matrix:
        """The square of the absolute value."""
        return reduce(Matrix.__add__, (Matrix((x * x,), self.shape) for x in self.parts))

    def __abs__(self) -> Matrix:
        scale = scale_for(self.magnitude)
        return sqrt((self / scale).squared) * scale if self.parts[1:] else self.magnitude

    def __neg__(self) -> Matrix:
        return self._map(o.negate)

    def __add__(self, other: Any) -> Matrix:
        return _by_parts(o.add, self, other)

    def __sub__(self, other: Any) -> Matrix:
        return _by_parts(o.subtract, self, other)

    def __mul__(self, other: Any) -> Matrix:
        return self._product(other, lambda x, y: each(o.multiply, x, y))

    def __matmul__(self, other: Matrix) -> Matrix:
        *batch, m, n = range(len(self.shape))
        dims, shape = DotDimensions(batch, batch, [n], [m]), (*self.shape[:n], other.shape[n])

        def dot(x: Matrix, y: Matrix) -> Matrix:
            return Matrix((o.dot_general(x.node, y.node, x.dtype, dims, ["HIGHEST"] * 2),), shape)

        return self._product(other, dot)

    def _product(self, other: Any, times: Callable[[Any, Any], Matrix]) -> Matrix:
        (a, *b), (c, *d) = _parts(self), _parts(other)
        if b and d:
            return pair(times(a, c) - times(b[0], d[0]), times(a, d[0]) + times(b[0], c))
        return pair(*(times(x, y) for x in (a, *b) for y in (c, *d)))

    def __truediv__(self, other: Any) -> Matrix:
        if len(_parts(other)) == 1:
            return pair(*(each(o.divide, x, other) for x in _parts(self)))
        unit: Matrix = other / (scale := scale_for(other.magnitude))
        return self * unit.conjugate / unit.squared / scale

    # Comparisons of real matrices.

    def equals(self, other: Any) -> Matrix:
        return self._compare(other, "EQ")

    def __lt__(self, other: Any) -> Matrix:
        return self._compare(other, "LT")

    def __gt__(self, other: Any) -> Matrix:
        return self._compare(other, "GT")

    def __ge__(self, other: Any) -> Matrix:
        return self._compare(other, "GE")

    def _compare(self, other: Any, direction: str) -> Matrix:
        return each(lambda x, y: o.compare(x, y, direction), self, other)

    def __and__(self, other: Matrix) -> Matrix:
        return each(o.and_, self, other)

    def __or__(self, other: Matrix) -> Matrix:
        return each(o.or_, self, other)

    def __invert__(self) -> Matrix:
        return self._map(o.not_)

    @property
    def node(self) -> Node:
        [real] = self.parts
        return real

    # Reductions, which leave an extent of 1.

    def sum(self, *axes: int) -> Matrix:
        return self._reduce(o.add, 0, axes)

    def max(self, *axes: int) -> Matrix:
        """Of numbers that are not negative, or of booleans."""
        return self._reduce(o.or_ if self.dtype.is_bool else o.maximum, 0, axes)

    def first(self) -> Matrix:
        """The first row in which a column of booleans is true, or else -1."""
        none = I32.limits[1]
        found = where(self, self.rows, none)._reduce(o.minimum, none, [ROW])
        return where(found.equals(none), -1, found)

    def diagonal(self) -> Matrix:
        return where(self.rows.equals(self.columns), self, 0).sum(COLUMN)

    def _reduce(self, combine: Any, init: float, axes: Sequence[int]) -> Matrix:
        dims = sorted(len(self.shape) + axis for axis in axes)
        shape = [1 if d in dims else n for d, n in enumerate(self.shape)]
        kept = o.other_dims(len(shape), dims)
        return self._map(
            lambda x: o.broadcast_to(o.reduce_with(combine, x, init, dims), shape, kept), shape
        )


def _parts(x: Any) -> list[Any]:
    return [Matrix((part,), x.shape) for part in x.parts] if isinstance(x, Matrix) else [x]


def _spread(x: Any, shape: Sequence[Extent], dtype: ElementType) -> Node:
    if isinstance(x, Matrix):
        return o.broadcast_to(x.node, shape, range(len(shape)))
    return (
        o.broadcast_to(o.cast(x, dtype), shape) if isinstance(x, Node) else o.full(shape, x, dtype)
    )


def each(function: Callable[..., Node], *values: Any) -> Matrix:
    """Applies an elementwise op to real matrices. A number takes the type of the last matrix."""
    matrices = [x for x in values if isinstance(x, Matrix)]
    columns = zip(*(x.shape for x in matrices), strict=True)
    shape = tuple(min(ns, key=lambda n: (n == 1, isinstance(n, Node))) for ns in columns)
    return Matrix((function(*(_spread(x, shape, matrices[-1].dtype) for x in values)),), shape)


def pair(*parts: Matrix) -> Matrix:
    """A real and an imaginary part as one matrix."""
    return Matrix(tuple(part.node for part in parts), parts[0].shape)


def _by_parts(function: Callable[..., Node], a: Any, b: Any, *first: Matrix) -> Matrix:
    model = b if isinstance(b, Matrix) else a
    if len(_parts(a)) + len(_parts(b)) == 2:
        return each(function, *first, a, b)
    zero = Matrix((o.full(model.shape, 0, model.dtype),), model.shape)
    (p, q, *_), (r, s, *_) = ([*_parts(x), zero] for x in (a, b))
    real = each(function, *first, p, r)
    return pair(real, each(function, *first, q, s).like(real))


def where(condition: Matrix, a: Any, b: Any) -> Matrix:
    """At least one of the two is a matrix."""
    return _by_parts(o.select, a, b, condition)


def sqrt(x: Matrix) -> Matrix:
    return each(o.sqrt, x)


def or_nan(is_valid: Matrix, x: Matrix) -> Matrix:
    return pair(*(where(is_valid, part, math.nan) for part in _parts(x)))


def scale_for(largest: Matrix) -> Matrix:
    """What to divide by so that squares neither overflow nor vanish. 1 where that will do."""
    is_safe = (largest > 1 / SAFE) & (largest < SAFE)
    return where(is_safe, 1, each(o.maximum, largest, float(largest.dtype.finfo.tiny)))


Step = Callable[..., Sequence[Matrix]]


def iterate(more: Callable[..., Node], step: Step, *state: Matrix) -> list[Matrix]:
    """for i in itertools.count(): state = step(i, *state), as long as more(i, *state)"""

    def packed(nodes: Sequence[Node]) -> Iterator[Matrix]:
        left = iter(nodes)
        return (Matrix(tuple(next(left) for _ in x.parts), x.shape) for x in state)

    def trip(i: Node, *nodes: Node) -> list[Node]:
        pairs = zip(step(i, *packed(nodes)), state, strict=True)
        return [i + 1, *(part for new, old in pairs for part in new.like(old).parts)]

    first = [o.constant(0, I32), *(part for x in state for part in x.parts)]
    return list(packed(loop(lambda i, *nodes: more(i, *packed(nodes)), trip, *first)[1:]))


def for_each(count: Extent, step: Step, *state: Matrix) -> list[Matrix]:
    """for i in range(count): state = step(i, *state)"""
    if isinstance(count, int) and count <= 0:
        return list(state)
    limit = index(count)
    return iterate(lambda i, *_: o.compare(i, limit, "LT"), step, *state)
