"""Scatters for targets that take only the simplest one.

That is the row scatter `x[i[n, 0], ...] = body(x[i[n, 0], ...], u[n, ...])`, of one tensor, with
i32 indices that are all in bounds. Updates of one element keep their order throughout.

A window that is partly out of bounds is dropped whole, as XLA does. The specification keeps the
part that is inside, but the model's author validated XLA's results.
"""

from collections.abc import Sequence
from functools import reduce

from hlo_opt import DYNAMIC, Node, Region, ScatterDimensions, Target, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, BODY, DIMS, INDICES, INPUTS, UPDATES

from ..analysis.monoids import combining_op, identity_of
from ..analysis.ranges import is_within
from ..analysis.regions import on_tensors
from ..builders import I32, I64, box, clamped, entries, part, repeat, updated
from .barriers import copied, look_through
from .rows import MAX_ROWS, Rows, is_one_window, window_shape

IN_BOUNDS = "hlo_opt.in_bounds"
"""Marks a scatter whose indices were clamped to a number of rows that is known at run time."""
any_scatter = o.scatter(INPUTS, INDICES, UPDATES, BODY, DIMS, ANY, ANY)


def row_dimensions(rank: int) -> ScatterDimensions:
    return ScatterDimensions(tuple(range(1, rank)), (0,), (), (), (0,), 1)


def _is_row_scatter(root: Node) -> bool:
    x, indices, update = (root.operands[i] for i in (0, len(root.results), -1))
    return (
        root.attrs["scatter_dimension_numbers"] == row_dimensions(x.rank)
        and (indices.rank, indices.dtype) == (2, I32)
        and update.shape[1:] == x.shape[1:]
        and 0 not in x.shape + update.shape
        and all(a.dtype is b.dtype for a, b in zip(root.operands, root.results, strict=False))
        # A body of several tensors can be applied only to one element at a time.
        and (len(root.results) == 1 or x.rank == 1)
    )


@form(any_scatter)
def scatter_general(root: Node) -> bool:
    """a scatter other than of whole rows by a column of i32 indices"""
    return not _is_row_scatter(root)


@form(any_scatter)
def scatter_out_of_bounds(root: Node, inputs: list[Node], indices: Node) -> bool:
    """a scatter of rows whose indices may be out of bounds"""
    if not _is_row_scatter(root) or IN_BOUNDS in root.annotations:
        return False
    return not is_within(indices, 0, inputs[0].shape[0] - 1)


@form(any_scatter)
def scatter_variadic(inputs: list[Node]) -> bool:
    """a scatter of several tensors at once"""
    return len(inputs) > 1


def promoted(root: Node, xs: Sequence[Node]) -> list[Node]:
    return [o.cast(x, result.dtype) for x, result in zip(xs, root.results, strict=True)]


def overwrites(body: Region) -> bool:
    return body.results == body.arguments[1:] and not body.ops


@expansion(scatter_general, scatter_out_of_bounds, any_scatter, dynamic=True)
def scatter_one_window(
    root: Node,
    inputs: list[Node],
    indices: Node,
    updates: list[Node],
    dims: ScatterDimensions,
    *,
    target: Target,
) -> list[Node] | None:
    """scatter(x, one index vector i, u) -> update(x, f(x[i], u) if in bounds, else x[i], i)"""
    can_update = target.ops[o.dynamic_slice.name] and target.ops[o.dynamic_update_slice.name]
    if not (can_update and is_one_window(indices, dims)) or 0 in inputs[0].shape + updates[0].shape:
        return None
    xs, sizes = promoted(root, inputs), window_shape(inputs[0], o.extents(updates[0]), dims)
    starts: list[o.Extent] = [0] * len(sizes)
    tests = []
    for d, given in zip(dims.scattered_dims_to_operand_dims, entries(indices), strict=True):
        start = o.constant(given, I64) if isinstance(given, int) else given
        starts[d] = inside = clamped(start, 0, o.extents(xs[0])[d] - sizes[d])
        tests += [] if inside is start else [o.compare(inside, start, "EQ")]
    old = [box(x, starts, sizes) for x in xs]
    new = on_tensors(
        root.regions[0], [*old, *(o.reshape_to(u, sizes) for u in promoted(root, updates))]
    )
    if new and tests:
        new = [o.select(reduce(o.and_, tests), *each) for each in zip(new, old, strict=True)]
    return new and [updated(x, window, starts) for x, window in zip(xs, new, strict=True)]


