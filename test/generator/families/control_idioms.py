"""What the rules on loops, branches and functions look for, and random moves seldom make."""

from .. import ops
from ..moves import move
from ..operands import like, pick
from ..tensors import Tensor
from .calls import _define, _function
from .control import COUNTER, computed
from .reductions import some

PREDICATE = Tensor((), "i1")


@move(nests=True)
def boolean_branch(b):
    x, pred = pick(b), like(b, PREDICATE)
    y, shares = like(b, x.type), b.chance(0.5)
    if b.chance(0.4):
        pred = b.op("not", [pred])
    count = b.choice([1, 1, 2, 3])

    def body():
        start = b.op("add", [x, y]) if shares else b.choice([x, y])
        value = start if b.chance(0.5) else computed(b, start, x.type)
        return [value if b.chance(0.7) else x for _ in range(count)]

    regions = [b.region([], body, plain=False) for _ in range(2)]
    op, selector = ("if", pred) if b.chance(0.4) else ("case", b.op("convert", [pred], COUNTER))
    return some(b, b.emit(op, [selector], [x.type] * count, regions))


@move(nests=True)
def twin_carries(b):
    """A loop that counts either way, whose values start equal and may stay so."""
    x, step, start = pick(b), b.choice([1, 2, -1, -2]), b.randint(-2, 2)
    y, limit = like(b, x.type), b.scalar(start + step * b.randint(0, 4), "i32")
    direction = b.choice(["NE", *(["LT", "LE"] if step > 0 else ["GT", "GE"])])
    inits = [b.scalar(start, "i32"), x, x, b.choice([x, y])]

    def following(value, values):
        other = b.choice([*values, y])
        return other if b.chance(0.3) else b.op("add", [value, b.choice([y, y, other])])

    def body(i, *values):
        return [b.op("add", [i, b.scalar(step, "i32")]), *(following(v, values) for v in values)]

    types = [init.type for init in inits]
    cond = b.region(types, lambda i, *_: [ops.compare(b, direction, i, limit)])
    return some(b, b.emit("while", inits, types, [cond, b.region(types, body, plain=False)])[::-1])


@move(nests=True)
def kept_call(b):
    """Calls that are not inlined, so that their function's signature can be trimmed."""
    x = pick(b)
    text, arguments, results = _function(b, x)
    name = _define(b, text.replace(" {\n", " attributes {no_inline} {\n", 1))
    values = []
    for first in (x, like(b, x.type))[: b.randint(1, 2)]:
        operands = [first, *(like(b, argument.type) for argument in arguments[1:])]
        values += some(b, b.emit("func.call", operands, [r.type for r in results], callee=name))
    return values
