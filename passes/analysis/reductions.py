"""Finds the cheapest way to write a reduction together with the views around it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import prod
from typing import NamedTuple

from hlo_opt.ops import other_dims

from .factors import Step, before, cost, factoring_of, flat, leaves, route, shape_of, surviving
from .views import Move, Shape

MOST_UNITS = 4
"""How many unit dimensions are tried both reduced and kept."""


class ReductionRewrite(NamedTuple):
    """Look `depth` views behind the operand, reduce `dims` to give `shape`, and move that."""

    depth: int
    dims: Sequence[int]
    shape: Shape
    moves: Sequence[Move]


@lru_cache(maxsize=1 << 12)
def cheapest_reduction(
    present: ReductionRewrite,
    shape: Shape,
    steps: tuple[Step, ...],
    commutes: bool,
    idempotent: bool,
) -> ReductionRewrite:
    """The plan with the fewest ops, then elements written, then views ahead of the reduction."""

    def plans(depth: int) -> Iterator[ReductionRewrite]:
        if not depth and not present.moves:
            return
        factoring = factoring_of(shape)
        if (source := before(factoring, steps[:depth])) is None:
            return
        result = [factoring[d] for d in other_dims(len(shape), present.dims)]
        kept = set(flat(result))
        was, now = ([f for f in flat(side) if f not in kept] for side in (factoring, source))
        if not (was == now or idempotent or (commutes and len(was) == len(now))):
            return
        dims = [d for d, factors in enumerate(source) if set(leaves(factors)) - kept]
        if not kept.isdisjoint(flat([source[d] for d in dims])):
            return
        units = [d for d, factors in enumerate(source) if not factors][:MOST_UNITS]
        for count in range(len(units) + 1):
            for chosen in combinations(units, count):
                made = [source[d] for d in other_dims(len(source), dims, chosen)]
                if (moves := route(made, result, present.moves)) is not None:
                    yield ReductionRewrite(depth, sorted([*dims, *chosen]), shape_of(made), moves)

    def price(plan: ReductionRewrite) -> tuple[int, ...]:
        views = [*plan.moves, *surviving(steps, plan.depth)]
        return *cost(views, prod(plan.shape)), len(plan.moves) - plan.depth

    return min([present, *(p for depth in range(len(steps) + 1) for p in plans(depth))], key=price)
