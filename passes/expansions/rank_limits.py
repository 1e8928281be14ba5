"""Ops of too high a rank, as ops on fewer dimensions between reshapes.

Each looks through the reshape that its operand's expansion has left, so those in between go.
Three dimensions are enough for all but updates and windows: before an axis, along it, and after it.
"""

from collections.abc import Callable, Container, Sequence
from functools import wraps
from itertools import groupby, pairwise
from math import prod
from typing import Any

from hlo_opt import (
    GatherDimensions,
    Node,
    Region,
    Rule,
    ScatterDimensions,
    Target,
    Type,
    expansion,
    new_ops,
    region,
    splat_value,
)
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..analysis.views import inverse, move_of
from ..preferences.operands import shaped
from .rows import Rows

Groups = Sequence[Sequence[int]]
"""Runs of neighbouring dimensions, each of which becomes one."""


def _lowers(*ops: Any) -> Callable[[Callable[[Node, int], Node | None]], Rule]:
    """For a function of an op and the largest rank, whose results may have any shape."""

    def define(function: Callable[[Node, int], Node | None]) -> Rule:
        def lower(root: Node, *, target: Target) -> list[Node] | None:
            most = target.limits.max_rank
            if (new := function(root, most)) is None:
                return None
            made = (op for op in new_ops(new.results) if op.op == root.op)
            # Ops of other kinds have their own expansions.
            if any(x.rank > most for op in made for x in (*op.operands, *op.results)):
                return None
            return [shaped(x, old.shape) for x, old in zip(new.results, root.results, strict=True)]

        del wraps(function)(lower).__wrapped__
        return expansion(any_of(*ops)(), limits=["max_rank"], late=True)(lower)

    return define


def _merged(shape: Sequence[int], groups: Groups) -> list[int]:
    return [prod(shape[d] for d in group) for group in groups]


def _folded(shape: Sequence[int], most: int) -> list[int]:
    cut = len(shape) - most + 1
    return [prod(shape[:cut]), *shape[cut:]]


def _apart(rank: int, axes: Container[int]) -> Groups:
    """Each of the axes alone, and the dimensions between them together."""
    return [list(run) for _, run in groupby(range(rank), lambda d: d if d in axes else -1)]


def _alike(shape: Sequence[int], marked: Container[int]) -> Groups:
    """The runs of marked dimensions and of others, without those of extent 1."""
    dims = (d for d, n in enumerate(shape) if n != 1)
    return [list(run) for _, run in groupby(dims, lambda d: d in marked)]


def _along(x: Node, shape: Sequence[int], axis: int) -> tuple[Node, int]:
    """A tensor of the elements of `shape` in at most three dimensions, and the axis among them."""
    groups = _apart(len(shape), [axis])
    return shaped(x, _merged(shape, groups)), groups.index([axis])


def _transposed(x: Node, shape: Sequence[int], order: Sequence[int], most: int) -> Node:
    """Moves the first run that is out of order to the end, until one transpose does the rest."""
    places = [d for d, n in enumerate(shape) if n != 1]
    wanted = [d for d in order if d in places]
    while places != wanted:
        shift = {d: places.index(d) - i for i, d in enumerate(wanted)}
        goal = [list(run) for _, run in groupby(wanted, shift.get)]
        runs = sorted(goal, key=lambda run: places.index(run[0]))
        if len(runs) > max(most, 3):
            moved = next(b for a, b in pairwise(goal) if runs.index(b) < runs.index(a))
            start = places.index(moved[0])
            before, after = places[:start], places[start + len(moved) :]
            runs, goal = (
                [r for r in rs if r] for rs in ([before, moved, after], [before, after, moved])
            )
        x = o.transpose(shaped(x, _merged(shape, runs)), [runs.index(run) for run in goal])
        places = [d for run in goal for d in run]
    return x


@_lowers(o.reshape)
def skip_high_rank_reshape(root: Node, most: int) -> Node | None:
    """reshape(reshape(x)) -> reshape(x)"""
    (x,) = root.operands
    return x.operands[0] if x.op == o.reshape.name and x.operands[0].type.is_plain else None


