"""Gathers and scatters."""

from collections.abc import Sequence
from math import prod

import numpy as np

from hlo_opt import Array, GatherDimensions, Node, Region, ScatterDimensions
from hlo_opt.ops import other_dims, windows_of

from ..analysis.monoids import combining_op
from .arrays import along, common_splat, cut, same
from .evaluator import Evaluator, kernel, require
from .reductions import indices, promoted, slide

_FAR = 2**62
"""An index beyond every tensor, to which an offset can still be added."""


def _coordinates(
    numbers: GatherDimensions | ScatterDimensions, starts: Array, shape: Sequence[int], rank: int
) -> list[tuple[Array, Array]]:
    """For each dimension of the operand, the start and the offset of each element of `shape`."""
    window, collapsed, batching, start_batching, mapped, vector = numbers
    starts = starts[..., None] if vector == starts.ndim else np.moveaxis(starts, vector, -1)
    if starts.dtype == np.uint64:
        starts = np.minimum(starts, np.uint64(_FAR))
    starts = np.expand_dims(starts.astype(np.int64).clip(-_FAR, _FAR), tuple(window))
    batch = other_dims(len(shape), window)
    sources = dict(zip(other_dims(rank, collapsed, batching), window, strict=True))
    sources |= {d: batch[b - (b > vector)] for d, b in zip(batching, start_batching, strict=True)}
    zero = np.zeros((), np.int64)
    return [
        (
            starts[..., mapped.index(d)] if d in mapped else zero,
            along(np.arange(shape[sources[d]]), sources[d], len(shape)) if d in sources else zero,
        )
        for d in range(rank)
    ]


@kernel("gather")
def _gather(evaluator: Evaluator, node: Node, x: Array, starts: Array) -> Array:
    numbers, sizes = node.attrs["dimension_numbers"], node.attrs["slice_sizes"]
    require(all(0 < size <= extent for size, extent in zip(sizes, x.shape, strict=True)))
    if (element := common_splat(x)) is not None:
        return element
    evaluator.spend(node.size + starts.size)
    rows = zip(_coordinates(numbers, starts, node.shape, x.ndim), x.shape, sizes, strict=True)
    return cut(x, (start.clip(0, n - size) + offset for (start, offset), n, size in rows))


def _update(
    evaluator: Evaluator, body: Region, inputs: Sequence[Array], places: Array, updates: list[Array]
) -> list[Array]:
    """Combines vectors of updates into flat `places`, those of one place in their order."""
    evaluator.spend(len(inputs) * inputs[0].size)
    results = [x.flatten() for x in inputs]
    order = np.argsort(places, kind="stable")
    places, updates = places[order], [update[order] for update in updates]
    firsts = np.searchsorted(places, places)
    require(combining_op(body) or all(same(update, update[firsts]) for update in updates))
    turns = np.arange(places.size) - firsts
    for (turn,) in indices(evaluator, [int(turns.max(initial=-1)) + 1]):
        evaluator.spend(places.size)
        now = turns == turn
        values = evaluator.map(
            body, [*(x[places[now]] for x in results), *(u[now] for u in updates)]
        )
        for result, value in zip(results, values, strict=True):
            result[places[now]] = value
    return [result.reshape(inputs[0].shape) for result in results]


@kernel("scatter")
def _scatter(evaluator: Evaluator, node: Node, *values: Array) -> list[Array]:
    count, numbers = len(node.results), node.attrs["scatter_dimension_numbers"]
    starts, shape, source = values[count], values[0].shape, values[-1].shape
    rows = zip(
        values[:count] + values[-count:], node.operands[:count] * 2, node.results * 2, strict=True
    )
    data = [promoted(evaluator, x, old.dtype, new.dtype) for x, old, new in rows]
    if not prod(source):
        return data[:count]
    evaluator.spend(prod(source) + starts.size)
    places, inside = np.zeros(source, np.int64), np.ones(source, bool)
    coordinates = _coordinates(numbers, starts, source, len(shape))
    for (start, offset), extent in zip(coordinates, shape, strict=True):
        index = start + offset
        inside &= (index >= 0) & (index < extent)
        places = np.asarray(places * extent + index)
    # Of a window that is partly outside, the specification keeps the rest and XLA nothing.
    window = tuple(numbers.update_window_dims)
    require(inside.all(window) == inside.any(window))
    updates = [update[inside] for update in data[count:]]
    return _update(evaluator, node.regions[0], data[:count], places[inside], updates)


@kernel("select_and_scatter")
def _select_and_scatter(evaluator: Evaluator, node: Node, x: Array, *rest: Array) -> list[Array]:
    select, scatter = node.regions
    source, init = (promoted(evaluator, y, node.operands[0].dtype, node.dtype) for y in rest)
    # How often the init value is combined in varies, so that must not matter.
    require(combining_op(scatter) and same(evaluator.map(scatter, [init, init])[0], init))
    slides = list(windows_of(node).values())
    evaluator.spend(x.size)
    elements, chosen = x.flatten(), np.full(source.shape, -1)
    places = slide(evaluator, np.arange(x.size).reshape(x.shape), np.array(-1), slides)
    for index in indices(evaluator, [w.size for w in slides]):
        place = cut(places, (*[slice(None)] * x.ndim, *index))
        (stays,) = evaluator.map(select, [cut(elements, [chosen]), cut(elements, [place])])
        chosen = np.where((place < 0) | (stays & (chosen >= 0)), chosen, place)
    inside, start = chosen >= 0, np.broadcast_to(init, x.shape)
    return _update(evaluator, scatter, [start], chosen[inside], [source[inside]])
