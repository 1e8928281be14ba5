"""Ops that stand for a whole algorithm, and which a compiler has its own code for."""

from .. import ops
from ..moves import move
from ..operands import like, pick, without_nan
from ..tensors import REAL, Tensor, array, part
from .reductions import combiner, some


def _finite(b, dtypes):
    """An argument, since each algorithm spreads the infinities of a constant in its own way."""
    return b.argument(pick(b, rank=1, empty=False).typed(b.choice(dtypes)))


@move()
def fft(b):
    x = _finite(b, ["f32", "f64", "complex<f32>", "complex<f64>"])
    lengths, (*rest, last) = list(x.shape[-b.randint(1, min(x.rank, 2)) :]), x.shape
    kind = "RFFT" if x.kind == "f" else b.choice(["FFT", "IFFT"])
    type = Tensor((*rest, last // 2 + 1 if kind == "RFFT" else last), f"complex<{part(x.dtype)}>")
    attributes = {"fft_length": array(lengths)}
    y = b.op("fft", [x], type, fft_type=f"#stablehlo<fft_type {kind}>", **attributes)
    if kind == "RFFT" and b.chance(0.5):
        return b.op("fft", [y], x.type, fft_type="#stablehlo<fft_type IRFFT>", **attributes)
    return y


@move()
def batch_norm(b):
    x = _finite(b, ["f32", "f64"])
    d = b.randrange(x.rank)
    scale, offset, mean, root = (b.argument(x.shaped([x.shape[d]])) for _ in range(4))
    attributes = {"epsilon": "0.125 : f32", "feature_index": d}
    three, variance = [x.type, scale.type, scale.type], b.op("multiply", [root, root])
    match b.choice(["inference", "training", "grad"]):
        case "training":
            return some(b, b.emit("batch_norm_training", [x, scale, offset], three, **attributes))
        case "grad":
            operands = [x, scale, mean, variance, b.argument(x.type)]
            return some(b, b.emit("batch_norm_grad", operands, three, **attributes))
    return b.op("batch_norm_inference", [x, scale, offset, mean, variance], **attributes)


@move(2)
def top_k(b):
    x = without_nan(b, pick(b, "iuf", rank=1, empty=False))
    shape = (*x.shape[:-1], b.randint(1, x.shape[-1]))
    results = b.emit("chlo.top_k", [x], [x.shaped(shape), Tensor(shape, "i32")], k=shape[-1])
    if b.chance(0.3):
        starts = [b.randrange(n) for n in shape]
        return [ops.slice_(b, result, starts, shape) for result in results]
    return some(b, results)


@move()
def map_(b):
    x = pick(b, REAL)
    combine = combiner(b, x.dtype)[0]
    body = b.region([x.shaped(())] * 2, lambda p, q: [combine(p, q)])
    return b.op("map", [x, like(b, x.type)], x.type, [body], dimensions=array(range(x.rank)))


@move()
def einsum(b):
    x = pick(b, "iuf", rank=1)
    labels, n = "abcdefgh"[: x.rank], b.extent(3)
    config = f'"{labels},z{labels[-1]}->z{labels[:-1]}"'
    operands = [x, like(b, x.shaped([n, x.shape[-1]]))]
    return b.op("einsum", operands, x.shaped([n, *x.shape[:-1]]), einsum_config=config)