@_lowers(*sorted(o.ELEMENTWISE_OPS))
def lower_elementwise_rank(root: Node, most: int) -> Node | None:
    """f(x, y) -> f(x, y) with their leading dimensions merged"""
    if any(x.rank and x.shape != root.shape for x in root.operands):  # A bitcast between widths.
        return None
    shape = _folded(root.shape, most)
    operands = [shaped(x, shape) if x.rank else x for x in root.operands]
    return root.rebuild(operands, root.type.with_shape(shape))


@_lowers("stablehlo.constant", o.iota)
def lower_source_rank(root: Node, most: int) -> Node | None:
    """constant -> a flat one; iota -> one of three dimensions"""
    if root.op == o.iota.name:
        groups = _apart(root.rank, [axis := root.attrs["iota_dimension"]])
        return o.iota(_merged(root.shape, groups), root.dtype, groups.index([axis]))
    if (element := splat_value(root)) is not None:
        return o.constant(element, root.dtype, [root.size])
    return None if root.value is None else o.constant(root.value.ravel(), root.dtype)


@_lowers(o.transpose, o.broadcast, o.broadcast_in_dim)
def lower_view_rank(root: Node, most: int) -> Node:
    """transpose(x), broadcast(x) -> the same on runs of dimensions, in as many steps as it takes"""
    (x,), dims = root.operands, move_of(root).dims or ()
    filled = {d for d, n in zip(dims, x.shape, strict=True) if n != 1}
    y, groups = _transposed(x, x.shape, inverse(dims), most), _alike(root.shape, filled)
    shape, has = _merged(root.shape, groups), [group[0] in filled for group in groups]
    if len(groups) <= most and not all(has):
        places = [i for i, is_there in enumerate(has) if is_there]
        return o.broadcast_in_dim(shaped(y, [shape[i] for i in places]), shape, places)
    for i in (i for i, is_there in enumerate(has) if not is_there):
        outer = [prod(shape[:i]), prod(n for n, h in zip(shape[i:], has[i:], strict=True) if h)]
        y = o.broadcast_in_dim(shaped(y, outer), [outer[0], shape[i], outer[1]], [0, 2])
    return y


@_lowers(o.reduce)
def lower_reduce_rank(root: Node, most: int) -> Node:
    """reduce(x) -> reduce(x with its runs merged), after a transpose if they are too many"""
    count, dims, shape = len(root.results), root.attrs["dimensions"], root.operands[0].shape
    xs, groups = list(root.operands[:count]), _alike(shape, dims)
    if len(groups) > most:
        groups = [o.other_dims(len(shape), dims), sorted(dims)]
        xs = [_transposed(x, shape, [*groups[0], *groups[1]], most) for x in xs]
    xs = [shaped(x, _merged(shape, groups)) for x in xs]
    axes = [i for i, group in enumerate(groups) if group[0] in dims]
    return o.reduce(xs, root.operands[count:], axes, root.regions[0])


@_lowers(o.concatenate, o.sort)
def lower_axis_rank(root: Node, most: int) -> Node:
    """concatenate(xs), sort(xs) -> the same in three dimensions"""
    axis = root.attrs["dimension"] % (rank := root.operands[0].rank)
    groups = _apart(rank, [axis])
    operands = [shaped(x, _merged(x.shape, groups)) for x in root.operands]
    types = [x.type.with_shape(_merged(x.shape, groups)) for x in root.results]
    return root.rebuild(operands, types, dimension=groups.index([axis]))


@_lowers(o.slice_, o.dynamic_slice, o.pad, o.reverse)
def lower_rank_by_axis(root: Node, most: int) -> Node:
    """slice(x), pad(x), reverse(x) -> the same along one axis after another"""
    x, shape = root.operands[0], list(root.operands[0].shape)
    for d, extent in enumerate(root.shape):
        x = _on_axis(root, d, *_along(x, shape, d)) or x
        shape[d] = extent
    return x


