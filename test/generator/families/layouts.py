"""Regions of ops between views, and elementwise ops on broadcasts."""

from .. import ops
from ..moves import move
from ..operands import like, pick, regrouped, splat
from ..tensors import DYNAMIC, Tensor, array, inverse
from .reductions import monoids


def _view(b, x):
    """A transpose or a reshape of `x`, and what undoes it on values of the same rank."""
    if b.chance(0.5):
        order = b.shuffled(range(x.rank))
        return ops.transpose(b, x, order), lambda v: ops.transpose(b, v, inverse(order))
    y = ops.reshape(b, x, regrouped(b, x.shape))
    return y, lambda v: ops.reshape(b, v, x.shape if v.size == x.size else regrouped(b, v.shape))


def _step(b, x, earlier):
    """An op of the same rank and element type that can change its layout."""
    d = b.randrange(x.rank) if x.rank else None
    match b.choice(["binary"] * 3 + ["reduce", "reduce", "slice", "pad", "join", "reverse"]):
        case "reduce":
            dims = b.subset(range(x.rank))
            kept = [d for d in range(x.rank) if d not in dims]
            inits, body, (dtype,) = monoids(b, [x])
            type = Tensor(tuple(x.shape[d] for d in kept), dtype)
            y = b.op("reduce", [x, *inits], type, [body], dimensions=array(dims))
            y = y if dtype == x.dtype else ops.convert(b, y, x.dtype)
            y = b.op("maximum", [y, like(b, y.type)]) if b.chance(0.3) else y
            return b.op("add", [x, ops.broadcast(b, y, x.shape, kept)])
        case "slice" if x.rank:
            starts = [b.randrange(n) if i == d else 0 for i, n in enumerate(x.shape)]
            strides = [b.choice([1, 2]) if i == d else 1 for i in range(x.rank)]
            return ops.slice_(b, x, starts, x.shape, strides)
        case "pad" if x.rank:
            sizes = [[b.choice([0, 1]) * (i == d) for i in range(x.rank)] for _ in range(3)]
            return ops.pad(b, x, like(b, Tensor((), x.dtype)), *sizes)
        case "join" if x.rank:
            return ops.concatenate(b, [x, b.choice([v for v in earlier if v.type == x.type])], d)
        case "reverse":
            return b.op("reverse", [x], dimensions=array(b.subset(range(x.rank))))
    kin = [v for v in earlier if v.type == x.type]
    other = b.choice(kin) if b.chance(0.5) else like(b, x.type)
    return b.op(b.choice(["subtract", "maximum"]), b.shuffled([x, other]))


@move(3)
def between_views(b):
    x, undo = _view(b, pick(b, "if", rank=b.choice([0, 2, 3]), empty=False))
    values = [x]
    for _ in range(b.randint(1, 4)):
        values.append(_step(b, values[-1], values))
    b.scope.pool += b.subset(values, 0.2)
    return undo(values[-1])


@move(2)
def on_broadcasts(b):
    shape, dtype = b.shape(b.randint(1, 4)), b.dtype("if")

    def spread(dtype):
        if b.chance(0.15):
            return splat(b, b.special(dtype), Tensor(shape, dtype))
        dims = b.shuffled(b.subset(range(len(shape))))
        extents = tuple(shape[d] if b.chance(0.8) else 1 for d in dims)
        return ops.broadcast(b, like(b, Tensor(extents, dtype)), shape, dims)

    x, y = spread(dtype), spread(dtype)
    b.scope.pool += b.subset([x, y], 0.2)
    if b.chance(0.6):
        return b.op("subtract", [x, y])
    return ops.select(b, spread("i1") if b.chance(0.5) else like(b, Tensor((), "i1")), x, y)


@move()
def on_dynamic_broadcasts(b):
    x = pick(b, "if", dynamic=True)
    if DYNAMIC not in x.shape:
        return x
    dims = b.subset(d for d, n in enumerate(x.shape) if n != DYNAMIC)
    source = Tensor(tuple(x.shape[d] for d in dims), x.dtype)
    return b.op("subtract", [ops.spread(b, like(b, source), x.shape, dims) for _ in range(2)])
