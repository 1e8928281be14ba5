"""Finds the clusters that could change layout together.

Each reshape and transpose proposes two layouts: its operand's for the ops after it, and its own
for the ops before it. A proposal spreads from op to op as far as it fits.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap

from hlo_opt import Node, Region
from hlo_opt.ops import dot_general, reduce, reshape

from ..analysis.views import REARRANGING, VIEW_OPS, inverse
from .layout import Layout, reshaped, transposed
from .members import POINTWISE, STRUCTURAL, UNIFORM, Member, is_free, is_plain, laid_out, member

MAX_PROPOSALS = 8
"""How many layouts are tried on one op, which keeps the search linear."""

Use = tuple[Node, int]
"""An op that uses a value, and as which operand."""
Users = Callable[[Node], Sequence[Use]]
Members = dict[Node, Member]

CONTRACTING = frozenset({reduce.name, dot_general.name})
NARROW = POINTWISE
WIDE = NARROW | STRUCTURAL | CONTRACTING
"""The ops that a cluster spreads through. Either set may pay where the other does not."""


def clusters(views: Sequence[Node], users: Users) -> Iterator[Members]:
    proposals = [
        (value, layout, view.region)
        for view in views
        if view.op in REARRANGING and is_plain(view)
        for value, layout in _proposals(view)
    ]
    narrow = list(starmap(_Search(users, NARROW).spread, proposals))
    yield from filter(None, narrow)
    for wide, known in zip(starmap(_Search(users, WIDE).spread, proposals), narrow, strict=True):
        if wide and wide != known:
            yield wide


def _proposals(view: Node) -> list[tuple[Node, Layout]]:
    source = view.operands[0]
    if view.op == reshape.name:
        before, after = reshaped(source.shape, view.shape), reshaped(view.shape, source.shape)
    else:
        order = view.attrs["permutation"]
        before, after = transposed(order), transposed(inverse(order))
    return [(view, after), (source, before)]


class _Search:
    def __init__(self, users: Users, reach: frozenset[str]) -> None:
        self.users, self.reach = users, reach
        self.ops = reach | {reduce.name}
        self.tried: dict[Node, tuple[Layout, ...]] = {}
        self.refused: set[tuple[Node, Layout, int]] = set()

    def spread(self, seed: Node, layout: Layout, block: Region | None) -> Members:
        members: Members = {}
        pending = [(seed, layout)]
        while pending:
            value, layout = pending.pop()
            tried = self.tried.get(value, ())
            if layout in tried or len(tried) == MAX_PROPOSALS or is_free(value):
                continue
            self.tried[value] = (*tried, layout)
            neighbours: Sequence[tuple[Node, int | None]] = self.users(value)
            # The result of a reduction or a dot does not tell the layout of its operands.
            if value not in members and value.op not in CONTRACTING:
                neighbours = [(value, None), *neighbours]
            for node, index in neighbours:
                if node in members or node.op not in self.ops or node.region is not block:
                    continue
                change = (
                    member(node, layout) if node.op in UNIFORM else self._try(node, layout, index)
                )
                if change is None:
                    continue
                indices, _, result = members[node] = change
                if node.op in self.reach and not result.is_identity:
                    for x in node.results:
                        pending.append((x, result))
                for i in indices:
                    # A wide cluster also takes in the other users of its inputs, such as of a mask.
                    if self.reach is WIDE or node.operands[i].op in NARROW:
                        pending.append((node.operands[i], layout))
        return members

    def _try(self, node: Node, layout: Layout, index: int | None) -> Member | None:
        """How an op joins if its result, or else operand `index`, takes the layout."""
        key = node, layout, (index or 0) if node.op == dot_general.name else 0
        if key in self.refused or (index is not None and index not in laid_out(node)):
            return None
        if (change := member(*key)) and self._wants(node, change):
            return change
        self.refused.add(key)
        return None

    def _wants(self, node: Node, change: Member) -> bool:
        if node.op == dot_general.name:  # Otherwise it absorbs the change without joining.
            return not change.result.is_identity
        if node.op in self.reach or change.result.is_identity:
            return True
        # A reduction ends a narrow cluster if views, such as broadcasts, can take up the change.
        return all(user.op in VIEW_OPS for x in node.results for user, _ in self.users(x))
