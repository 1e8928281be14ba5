"""A move adds an op, or a few that belong together. This chooses which move comes next."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple


class Move(NamedTuple):
    family: str
    function: Callable
    nests: bool


FAMILIES = defaultdict(list)
"""The moves of each family, each as many times as its weight."""

MAX_DEPTH = 2


def move(weight=1, nests=False):
    """Adds a function from a builder to one value or several to the family named as its file."""

    def register(function):
        family = function.__module__.rpartition(".")[2]
        FAMILIES[family] += [Move(family, function, nests)] * weight
        return function

    return register


def advance(b):
    """Makes one move, and gives its values."""
    pool = b.scope.pool
    if pool and b.chance(0.15) and (x := _undoable(pool)):
        made = x.undo(pool[-1])
    else:
        chosen = _choose(b)
        made = chosen.function(b)
        b.last_move = chosen
    made = made if isinstance(made, list) else [made]
    pool += [value for value in made if value not in pool]
    return made


def _undoable(pool):
    """An op can also be undone across another that keeps the type."""
    return next((x for x in pool[:-3:-1] if x.undo and x.type == pool[-1].type), None)


def _choose(b):
    moves = [move for family in b.families for move in FAMILIES[family]]
    if b.scope.depth >= MAX_DEPTH or (b.scope.depth and b.chance(0.7)):
        moves = [move for move in moves if not move.nests]
    if not moves or (b.scope.depth and b.chance(0.3)):
        moves = FAMILIES["elementwise"]
    if (last := b.last_move) in moves and not last.nests:
        if b.chance(0.15):
            return last
        if b.chance(0.3):
            return b.choice([move for move in moves if move.family == last.family])
    return b.choice(moves)
