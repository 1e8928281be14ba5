"""Views of an operand that are left out where they would change nothing."""

from collections.abc import Sequence

from hlo_opt import Node
from hlo_opt import ops as o


def is_real(root: Node) -> bool:
    """Whether an op has some elements, of numbers that every form computes alike."""
    dtypes = [x.dtype for x in (root, *root.operands)]
    is_number = all((t.is_float and t.bits >= 16) or (t.is_integer and t.bits >= 8) for t in dtypes)
    return is_number and len(set(dtypes[1:])) == 1 and all(x.size for x in (root, *root.operands))


def permuted(x: Node, order: Sequence[int]) -> Node:
    moved = [d for d in order if x.shape[d] != 1]
    if moved == sorted(moved):
        return shaped(x, [x.shape[d] for d in order])
    return o.transpose(x, order)


def shaped(x: Node, shape: Sequence[int]) -> Node:
    if (
        x.op == o.reshape.name
        and not x.annotations
        and x.operands[0].type.is_plain
        and x.shape != tuple(shape)
    ):
        x = x.operands[0]
    return x if x.shape == tuple(shape) else o.reshape(x, shape)


def sliced(x: Node, dimension: int, start: int, count: int, stride: int = 1) -> Node:
    """`count` elements along one dimension."""
    if count == x.shape[dimension]:
        return x
    starts, limits, strides = [0] * x.rank, list(x.shape), [1] * x.rank
    starts[dimension], strides[dimension] = start, stride if count > 1 else 1
    limits[dimension] = start + (count - 1) * stride + 1
    return o.slice_(x, starts, limits, strides)


def padded(x: Node, edges: Sequence[tuple[int, int]], fill: Node | None = None) -> Node:
    """With zeros, unless there is a `fill`. A negative edge cuts elements off."""
    if not any(low or high for low, high in edges):
        return x
    low, high = zip(*edges, strict=True)
    return o.pad(x, fill or o.constant(0, x.dtype), low, high, [0] * x.rank)


def joined(parts: Sequence[Node], dimension: int) -> Node:
    return o.concatenate(parts, dimension) if parts[1:] else parts[0]
