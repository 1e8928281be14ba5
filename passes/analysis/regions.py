"""What the rules on loops and branches share."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from hlo_opt import CONSTANT_OPS, Node, Region, fingerprint
from hlo_opt.ops import ELEMENTWISE_OPS, broadcast_to, extents

EVERY_TYPE: dict[str, Any] = {"dynamic": True, "quantized": True, "opaque": True}


def orders_effects(value: Node) -> bool:
    """Whether it is or holds a token, whose path must stay even if nothing computes with it."""
    return value.type.is_opaque and "token" in value.type.text


def number_values(ops: Iterable[Node], numbers: dict[Node, int], seen: dict[Hashable, int]) -> None:
    """Numbers plain ops so that those which compute the same from the same get the same number."""
    for op in ops:
        if op.pure and not op.regions and len(op.results) == 1:
            numbers[op] = seen.setdefault(fingerprint(op, numbers), len(seen))


def on_tensors(body: Region, arguments: Sequence[Node]) -> list[Node] | None:
    """What a region of scalars gives for each element, if it has only elementwise ops."""
    values, shape = dict(zip(body.arguments, arguments, strict=True)), extents(arguments[0])

    def spread(x: Node) -> Node:
        return values[x] if x in values else broadcast_to(x, shape)

    for op in body.ops:
        if op.op in CONSTANT_OPS and not op.rank:
            values[op] = broadcast_to(op.rebuild([]), shape)
        elif op.op in ELEMENTWISE_OPS and not any(x.rank for x in (op, *op.operands)):
            type = op.type.with_shape(arguments[0].shape)
            values[op] = op.rebuild(map(spread, op.operands), type)
        else:
            return None
    return list(map(spread, body.results))
