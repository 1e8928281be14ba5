"""Finds or makes operands, in the forms that rules look through."""

from math import prod

from . import literals, ops
from .tensors import ANY, DYNAMIC, Tensor, array, inverse, kind

_REPEATABLE = {
    *("transpose", "reshape", "broadcast", "broadcast_in_dim", "slice", "pad", "reverse"),
    *("concatenate", "convert", "negate", "not", "abs", "exponential", "add", "multiply"),
    *("subtract", "maximum", "minimum", "and", "or", "compare", "select", "dot_general"),
}


def pick(b, kinds=ANY, rank=0, dynamic=False, empty=True):
    """A value of one of these kinds and of at least this rank."""

    def suits(v):
        fits = (dynamic or DYNAMIC not in v.shape) and (empty or v.size)
        return v.kind in kinds and v.rank >= rank and fits

    if (x := b.recent(suits)) and b.chance(0.95):
        return x
    shape = b.shape(max(rank, b.choice([0, 1, 1, 2, 2, 2, 3, 3, 3, 4])))
    b.scope.pool.append(x := fresh(b, Tensor(tuple(n or 1 - empty for n in shape), b.dtype(kinds))))
    return x


def fresh(b, type):
    if DYNAMIC in type.shape:
        return ops.spread(b, fresh(b, Tensor((), type.dtype)), type.shape)
    return any_constant(b, type) if b.chance(b.constant_inputs) else b.argument(type)


def any_constant(b, type):
    if DYNAMIC in type.shape or b.chance(0.55):
        return splat(b, b.special(type.dtype), type)
    if type.shape and kind(type.dtype) != "b" and b.chance(0.15):
        return ops.iota(b, type, b.randrange(len(type.shape)))
    specials = b.choice([0, 0.3, 1])
    numbers = [
        b.special(type.dtype) if b.chance(specials) else literals.ordinary(b, type.dtype)
        for _ in range(prod(type.shape))
    ]
    return b.constant(numbers, type)


def splat(b, number, type):
    if DYNAMIC in type.shape or (type.shape and b.chance(0.4)):
        return ops.spread(b, b.scalar(number, type.dtype), type.shape)
    return b.constant(number, type)


def like(b, type):
    """Any value of this type."""
    if b.chance(0.4) and (x := b.recent(lambda v: v.type == type)):
        return x
    if b.chance(0.3):
        return any_constant(b, type)
    return viewed(b, type) if DYNAMIC not in type.shape and b.chance(0.5) else fresh(b, type)


def partner(b, x):
    """A second operand to go with `x`: often itself, its own operand, or made in the same way."""
    if b.chance(0.12):
        return x
    if (own := [v for v in x.operands if v.type == x.type]) and b.chance(0.25):
        return b.choice(own)
    if x.op in _REPEATABLE and b.chance(0.35):
        operands = [v if b.chance(0.4) else like(b, v.type) for v in x.operands]
        if x.op in ("add", "multiply", "maximum", "and", "compare") and b.chance(0.5):
            operands.reverse()
        return b.write(x.op, operands, [x.type], (), x.attributes)[0]
    return splat(b, b.special(x.dtype), x.type) if b.chance(0.3) else like(b, x.type)


def viewed(b, type):
    """A new value of this static type, from an op that its user might absorb."""
    shape, dtype = type

    def source(extents):
        return fresh(b, Tensor(tuple(extents), dtype))

    match b.choice(["transpose", "broadcast"] * 2 + ["reshape", "pad", "convert", "reverse"]):
        case "transpose":
            order = b.shuffled(range(len(shape)))
            return ops.transpose(b, source(shape[d] for d in inverse(order)), order)
        case "broadcast":
            dims = b.subset(range(len(shape)))
            return ops.broadcast(b, source(shape[d] for d in dims), shape, dims)
        case "reshape":
            return ops.reshape(b, source(regrouped(b, shape)), shape)
        case "pad":
            low = [b.randint(0, n // 2) for n in shape]
            high = [b.randint(0, max(n - 1, 0) // 2) for n in shape]
            x = source(n - lo - hi for n, lo, hi in zip(shape, low, high, strict=True))
            return ops.pad(b, x, b.scalar(b.choice([0, 0, b.special(dtype)]), dtype), low, high)
        case "convert":
            return ops.convert(b, fresh(b, Tensor(shape, b.dtype(kind(dtype)))), dtype)
    return b.op("reverse", [source(shape)], dimensions=array(b.subset(range(len(shape)))))


def regrouped(b, shape):
    """Another shape of the same size: with extents merged, split or swapped, or other units."""
    shape = list(shape)
    for _ in range(b.choice([1, 1, 2])):
        d = b.randrange(len(shape) or 1)
        match b.choice(["merge", "merge", "split", "split", "squeeze", "unit", "shuffle", "flat"]):
            case "merge":
                shape[d : d + 2] = [prod(shape[d : d + 2])]
            case "split" if shape and shape[d] and len(shape) < 5:
                factor = b.choice([f for f in range(2, shape[d]) if shape[d] % f == 0] or [1])
                shape[d : d + 1] = [factor, shape[d] // factor]
            case "squeeze":
                shape = [n for n in shape if n != 1]
            case "unit" if len(shape) < 5:
                shape.insert(b.randint(0, len(shape)), 1)
            case "shuffle":
                b.shuffle(shape)
            case "flat":
                shape = [prod(shape)]
    return shape


def coerce(b, x, type):
    """A value of this static type that depends on `x`, if `x` has any element to give."""
    if DYNAMIC in x.shape or not x.size:
        return like(b, type)
    if x.shape != type.shape:
        size = prod(type.shape)
        if x.size != size:
            flat = ops.reshape(b, x, [x.size])
            x = ops.slice_(b, flat, [0], [size if x.size > size else 1])
        if x.size != size:
            x = ops.broadcast(b, x, [size], [0])
        x = ops.reshape(b, x, type.shape)
    return x if x.dtype == type.dtype else ops.convert(b, x, type.dtype)


def without_nan(b, x):
    """For ops that would show a NaN's sign or payload, which a rewrite is free to change."""
    if x.kind not in "fc":
        return x
    return b.op("select", [ops.compare(b, "EQ", x, x), x, splat(b, 1, x.type)], x.type)
