"""Arithmetic, logic, comparisons and selections."""

from .. import literals, ops
from ..moves import move
from ..operands import like, partner, pick, splat, without_nan
from ..tensors import ANY, DYNAMIC, INTEGER, NUMBER, REAL, Tensor, part


def _table(*rows):
    return {name: kinds for names, kinds in rows for name in names.split()}


UNARY = _table(
    ("negate", NUMBER),
    ("abs sign", "ifc"),
    ("not", "biu"),
    ("popcnt count_leading_zeros", INTEGER),
    ("floor ceil round_nearest_even round_nearest_afz is_finite cbrt tan", "f"),
    ("exponential exponential_minus_one log log_plus_one sqrt rsqrt", "fc"),
    ("sine cosine tanh logistic", "fc"),
)
BINARY = _table(
    ("add multiply", ANY),
    ("subtract divide", NUMBER),
    ("maximum minimum", REAL),
    ("remainder power", "iuf"),
    ("and or xor", "biu"),
    ("shift_left shift_right_logical shift_right_arithmetic", INTEGER),
    ("atan2", "f"),
)
COMMON = ("negate", "abs", "not", "sqrt", "add", "multiply", "subtract", "divide")
INVERSES = {"exponential": "log", "log": "exponential", "add": "subtract", "subtract": "add"}
DIRECTIONS = ["EQ", "NE", "LT", "LE", "GT", "GE"]


def _name(b, table, x):
    suited = [name for name, kinds in table.items() if x.kind in kinds]
    if x.op in suited and b.chance(0.3):
        return x.op
    return b.choices(suited, [4 if name in COMMON else 1 for name in suited])[0]


@move(4)
def unary(b):
    x = pick(b, dynamic=True)
    name = _name(b, UNARY, x)
    y = b.op(name, [x], x.typed({"abs": part(x.dtype), "is_finite": "i1"}.get(name, x.dtype)))
    if name in INVERSES:
        y.undo = lambda v: b.op(INVERSES[name], [v])
    return y


@move(8)
def binary(b):
    x = pick(b, dynamic=True)
    name, y = _name(b, BINARY, x), partner(b, x)
    if b.chance(0.35):
        x, y = y, x
    if name in ("divide", "remainder") and x.kind in INTEGER:
        y = _divisor(b, y)
    z = b.op(name, [x, y])
    if name in INVERSES and x.kind != "b":
        z.undo = lambda v: b.op(INVERSES[name], [v, y])
    return z


def _divisor(b, y):
    """Integer division by zero is left to the implementation."""
    safe = splat(b, b.special(y.dtype) or 1, y.type)
    if b.chance(0.7):
        return safe
    return ops.select(b, ops.compare(b, "EQ", y, splat(b, 0, y.type)), safe, y)


def _comparison(b, x, y):
    if b.chance(0.3):
        x, y = y, x
    direction = b.choice(DIRECTIONS[:2] if x.kind == "c" else DIRECTIONS)
    if b.chance(0.5):
        return ops.compare(b, direction, x, y)
    order = {"i": "SIGNED", "u": "UNSIGNED", "b": "UNSIGNED"}.get(x.kind, "FLOAT")
    if x.kind == "f" and b.chance(0.3):
        order = "TOTALORDER"
        x, y = (without_nan(b, v) if v.op not in ("", "constant") else v for v in (x, y))
    return ops.compare(b, direction, x, y, compare_type=f"#stablehlo<comparison_type {order}>")


@move(2)
def compare(b):
    x = pick(b, dynamic=True)
    return _comparison(b, x, partner(b, x))


@move(3)
def select(b):
    x = pick(b, dynamic=True)
    if x.kind == "b" and b.chance(0.7):
        y = like(b, x.typed(b.dtype()))
        return ops.select(b, x, y, partner(b, y))
    y = partner(b, x)
    if x.op == "select" and b.chance(0.6):
        condition = x.operands[0]
    elif b.chance(0.4):
        condition = _comparison(b, x, y)
    else:
        condition = like(b, Tensor(b.choice([x.shape, x.shape, ()]), "i1"))
    if b.chance(0.2):
        condition = b.op("not", [condition])
    return ops.select(b, condition, *b.shuffled([x, y]))


@move()
def clamp(b):
    x = pick(b, REAL, dynamic=True)
    type = x.shaped(b.choice([x.shape, ()]))
    low, high = (
        splat(b, limit, type) if b.chance(0.25) and not b.finite else like(b, type)
        for limit in literals.limits(x.dtype)
    )
    return b.op("clamp", [low, x, high], x.type)


@move()
def chlo(b):
    x = pick(b, "iuf")
    if x.dtype in ("f32", "f64") and DYNAMIC not in x.shape and b.chance(0.6):
        return b.op(f"chlo.{b.choice(['erf', 'square', 'sinh', 'atan', 'asinh', 'tan'])}", [x])
    y = like(b, x.shaped(x.shape[b.randint(0, x.rank) :] if b.chance(0.3) else x.shape))
    return b.op(f"chlo.broadcast_{b.choice(['add', 'multiply', 'subtract', 'maximum'])}", [x, y])
