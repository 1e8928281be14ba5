"""Tensors built and taken apart piece by piece, in the idioms that front ends use."""

from .. import ops
from ..moves import move
from ..operands import fresh, like, pick, regrouped, splat, viewed
from ..tensors import Tensor, array, replaced, struct
from .slices import window


@move(3)
def slice_of_view(b):
    x = pick(b, rank=1, empty=False)
    y = viewed(b, x.type)
    if b.chance(0.3):
        y = b.op("maximum", [y, splat(b, b.special(x.dtype), x.type)])
    part = ops.slice_(b, y, *window(b, y))
    part = ops.reshape(b, part, regrouped(b, part.shape)) if b.chance(0.5) else part
    return [y, part] if b.chance(0.3) else part


@move(3)
def slice_of_layer(b):
    """Several ops that exist only for the one slice."""
    x = pick(b, "i", rank=2, empty=False)
    n, last = x.shape[-1], x.rank - 1
    numbers = struct("dot", lhs_contracting_dimensions=[last], rhs_contracting_dimensions=[0])
    y = b.op("dot_general", [x, fresh(b, x.shaped([n, n]))], dot_dimension_numbers=numbers)
    body = b.region([x.shaped(())] * 2, lambda p, q: [b.op("add", [p, q])])
    operands, type = [y, b.scalar(0, x.dtype)], x.shaped(x.shape[:-1])
    total = b.op("reduce", operands, type, [body], dimensions=array([last]))
    spread = ops.broadcast(b, total, x.shape, range(last)) if b.chance(0.7) else viewed(b, x.type)
    z = b.op("subtract", [y, spread])
    return ops.slice_(b, z, *window(b, z))


@move(3)
def join_alike(b):
    x = pick(b, "if", rank=1, empty=False)
    d, order = b.randrange(x.rank), b.shuffled(range(x.rank))
    xs = [x, *(fresh(b, x.type) for _ in range(b.randint(1, 2)))]
    shape = regrouped(b, x.shape) or [1]
    match b.choice(["reshape", "transpose", "broadcast", "negate", "add", "nest"]):
        case "reshape":
            xs, d = [ops.reshape(b, v, shape) for v in xs], b.randrange(len(shape))
        case "transpose":
            xs = [ops.transpose(b, v, order) for v in xs]
        case "broadcast":
            xs = [ops.broadcast(b, v, (*x.shape, 2), range(x.rank)) for v in xs]
        case "negate":
            xs = [b.op("negate", [v]) for v in xs]
        case "add":
            offset = splat(b, b.special(x.dtype), x.type)
            xs = [b.op("add", [v, offset]) for v in xs]
        case "nest":
            xs = [ops.concatenate(b, xs, d), x]
    return ops.concatenate(b, xs, d)


@move()
def pad_twice(b):
    x = pick(b, rank=1, empty=False)
    filler = like(b, x.shaped(()))
    for _ in range(2):
        low, high = ([b.choice([0, 0, 1, -1]) for _ in x.shape] for _ in range(2))
        high = [max(h, 1 - n - lo) for n, lo, h in zip(x.shape, low, high, strict=True)]
        x = ops.pad(b, x, filler, low, high, replaced([0] * x.rank, 0, b.randint(0, 1)))
    return x


def _indices(b, extent):
    """A column of distinct indices: evenly spaced, or one that is clamped at run time."""
    if b.chance(0.4):
        low, high = b.scalar(b.choice([0, 0, -1]), "i32"), b.scalar(extent - b.randint(0, 1), "i32")
        index = b.argument(Tensor((), "i32"))
        column = ops.reshape(b, b.op("clamp", [low, index, high]), [1])
    else:
        numbers = list(range(b.randrange(extent), extent + b.chance(0.2), b.randint(1, 2)))
        column = b.constant(b.choice([numbers, numbers[::-1]]), Tensor((len(numbers),), "i32"))
    return ops.reshape(b, column, [column.size, 1])


@move(2)
def take_along(b):
    x = pick(b, rank=1, empty=False)
    d = b.randrange(x.rank)
    indices = _indices(b, x.shape[d])
    numbers = struct(
        "gather",
        offset_dims=[e for e in range(x.rank) if e != d],
        collapsed_slice_dims=[d],
        start_index_map=[d],
        index_vector_dim=1,
    )
    type, sizes = x.shaped(replaced(x.shape, d, indices.size)), array(replaced(x.shape, d, 1))
    return b.op("gather", [x, indices], type, dimension_numbers=numbers, slice_sizes=sizes)


@move(3)
def put_along(b):
    x = pick(b, "if", rank=1, empty=False)
    x = splat(b, b.special(x.dtype), x.type) if b.chance(0.3) else x
    d, adds = b.randrange(x.rank), b.chance(0.3)
    indices = _indices(b, x.shape[d])
    update = like(b, x.shaped(replaced(x.shape, d, indices.size)))
    numbers = struct(
        "scatter",
        update_window_dims=[e for e in range(x.rank) if e != d],
        inserted_window_dims=[d],
        scatter_dims_to_operand_dims=[d],
        index_vector_dim=1,
    )
    body = b.region([x.shaped(())] * 2, lambda old, new: [b.op("add", [old, new]) if adds else new])
    return b.op("scatter", [x, indices, update], regions=[body], scatter_dimension_numbers=numbers)
