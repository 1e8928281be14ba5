"""Keeps a replacement only if it has fewer ops or writes fewer elements."""

from collections.abc import Iterable
from typing import NamedTuple

from hlo_opt import CONSTANT_OPS, Node, dies_with, new_ops, splat_value
from hlo_opt.ops import reshape

ELEMENTS_PER_OP = 1 << 12
"""How many elements written are worth one op."""


class Price(NamedTuple):
    ops: int
    written: int


def no_worse(root: Node, new: Node | None) -> Node | None:
    """`new`, if putting it in place of `root` adds neither ops nor elements written."""
    if new is None:
        return None
    added, saved = _prices(root, new)
    return new if added.ops <= saved.ops and added.written <= saved.written else None


def better(root: Node, new: Node | None) -> Node | None:
    """`new`, if it is no worse than `root` and saves something."""
    if new is None:
        return None
    added, saved = _prices(root, new)
    return new if added < saved and added.written <= saved.written else None


def worthwhile(root: Node, new: Node) -> Node | None:
    """`new`, if it writes fewer elements than `root`, and many fewer for each op that it adds."""
    added, saved = _prices(root, new)
    least = max(added.ops - saved.ops, 0) * ELEMENTS_PER_OP
    return new if saved.written - added.written > least else None


def _prices(root: Node, new: Node) -> tuple[Price, Price]:
    """Of the ops that come, and of those that go. An op outside `root`'s region saves nothing."""
    dead = dies_with(root, [new], lambda op: op.region is root.region and len(op.results) == 1)
    return _price(new_ops([new])), _price([root, *dead])


def _price(nodes: Iterable[Node]) -> Price:
    ops = written = 0
    for node in nodes:
        if node.operands or splat_value(node) is None:
            ops += 1 + sum(len(region.ops) for region in node.regions)
            is_free = node.op == reshape.name or node.op in CONSTANT_OPS
            written += 0 if is_free else max(node.size, 0)
    return Price(ops, written)
