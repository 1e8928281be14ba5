"""Broadcasts sink below elementwise ops, so that the work is done on the small tensor."""

from collections.abc import Sequence
from math import prod

from hlo_opt import Node, rule, splat_value
from hlo_opt.ops import ELEMENTWISE_OPS, broadcast, broadcast_in_dim, clamp, constant, iota, select
from hlo_opt.patterns import ANY, X, any_of

from ..analysis.views import Move, Shape, apply, move_of, shortest

elementwise = any_of(*ELEMENTWISE_OPS)
SPREADING = frozenset(op.name for op in (broadcast, broadcast_in_dim, iota))
repeating = any_of(*SPREADING, "stablehlo.constant", "arith.constant")()


@rule(any_of(broadcast, broadcast_in_dim)(X))
def respell_broadcast(root: Node, x: Node) -> Node | None:
    """broadcast(x) -> one spelling for equal values, so that they merge"""
    if root.op == broadcast_in_dim.name and not x.type.rank and root.type.size > 1:
        return None
    move = move_of(root)
    moves = shortest(x.shape, (move,))
    if moves is None or len(moves) != 1:
        return None
    only_permutes = root.rank == x.rank and root.size == x.size
    if root.op == broadcast_in_dim.name and moves == (move,) and not only_permutes:
        return None
    return apply(x, moves)


@rule(elementwise(repeating))
def sink_broadcasts(root: Node) -> Node | None:
    """f(broadcast(x), broadcast(y), ...) -> broadcast(f(x, y, ...))"""
    return _sunk(root)


@rule(any_of(select, clamp)(ANY, repeating))
def sink_broadcasts_beside_scalar(root: Node) -> Node | None:
    """select(p, broadcast(x), broadcast(y)) -> broadcast(select(p, x, y)), also clamp"""
    return None if root.operands[0].rank else _sunk(root)


def _sunk(root: Node) -> Node | None:
    for operand in root.operands:
        if operand.op in SPREADING and dies_with(operand, root):
            break
    else:  # No op would be saved.
        return None
    placed: dict[Node, dict[int, int]] = {}
    for operand in root.operands:
        if operand.rank and operand.shape != root.shape:  # A bitcast between widths.
            return None
        if operand.rank and splat_value(operand) is None:
            if (places := _places(operand)) is None:
                return None
            placed[operand] = places
    varying = {d for places in placed.values() for d, n in places.items() if n != 1}
    if not placed or prod(root.shape[d] for d in varying) >= root.size:
        return None

    # Work in the shape of one of the sources if it can be done, as that one then needs no op.
    frames = [tuple(places) for places in placed.values() if varying <= places.keys()]
    options = []
    for dims in (*frames, tuple(sorted(varying))):
        shape = tuple(root.shape[d] if d in varying else 1 for d in dims)
        moves = {operand: _into(places, shape, dims) for operand, places in placed.items()}
        cost = sum(1 if x.op == iota.name else len(moves[x]) for x in placed)
        options.append((cost, shape, dims, moves))
    cost, shape, dims, moves = min(options, key=lambda option: option[0])
    if cost >= sum(dies_with(operand, root) for operand in placed):
        return None

    def shrunk(operand: Node) -> Node:
        if operand not in placed:
            return constant(splat_value(operand), operand.dtype, shape) if operand.rank else operand
        if operand.op != iota.name:
            return apply(operand.operands[0], moves[operand])
        return iota(shape, operand.dtype, dims.index(operand.attrs["iota_dimension"]))

    small = {operand: shrunk(operand) for operand in dict.fromkeys(root.operands)}
    result = root.rebuild([small[x] for x in root.operands], root.type.with_shape(shape))
    return broadcast_in_dim(result, root.shape, dims)


def _places(node: Node) -> dict[int, int] | None:
    """Where each dimension of a broadcast's source goes, in order, and its extent there."""
    if node.op == iota.name:
        d = node.attrs["iota_dimension"]
        return {d: node.shape[d]} if node.shape[d] != 1 else None
    if node.op not in (broadcast.name, broadcast_in_dim.name) or not node.operands[0].type.is_plain:
        return None
    return dict(zip(move_of(node).dims or (), node.operands[0].shape, strict=True))


def _into(places: dict[int, int], shape: Shape, dims: Shape) -> Sequence[Move]:
    """The fewest ops that take a source to `shape`, whose dimensions stand for `dims`."""
    kept = {d: n for d, n in places.items() if n != 1}
    squeeze, spread = Move(tuple(kept.values())), Move(shape, tuple(map(dims.index, kept)))
    moves = shortest(tuple(places.values()), (squeeze, spread))
    assert moves is not None
    return moves


def dies_with(operand: Node, root: Node) -> bool:
    return operand.uses == root.operands.count(operand) and operand.region is root.region
