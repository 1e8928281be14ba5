"""Chains of reshapes, transposes and broadcasts, against NumPy."""

import random
from functools import cache
from itertools import permutations, product
from math import prod

import numpy as np

from hlo_opt_passes.analysis.views import Move, shortest


def run(source, moves):
    x = np.arange(prod(source)).reshape(source)
    for shape, dims in moves:
        if dims is None:
            x = x.reshape(shape)
        else:
            assert len(set(dims)) == len(dims) == x.ndim
            placed = [x.shape[dims.index(d)] if d in dims else 1 for d in range(len(shape))]
            x = np.broadcast_to(x.transpose(np.argsort(dims).astype(int)).reshape(placed), shape)
    return x


@cache
def shapes(size, max_rank=4):
    factors = [n for n in range(1, size + 1) if size % n == 0]
    every = (s for rank in range(max_rank + 1) for s in product(factors, repeat=rank))
    return [shape for shape in every if prod(shape) == size]


def random_chain(rng, sizes):
    source = shape = rng.choice(shapes(rng.choice(sizes), 3))
    moves = []
    for _ in range(rng.randint(1, 5)):
        if rng.random() < 0.4:
            moves.append(Move(rng.choice(shapes(prod(shape), 3))))
        else:
            grow = prod(shape) <= max(sizes) and rng.random() < 0.4
            target = [rng.choice([1, 2, 3]) if grow else 1 for _ in range(len(shape) + grow)]
            dims = rng.sample(range(len(target)), len(shape))
            for d, n in zip(dims, shape, strict=True):
                target[d] = target[d] if n == 1 else n
            moves.append(Move(tuple(target), tuple(dims)))
        shape = moves[-1].shape
    return source, tuple(moves)


def single_moves(source, size, rank):
    """Every op on `source` that gives `size` elements in at most `rank` dimensions."""
    for shape in shapes(size, rank):
        if size == prod(source):
            yield Move(shape)
        for dims in permutations(range(len(shape)), len(source)):
            if all(n in (1, shape[d]) for n, d in zip(source, dims, strict=True)):
                yield Move(shape, dims)


def last_moves(source, target):
    return (m for m in single_moves(source, prod(target), len(target)) if m.shape == target)


def test_the_shortest_chain_is_equal_short_and_final():
    rng = random.Random(0)
    merged = 0
    for _ in range(4000):
        source, moves = random_chain(rng, [1, 4, 6, 12, 24])
        if (short := shortest(source, moves)) is not None:
            merged += 1
            assert np.array_equal(run(source, short), run(source, moves)), (source, moves)
            assert len(short) <= min(3, len(moves)), (source, moves)
            assert not short or shortest(source, short) == short, (source, moves)
    assert merged > 3000


def test_no_chain_is_shorter():
    rng = random.Random(1)
    for _ in range(600):
        source, moves = random_chain(rng, [2, 4, 6, 8])
        short, expected = shortest(source, moves), run(source, moves)
        if not short:
            continue
        rivals = [()]
        if len(short) > 1:
            rivals += [(move,) for move in last_moves(source, expected.shape)]
        if len(short) > 2:
            for size in {prod(source), expected.size}:
                for first in single_moves(source, size, 4):
                    rivals += [(first, move) for move in last_moves(first.shape, expected.shape)]
        for rival in rivals:
            assert not np.array_equal(run(source, rival), expected), (source, short, rival)


def test_empty_tensors():
    assert shortest((0, 2), (Move((2, 0), (1, 0)), Move((0, 2)))) == ()
    assert shortest((0,), (Move((3, 0), (1,)),)) == (Move((3, 0)),)
    assert shortest((2,), (Move((0, 2), (1,)),)) is None
