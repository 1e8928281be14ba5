"""Dots and convolutions, among the ops that they can absorb."""

from .. import ops
from ..moves import move
from ..operands import any_constant, like, pick, regrouped, viewed
from ..tensors import NUMBER, Tensor, array, commas, struct, wider
from .windows import any_window, column, padding


def _operand(b, type):
    return viewed(b, type) if b.chance(0.5) else like(b, type)


def _result(b, x, shape):
    promoted = b.choice(wider(x.dtype) or [x.dtype])
    return Tensor(tuple(shape), promoted if b.chance(0.15) else x.dtype)


def _followed(b, y):
    match b.choice(["transpose", "transpose", "reshape", "scale", "", "", ""]):
        case "transpose":
            return ops.transpose(b, y, b.shuffled(range(y.rank)))
        case "reshape":
            return ops.reshape(b, y, regrouped(b, y.shape))
        case "scale" if y.rank:
            d = b.randrange(y.rank)
            scale = ops.broadcast(b, any_constant(b, y.shaped([y.shape[d]])), y.shape, [d])
            return b.op(b.choice(["multiply", "add"]), [y, scale])
    return y


@move(5)
def dot_general(b):
    x = pick(b, NUMBER, rank=b.choice([0, 1, 2, 2]))
    dims = b.shuffled(range(x.rank))
    contracted, dims = dims[: (n := b.choice([0, 1, 1, 1, 1, 2]))], dims[n:]
    batch = dims[: b.choice([0, 0, 1, 1, 2])]
    axes = b.shuffled([*contracted, *batch, *[None] * b.choice([0, 1, 1, 1, 2])])
    y = _operand(b, x.shaped(b.extent(3) if d is None else x.shape[d] for d in axes))
    sides = [
        (x, batch, contracted),
        (y, *([axes.index(d) for d in p] for p in (batch, contracted))),
    ]
    b.shuffle(sides)
    shape = [x.shape[d] for d in batch]
    shape += [n for v, p, q in sides for d, n in enumerate(v.shape) if d not in p + q]
    operands, batches, contractions = zip(*sides, strict=True)
    attributes = {
        "dot_dimension_numbers": struct(
            "dot",
            lhs_batching_dimensions=batches[0],
            rhs_batching_dimensions=batches[1],
            lhs_contracting_dimensions=contractions[0],
            rhs_contracting_dimensions=contractions[1],
        )
    }
    if b.chance(0.2):
        precisions = b.shuffled(["DEFAULT", "HIGHEST"])
        attributes["precision_config"] = (
            f"[{commas(f'#stablehlo<precision {p}>' for p in precisions)}]"
        )
    return _followed(b, b.op("dot_general", operands, _result(b, x, shape), **attributes))


@move()
def dot(b):
    x = pick(b, NUMBER, rank=1)
    if x.rank > 2:
        x = ops.reshape(b, x, [x.size])
    y = _operand(b, x.shaped([x.shape[-1], *b.shape(b.randint(0, 1))]))
    return _followed(b, b.op("dot", [x, y], x.shaped(x.shape[:-1] + y.shape[1:])))


@move(3)
def convolution(b):
    x = pick(b, "iuf", rank=3, empty=False)
    if x.rank > 4 or x.size > 36 or b.chance(0.4):
        x = _operand(b, x.shaped(b.randint(1, 3) for _ in range(b.choice([2, 3, 3, 4]))))
    spatial = list(range(x.rank - 2))
    lhs, rhs, out = (b.shuffled([*labels, *spatial]) for labels in ("bf", "io", "bf"))
    extent = dict(zip(lhs, x.shape, strict=True))
    windows = [any_window(b, extent[d]) for d in spatial]
    groups = {"f": 1, "b": 1}
    if b.chance(0.35):
        label = b.choice("ffb")
        groups[label] = b.choice([n for n in range(1, 5) if extent[label] % n == 0][-2:])
    features = groups["f"] * groups["b"] * b.randint(1, 2)
    kernel = {"i": extent["f"] // groups["f"], "o": features}
    result = {"b": extent["b"] // groups["b"], "f": features}
    for d, window in enumerate(windows):
        kernel[d], result[d] = window.size, window.count(extent[d])
    y = b.op(
        "convolution",
        [x, _operand(b, x.shaped(kernel[label] for label in rhs))],
        _result(b, x, (result[label] for label in out)),
        dimension_numbers=f"#stablehlo.conv<[{commas(lhs)}]x[{commas(rhs)}]->[{commas(out)}]>",
        window_strides=column(windows, "stride"),
        padding=padding(windows),
        lhs_dilation=column(windows, "base_dilation"),
        rhs_dilation=column(windows, "dilation"),
        window_reversal=array([str(b.chance(0.15)).lower() for _ in windows], "i1"),
        feature_group_count=groups["f"],
        batch_group_count=groups["b"],
    )
    return _followed(b, y)
