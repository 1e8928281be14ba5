"""Chains of reshapes, transposes and broadcasts become the fewest ops."""

from collections.abc import Sequence

from hlo_opt import Graph, Node, Target, register_graph_pass, rule
from hlo_opt.ops import reshape, transpose
from hlo_opt.patterns import ANY, INNER, OUTER, PERMUTATION, X

from .analysis.views import VIEW_OPS, Move, apply, move_of, shortest, view

LONGEST_CHAIN = 8
"""How far back to look. What lies there is already collapsed, to three ops for each view."""


@rule(view(X), quantized=True)
def drop_identity_view(root: Node, x: Node) -> Node | None:
    """view(x) -> x, or reshape(x), where no element moves"""
    if root.op == reshape.name and root.type is not x.type:
        return None
    if root.size != x.size or root.dtype is not x.dtype or x.dtype.is_per_axis:
        return None
    move = move_of(root)
    moves = shortest(x.shape, (move,))
    return apply(x, moves) if moves in ((), (Move(root.shape),)) and moves != (move,) else None


@rule(view(view(X)), quantized=True)
def merge_views(root: Node) -> Node | None:
    """view(view(x)) -> view(x), for a chain of any length that is one view"""
    chain = _chain(root)
    for length in range(len(chain), 1, -1):
        part = chain[length - 1 :: -1]
        source = part[0].operands[0]
        moves = shortest(source.shape, tuple(map(move_of, part)))
        if moves is not None and _is_better(moves, part):
            return apply(source, moves)
    return None


@rule(reshape(reshape(X, ANY), ANY))
def merge_reshapes(root: Node, x: Node) -> Node:
    """reshape(reshape(x)) -> reshape(x), where a target refuses what a longer chain would become"""
    return reshape(x, root.shape)


@rule(transpose(transpose(X, INNER), OUTER), dynamic=True)
def merge_transposes(x: Node, inner: Sequence[int], outer: Sequence[int]) -> Node:
    """transpose(transpose(x, p), q) -> transpose(x, p∘q)"""
    return transpose(x, [inner[d] for d in outer])


@rule(transpose(X, PERMUTATION), dynamic=True, quantized=True)
def drop_identity_transpose(x: Node, permutation: Sequence[int]) -> Node | None:
    """transpose(x, [0, 1, ...]) -> x"""
    return x if list(permutation) == sorted(permutation) else None


def _chain(root: Node) -> list[Node]:
    """The views that lead to `root`, nearest first."""
    chain: list[Node] = []
    node = root
    while node.op in VIEW_OPS and len(chain) < LONGEST_CHAIN and not node.dtype.is_per_axis:
        source = node.operands[0]
        if not source.type.is_static or source.dtype is not node.dtype:
            break
        chain.append(node)
        node = source
    return chain


def _is_better(moves: Sequence[Move], chain: Sequence[Node]) -> bool:
    """Ops that have other users stay, so only the rest count as saved."""
    saved = [move_of(chain[-1])]
    for node in chain[-2::-1]:
        if node.uses > 1 or node.region is not chain[-1].region:
            break
        saved.append(move_of(node))
    written, before = (sum(move.written for move in part) for part in (moves, saved))
    if len(moves) > len(saved) or written > before:
        return False
    return len(moves) < len(chain) or written < before


RULES = [drop_identity_view, merge_views, merge_reshapes, merge_transposes, drop_identity_transpose]


@register_graph_pass("collapse-shape-ops")
def collapse_shape_ops(graph: Graph) -> None:
    """Turns chains of reshapes, transposes and broadcasts into the fewest ops."""
    Target("default").optimize(graph, RULES)
