"""What a routine for column-major matrices makes of a custom call's buffers.

It is told each tensor's shape but not its layout, which lists the dimensions from minor to major.
"""

from collections.abc import Sequence

from hlo_opt import CustomCall, Node
from hlo_opt.ops import extents, reshape_to, transpose


def as_read(call: CustomCall, operands: Sequence[Node]) -> list[Node]:
    """The call's data operands, as the routine sees them."""
    shapes = call.config.get("indices_of_shape_operands", ())
    places = [place for place in range(len(call.operands)) if place not in shapes]
    return [
        _reinterpret(x, _order(call, "operand_layouts", place, x.rank), _column_major(x.rank))
        for place, x in zip(places, operands, strict=True)
    ]


def as_written(call: CustomCall, matrices: Node, *others: Node) -> list[Node]:
    """The call's results, given what the routine writes: matrices, and one number for each."""
    orders = [_column_major(matrices.rank), *(list(range(x.rank)) for x in others)]
    return [
        _reinterpret(x, order, _order(call, "result_layouts", place, x.rank))
        for place, (x, order) in enumerate(zip([matrices, *others], orders, strict=True))
    ]


def _order(call: CustomCall, name: str, place: int, rank: int) -> list[int]:
    """From major to minor. Without layouts, XLA passes every buffer row-major."""
    layouts = call.config.get(name)
    return layouts[place][::-1] if layouts else list(range(rank))


def _column_major(rank: int) -> list[int]:
    return [*range(rank - 2), rank - 1, rank - 2] if rank else []


def _reinterpret(x: Node, stored: list[int], assumed: list[int]) -> Node:
    """`x`, laid out in one order of dimensions and read back as if in another."""
    if stored == assumed:
        return x
    shape = extents(x)
    memory = reshape_to(_permute(x, stored), [shape[d] for d in assumed])
    return _permute(memory, [assumed.index(d) for d in range(x.rank)])


def _permute(x: Node, order: list[int]) -> Node:
    return x if order == sorted(order) else transpose(x, order)