def _on_axis(root: Node, d: int, x: Node, axis: int) -> Node | None:
    """What an op does along its dimension `d`, done along an axis of `x`. None for nothing."""

    def put(value: Any, others: Sequence[Any]) -> list[Any]:
        return [*others[:axis], value, *others[axis + 1 :]]

    zeros, attrs = [0] * x.rank, root.attrs
    if root.op == o.reverse.name:
        return o.reverse(x, [axis]) if d in attrs["dimensions"] else None
    if root.op == o.pad.name:
        names = "edge_padding_low", "edge_padding_high", "interior_padding"
        low, high, gaps = (put(attrs[name][d], zeros) for name in names)
        return o.pad(x, root.operands[1], low, high, gaps) if any(low + high + gaps) else None
    if root.shape[d] == x.shape[axis]:
        return None
    if root.op == o.dynamic_slice.name:
        starts = put(start := root.operands[1 + d], [o.constant(0, start.dtype)] * x.rank)
        return o.dynamic_slice(x, starts, put(root.shape[d], x.shape))
    start, limit, stride = (attrs[n][d] for n in ("start_indices", "limit_indices", "strides"))
    return o.slice_(x, put(start, zeros), put(limit, x.shape), put(stride, [1] * x.rank))


@_lowers(o.dynamic_update_slice)
def lower_update_rank(root: Node, most: int) -> Node:
    """dynamic_update_slice(x, u) -> the same with the dimensions that u covers merged"""
    x, update, *starts = root.operands
    groups = _apart(x.rank, [d for d, n in enumerate(x.shape) if n != update.shape[d]])
    x, update = (shaped(each, _merged(each.shape, groups)) for each in (x, update))
    # A start along a dimension that is covered is clamped to zero, whatever it is.
    return o.dynamic_update_slice(x, update, [starts[group[0]] for group in groups])


@_lowers(o.reduce_window)
def lower_window_rank(root: Node, most: int) -> Node:
    """reduce_window(x) -> the same with the dimensions that it does not slide along merged"""
    count, windows, still = len(root.results), o.windows_of(root), o.Window(1, 1, 1, 1, 0, 0)
    groups = _apart(len(windows), [d for d, window in windows.items() if window != still])
    xs = [shaped(x, _merged(x.shape, groups)) for x in root.operands[:count]]
    sizes, strides, holes, dilations, low, high = zip(*(windows[g[0]] for g in groups), strict=True)
    attrs = sizes, strides, holes, dilations, list(zip(low, high, strict=True))
    return o.reduce_window(xs, root.operands[count:], root.regions[0], *attrs)


@_lowers(o.gather)
def lower_gather_rank(root: Node, most: int) -> Node | None:
    """gather(x, i) -> whole rows of x as a matrix"""
    x, indices = root.operands
    dims = ScatterDimensions(*root.attrs["dimension_numbers"])
    rows = Rows.of_tables(x, root.shape, dims)
    if 0 in (x.size, root.size) or rows.are_too_many:
        return None
    table, (places, _) = rows.of_input(x), rows.places(indices, clamps=True)
    numbers = GatherDimensions((2,), (1,), (0,), (0,), (1,), 2)
    return rows.as_windows(o.gather(table, places, numbers, [1, 1, table.shape[2]]))


@expansion(
    any_of("stablehlo.while", "stablehlo.case", "stablehlo.if", "stablehlo.optimization_barrier")(),
    limits=["max_rank"],
    late=True,
    opaque=True,
    dynamic=True,
)
def lower_carried_rank(root: Node, *, target: Target) -> list[Node] | None:
    """while(x) -> while(x with its leading dimensions merged); also a branch or a barrier"""
    most = target.limits.max_rank
    if any(x.rank > most and not x.type.is_plain for x in root.operands + root.results):
        return None

    def type(x: Node) -> Type:
        return x.type.with_shape(_folded(x.shape, most)) if x.rank > most else x.type

    def lowered(xs: Sequence[Node]) -> list[Node]:
        return [shaped(x, type(x).shape) for x in xs]

    def restored(xs: Sequence[Node], models: Sequence[Node]) -> list[Node]:
        return [shaped(x, model.shape) for x, model in zip(xs, models, strict=True)]

    def adapted(old: Region) -> Region:
        types = map(type, old.arguments)
        return region(types, lambda *xs: lowered(old(*restored(xs, old.arguments))))

    types = list(map(type, root.results))
    new = root.rebuild(lowered(root.operands), types, map(adapted, root.regions))
    return restored(new.results, root.results)
