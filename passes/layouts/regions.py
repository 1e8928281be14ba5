"""Finds the regions that could change layout together.

Each reshape and transpose proposes two layouts: its operand's for the ops after it, and its own
for the ops before it. A proposal spreads from op to op as far as it fits.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from hlo_opt import Node, Region
from hlo_opt.ops import dot_general, reduce, reshape, transpose

from ..analysis.views import VIEW_OPS, inverse
from .layout import Layout, reshaped, transposed
from .members import POINTWISE, STRUCTURAL, Member, is_free, is_plain, laid_out, member

MAX_PROPOSALS = 8
"""How many layouts are tried on one op, which keeps the search linear."""

Use = tuple[Node, int]
"""An op that uses a value, and as which operand."""
Users = Mapping[Node, Sequence[Use]]
Members = dict[Node, Member]

CONTRACTING = frozenset({reduce.name, dot_general.name})
NARROW = POINTWISE
WIDE = NARROW | STRUCTURAL | CONTRACTING
"""The ops that a region spreads through. Either kind of region may pay where the other does not."""


def regions(views: Sequence[Node], users: Users) -> Iterator[Members]:
    for reach in (NARROW, WIDE):
        search = _Search(users, reach)
        for view in views:
            if view.op in (reshape.name, transpose.name) and is_plain(view):
                for value, layout in _proposals(view):
                    if members := search.spread(value, layout, view.region):
                        yield members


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
        self.tried: dict[Node, set[Layout]] = defaultdict(set)
        self.refused: set[tuple[Node, Layout, int]] = set()

    def spread(self, seed: Node, layout: Layout, block: Region | None) -> Members:
        members: Members = {}
        pending = [(seed, layout)]

        def join(node: Node, layout: Layout, side: int = 0) -> None:
            key = node, layout, side if node.op == dot_general.name else 0
            if node.region is not block or key in self.refused:
                return
            if (change := member(*key)) is None or not self._wants(node, change):
                self.refused.add(key)
                return
            members[node] = change
            if node.op in self.reach and not change.result.is_identity:
                pending.extend((value, change.result) for value in node.results)
            for index in change.operands:
                # A wide region also takes in the other users of its inputs, such as of a mask.
                if self.reach is WIDE or node.operands[index].op in NARROW:
                    pending.append((node.operands[index], layout))

        while pending:
            value, layout = pending.pop()
            tried = self.tried[value]
            if layout in tried or len(tried) == MAX_PROPOSALS or is_free(value):
                continue
            tried.add(layout)
            # The result of a reduction or a dot does not tell the layout of its operands.
            if value.op in self.ops and value.op not in CONTRACTING and value not in members:
                join(value, layout)
            for user, index in self.users.get(value, ()):
                if user.op in self.ops and user not in members and index in laid_out(user):
                    join(user, layout, index)
        return members

    def _wants(self, node: Node, change: Member) -> bool:
        if node.op == dot_general.name:  # Otherwise it absorbs the change without joining.
            return not change.result.is_identity
        if node.op in self.reach or change.result.is_identity:
            return True
        # A reduction ends a narrow region if views, such as broadcasts, can take up the change.
        return all(user.op in VIEW_OPS for x in node.results for user, _ in self.users.get(x, ()))
