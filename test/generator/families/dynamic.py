"""Dynamic dimensions, and the `dynamic_*` ops with shapes that are known."""

from .. import ops
from ..moves import move
from ..operands import like, partner, pick, regrouped
from ..tensors import DYNAMIC, Tensor, array
from .slices import window


def _dynamic(b):
    if (x := b.recent(lambda v: DYNAMIC in v.shape)) and b.chance(0.85):
        return x
    # Always the first dimension, which the checker gives one size in every argument.
    return b.argument(Tensor((DYNAMIC, *(n or 1 for n in b.shape(b.randint(0, 3)))), b.dtype()))


@move(3)
def dynamic_value(b):
    x = _dynamic(b)
    static = [d for d, n in enumerate(x.shape) if n != DYNAMIC]
    match b.choice(["transpose", "broadcast", "reshape", "concatenate", "iota", "size", "add"]):
        case "transpose":
            return ops.transpose(b, x, b.shuffled(range(x.rank)))
        case "broadcast":
            return ops.spread(b, x, (*x.shape, b.extent(3)), range(x.rank))
        case "reshape":
            d = x.shape.index(DYNAMIC)
            shape = (*x.shape[: d + 1], *regrouped(b, x.shape[d + 1 :]))
            return b.op("dynamic_reshape", [x, ops.extents(b, shape)], x.shaped(shape))
        case "concatenate" if static:
            return ops.concatenate(b, [x, partner(b, x)], b.choice(static))
        case "iota":
            operands, d = [ops.extents(b, x.shape)], b.randrange(x.rank)
            return b.op("dynamic_iota", operands, x.typed("i32"), iota_dimension=d)
        case "size":
            return ops.dimension_size(b, x, b.randrange(x.rank))
    return b.op("add", [x, partner(b, x)])


@move(2)
def known_shape(b):
    x = pick(b, rank=1, empty=False)
    match b.choice(["reshape", "broadcast", "iota", "slice", "pad", "size"]):
        case "reshape":
            shape = regrouped(b, x.shape) or [1]
            return b.op("dynamic_reshape", [x, ops.extents(b, shape)], x.shaped(shape))
        case "broadcast":
            shape, dims = (2, *x.shape), array(range(1, x.rank + 1))
            operands, type = [x, ops.extents(b, shape)], x.shaped(shape)
            return b.op("dynamic_broadcast_in_dim", operands, type, broadcast_dimensions=dims)
        case "iota":
            operands, d = [ops.extents(b, x.shape)], b.randrange(x.rank)
            return b.op("dynamic_iota", operands, x.typed("i32"), iota_dimension=d)
        case "slice":
            bounds = window(b, x)
            type = x.shaped(len(range(*row)) for row in zip(*bounds, strict=True))
            return b.op("real_dynamic_slice", [x, *(ops.extents(b, row) for row in bounds)], type)
        case "pad":
            rows = [[b.choice([0, 0, 1]) for _ in x.shape] for _ in range(3)]
            shape = [
                low + ops.dilated(n, interior + 1) + high
                for n, low, high, interior in zip(x.shape, *rows, strict=True)
            ]
            operands = [x, like(b, x.shaped(())), *(ops.extents(b, row) for row in rows)]
            return b.op("dynamic_pad", operands, x.shaped(shape))
    return ops.dimension_size(b, x, b.randrange(x.rank))
