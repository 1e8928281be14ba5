"""Sorts, under any comparator that orders the elements at hand."""

import numpy as np

from hlo_opt import Array, Node

from .arrays import compact, same
from .evaluator import Evaluator, kernel, require


@kernel("sort")
def _sort(evaluator: Evaluator, node: Node, *inputs: Array) -> list[Array]:
    axis = node.attrs["dimension"]
    rows = [np.moveaxis(x, axis, -1) for x in inputs]
    if all(compact(row).shape[-1] == 1 for row in rows):
        return list(inputs)
    evaluator.spend(rows[0].size * rows[0].shape[-1])
    pairs = [side for row in rows for side in (row[..., :, None], row[..., None, :])]
    (precedes,) = evaluator.map(node.regions[0], pairs)
    ranks = precedes.sum(axis=-2)
    # Otherwise it is no strict weak order, as with NaN under `<`, and the algorithm would show.
    require(precedes == (ranks[..., :, None] < ranks[..., None, :]))
    order = np.argsort(ranks, kind="stable")
    results = [np.take_along_axis(row, order, -1) for row in rows]
    if not node.attrs["is_stable"]:
        is_tied = np.diff(np.take_along_axis(ranks, order, -1)) == 0
        for result, x in zip(node.results, results, strict=True):
            require(not result.uses or same(x[..., 1:][is_tied], x[..., :-1][is_tied]))
    return [np.moveaxis(x, -1, axis) for x in results]
