"""Reductions and sorts of several tensors lose those that no used result depends on."""

from collections.abc import Iterable, Sequence

from hlo_opt import Node, Region, rule
from hlo_opt.ops import broadcast_in_dim, cast, reduce, reduce_window, sort
from hlo_opt.patterns import ANY, COMPARATOR, DIMENSION, XS, any_of


def _arguments_read(body: Region, results: Iterable[Node]) -> set[int]:
    """The places of the arguments that these results of a pure region depend on."""
    needed = {result.owner or result for result in results}
    for node in reversed(body.ops):
        if node in needed:
            needed.update(x.owner or x for inner in node.subtree() for x in inner.operands)
    return {index for index, argument in enumerate(body.arguments) if argument in needed}


def _needed_with(body: Region, live: set[int]) -> list[int]:
    """These places among a reduction's tensors, and those that their results depend on."""
    read = {i % len(body.results) for i in _arguments_read(body, [body.results[i] for i in live])}
    return sorted(live) if read <= live else _needed_with(body, live | read)


def _narrowed(body: Region, arguments: Sequence[int], results: Sequence[int]) -> Region:
    # The arguments left out reach only ops that are dropped as dead.
    return body.rebuild([body.results[i] for i in results], [body.arguments[i] for i in arguments])


@rule(any_of(reduce, reduce_window)())
def drop_unused_reduction_results(root: Node) -> list[Node] | None:
    """reduce((x, y), (i, j)) -> reduce(x, i), where nothing needs y's result"""
    count, (body,) = len(root.results), root.regions
    live = {i for i, result in enumerate(root.results) if result.uses}
    if len(live) == count or not root.pure or root.annotations:
        return None
    if len(kept := _needed_with(body, live)) == count:
        return None
    both, types = kept + [count + i for i in kept], [root.results[i].type for i in kept]
    smaller = root.rebuild([root.operands[i] for i in both], types, [_narrowed(body, both, kept)])
    values = dict(zip(kept, smaller.results, strict=True))
    return [
        values.get(i) or broadcast_in_dim(cast(root.operands[count + i], y.dtype), y.shape, ())
        for i, y in enumerate(root.results)
    ]


@rule(sort(XS, COMPARATOR, ANY, ANY))
def drop_unused_sort_results(
    root: Node, xs: Sequence[Node], comparator: Region
) -> list[Node] | None:
    """sort(x, y) -> sort(x), where y is neither compared nor used"""
    compared = {i // 2 for i in _arguments_read(comparator, comparator.results)}
    kept = [i for i, result in enumerate(root.results) if result.uses or i in compared]
    if len(kept) == len(xs) or not root.pure or root.annotations:
        return None
    narrowed = _narrowed(comparator, [2 * i + side for i in kept for side in (0, 1)], [0])
    smaller = root.rebuild([xs[i] for i in kept], [xs[i].type for i in kept], [narrowed])
    values = dict(zip(kept, smaller.results, strict=True))
    return [values.get(i, x) for i, x in enumerate(xs)]


@rule(sort(XS, ANY, DIMENSION, ANY))
def drop_sort_of_one(root: Node, xs: Sequence[Node], dimension: int) -> Sequence[Node] | None:
    """sort(x) -> x, along a dimension of at most one element"""
    return xs if xs[0].shape[dimension] <= 1 and root.pure else None
