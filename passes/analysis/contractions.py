"""Finds the cheapest way to write a dot together with the views of its operands and result."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from math import prod
from typing import NamedTuple

from hlo_opt import DotDimensions
from hlo_opt.ops import other_dims

from .factors import (
    Factor,
    Factoring,
    Step,
    after,
    before,
    cost,
    factoring_of,
    flat,
    leaves,
    route,
    shape_of,
    surviving,
)
from .views import Move, Shape


class Operand(NamedTuple):
    shape: Shape
    steps: tuple[Step, ...]


class DotRewrite(NamedTuple):
    """Look `depths` views behind the operands, reshape them, take their dot, and move it."""

    depths: Sequence[int]
    reshapes: Sequence[Sequence[Move]]
    swapped: bool
    dims: DotDimensions
    shape: Shape
    moves: Sequence[Move]


@lru_cache(maxsize=1 << 12)
def cheaper_dot(
    operands: tuple[Operand, ...],
    dims: DotDimensions,
    shape: Shape,
    moves: tuple[Move, ...],
    commutes: bool,
) -> DotRewrite | None:
    """The plan with the fewest ops, then elements written, then views ahead of the dot."""
    best = None
    least = (*cost([*_surviving(operands, (0, 0)), *moves], prod(shape)), 0)
    for depths in product(*(range(len(operand.steps) + 1) for operand in operands)):
        stay = _surviving(operands, depths)
        if len(stay) > least[0] or not (found := _followed(operands, depths, dims, moves)):
            continue
        a, b, result, final = found
        kept = flat(final)
        size = prod(factor.size for factor in {*flat(a), *flat(b)}.intersection(kept))
        if (*cost(stay, size), -sum(depths)) >= least:
            continue
        for x, y in _forms(a, b, final):
            reshapes = _reshape(a, x), _reshape(b, y)
            views = [*stay, *reshapes[0], *reshapes[1]]
            ahead = len(views) - len(stay) - sum(depths)
            for swapped, numbers, made in _dots(x, y, kept, commutes):
                if (*cost(views, size), ahead) >= least:  # Even with no moves after it.
                    break
                rest = route(made, result, moves)
                if rest is not None and (price := (*cost([*views, *rest], size), ahead)) < least:
                    least = price
                    best = DotRewrite(depths, reshapes, swapped, numbers, shape_of(made), rest)
    return best


def _surviving(operands: Sequence[Operand], depths: Sequence[int]) -> list[Move]:
    return surviving(operands[0].steps, depths[0]) + surviving(operands[1].steps, depths[1])


def _followed(
    operands: Sequence[Operand], depths: Sequence[int], dims: DotDimensions, moves: Sequence[Move]
) -> tuple[Factoring, Factoring, Factoring, Factoring] | None:
    """The factorings of the two sources, of the dot's result, and of that after `moves`."""
    lhs, rhs = (factoring_of(operand.shape) for operand in operands)
    for left, right in (dims[:2], dims[2:]):
        for i, j in zip(left, right, strict=True):
            rhs[j] = lhs[i]
    result = _result(lhs, rhs, dims)
    a = before(lhs, operands[0].steps[: depths[0]])
    b = before(rhs, operands[1].steps[: depths[1]])
    if a is None or b is None:
        return None
    final = after(result, moves)
    if not {*flat(lhs)} - {*flat(final)} <= {*flat(a)} & {*flat(b)}:  # A broadcast is contracted.
        return None
    return a, b, result, final


def _forms(a: Factoring, b: Factoring, final: Factoring) -> Iterator[tuple[Factoring, Factoring]]:
    """The shapes in which a dot could take these sources."""
    seen, kept = [], flat(final)
    for guides in ((a, b), (b, a), (a, final), (b, final)):
        if (regrouped := _regrouped(a, b, kept, guides)) not in seen:
            seen.append(regrouped)
            yield from _with_units(a, b, *regrouped)


def _reshape(old: Factoring, new: Factoring) -> list[Move]:
    return [] if (shape := shape_of(new)) == shape_of(old) else [Move(shape)]


def _dots(
    x: Factoring, y: Factoring, kept: Sequence[Factor], commutes: bool
) -> Iterator[tuple[bool, DotDimensions, Factoring]]:
    """Whether the operands are swapped, the dimension numbers, and the result's factoring."""
    for swapped in (False, True) if commutes else (False,):
        p, q = (y, x) if swapped else (x, y)
        for numbers in _numbers(p, q, kept):
            yield swapped, numbers, _result(p, q, numbers)


def _result(lhs: Factoring, rhs: Factoring, dims: DotDimensions) -> Factoring:
    left = [*dims.lhs_batching, *other_dims(len(lhs), *dims[::2])]
    return [*(lhs[d] for d in left), *(rhs[d] for d in other_dims(len(rhs), *dims[1::2]))]


def _regrouped(
    a: Factoring, b: Factoring, kept: Sequence[Factor], guides: Sequence[Factoring]
) -> list[Factoring]:
    """The operands without unit dimensions, split so that a dimension has one role in the dot.

    Neighbouring factors share a dimension if they do in the first guide that has them.
    """
    sides = flat(a), flat(b)

    def joined(p: Factor, q: Factor) -> bool:
        if (p in kept) != (q in kept):
            return False
        if any((p in side or q in side) and (p, q) not in pairwise(side) for side in sides):
            return False
        homes = (leaves(dimension) for guide in guides for dimension in guide)
        return (p, q) in pairwise(next((home for home in homes if p in home), []))

    factorings: list[Factoring] = []
    for side in sides:
        factorings.append(factoring := [[factor] for factor in side[:1]])
        for p, q in pairwise(side):
            if joined(p, q):
                factoring[-1].append(q)
            else:
                factoring.append([q])
    return factorings


def _with_units(
    a: Factoring, b: Factoring, x: Factoring, y: Factoring
) -> Iterator[tuple[Factoring, Factoring]]:
    """`x` and `y`, each also as its source `a` or `b` if that only has more unit dimensions."""

    def forms(source: Factoring, bare: Factoring) -> list[Factoring]:
        units = [leaves(dimension) for dimension in source]
        return [units, bare] if units != bare == [d for d in units if d] else [bare]

    return product(forms(a, x), forms(b, y))


def _numbers(lhs: Factoring, rhs: Factoring, kept: Sequence[Factor]) -> Iterator[DotDimensions]:
    """The dots of these operands. Unit dimensions may pair up, as batches or to be contracted."""
    pairs = [(i, rhs.index(factors)) for i, factors in enumerate(lhs) if factors and factors in rhs]
    contracted = [(i, j) for i, j in pairs if lhs[i][0] not in kept]
    batches = sorted({*pairs} - {*contracted}, key=lambda pair: kept.index(lhs[pair[0]][0]))
    units = [[d for d, factors in enumerate(side) if not factors] for side in (lhs, rhs)]
    spare = list(zip(*units, strict=False))
    for paired in range(len(spare) + 1):
        for split in range(paired, -1, -1):
            roles = spare[:split] + batches, contracted + spare[split:paired]
            yield DotDimensions(
                *(tuple(p[side] for p in role) for role in roles for side in (0, 1))
            )
