"""Changes of element type, and complex numbers."""

from .. import ops
from ..moves import move
from ..operands import partner, pick, without_nan
from ..tensors import ANY, DTYPES, NUMBER, Tensor, bits, kind, part


@move(5)
def convert(b):
    x = pick(b, dynamic=True)
    dtype = b.choice([d for d in DTYPES if kind(d) in (x.kind if b.chance(0.5) else ANY)])
    y = ops.convert(b, x, dtype)
    y.undo = lambda v: ops.convert(b, v, x.dtype)
    return y


@move(2)
def bitcast(b):
    x = pick(b, NUMBER)
    width = bits(x.dtype)
    shapes = {width: x.shape, width // 2: (*x.shape, 2), width // 4: (*x.shape, 4)}
    if x.rank and x.shape[-1] > 1:
        shapes[width * x.shape[-1]] = x.shape[:-1]
    kinds = "c" if x.kind == "c" else "iuf"
    dtype = b.choice([d for d in DTYPES if kind(d) in kinds and bits(d) in shapes])
    if x.op not in ("", "constant", "bitcast_convert"):
        x = without_nan(b, x)
    y = b.op("bitcast_convert", [x], Tensor(shapes[bits(dtype)], dtype))
    y.undo = lambda v: b.op("bitcast_convert", [v if v is y else without_nan(b, v)], x.type)
    return y


@move(2)
def complex_parts(b):
    x = pick(b, "fc", dynamic=True)
    if x.dtype in ("f32", "f64") and b.chance(0.8):
        return b.op("complex", [x, partner(b, x)], x.typed(f"complex<{x.dtype}>"))
    names = b.shuffled(["real", "imag"])[: b.randint(1, 2)]
    parts = [b.op(name, [x], x.typed(part(x.dtype))) for name in names]
    if len(parts) == 2 and x.kind == "c":
        return b.op("complex", parts, x.type)
    return parts


@move()
def reduce_precision(b):
    exponent, mantissa = b.choice([(5, 10), (8, 7), (8, 23), (11, 52), (4, 3), (5, 2)])
    attributes = {"exponent_bits": f"{exponent} : i32", "mantissa_bits": f"{mantissa} : i32"}
    return b.op("reduce_precision", [pick(b, "f", dynamic=True)], **attributes)
