"""Ops that several families write, with their result types."""

from .tensors import DYNAMIC, Tensor, array


def reshape(b, x, shape):
    return b.op("reshape", [x], x.shaped(shape))


def transpose(b, x, order):
    return b.op("transpose", [x], x.shaped(x.shape[d] for d in order), permutation=array(order))


def broadcast(b, x, shape, dims):
    return b.op("broadcast_in_dim", [x], x.shaped(shape), broadcast_dimensions=array(dims))


def spread(b, x, shape, dims=()):
    """A broadcast to a shape that may be dynamic."""
    if DYNAMIC not in shape:
        return broadcast(b, x, shape, dims)
    operands, type = [x, extents(b, shape)], x.shaped(shape)
    return b.op("dynamic_broadcast_in_dim", operands, type, broadcast_dimensions=array(dims))


def extents(b, shape):
    """A shape as a value."""
    if DYNAMIC not in shape:
        return b.constant(list(shape), Tensor((len(shape),), "i32"))
    source = next(v for v in b.scope.arguments if DYNAMIC in v.shape)
    size = reshape(b, dimension_size(b, source, source.shape.index(DYNAMIC)), [1])
    return concatenate(b, [size if n == DYNAMIC else extents(b, [n]) for n in shape], 0)


def dimension_size(b, x, d):
    return b.op("get_dimension_size", [x], Tensor((), "i32"), dimension=d)


def concatenate(b, xs, d):
    shape = [sum(x.shape[d] for x in xs) if i == d else n for i, n in enumerate(xs[0].shape)]
    return b.op("concatenate", xs, xs[0].shaped(shape), dimension=d)


def slice_(b, x, starts, limits, strides=None):
    strides = strides or [1] * x.rank
    return b.op(
        "slice",
        [x],
        x.shaped(len(range(*bounds)) for bounds in zip(starts, limits, strides, strict=True)),
        start_indices=array(starts),
        limit_indices=array(limits),
        strides=array(strides),
    )


def dilated(n, dilation):
    return n and (n - 1) * dilation + 1


def pad(b, x, filler, low, high, interior=None):
    interior = interior or [0] * x.rank
    shape = [low[d] + dilated(n, interior[d] + 1) + high[d] for d, n in enumerate(x.shape)]
    return b.op(
        "pad",
        [x, filler],
        x.shaped(shape),
        edge_padding_low=array(low),
        edge_padding_high=array(high),
        interior_padding=array(interior),
    )


def iota(b, type, d):
    return b.op("iota", [], type, iota_dimension=d)


def convert(b, x, dtype):
    return b.op("convert", [x], x.typed(dtype))


def compare(b, direction, x, y, **attributes):
    direction = f"#stablehlo<comparison_direction {direction}>"
    return b.op("compare", [x, y], x.typed("i1"), comparison_direction=direction, **attributes)


def select(b, condition, x, y):
    return b.op("select", [condition, x, y], x.type)
