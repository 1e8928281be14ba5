"""What lowerings and expansions build from: indices, slices and loops, static or dynamic."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from hlo_opt import DYNAMIC, GatherDimensions, Node, build, element_type, region
from hlo_opt import ops as o
from hlo_opt.ops import Extent

from .analysis.ranges import is_within

I32, I64 = element_type("i32"), element_type("i64")


# Extents and indices.


def scalar(n: Extent) -> Node:
    return o.cast(n, I64) if isinstance(n, Node) else o.constant(n, I64)


def static_shape(shape: Iterable[Extent]) -> tuple[int, ...]:
    return tuple(DYNAMIC if isinstance(n, Node) else n for n in shape)


def least(a: Extent, b: Extent) -> Extent:
    return min(a, b) if isinstance(a, int) and isinstance(b, int) else o.minimum(a, b)


def greatest(a: Extent, b: Extent) -> Extent:
    return max(a, b) if isinstance(a, int) and isinstance(b, int) else o.maximum(a, b)


def quotient(a: Extent, b: Extent) -> Extent:
    """Of extents that are not negative, rounded down."""
    if isinstance(a, int) and isinstance(b, int):
        return a // b
    return a if b == 1 else o.divide(a, b)


def entries(x: Node) -> list[Extent]:
    """The elements of a static tensor of sizes or indices, in row-major order."""
    if (values := x.value) is not None:
        return [min(n, I64.limits[1]) for n in values.ravel().tolist()]
    is_widened = x.op == o.convert.name and x.dtype.holds(x.operands[0].dtype)
    is_joined = x.op == o.concatenate.name and x.attrs["dimension"] == 0
    is_reshaped = x.op == o.reshape.name or (x.op == o.broadcast_in_dim.name and x.size == 1)
    is_plain = all(piece.type.is_static for piece in x.operands)
    if is_plain and (is_widened or is_joined or is_reshaped):
        return [n for piece in x.operands for n in entries(piece)]
    pieces = [part(o.reshape_to(x, [x.size]), 0, k, 1) for k in range(x.size)] if x.rank else [x]
    return [scalar(clamped(o.reshape_to(piece, ()), *I64.limits)) for piece in pieces]


def clamped(x: Node, low: Extent, high: Extent) -> Node:
    """Clamps `x` to limits that may lie outside the range of its type."""
    if isinstance(low, Node) or isinstance(high, Node):
        return o.maximum(o.minimum(scalar(clamped(x, *I64.limits)), high), low)
    if is_within(x, low, high):
        return x
    lowest, highest = x.dtype.limits
    bounds = [o.constant(n, x.dtype) for n in (max(low, lowest), min(high, highest))]
    return o.clamp(bounds[0], x, bounds[1])


def as_i32(x: Node) -> Node:
    """Saturates, so that an index which is out of bounds stays so."""
    return o.cast(clamped(x, *I32.limits), I32)


def index(n: Extent) -> Extent:
    """An extent, to compute with i32 indices."""
    return o.cast(n, I32) if isinstance(n, Node) else n


# Parts of a tensor.


def permuted(x: Node, order: Iterable[int]) -> Node:
    order = list(order)
    return x if order == sorted(order) else o.transpose(x, order)


def box(
    x: Node, starts: Sequence[Extent], shape: Sequence[Extent], strides: Sequence[int] = ()
) -> Node:
    """The elements from `starts` on, which must all be in bounds. Only numbers may be strided."""
    sizes, strides = static_shape(shape), strides or [1] * x.rank
    spans = [
        n if k == 1 else greatest(n * k - (k - 1), 0) for n, k in zip(shape, strides, strict=True)
    ]
    if DYNAMIC in sizes:
        first = o.shape_tensor([n if isinstance(n, int) else scalar(n) for n in starts])
        # Shape refinement knows the size of a slice at unknown indices only in this form.
        bounds = [first, first + o.shape_tensor(spans), o.constant(strides, I64)]
        return build("stablehlo.real_dynamic_slice", [x, *bounds], x.type.with_shape(sizes))
    if DYNAMIC in (known := static_shape(starts)):
        return o.dynamic_slice(x, _start_indices(starts), sizes)
    limits = [start + span for start, span in zip(known, static_shape(spans), strict=True)]
    return x if sizes == x.shape else o.slice_(x, known, limits, strides)


def part(x: Node, axis: int, start: Extent, count: Extent, stride: int = 1) -> Node:
    """`count` elements along one dimension."""
    starts: list[Extent] = [0] * x.rank
    shape, strides = o.extents(x), [1] * x.rank
    starts[axis], shape[axis], strides[axis] = start, count, stride
    return box(x, starts, shape, strides)


def padded(
    x: Node, fill: Node, low: Sequence[Extent], high: Sequence[Extent], gaps: Sequence[Extent]
) -> Node:
    if not any(isinstance(n, Node) for n in (*low, *high, *gaps)):
        amounts: list[Any] = [low, high, gaps]
        return o.pad(x, fill, *amounts) if any(map(any, amounts)) else x
    rows = zip(x.shape, low, high, gaps, strict=True)
    shape = [DYNAMIC if n == DYNAMIC else padded_extent(n, *amounts) for n, *amounts in rows]
    operands = [x, fill, *map(o.shape_tensor, (low, high, gaps))]
    return build("stablehlo.dynamic_pad", operands, x.type.with_shape(static_shape(shape)))


def padded_extent(n: Extent, low: Extent, high: Extent, gap: Extent) -> Extent:
    return n + (low + high) + o.extent_product([greatest(n - 1, 0), gap])


def positions(n: Extent, size: Extent, stride: Extent, dilation: Extent) -> Extent:
    """How many windows fit in an extent."""
    return quotient(greatest(n - (size - 1) * dilation - 1 + stride, 0), stride)


def updated(x: Node, update: Node, starts: Sequence[Extent]) -> Node:
    return o.dynamic_update_slice(x, update, _start_indices(starts))


def _start_indices(starts: Sequence[Extent]) -> list[Node]:
    dtypes = {n.dtype for n in starts if isinstance(n, Node)}
    dtype = I32 if dtypes <= {I32} else I64
    return [o.cast(n, dtype) if isinstance(n, Node) else o.constant(n, dtype) for n in starts]


def take(x: Node, indices: Node, axis: int) -> Node:
    """As `numpy.take`, with indices that are in bounds."""
    sizes = o.extents(x)
    sizes[axis], after = 1, range(axis + indices.rank, x.rank - 1 + indices.rank)
    dims = GatherDimensions((*range(axis), *after), (axis,), (), (), (axis,), indices.rank)
    if DYNAMIC not in static_shape(sizes):
        return o.gather(x, indices, dims, static_shape(sizes))
    type = x.type.with_shape([*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]])
    return o.dynamic_gather(x, indices, o.shape_tensor(sizes), type, dims)


# Regions.


def loop(
    more: Callable[..., Node], step: Callable[..., Sequence[Node]], *xs: Node
) -> Sequence[Node]:
    """while more(*xs): xs = step(*xs)"""
    types = [x.type for x in xs]
    return o.while_(xs, region(types, more), region(types, step)).results


def repeat(count: Extent, step: Callable[..., Sequence[Node]], *xs: Node) -> Sequence[Node]:
    """for i in range(count): xs = step(i, *xs)"""
    limit, first = index(count), o.constant(0, I32)
    return loop(
        lambda i, *_: o.compare(i, limit, "LT"), lambda i, *ys: [i + 1, *step(i, *ys)], first, *xs
    )[1:]
