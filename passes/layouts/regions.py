"""Finds the regions that could change layout together.

Each reshape and transpose proposes two layouts: its operand's for the ops after it, and its own
for the ops before it. A proposal spreads from op to op as far as it fits.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from hlo_opt import Node, Region, splat_value
from hlo_opt.ops import reduce, reshape, transpose

from ..views import VIEW_OPS, inverse
from .layout import Layout, reshaped, transposed
from .members import POINTWISE, STRUCTURAL, is_plain, laid_out, result_layout

MAX_PROPOSALS = 8
"""How many layouts are tried on one op, which keeps the search linear."""

Use = tuple[Node, int]
"""An op that uses a value, and as which operand."""
Users = Mapping[Node, Sequence[Use]]
Members = dict[Node, tuple[Layout, Layout]]
"""For each op of a region, the new layouts of its operands and of its results."""


def regions(views: Sequence[Node], users: Users) -> Iterator[Members]:
    for wide in (False, True):
        search = _Search(users, wide)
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
    """A narrow region holds elementwise ops of one shape, and the reductions that end it.

    A wide one goes on through reductions, slices and the like, and to all users of its inputs.
    """

    def __init__(self, users: Users, wide: bool) -> None:
        self.users, self.wide = users, wide
        self.ops = POINTWISE | {reduce.name} | (STRUCTURAL if wide else set())
        self.tried: dict[Node, set[Layout]] = defaultdict(set)

    def spread(self, seed: Node, layout: Layout, block: Region | None) -> Members:
        members: Members = {}
        pending = [(seed, layout)]

        def join(node: Node, layout: Layout) -> None:
            if node.op not in self.ops or node in members or node.region is not block:
                return
            if (result := result_layout(node, layout)) is None:
                return
            goes_on = self.wide or node.op != reduce.name
            if not (goes_on or result.is_identity or self._only_viewed(node)):
                return
            members[node] = layout, result
            if goes_on and not result.is_identity:
                pending.extend((value, result) for value in node.results)
            for index in laid_out(node):
                if self.wide or node.operands[index].op in POINTWISE:
                    pending.append((node.operands[index], layout))

        while pending:
            value, layout = pending.pop()
            tried = self.tried[value]
            if layout in tried or len(tried) == MAX_PROPOSALS or splat_value(value) is not None:
                continue
            tried.add(layout)
            if value.op != reduce.name:
                join(value, layout)
            for user, index in self.users.get(value, ()):
                if user.op in self.ops and user not in members and index in laid_out(user):
                    join(user, layout)
        return members

    def _only_viewed(self, node: Node) -> bool:
        return all(user.op in VIEW_OPS for x in node.results for user, _ in self.users.get(x, ()))
