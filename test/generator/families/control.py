"""Loops, branches, tuples and barriers."""

from .. import ops
from ..moves import advance, move
from ..operands import any_constant, coerce, fresh, like, pick
from ..tensors import Tensor, types
from .reductions import some

COUNTER = Tensor((), "i32")


def computed(b, source, type):
    """A value of this type, a few moves away from `source`."""
    b.scope.pool.append(source)
    for _ in range(b.randint(1, 2)):
        source = advance(b)[-1]
    return coerce(b, source, type)


def _inputs(b):
    x = pick(b)
    return [x, *(like(b, b.choice([x.type, x.shaped(())])) for _ in range(b.randint(0, 2)))]


@move(2, nests=True)
def while_(b):
    inits = _inputs(b)
    start, trips = b.choice([0, 0, 1, -1]), b.choice([0, 1, 2, 2, 3])
    if b.chance(0.25):
        bounds = b.scalar(0, "i32"), fresh(b, COUNTER), b.scalar(3, "i32")
        limit = b.op("clamp", bounds)
    else:
        limit = b.scalar(start + trips, "i32") if b.chance(0.5) else None
    place = b.randint(0, len(inits))
    inits.insert(place, b.scalar(start, "i32"))

    def condition(*carried):
        return [ops.compare(b, "LT", carried[place], limit or b.scalar(start + trips, "i32"))]

    def following(value, init, carried):
        match b.choice(["same", "init", "constant", "other", "invariant", *["computed"] * 4]):
            case "same":
                return value
            case "init":
                return init
            case "constant":
                return any_constant(b, value.type)
            case "other":
                return b.choice([other for other in carried if other.type == value.type])
            case "invariant":
                return b.op("add", [value, computed(b, init, value.type)])
        return computed(b, value, value.type)

    def body(*carried):
        b.scope.pool += carried
        return [
            b.op("add", [value, b.scalar(1, "i32")])
            if i == place
            else following(value, init, carried)
            for i, (value, init) in enumerate(zip(carried, inits, strict=True))
        ]

    carried_types = [init.type for init in inits]
    regions = [b.region(carried_types, condition), b.region(carried_types, body, plain=False)]
    return some(b, b.emit("while", inits, carried_types, regions)[::-1])


@move(2, nests=True)
def branch(b):
    xs, is_if = _inputs(b), b.chance(0.5)
    type = Tensor((), "i1" if is_if else "i32")
    if b.chance(0.5):
        selector = b.scalar(b.randint(0, 1) if is_if else b.randint(-1, 3), type.dtype)
    else:
        selector = like(b, type)

    def body():
        return [x if b.chance(0.35) else computed(b, x, x.type) for x in xs]

    regions = [b.region([], body, plain=False) for _ in range(2 if is_if else b.randint(1, 3))]
    if b.chance(0.1):
        regions = regions[:1] * len(regions)
    return some(b, b.emit("if" if is_if else "case", [selector], [x.type for x in xs], regions))


@move()
def tuples(b):
    def pack(members):
        return b.op("tuple", members, f"tuple<{types(members)}>")

    def member(whole, members, i):
        return b.op("get_tuple_element", [whole], members[i].type, index=f"{i} : i32")

    xs = _inputs(b)
    whole = pack(xs)
    if b.chance(0.3):
        outer = [xs[0], whole]
        whole = member(pack(outer), outer, 1)
    if b.chance(0.3):
        whole = pack([member(whole, xs, i) for i in range(len(xs))])
    return [member(whole, xs, i) for i in some(b, list(range(len(xs))))]


@move()
def optimization_barrier(b):
    xs = _inputs(b)
    return some(b, b.emit("optimization_barrier", xs, [x.type for x in xs]))
