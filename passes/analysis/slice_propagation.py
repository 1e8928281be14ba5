"""Pushes a slice up through producers that have no other user."""

from collections import defaultdict

from hlo_opt import Node
from hlo_opt.ops import (
    ELEMENTWISE_OPS,
    broadcast_in_dim,
    dot_general,
    other_dims,
    reduce,
    reshape,
    transpose,
)

from .boxes import Box, before_move, before_reshape, shape_of, take, whole
from .views import move_of

NARROWABLE = ELEMENTWISE_OPS | {
    op.name for op in (broadcast_in_dim, dot_general, reduce, reshape, transpose)
}


def narrowed(x: Node, box: Box) -> Node:
    """`x[box]`. An op is narrowed once all its users are, and all want the same box of it."""
    asked: defaultdict[Node, list[Box]] = defaultdict(list)
    cone: list[tuple[Node, Box, list[Box]]] = []
    pending = [(x, box)]
    while pending:
        node, wanted = pending.pop()
        asked[node].append(wanted)
        if len(asked[node]) < node.uses or node.region is not x.region:
            continue
        is_agreed = wanted != whole(node.shape) and len(set(asked[node])) == 1
        if is_agreed and (needs := _needs(node, wanted)):
            cone.append((node, wanted, needs))
            pending += zip(node.operands, needs, strict=True)

    built: dict[tuple[Node, Box], Node] = {}

    def part(node: Node, wanted: Box) -> Node:
        if (node, wanted) not in built:
            built[node, wanted] = take(node, wanted)
        return built[node, wanted]

    for node, wanted, needs in reversed(cone):
        operands = list(map(part, node.operands, needs))
        built[node, wanted] = node.rebuild(operands, node.type.with_shape(shape_of(wanted)))
    return part(x, box)


def narrowed_once(x: Node, box: Box) -> Node | None:
    """`x[box]`, as the op of `x` on slices of its operands."""
    if (needs := _needs(x, box)) is None:
        return None
    rows = list(zip(x.operands, needs, strict=True))
    parts = {row: take(*row) for row in dict.fromkeys(rows)}
    return x.rebuild([parts[row] for row in rows], x.type.with_shape(shape_of(box)))


def _needs(node: Node, box: Box) -> list[Box] | None:
    """The box of each operand from which the same op computes `node[box]`."""
    if node.op not in NARROWABLE or node.annotations or not node.pure:
        return None
    if any(not y.type.is_plain or not y.size for y in node.operands):
        return None
    first = node.operands[0]
    if node.op in ELEMENTWISE_OPS:
        if any(y.rank and y.shape != node.shape for y in node.operands):
            return None
        is_splitting = node.op.endswith(".bitcast_convert") and first.shape != node.shape
        return None if is_splitting else [box if y.rank else () for y in node.operands]
    if node.op == reshape.name:
        inner = before_reshape(first.shape, node.shape, box)
        return None if inner is None else [inner]
    if node.op == reduce.name:
        return [_along(first, other_dims(first.rank, node.attrs["dimensions"]), box), ()]
    if node.op == dot_general.name:
        lhs, rhs = node.operands
        dims = node.attrs["dot_dimension_numbers"]
        left = [*dims.lhs_batching, *other_dims(lhs.rank, dims.lhs_batching, dims.lhs_contracting)]
        right = [*dims.rhs_batching, *other_dims(rhs.rank, dims.rhs_batching, dims.rhs_contracting)]
        batch = box[: len(dims.lhs_batching)]
        return [_along(lhs, left, box[: len(left)]), _along(rhs, right, batch + box[len(left) :])]
    return [before_move(first.shape, move_of(node).dims or (), box)]


def _along(x: Node, dims: list[int], box: Box) -> Box:
    """`box` in these dimensions of `x`, and everything in the others."""
    given = dict(zip(dims, box, strict=True))
    return tuple(given.get(d, range(n)) for d, n in enumerate(x.shape))
