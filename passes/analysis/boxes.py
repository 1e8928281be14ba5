"""One account of slices, pads and concatenations.

A `Box` is a range of indices for each dimension: those that a slice reads, or those at which a
pad puts its operand. The builders here look through their operand where that costs nothing.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import gcd, prod
from typing import TypeVar

import numpy as np

from hlo_opt import Node, splat_value
from hlo_opt.ops import broadcast_to, concatenate, constant, pad, reshape, slice_

from .views import Run, merged_runs

Box = tuple[range, ...]
T = TypeVar("T")

SMALL = 1 << 14
"""The most elements in a constant that is worth reading or copying."""
LONGEST_INNER = 128
"""Beyond this many pieces, flattening a chain of concatenations would take quadratic time."""


def whole(shape: Sequence[int]) -> Box:
    return tuple(map(range, shape))


def shape_of(box: Box) -> tuple[int, ...]:
    return tuple(map(len, box))


def replaced(items: Sequence[T], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def box_of(node: Node) -> Box:
    """What a slice reads, or where a pad puts its operand, which may be out of bounds."""
    attrs = node.attrs
    if node.op == slice_.name:
        return tuple(map(range, attrs["start_indices"], attrs["limit_indices"], attrs["strides"]))
    rows = node.operands[0].shape, attrs["edge_padding_low"], attrs["interior_padding"]
    return tuple(steps(low, n, gap + 1) for n, low, gap in zip(*rows, strict=True))


def steps(start: int, count: int, step: int = 1) -> range:
    """`count` indices, in the one spelling that lets equal slices merge."""
    return range(start, start + (count - 1) * step + 1, step if count > 1 else 1)


def compose(outer: Box, inner: Box) -> Box:
    """The indices of `outer` that `inner` picks."""
    return tuple(a[b.start : b.stop : b.step] for a, b in zip(outer, inner, strict=True))


def common(a: range, b: range) -> range:
    """The places in `a` of the indices that are also in `b`."""
    divisor = gcd(a.step, b.step)
    if not a or not b or (b.start - a.start) % divisor:
        return range(0)
    period = b.step // divisor
    phase = (b.start - a.start) // divisor * pow(a.step // divisor, -1, period)
    first = max(0, -((a.start - b.start) // a.step))
    last = min(len(a) - 1, (b[-1] - a.start) // a.step)
    return range(first + (phase - first) % period, last + 1, period)


def strides_of(shape: Sequence[int]) -> list[int]:
    return [prod(shape[d + 1 :]) for d in range(len(shape))]


def fit(offset: int, runs: Sequence[Run], shape: Sequence[int]) -> Box | None:
    """The box whose elements are those that `runs` visit from the flat `offset`, in order."""
    pending = merged_runs(runs)
    box = []
    for extent, unit in zip(shape[::-1], strides_of(shape)[::-1], strict=True):
        start, size, step = offset // unit % extent, 1, 1
        if pending and pending[-1].stride < unit * extent:
            size, stride = pending.pop()
            step, rest = divmod(stride, unit)
            if rest:
                return None
            if start + (size - 1) * step >= extent:  # The run goes on into the next dimension.
                if extent % step or start >= step or size % (extent // step):
                    return None
                pending.append(Run(size // (extent // step), unit * extent))
                size = extent // step
        box.append(steps(start, size, step))
    return None if pending else tuple(box[::-1])


def before_reshape(source: Sequence[int], shape: Sequence[int], box: Box) -> Box | None:
    """The box of `source` that a reshape to `shape` turns into `box`, if there is one."""
    rows = list(zip(box, strides_of(shape), strict=True))
    offset = sum(r.start * unit for r, unit in rows)
    return fit(offset, [Run(len(r), r.step * unit) for r, unit in rows], source)


def before_move(source: Sequence[int], dims: Sequence[int], box: Box) -> Box:
    """The box of `source` that a broadcast or transpose, taking it to `dims`, turns into `box`."""
    return tuple(box[d] if n > 1 else range(1) for n, d in zip(source, dims, strict=True))


def reshaped(x: Node, shape: Sequence[int]) -> Node:
    if x.shape == tuple(shape):
        return x
    if (element := splat_value(x)) is not None:
        return constant(element, x.dtype, shape)
    if x.op == reshape.name and x.operands[0].type.is_static:
        return reshaped(x.operands[0], shape)
    return reshape(x, shape)


def take(x: Node, box: Box) -> Node:
    """`x[box]`, in at most one op."""
    while (shape := shape_of(box)) != x.shape:
        if (element := splat_value(x)) is not None:
            return constant(element, x.dtype, shape)
        if x.size <= SMALL and (array := x.value) is not None:
            picked = array[tuple(slice(r.start, r.stop, r.step) for r in box)]
            return constant(np.ascontiguousarray(picked), x.dtype)
        if source := _source(x, box):
            x, box = source
        elif x.op == pad.name and x.operands[0].type.is_static and _misses(box, box_of(x)):
            return filled(x.operands[1], shape)
        else:
            box = tuple(steps(r.start, len(r), r.step) if r else range(0) for r in box)
            return slice_(x, [r.start for r in box], [r.stop for r in box], [r.step for r in box])
    return x


def _misses(box: Box, other: Box) -> bool:
    return not all(map(common, box, other))


def _source(x: Node, box: Box) -> tuple[Node, Box] | None:
    """The one operand that all of `x[box]` is copied from, and where it lies there."""
    if x.op == concatenate.name:
        parts = spanned(x, box)
        return parts[0] if parts and len(parts) == 1 else None
    if x.op not in (slice_.name, pad.name) or not x.operands[0].type.is_static:
        return None
    if x.op == slice_.name:
        return x.operands[0], compose(box_of(x), box)
    inner = tuple(map(common, box_of(x), box))
    return (x.operands[0], inner) if shape_of(inner) == shape_of(box) else None


def spanned(x: Node, box: Box) -> list[tuple[Node, Box]] | None:
    """The operands of the concatenation `x` that `box` reaches, each with its share."""
    edges, d = _edges(x), x.attrs["dimension"]
    if edges is None or not all(box):
        return None
    parts, rest = [], box[d]
    while rest:
        k = bisect_right(edges, rest.start) - 1
        share = range(rest.start - edges[k], min(rest.stop, edges[k + 1]) - edges[k], rest.step)
        parts.append((x.operands[k], replaced(box, d, share)))
        rest = rest[len(share) :]
    return parts


@lru_cache(maxsize=8)  # A long concatenation tends to have as many slices as operands.
def _edges(x: Node) -> list[int] | None:
    if not all(piece.type.is_static for piece in x.operands):
        return None
    return [0, *accumulate(piece.shape[x.attrs["dimension"]] for piece in x.operands)]


def filled(value: Node, shape: Sequence[int]) -> Node:
    """A tensor with the scalar `value` in every element."""
    element = splat_value(value)
    return broadcast_to(value, shape) if element is None else constant(element, value.dtype, shape)


def place(x: Node, value: Node, box: Box, shape: Sequence[int]) -> Node:
    """A tensor with `x` at `box` and `value` elsewhere."""
    if not x.size:
        return filled(value, shape)
    if box == whole(shape):
        return x
    high = [n - 1 - r[-1] for n, r in zip(shape, box, strict=True)]
    return pad(x, value, [r.start for r in box], high, [(r.step - 1) * (len(r) > 1) for r in box])


def overwritten(x: Node, update: Node, box: Box) -> Node | None:
    """`x` with `update` at `box`, as a pad or a concatenation, if it is either."""
    partial = [d for d, n in enumerate(x.shape) if len(box[d]) < n]
    if not partial:
        return update
    if (element := splat_value(x)) is not None:
        return place(update, constant(element, x.dtype), box, x.shape)
    d = partial[0]
    if len(partial) > 1 or box[d] != steps(box[d].start, len(box[d])):
        return None

    def pieces(indices: range) -> list[Node]:
        side = replaced(box, d, indices)
        is_alike = x.op == concatenate.name and x.attrs["dimension"] == d and x.uses == 1
        parts = spanned(x, side) if is_alike and len(x.operands) <= LONGEST_INNER else None
        return [take(*part) for part in parts or [(x, side)]] if indices else []

    before, after = range(box[d].start), range(box[d][-1] + 1, x.shape[d])
    return concatenate([*pieces(before), update, *pieces(after)], d)
