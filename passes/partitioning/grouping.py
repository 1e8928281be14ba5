"""Merges the vertices of a dependence graph into connected groups with no cycle between them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

MAX_STEPS = 1_000_000
"""For all the searches of one round together, so that the time stays near linear."""


def groups(needs: Sequence[Sequence[int]], is_taken: Sequence[bool]) -> list[list[int]]:
    """The groups, each after those that it needs. A vertex that is not taken is alone in its own.

    Each vertex `needs` only lower ones. Those of a group are in rising order.
    """
    graph = _Contraction(needs, is_taken)
    while graph.merge_neighbours():
        pass
    members = defaultdict(list)
    for vertex in range(len(needs)):
        members[graph.leader(vertex)].append(vertex)
    return [members[leader] for leader in sorted(members, key=graph.places.__getitem__)]


class _Contraction:
    """Starts from levels, which do most of the work without a search.

    A level is the most times that a path to the vertex comes back to taken ones. So no path leaves
    the taken vertices of a level and returns, and those that are connected can be one group.
    """

    def __init__(self, needs: Sequence[Sequence[int]], is_taken: Sequence[bool]) -> None:
        self._is_taken, self._leaders = is_taken, list(range(len(needs)))
        self._countdown = count(-1, -1)
        levels: list[int] = []
        for v, sources in enumerate(needs):
            level = max((levels[u] + (is_taken[v] > is_taken[u]) for u in sources), default=0)
            levels.append(level)
            for u in sources:
                if is_taken[u] and is_taken[v] and levels[u] == level:
                    self._leaders[self.leader(u)] = v
        self.places: list[tuple[int, ...]] = [(n, not is_taken[v], v) for v, n in enumerate(levels)]
        """Sorting the leaders by these puts each group after those that it needs."""
        self._users = defaultdict[int, set[int]](set)
        for v, sources in enumerate(needs):
            for u in sources:
                if (source := self.leader(u)) != (user := self.leader(v)):
                    self._users[source].add(user)

    def leader(self, vertex: int) -> int:
        leaders = self._leaders
        while leaders[vertex] != vertex:
            leaders[vertex] = leaders[leaders[vertex]]
            vertex = leaders[vertex]
        return vertex

    def merge_neighbours(self) -> bool:
        """Merges each two groups that have an edge and no longer path, and says whether any did."""
        taken, is_merged = self._is_taken, False
        edges = [(u, v) for u, users in self._users.items() for v in users if taken[u] and taken[v]]
        edges.sort(key=lambda edge: self.places[edge[1]])
        for edge in edges:
            source, user = map(self.leader, edge)
            steps = 8 + MAX_STEPS // len(edges)
            if source != user and (between := self._between(source, user, steps)) is not None:
                self._merge(source, user, between)
                is_merged = True
        return is_merged

    def _between(self, source: int, user: int, steps: int) -> set[int] | None:
        """The groups before `user` that depend on `source`. None if one may lead to `user`."""
        found, pending = set[int](), [source]
        while pending:
            for v in map(self.leader, self._users[u := pending.pop()]):
                if (steps := steps - 1) < 0 or (v == user and u != source):
                    return None
                if v != source and v not in found and self.places[v] < self.places[user]:
                    found.add(v)
                    pending.append(v)
        return found

    def _merge(self, source: int, user: int, between: set[int]) -> None:
        for v in sorted(between, key=self.places.__getitem__, reverse=True):
            self.places[v] = (*self.places[user], next(self._countdown))
        self._leaders[source] = user
        few, many = sorted((self._users.pop(source), self._users[user]), key=len)
        many |= few
        many.discard(user)
        self._users[user] = many
