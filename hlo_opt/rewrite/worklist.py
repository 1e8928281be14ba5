"""The ops that the driver has yet to look at again."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import count

from hlo_opt.rewrite.node import Node

Entry = tuple[tuple[int, ...], int, Node]
_SERIAL = count()


def entry(node: Node) -> Entry:
    """For a heap in program order. Ops of different functions may have the same ordinal."""
    return node.ordinal, next(_SERIAL), node


class Worklist:
    """Gives ops in rounds, each in program order, so that changes to one op's inputs add up.

    An op that comes before the present one waits for the next round. An op that holds regions
    waits until those are at rest, as its rules read them whole.
    """

    def __init__(self) -> None:
        self.reach: dict[Node, int] = {}
        """For each op that is waiting, how many levels of its users must follow it."""
        self._round: list[Entry] = []
        self._next: list[Node] = []
        self._holders: dict[Node, None] = {}
        self._present: Node | None = None

    def push(self, node: Node, reach: int) -> None:
        if node not in self.reach:
            if self._present and node.ordinal > self._present.ordinal:
                heappush(self._round, entry(node))
            else:
                self._next.append(node)
        elif self.reach[node] > reach:
            return
        self.reach[node] = reach

    def push_holder(self, node: Node) -> None:
        if node not in self.reach:
            self._holders[node] = None

    def drain(self) -> Iterator[tuple[Node, int]]:
        while self._next or self._holders:
            while not self._next and self._holders:
                holders, self._holders = self._holders, {}
                for holder in holders:
                    self.push(holder, 0)
            self._round, self._next = list(map(entry, self._next)), []
            heapify(self._round)
            while self._round:
                node = self._present = heappop(self._round)[-1]
                if (reach := self.reach.pop(node, None)) is not None and not node.dead:
                    yield node, reach
            self._present = None
