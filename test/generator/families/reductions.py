"""Reductions and sorts."""

from .. import ops
from ..literals import limits
from ..moves import move
from ..operands import like, pick, without_nan
from ..tensors import REAL, Tensor, array, kind, wider

BODIES = {
    "b": ["and", "or", "xor", "maximum", "add"],
    "i": ["add", "add", "multiply", "maximum", "minimum", "and", "or", "xor"],
    "f": ["add", "add", "add", "multiply", "maximum", "maximum", "minimum"],
    "c": ["add", "add", "multiply"],
}
IDEMPOTENT = ("maximum", "minimum", "and", "or")


def accumulator(b, x):
    """The type of a body: sometimes wider than the operand's."""
    return b.choice(wider(x.dtype) or [x.dtype]) if b.chance(0.2) else x.dtype


def combiner(b, dtype, commutative=False):
    """An associative function of two scalars, and its name."""
    if not (commutative or b.commutative) and kind(dtype) in "iu" and b.chance(0.25):
        keeps = b.choice([0, 1])

        def nonzero(*pair):
            is_set = ops.compare(b, "NE", pair[keeps], b.scalar(0, dtype))
            return ops.select(b, is_set, pair[keeps], pair[1 - keeps])

        return nonzero, "first or last nonzero"
    name, order = b.choice(BODIES[kind(dtype).replace("u", "i")]), b.choice([1, 1, 1, -1])
    return lambda *pair: b.op(name, pair[::order]), name


def _init(b, name, dtype):
    # How often the init value is used is left open, which only an idempotent body hides.
    if name in IDEMPOTENT and (b.chance(0.35) or b.finite):
        return like(b, Tensor((), dtype))
    if name in ("maximum", "minimum"):
        return b.scalar(limits(dtype)[name == "minimum"], dtype)
    if name == "and":
        return b.scalar(-1 if kind(dtype) == "i" else limits(dtype)[1], dtype)
    return b.scalar(int(name == "multiply"), dtype)


def monoids(b, xs, commutative=False):
    """The init values, the body and its element types, for reducing each of `xs` by itself."""
    dtypes = [accumulator(b, x) for x in xs]
    chosen = [combiner(b, dtype, commutative) for dtype in dtypes]
    inits = [_init(b, name, x.dtype) for (_, name), x in zip(chosen, xs, strict=True)]

    def body(*scalars):
        return [f(scalars[i], scalars[len(xs) + i]) for i, (f, _) in enumerate(chosen)]

    return inits, b.region([Tensor((), dtype) for dtype in dtypes] * 2, body), dtypes


def _reduce(b, xs, inits, body, dtypes, dims):
    shape = tuple(n for d, n in enumerate(xs[0].shape) if d not in dims)
    types = [Tensor(shape, dtype) for dtype in dtypes]
    return b.emit("reduce", [*xs, *inits], types, [body], dimensions=array(dims))


def some(b, results):
    """Rules that drop a result need one that is unused."""
    return b.subset(results, 0.7) or results[:1]


@move(7)
def reduce(b):
    x = pick(b, rank=b.choice([0, 1, 2, 3]), dynamic=True)
    xs = [x, like(b, x.typed(b.dtype()))] if b.chance(0.15) else [x]
    dims = b.subset(range(x.rank)) or b.sample(range(x.rank), min(x.rank, b.chance(0.7)))
    if b.chance(0.2):
        b.shuffle(dims)
    inits, body, dtypes = monoids(b, xs)
    results = some(b, _reduce(b, xs, inits, body, dtypes, dims))
    kept = [d for d in range(x.rank) if d not in dims]
    results[-1].undo = lambda v: ops.spread(b, v, x.shape, kept)
    if len(xs) == 1 and kept and x.dtype == dtypes[0] and b.chance(0.15):
        return _reduce(b, results, inits, body, dtypes, [b.randrange(len(kept))])
    return results


@move(2)
def argmax(b):
    x = pick(b, "iuf", rank=1)
    d, direction = b.randrange(x.rank), b.choice(["GT", "LT"])
    indices = ops.iota(b, x.typed("i32"), d)
    inits = [b.scalar(limits(x.dtype)[direction == "LT"], x.dtype), b.scalar(0, "i32")]

    def body(p, i, q, j):
        wins = b.op("or", [ops.compare(b, direction, p, q), ops.compare(b, "NE", p, p)])
        ties = b.op("and", [ops.compare(b, "EQ", p, q), ops.compare(b, "LT", i, j)])
        return [ops.select(b, wins, p, q), ops.select(b, b.op("or", [wins, ties]), i, j)]

    region = b.region([init.type for init in inits] * 2, body)
    return some(b, _reduce(b, [x, indices], inits, region, [x.dtype, "i32"], [d])[::-1])


@move(2)
def sort(b):
    x = without_nan(b, pick(b, REAL, rank=1))
    d, direction = b.randrange(x.rank), b.choice(["LT", "GT"])
    payloads = [
        ops.iota(b, x.typed("i32"), d) if b.chance(0.5) else like(b, x.typed(b.dtype()))
        for _ in range(b.choice([0, 1, 1, 2]))
    ]
    key = b.randint(0, len(payloads))
    xs = [*payloads[:key], x, *payloads[key:]]
    comparator = b.region(
        [v.shaped(()) for v in xs for _ in range(2)],
        lambda *scalars: [ops.compare(b, direction, *scalars[2 * key : 2 * key + 2])],
    )
    # Only equal integers with nothing attached cannot be told apart.
    stable = "true" if payloads or x.kind == "f" or b.chance(0.5) else "false"
    dimension = d - x.rank if b.chance(0.2) else d
    types = [v.type for v in xs]
    return some(b, b.emit("sort", xs, types, [comparator], dimension=dimension, is_stable=stable))