@expansion(scatter_general, dynamic=True)
def scatter_to_rows(
    root: Node, inputs: list[Node], indices: Node, updates: list[Node], dims: ScatterDimensions
) -> list[Node] | None:
    """scatter(x, i, u) -> scatter(x as rows, the row of each update, u as rows), shaped as x"""
    return as_row_scatter(root, inputs, indices, updates, dims)


def as_row_scatter(
    root: Node, inputs: list[Node], indices: Node, updates: list[Node], dims: ScatterDimensions
) -> list[Node] | None:
    inputs, updates = promoted(root, inputs), promoted(root, updates)
    if 0 in inputs[0].shape + updates[0].shape:
        return inputs
    rows = Rows.to_update(inputs[0], updates[0], dims, are_elements=len(inputs) > 1)
    if rows.are_too_many:
        return None
    places, may_collide = rows.places(indices)
    xs, us = list(map(rows.of_input, inputs)), list(map(rows.of_windows, updates))
    unique = root.attrs["unique_indices"] and not may_collide
    column = o.reshape_to(places, [rows.count, 1])
    new = o.scatter(xs, column, us, root.regions[0], row_dimensions(xs[0].rank), False, unique)
    return list(map(rows.as_input, new.results))


@expansion(scatter_out_of_bounds, dynamic=True)
def scatter_harmless_updates(
    inputs: list[Node], indices: Node, updates: list[Node], body: Region, dims: ScatterDimensions
) -> Node | None:
    """scatter(x, i, u) -> scatter(x, clamp(i), u), where what was out of bounds changes nothing"""
    (x, *others), u, op = inputs, updates[0], combining_op(body)
    identity = identity_of(op, x.dtype) if x.dtype.is_integer or x.dtype.bits >= 16 else None
    copies_less = x.type.is_static and u.size > 2 * x.size  # As `scatter_into_spare_rows`.
    if others or copies_less or not (overwrites(body) or identity is not None):
        return None
    shape, places = o.extents(u), o.reshape_to(indices, o.extents(u)[:1])
    inside = o.cast(clamped(places, 0, o.extents(x)[0] - 1), I32)
    is_valid = o.compare(inside, places, "EQ")
    if overwrites(body):  # The last valid update wins in any case, so it may be repeated.
        numbers = o.select(is_valid, o.ramp(shape[:1], I32, 0), -1)
        last = o.reduce_with(o.maximum, numbers, -1, [0])
        exists, last = o.compare(last, 0, "GE"), o.maximum(last, 0)
        row = o.select(exists, part(u, 0, last, 1), part(x, 0, 0, 1))
        place = o.select(exists, o.reshape(part(places, 0, last, 1), ()), 0)
        harmless, inside = (
            o.broadcast_to(row, shape, range(u.rank)),
            o.select(is_valid, places, place),
        )
        rows = x.shape[0]
        inside = inside if rows == DYNAMIC else clamped(inside, 0, rows - 1)
    else:
        is_sum = op == o.add.name and x.dtype.real.is_float
        harmless = o.full(shape, -x.dtype.numpy.type(0) if is_sum else identity, x.dtype)
    u = o.select(o.broadcast_to(is_valid, shape, [0]), u, harmless)
    return _in_bounds(o.scatter([x], o.reshape_to(inside, [shape[0], 1]), [u], body, dims))


def _in_bounds(scatter: Node) -> Node:
    if scatter.operands[0].shape[0] == DYNAMIC:
        scatter.annotations = {IN_BOUNDS: True}
    return scatter


