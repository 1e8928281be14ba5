"""`sort` as a bitonic network: log² n rounds, each of which orders pairs of elements."""

from collections.abc import Sequence
from itertools import chain

from hlo_opt import Node, Region, expansion
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, BODY, XS, D

from ..analysis.regions import on_tensors
from ..analysis.views import inverse
from ..builders import I32, padded, part, permuted


@expansion(o.sort(XS, BODY, D, ANY), late=True)
def sort_by_network(xs: Sequence[Node], body: Region, d: int) -> Sequence[Node] | None:
    """sort(x) -> rounds of select(less(b, a), [b, a], [a, b]), with ties in their first order"""
    n, order = xs[0].shape[d], [*o.other_dims(xs[0].rank, [d % xs[0].rank]), d % xs[0].rank]
    if on_tensors(body, [x for x in xs for _ in "ab"]) is None:
        return None
    if n < 2 or not xs[0].size:
        return xs
    length, lines = 1 << (n - 1).bit_length(), xs[0].size // n
    rows = [o.reshape_to(permuted(x, order), [lines, n]) for x in xs]
    rows = [padded(x, o.constant(0, x.dtype), [0, 0], [0, length - n], [0, 0]) for x in rows]
    rows.append(o.iota([lines, length], I32, 1))
    for merge in range(length.bit_length() - 1):
        for step in reversed(range(merge + 1)):
            rows = _order_pairs(rows, body, n, 1 << step, is_mirrored=step == merge)
    shape = [xs[0].shape[axis] for axis in order]
    rows = [part(o.reshape(x, [lines, length]), 1, 0, n) for x in rows[:-1]]
    return [permuted(o.reshape_to(x, shape), inverse(order)) for x in rows]


def _order_pairs(rows: list[Node], less: Region, n: int, gap: int, is_mirrored: bool) -> list[Node]:
    """Pairs the halves of each block of 2 * gap. The last of `rows` has each element's first place.

    The smaller element always goes to the first half, so the padding from place `n` on stays last.
    """

    def mirrored(x: Node) -> Node:
        return o.reverse(x, [1]) if is_mirrored and gap > 1 else x

    blocks = [o.reshape(x, [x.size // (2 * gap), 2 * gap]) for x in rows]
    (*a, i), (*b, j) = halves = (
        [part(x, 1, 0, gap) for x in blocks],
        [mirrored(part(x, 1, gap, gap)) for x in blocks],
    )
    [is_after], [is_before] = (
        on_tensors(less, [*chain(*zip(*sides, strict=True))]) or [] for sides in ((b, a), (a, b))
    )
    swaps = (is_after | (~is_before & o.compare(j, i, "LT"))) & o.compare(j, n, "LT")
    return [
        o.concatenate([o.select(swaps, y, x), mirrored(o.select(swaps, x, y))], 1)
        for x, y in zip(*halves, strict=True)
    ]
