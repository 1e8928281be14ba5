"""Follows the dimensions of a dot or a reduction through the views around it.

Each dimension is a `Factor`, which a reshape may split. A `Factoring` says which factors make up
each dimension of a tensor; a unit dimension has none.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import prod
from typing import NamedTuple

from hlo_opt import Node

from .views import REARRANGING, VIEW_OPS, Move, Shape, inverse, move_of, shortest

LONGEST_CHAIN = 3
"""A collapsed view takes at most this many ops."""


class Factor:
    def __init__(self, size: int) -> None:
        self.size = size
        self.parts: list[Factor] = []


Factoring = Sequence[Sequence[Factor]]


def factoring_of(shape: Shape) -> list[list[Factor]]:
    return [[Factor(n)] if n != 1 else [] for n in shape]


def leaves(factors: Iterable[Factor]) -> list[Factor]:
    """The factors as they have been split so far."""
    found = []
    for factor in factors:
        found += leaves(factor.parts) if factor.parts else [factor]
    return found


def flat(factoring: Factoring) -> list[Factor]:
    return leaves(chain.from_iterable(factoring))


def shape_of(factoring: Factoring) -> Shape:
    return tuple([prod([factor.size for factor in dimension]) for dimension in factoring])


def _reshaped(factoring: Factoring, shape: Shape) -> Factoring | None:
    """None if the edge of a dimension would cut a factor unevenly."""
    pending, result = flat(factoring)[::-1], []
    for extent in shape:
        dimension = []
        while extent > 1:
            factor = pending.pop()
            if extent % factor.size == 0:
                dimension.append(factor)
                extent //= factor.size
            elif factor.size % extent == 0:
                factor.parts = [Factor(extent), Factor(factor.size // extent)]
                pending += factor.parts[::-1]
            else:
                return None
        result.append(dimension)
    return result


class Step(NamedTuple):
    """A view on the way to an operand. It `dies` if its user looks through it."""

    source: Shape
    move: Move
    dies: bool


def steps_to(value: Node, user: Node) -> tuple[Step, ...]:
    """The views that lead to `value`, nearest first."""
    steps: list[Step] = []
    dies = True
    while value.op in VIEW_OPS and len(steps) < LONGEST_CHAIN:
        source = value.operands[0]
        if not source.type.is_static or source.dtype is not value.dtype:
            break
        dies = dies and value.is_only_for(user)
        steps.append(Step(source.shape, move_of(value), dies))
        value = source
    return tuple(steps)


def behind(value: Node, depth: int) -> Node:
    return behind(value.operands[0], depth - 1) if depth else value


def producer(root: Node, op: str) -> tuple[Node, tuple[Move, ...]] | None:
    """The `op` that only `root` uses, through reshapes and transposes, and those in order."""
    node = root
    views: list[Node] = []
    while node.op in REARRANGING and len(views) < LONGEST_CHAIN:
        views.append(node)
        node = node.operands[0]
        if node.uses > 1 or node.region is not root.region or not node.type.is_plain:
            return None
    if node.op != op:
        return None
    for x in node.operands:
        if not (x.type.is_plain and x.type.size):
            return None
    return node, tuple(map(move_of, reversed(views)))


def before(factoring: Factoring, steps: Iterable[Step]) -> Factoring | None:
    """The factoring of the source of `steps`. It lacks the factors that a broadcast adds."""
    for source, (_, dims), _ in steps:
        if dims is not None:
            factoring = [factoring[d] if n != 1 else [] for d, n in zip(dims, source, strict=True)]
        elif (reshaped := _reshaped(factoring, source)) is not None:
            factoring = reshaped
        else:
            return None
    return factoring


def after(factoring: Factoring, moves: Iterable[Move]) -> Factoring:
    """The factoring after these reshapes and transposes, or as many as can be followed."""
    for shape, dims in moves:
        moved = (
            _reshaped(factoring, shape) if dims is None else [factoring[d] for d in inverse(dims)]
        )
        if moved is None:
            break
        factoring = moved
    return factoring


def route(source: Factoring, target: Factoring, then: Sequence[Move]) -> tuple[Move, ...] | None:
    """The fewest moves that take `source` to `target` and on through `then`."""
    given, wanted = flat(source), flat(target)
    moves = (
        Move(tuple([factor.size for factor in given])),
        Move(tuple([factor.size for factor in wanted]), tuple(map(wanted.index, given))),
        Move(shape_of(target)),
    )
    return shortest(shape_of(source), (*moves, *then))


def cost(moves: Sequence[Move], written: int) -> tuple[int, int]:
    """The number of moves, and the elements that they and an op that has `written` write."""
    return len(moves), written + sum([move.written for move in moves])


def surviving(steps: Sequence[Step], depth: int) -> list[Move]:
    """Of the views that could die, those that stay when the nearest `depth` are looked through."""
    return [step.move for step in steps[depth:] if step.dies]