@expansion(scatter_out_of_bounds, dynamic=True)
def scatter_into_spare_rows(
    inputs: list[Node], indices: Node, updates: list[Node], body: Region, dims: ScatterDimensions
) -> list[Node] | None:
    """scatter(x, i, u) -> scatter(x between two spare rows, clamp(i + 1), u)[1:-1]"""
    rows = o.extents(inputs[0])[0]
    if inputs[0].shape[0] > MAX_ROWS or not body.is_pure:
        return None
    # Not `pad`, on which IREE crashes if the type is complex.
    spares = [part(x, 0, 0, 1) for x in inputs]
    padded = [o.concatenate([spare, x, spare], 0) for x, spare in zip(inputs, spares, strict=True)]
    places = o.cast(clamped(indices + 1, 0, rows + 1), I32)
    scattered = _in_bounds(o.scatter(padded, places, updates, body, dims))
    return [part(y, 0, 1, rows) for y in scattered.results]


@expansion(scatter_variadic, dynamic=True)
def scatter_to_loop(root: Node) -> Sequence[Node] | None:
    """scatter(xs, i, us) -> for each n: xs[i[n]] = body(xs[i[n]], us[n])"""
    return None if scatter_general(root) or scatter_out_of_bounds(root) else _row_by_row(root)


@expansion(any_scatter, dynamic=True, late=True)
def scatter_row_by_row(
    root: Node, inputs: list[Node], indices: Node, updates: list[Node], dims: ScatterDimensions
) -> Sequence[Node] | None:
    """scatter(x, i, u) -> for each n: x[i[n]] = body(x[i[n]], u[n]), if that is in bounds"""
    if scatter_general(root):
        return as_row_scatter(root, inputs, indices, updates, dims)
    return _row_by_row(root)


def _row_by_row(root: Node) -> Sequence[Node] | None:
    count, body = len(root.results), root.regions[0]
    inputs, indices, updates = (
        root.operands[:count],
        root.operands[count],
        root.operands[count + 1 :],
    )
    (rows, *row), column = o.extents(inputs[0]), o.reshape_to(indices, o.extents(indices)[:1])
    if row and on_tensors(body, [*inputs, *inputs]) is None:
        return None

    def line(x: Node, place: Node) -> Node:
        return o.reshape_to(part(x, 0, place, 1), o.extents(x)[1:])

    def step(n: Node, *xs: Node) -> list[Node]:
        given = line(column, n)
        place = o.cast(clamped(given, 0, rows - 1), I32) if scatter_out_of_bounds(root) else given
        old, us = [line(x, place) for x in xs], [line(u, n) for u in updates]
        new = (on_tensors(body, [*old, *us]) or ()) if row else body(*old, *us)
        if place is not given:
            new = [
                o.select(o.compare(place, given, "EQ"), a, b) for a, b in zip(new, old, strict=True)
            ]
        starts: list[o.Extent] = [place, *[0] * len(row)]
        return [
            updated(x, o.reshape_to(y, [1, *row]), starts) for x, y in zip(xs, new, strict=True)
        ]

    return repeat(o.extents(indices)[0], step, *inputs)


@form(any_scatter, contextual=True)
def scatter_of_one_input_twice(inputs: list[Node]) -> bool:
    """a scatter into several tensors, of which two are the same"""
    return len(set(inputs)) < len(inputs)


@expansion(scatter_of_one_input_twice, dynamic=True)
def separate_scatter_inputs(root: Node, inputs: list[Node]) -> Node:
    """scatter([x, x], ...) -> scatter([x, select(optimization_barrier(true), x, 0)], ...)"""
    apart = [copied(x) if x in inputs[:i] else x for i, x in enumerate(inputs)]
    return root.rebuild([*apart, *root.operands[len(inputs) :]])


def _buffers(*xs: Node) -> set[Node]:
    return {look_through(x, {o.reshape.name}) for x in xs}


@form(any_scatter, contextual=True)
def scatter_of_its_input(inputs: list[Node], indices: Node, updates: list[Node]) -> bool:
    """a scatter whose updates or indices are the tensor that it updates"""
    return not _buffers(*inputs).isdisjoint(_buffers(indices, *updates))


@expansion(scatter_of_its_input, dynamic=True)
def copy_scatter_input(root: Node, inputs: list[Node]) -> Node:
    """scatter(x, i, x) -> scatter(select(optimization_barrier(true), x, 0), i, x)"""
    return root.rebuild([*map(copied, inputs), *root.operands[len(inputs) :]])
