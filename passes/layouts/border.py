"""What a change of layout does to the views at the border of a region."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from hlo_opt import Node, Region
from hlo_opt.ops import broadcast, convolution, dot_general, other_dims, transpose

from ..analysis.views import VIEW_OPS, Move, Shape, inverse, move_of, shortest
from .layout import there_and_back
from .members import LONGEST_ROUTE, is_free, is_plain
from .regions import Members, Use, Users

Moves = tuple[Move, ...]


class Need(NamedTuple):
    """A value that is wanted: some moves from a source."""

    source: Node
    moves: Moves
    use: Use | None = None
    """The op outside the region that wants it, and might absorb the last move."""


class Plan(NamedTuple):
    saving: tuple[int, int]
    """In ops, and in elements written."""
    members: Members
    outlets: list[Node]
    """The views of the members' results that stay in use, and must be made from the new ones."""
    changes: set[Node]
    relies_on: set[Node]


def is_movable(node: Node, block: Region | None) -> bool:
    return node.op in VIEW_OPS and node.region is block and is_plain(node)


def route(value: Node, moves: Moves, block: Region | None) -> tuple[Node, Moves]:
    """The source of `value`, and the fewest moves from there that equal `moves` from `value`."""
    for _ in range(LONGEST_ROUTE):
        if not is_movable(value, block):
            break
        source = value.operands[0]
        if (direct := shortest(source.shape, (move_of(value), *moves))) is None:
            break
        value, moves = source, direct
    return value, moves


class Borders:
    def __init__(self, views: Sequence[Node], users: Users) -> None:
        self.users = users
        self.existing = {
            (view.operands[0], move, view.region): view
            for view in views
            if is_movable(view, view.region)
            and view.op != broadcast.name
            and _permutes(view.operands[0].shape, move := move_of(view))
            == (view.op == transpose.name)
        }
        """The views that a new one would merge with."""

    def plan(self, members: Members) -> Plan | None:
        """The plan for a region, if it saves ops or elements and costs neither."""
        block = next(iter(members)).region
        changed = {
            value: (result.shape(value.shape), back)
            for node, (_, _, result) in members.items()
            for value in node.results
            if (back := there_and_back(result, value.shape)[1])
        }
        needs, released = _inflow(members, block)
        kept = {need.source for need in needs}
        dead = _dying(released, kept, block)
        outlets: list[Node] = []
        for value in changed:
            for user, index in self._outside(value, members, dead):
                if not is_movable(user, block):
                    needs.append(Need(value, (), (user, index)))
                    continue
                outlets.append(user)
                uses = [*self._outside(user, members, dead), *[None] * (user in kept)]
                needs += [Need(value, (move_of(user),), use) for use in uses]

        gone = dead.union(outlets)
        removed = [move_of(view) for view in gone if not is_free(view)]
        added: list[Move] = []
        for source, routes in _routes(needs, changed).items():
            steps = {moves[: n + 1] for moves in routes for n in range(len(moves))}
            is_ours = released[source] == source.uses and source not in members
            if is_ours and _absorbs_result(source, routes, block):
                steps = {moves for moves in steps if len(moves) > 1}
            for moves in steps:
                twin = None if source in changed else self._find(source, moves, block)
                if twin is None or twin in gone:
                    added.append(moves[-1])
                else:
                    kept.add(twin)
        saving = len(removed) - len(added), _written(removed) - _written(added)
        if min(saving) < 0 or not any(saving):
            return None
        return Plan(saving, members, outlets, gone.union(members, changed), kept)

    def _outside(self, value: Node, members: Members, dead: set[Node]) -> Iterator[Use]:
        """The uses that still want the value as it is."""
        for user, index in self.users.get(value, ()):
            if user not in dead and not (user in members and index in members[user].operands):
                yield user, index

    def _find(self, source: Node, moves: Moves, block: Region | None) -> Node | None:
        for move in moves:
            if (view := self.existing.get((source, move, block))) is None:
                return None
            source = view
        return source


def _inflow(members: Members, block: Region | None) -> tuple[list[Need], Counter[Node]]:
    """What the members need from outside, and how many uses of each value they give up."""
    needs = []
    released: Counter[Node] = Counter()
    for node, (indices, layout, _) in members.items():
        for index in indices:
            operand = node.operands[index]
            if operand in members and members[operand].result == layout:
                continue
            released[operand] += 1
            if not is_free(operand):
                needs.append(Need(*route(operand, there_and_back(layout, operand.shape)[0], block)))
    return needs, released


def _routes(needs: list[Need], changed: dict[Node, tuple[Shape, Moves]]) -> dict[Node, set[Moves]]:
    """The moves to be made from each source, once those that change have their new shapes."""
    routes = defaultdict(set)
    for source, moves, use in needs:
        shape, back = changed.get(source, (source.shape, ()))
        if back and (direct := shortest(shape, moves := back + moves)) is not None:
            moves = direct
        if use and _ends_in_transpose(shape, moves) and _absorbs_operand(*use, moves[-1]):
            moves = moves[:-1]
        routes[source].add(moves)
    return routes


def _dying(released: Counter[Node], kept: set[Node], block: Region | None) -> set[Node]:
    """The views that lose all their uses. Adds what they release in turn."""
    dead: set[Node] = set()
    pending = list(released)
    while pending:
        node = pending.pop()
        unused = released[node] == node.uses and node not in kept
        if unused and node not in dead and is_movable(node, block):
            dead.add(node)
            released[node.operands[0]] += 1
            pending.append(node.operands[0])
    return dead


def _written(moves: Sequence[Move]) -> int:
    return sum(move.written for move in moves)


def _permutes(source: Shape, move: Move) -> bool:
    same_size = len(source) == len(move.shape) and prod(source) == prod(move.shape)
    return move.dims is not None and same_size


def _ends_in_transpose(source: Shape, moves: Moves) -> bool:
    return bool(moves) and _permutes(moves[-2].shape if moves[1:] else source, moves[-1])


def _absorbs_operand(user: Node, index: int, move: Move) -> bool:
    """Whether a dot or a convolution takes an operand as well without this transpose."""
    if user.op not in (convolution.name, dot_general.name) or not is_plain(user):
        return False
    if user.op == convolution.name:
        return True
    order, taken = inverse(move.dims or ()), user.attrs["dot_dimension_numbers"][index::2]
    free = [order[d] for d in other_dims(len(order), *taken)]
    return free == sorted(free)


def _absorbs_result(source: Node, routes: set[Moves], block: Region | None) -> bool:
    """Whether all routes begin with one transpose, which a dot or a convolution can do itself."""
    if source.op not in (convolution.name, dot_general.name) or source.region is not block:
        return False
    first, *others = {moves[:1] for moves in routes}
    if others or not _ends_in_transpose(source.shape, first) or not is_plain(source):
        return False
    if source.op == convolution.name:
        return True
    batch, _, contracting, _ = source.attrs["dot_dimension_numbers"]
    free, split = tuple(range(len(batch), source.rank)), source.operands[0].rank - len(contracting)
    swapped = free[split - len(batch) :] + free[: split - len(batch)]
    order = inverse(first[0].dims or ())[len(batch) :]
    return order == free or (order == swapped and source.attrs["algorithm"] is None)
