"""Slices, pads, concatenations, reversals and iotas."""

from itertools import pairwise

from .. import ops
from ..moves import move
from ..operands import like, partner, pick
from ..tensors import NUMBER, Tensor, array, replaced


def window(b, x):
    """Starts, limits and strides."""
    starts, limits, strides = [0] * x.rank, list(x.shape), [1] * x.rank
    for d in b.subset(range(x.rank), 0.6):
        if n := x.shape[d]:
            starts[d] = b.randrange(n)
            limits[d] = starts[d] if b.chance(b.empty_extents) else b.randint(starts[d] + 1, n)
            strides[d] = b.choice([1, 1, 1, 2, 3])
    return starts, limits, strides


def _along(b, x, d, start, limit):
    return ops.slice_(b, x, replaced([0] * x.rank, d, start), replaced(x.shape, d, limit))


@move(4)
def slice_(b):
    x = pick(b, rank=b.choice([0, 1, 1]))
    return ops.slice_(b, x, *window(b, x))


@move(3)
def pad(b):
    x = pick(b, rank=1)
    low, high, interior = ([0] * x.rank for _ in range(3))
    for d in b.sample(range(x.rank), min(x.rank, b.choice([0, 1, 1, 1, 2, 2]))):
        interior[d] = b.choice([0, 0, 0, 1, 2])
        low[d], high[d] = (b.choice([0, 0, 1, 1, 2, -1, -2]) for _ in range(2))
        high[d] = max(high[d], 1 - low[d] - ops.dilated(x.shape[d], interior[d] + 1))
    if x.op == "pad" and b.chance(0.6):
        filler = x.operands[1]
    else:
        filler = b.scalar(0, x.dtype) if b.chance(0.5) else like(b, x.shaped(()))
    y = ops.pad(b, x, filler, low, high, interior)
    if min(low + high) >= 0:
        limits = [n - hi for n, hi in zip(y.shape, high, strict=True)]
        y.undo = lambda v: ops.slice_(b, v, low, limits, [n + 1 for n in interior])
    return y


@move(3)
def concatenate(b):
    x = pick(b, rank=1)
    d = b.randrange(x.rank)
    others = [
        partner(b, x) if b.chance(0.5) else like(b, x.shaped(replaced(x.shape, d, b.extent(3))))
        for _ in range(b.choice([0, 1, 1, 1, 2]))
    ]
    place = b.randint(0, len(others))
    y = ops.concatenate(b, [*others[:place], x, *others[place:]], d)
    start = sum(other.shape[d] for other in others[:place])
    y.undo = lambda v: _along(b, v, d, start, start + x.shape[d])
    return y


@move()
def split_and_join(b):
    x = pick(b, rank=1)
    d = b.randrange(x.rank)
    inner = range(1, x.shape[d])
    cuts = [0, *sorted(b.sample(inner, min(len(inner), b.randint(1, 2)))), x.shape[d]]
    pieces = [_along(b, x, d, *bounds) for bounds in pairwise(cuts)]
    if b.chance(0.4):
        pieces = b.choices(pieces, k=len(pieces))
    return ops.concatenate(b, pieces, d)


@move(2)
def reverse(b):
    x = pick(b, rank=1)
    dimensions = array(b.shuffled(b.subset(range(x.rank), 0.6)))
    y = b.op("reverse", [x], dimensions=dimensions)
    y.undo = lambda v: b.op("reverse", [v], dimensions=dimensions)
    return y


@move()
def iota(b):
    shape = b.shape(b.randint(1, 3))
    return ops.iota(b, Tensor(shape, b.dtype(NUMBER)), b.randrange(len(shape)))
