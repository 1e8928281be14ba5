"""What a change of layout does to the views at the border of a cluster."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from hlo_opt import Node, Region, unused_after
from hlo_opt.ops import broadcast, convolution, other_dims, transpose

from ..analysis.views import VIEW_OPS, Move, Shape, inverse, move_of, shortest
from .clusters import Members, Use, Users
from .layout import Layout, there_and_back
from .members import LONGEST_ROUTE, is_free, is_plain

Moves = tuple[Move, ...]
Need = tuple[Node, Moves, Use | None]
"""A value that is wanted: some moves from a source, perhaps by an op that can absorb the last."""


class LayoutChange(NamedTuple):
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
    def __init__(self, views: Sequence[Node], users: Users, absorbing: Container[str]) -> None:
        """The `absorbing` ops can take a transpose into their dimension numbers."""
        self.users, self.absorbing = users, absorbing
        self.existing = {
            (view.operands[0], move, view.region): view
            for view in views
            if is_movable(view, view.region)
            and view.op != broadcast.name
            and _permutes(view.operands[0].shape, move := move_of(view))
            == (view.op == transpose.name)
        }
        """The views that a new one would merge with."""

    def plan(self, members: Members) -> LayoutChange | None:
        """The plan for a cluster, if it saves ops or elements and costs neither."""
        block = next(iter(members)).region
        changed = {
            value: result
            for node, (_, _, result) in members.items()
            for value in node.results
            if there_and_back(result, value.type.shape)[1]
        }
        needs, released = _inflow(members, block)
        kept = {source for source, _, _ in needs}
        dead = set(unused_after(released, lambda op: op not in kept and is_movable(op, block)))
        outlets: list[Node] = []
        for value, use in self._outside(changed, members, dead):
            if not is_movable(user := use[0], block):
                needs.append((value, (), use))
                continue
            outlets.append(user)
            moves: Moves = (move_of(user),)
            needs += [(value, moves, use) for _, use in self._outside([user], members, dead)]
            if user in kept:
                needs.append((value, moves, None))

        gone = dead.union(outlets)
        removed = [view for view in gone if not is_free(view)]
        if not removed:
            return None
        added: list[Move] = []
        for source, routes in _routes(needs, changed, self.absorbing).items():
            steps = {moves[: n + 1] for moves in routes for n in range(len(moves))}
            is_ours = released.get(source, 0) == source.uses and source not in members
            if is_ours and source.op in self.absorbing and _absorbs_result(source, routes, block):
                steps = {moves for moves in steps if len(moves) > 1}
            for moves in steps:
                twin = None if source in changed else self._find(source, moves, block)
                if twin is None or twin in gone:
                    added.append(moves[-1])
                else:
                    kept.add(twin)
            if len(added) > len(removed):
                return None
        saving = len(removed) - len(added), _written(map(move_of, removed)) - _written(added)
        if min(saving) < 0 or not any(saving):
            return None
        return LayoutChange(saving, members, outlets, gone.union(members, changed), kept)

    def _outside(
        self, values: Iterable[Node], members: Members, dead: set[Node]
    ) -> Iterator[tuple[Node, Use]]:
        """The uses that still want these values as they are."""
        for value in values:
            for user, index in self.users(value):
                if not (user in members and index in members[user].operands) and user not in dead:
                    yield value, (user, index)

    def _find(self, source: Node, moves: Moves, block: Region | None) -> Node | None:
        for move in moves:
            if (view := self.existing.get((source, move, block))) is None:
                return None
            source = view
        return source


def _inflow(members: Members, block: Region | None) -> tuple[list[Need], dict[Node, int]]:
    """What the members need from outside, and how many uses of each value they give up."""
    released: dict[Node, int] = {}
    inputs: dict[tuple[Node, Layout], None] = {}
    for node, (indices, layout, _) in members.items():
        for index in indices:
            x = node.operands[index]
            if x not in members or members[x].result is not layout:
                released[x] = released.get(x, 0) + 1
                inputs[x, layout] = None
    needs: list[Need] = [
        (*route(x, there_and_back(layout, x.shape)[0], block), None)
        for x, layout in inputs
        if not is_free(x)
    ]
    return needs, released


def _routes(
    needs: list[Need], changed: dict[Node, Layout], absorbing: Container[str]
) -> dict[Node, set[Moves]]:
    """The moves to be made from each source, once those that change have their new shapes."""
    routes = defaultdict(set)
    for source, moves, use in needs:
        shape = source.shape
        if source in changed:
            shape, moves = _from_new(changed[source], shape, moves)
        if use and use[0].op in absorbing and _ends_in_transpose(shape, moves):
            moves = moves[:-1] if _absorbs_operand(*use, moves[-1]) else moves
        routes[source].add(moves)
    return routes


@lru_cache(maxsize=1 << 12)
def _from_new(layout: Layout, old: Shape, moves: Moves) -> tuple[Shape, Moves]:
    """A value's shape in `layout`, and the moves from there that equal `moves` from `old`."""
    shape, moves = layout.shape(old), there_and_back(layout, old)[1] + moves
    direct = shortest(shape, moves)
    return shape, moves if direct is None else direct


def _written(moves: Iterable[Move]) -> int:
    return sum(move.written for move in moves)


def _permutes(source: Shape, move: Move) -> bool:
    same_size = len(source) == len(move.shape) and prod(source) == prod(move.shape)
    return move.dims is not None and same_size


def _ends_in_transpose(source: Shape, moves: Moves) -> bool:
    return bool(moves) and _permutes(moves[-2].shape if moves[1:] else source, moves[-1])


def _absorbs_operand(user: Node, index: int, move: Move) -> bool:
    """Whether a dot or a convolution takes an operand as well without this transpose."""
    if not is_plain(user):
        return False
    if user.op == convolution.name:
        return True
    order, taken = inverse(move.dims or ()), user.attrs["dot_dimension_numbers"][index::2]
    free = [order[d] for d in other_dims(len(order), *taken)]
    return free == sorted(free)


def _absorbs_result(source: Node, routes: set[Moves], block: Region | None) -> bool:
    """Whether all routes begin with one transpose, which a dot or a convolution can do itself."""
    if source.region is not block:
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
