"""Dots, convolutions and reductions inside whole chains of the ops that they absorb."""

from math import prod

from .. import ops
from ..literals import ordinary
from ..moves import move
from ..operands import fresh, like, pick, splat
from ..tensors import Tensor, array, inverse, struct
from .reductions import monoids
from .windows import Window, any_window, column, padding


def _grouped(b, factors):
    """A shape of neighbouring factors multiplied together, perhaps with a unit dimension."""
    shape = []
    for n in factors:
        shape.append(n * shape.pop() if shape and b.chance(0.4) else n)
    if b.chance(0.25):
        shape.insert(b.randint(0, len(shape)), 1)
    return shape


def _assembled(b, dtype, groups):
    """A value with a dimension for each group of factors, from some of them in another order."""
    factors = [n for group in groups for n in group]
    places = b.subset(range(len(factors)), b.choice([1, 1, 0.7]))
    places = b.shuffled(places) if b.chance(0.6) else places
    source = [factors[d] for d in places]
    x = ops.reshape(b, fresh(b, Tensor(tuple(_grouped(b, source)), dtype)), source)
    return ops.reshape(b, ops.broadcast(b, x, factors, places), map(prod, groups))


def _scattered(b, y, groups):
    factors = [n for group in groups for n in group]
    y = ops.reshape(b, y, factors)
    if b.chance(0.6):
        y = ops.transpose(b, y, b.shuffled(range(y.rank)))
    return ops.reshape(b, y, _grouped(b, y.shape))


def _group(b):
    return [b.choice([2, 2, 3]) for _ in range(b.choice([0, 1, 1, 2]))]


def _dot(b, x, y, shape, contracted, batches=([], [])):
    numbers = struct(
        "dot",
        lhs_batching_dimensions=batches[0],
        rhs_batching_dimensions=batches[1],
        lhs_contracting_dimensions=contracted[0],
        rhs_contracting_dimensions=contracted[1],
    )
    return b.op("dot_general", [x, y], x.shaped(shape), dot_dimension_numbers=numbers)


@move(3)
def flattened_dot(b):
    dtype = b.dtype("iuf")
    batch, rows, inner, columns = (_group(b) for _ in range(4))
    if prod(batch + rows + inner + columns) > 150:
        batch = columns = []
    x, y = _assembled(b, dtype, [batch, rows, inner]), _assembled(b, dtype, [batch, inner, columns])
    shape = [prod(group) for group in (batch, rows, columns)]
    product = _dot(b, x, y, shape, ([2], [1]), ([0], [0]))
    if b.chance(0.15):
        return [product, _dot(b, y, x, [shape[0], *shape[:0:-1]], ([1], [2]), ([0], [0]))]
    return _scattered(b, product, [batch, rows, columns])


def _reduce(b, x, dims, init, body, dtype):
    shape = tuple(n for d, n in enumerate(x.shape) if d not in dims)
    return b.op("reduce", [x, init], Tensor(shape, dtype), [body], dimensions=array(dims))


@move(2)
def flattened_reduce(b):
    groups = [_group(b), _group(b), _group(b)[:1]]
    x, dims = _assembled(b, b.dtype(), groups), b.subset(range(3))
    (init,), body, (dtype,) = monoids(b, [x])
    y = _reduce(b, x, dims, init, body, dtype)
    return _scattered(b, y, [group for d, group in enumerate(groups) if d not in dims])


def _padded(b, x, fill, dims):
    low, high, interior = (
        [b.choice(amounts) * (d in dims) for d in range(x.rank)]
        for amounts in ([0, 1, 1, -1], [1, 2], [0, 0, 1])
    )
    return ops.pad(b, x, fill, low, high, interior)


@move()
def padded_reduce(b):
    x = pick(b, rank=1, empty=False)
    (init,), body, (dtype,) = monoids(b, [x])
    d = b.randrange(x.rank)
    x = _padded(b, x, init, [d]) if b.chance(0.6) else b.op("reverse", [x], dimensions=array([d]))
    return _reduce(b, x, b.subset(range(x.rank), 0.7), init, body, dtype)


@move()
def pool(b):
    x = like(b, Tensor((b.randint(1, 3), b.randint(2, 3), 2), b.dtype()))
    (init,), body, (dtype,) = monoids(b, [x])
    order, is_padded = b.shuffled(range(3)), b.chance(0.5)
    x = _padded(b, x, init, order[:1]) if is_padded else ops.transpose(b, x, order)
    windows = [any_window(b, n) if b.chance(0.7) else Window() for n in x.shape]
    y = b.op(
        "reduce_window",
        [x, init],
        Tensor(tuple(map(Window.count, windows, x.shape)), dtype),
        [body],
        window_dimensions=column(windows, "size"),
        window_strides=column(windows, "stride"),
        base_dilations=column(windows, "base_dilation"),
        window_dilations=column(windows, "dilation"),
        padding=padding(windows),
    )
    return y if is_padded else ops.transpose(b, y, inverse(order))


def _weights(b, type):
    return b.constant([ordinary(b, type.dtype) for _ in range(prod(type.shape))], type)


def _scaled(b, x, op="multiply"):
    if b.chance(0.5):
        return b.op(op, [x, splat(b, b.choice([2, -3, 5]), x.type)])
    d = b.randrange(x.rank)
    return b.op(op, [x, ops.broadcast(b, _weights(b, x.shaped([x.shape[d]])), x.shape, [d])])


def _convolution(b, x):
    x = _padded(b, x, b.scalar(b.choice([0.0, 0.0, -0.0]), x.dtype), [2]) if b.chance(0.5) else x
    window, groups = any_window(b, x.shape[2]), b.choice([1, 1, 2])
    w = _weights(b, x.shaped([2, 2 // groups, window.size]))
    return b.op(
        "convolution",
        [x, b.op("reverse", [w], dimensions=array([2])) if b.chance(0.3) else w],
        x.shaped([x.shape[0], 2, window.count(x.shape[2])]),
        dimension_numbers="#stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>",
        window_strides=column([window], "stride"),
        padding=padding([window]),
        lhs_dilation=column([window], "base_dilation"),
        rhs_dilation=column([window], "dilation"),
        window_reversal=array([b.choice(["false", "true"])], "i1"),
        feature_group_count=groups,
        batch_group_count=1,
    )


@move(3)
def scaled_layer(b):
    x = fresh(b, Tensor((2, 2, b.randint(2, 3)), b.choice(["f32", "f64"])))
    x = _scaled(b, x) if b.chance(0.4) else x
    if b.chance(0.5):
        y = _convolution(b, x)
    else:
        type = x.shaped([2, x.shape[2], 2])
        w = _weights(b, type) if b.chance(0.6) else _scaled(b, fresh(b, type))
        y = _dot(b, x, w, [2, 2, 2], ([2], [1]), ([0], [0]))
    for _ in range(b.randint(0, 2)):
        y = _scaled(b, y, b.choice(["add", "subtract"]))
    return _scaled(b, y, b.choice(["multiply", "multiply", "divide"]))


@move()
def scaled_sum(b):
    x = fresh(b, Tensor((2, b.randint(1, 3)), b.choice(["f32", "i32"])))
    match b.choice(["negate", "scale", "copy"]):
        case "negate":
            x = b.op("negate", [x])
        case "scale":
            x = _scaled(b, x)
        case "copy":
            x = ops.broadcast(b, x, [3, *x.shape], [1, 2])
    body = b.region([x.shaped(())] * 2, lambda *pair: [b.op("add", pair)])
    return _reduce(b, x, [0, *b.subset([1])], b.scalar(0, x.dtype), body, x.dtype)
