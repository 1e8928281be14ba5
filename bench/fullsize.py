"""Write seven models at their real sizes, with random weights embedded: fullsize.py FOLDER"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

Tensor = Any
rng = np.random.default_rng(0)


def weight(*shape: int, fan: int) -> Tensor:
    return (rng.normal(size=shape) / np.sqrt(fan)).astype("f4")


def conv(
    x: Tensor,
    out: int,
    size: int,
    stride: int = 1,
    groups: int = 1,
    padding: int | None = None,
    last: bool = False,
) -> Tensor:
    """PyTorch's layout, or Keras's if LAST."""
    spatial, channels = x.ndim - 2, x.shape[-1 if last else 1] // groups
    pads = [(size // 2 if padding is None else padding,) * 2] * spatial
    fan = channels * size**spatial
    if last:
        w = weight(*[size] * spatial, channels, out, fan=fan)
        return lax.conv_general_dilated(
            x,
            w,
            [stride] * spatial,
            pads,
            dimension_numbers=("NHWC", "HWIO", "NHWC"),
            feature_group_count=groups,
        )
    return lax.conv_general_dilated(
        x,
        weight(out, channels, *[size] * spatial, fan=fan),
        [stride] * spatial,
        pads,
        feature_group_count=groups,
    )


def batch_norm(x: Tensor, last: bool = False) -> Tensor:
    shape = (-1,) if last else (-1, 1, 1)
    n = x.shape[-1 if last else 1]
    mean, variance = weight(n, fan=100).reshape(shape), 1 + abs(weight(n, fan=100)).reshape(shape)
    return (x - mean) * lax.rsqrt(jnp.asarray(variance) + 1e-5) * (
        1 + weight(n, fan=100).reshape(shape)
    ) + weight(n, fan=100).reshape(shape)


def dense(x: Tensor, out: int) -> Tensor:
    return x @ weight(x.shape[-1], out, fan=x.shape[-1]) + weight(out, fan=100)


def linear(x: Tensor, out: int) -> Tensor:
    """PyTorch keeps the weight transposed."""
    return x @ jnp.asarray(weight(out, x.shape[-1], fan=x.shape[-1])).T + weight(out, fan=100)


def norm(x: Tensor) -> Tensor:
    n = x.shape[-1]
    return (x - x.mean(-1, keepdims=True)) * lax.rsqrt(x.var(-1, keepdims=True) + 1e-5) * (
        1 + weight(n, fan=100)
    ) + weight(n, fan=100)


def block(
    x: Tensor,
    heads: int,
    project: Callable[[Tensor, int], Tensor],
    cache: Sequence[Tensor] | None = None,
) -> Tensor:
    batch, length, width = x.shape
    y = norm(x)
    q, k, v = (project(y, width).reshape(batch, length, heads, -1) for _ in range(3))
    if cache is not None:
        k, v = (
            lax.dynamic_update_slice(old, new, (0, 100, 0, 0))
            for old, new in zip(cache, (k, v), strict=True)
        )
    scores = jax.nn.softmax(jnp.einsum("bqhd,bkhd->bhqk", q, k) / np.float32(np.sqrt(q.shape[-1])))
    x = x + project(jnp.einsum("bhqk,bkhd->bqhd", scores, v).reshape(x.shape), width)
    return x + project(jax.nn.gelu(project(norm(x), 4 * width)), width)


def mobilenet(x: Tensor, last: bool) -> Tensor:
    def unit(x: Tensor, out: int, size: int, stride: int = 1, groups: int = 1) -> Tensor:
        return batch_norm(conv(x, out, size, stride, groups, last=last), last)

    x = jnp.clip(unit(x, 32, 3, 2), 0, 6)
    for grow, out, count, stride in [
        (1, 16, 1, 1),
        (6, 24, 2, 2),
        (6, 32, 3, 2),
        (6, 64, 4, 2),
        (6, 96, 3, 1),
        (6, 160, 3, 2),
        (6, 320, 1, 1),
    ]:
        for index in range(count):
            wide = x.shape[-1 if last else 1] * grow
            y = jnp.clip(unit(x, wide, 1), 0, 6) if grow > 1 else x
            y = unit(jnp.clip(unit(y, wide, 3, 1 if index else stride, wide), 0, 6), out, 1)
            x = x + y if y.shape == x.shape else y
    return dense(jnp.clip(unit(x, 1280, 1), 0, 6).mean((1, 2) if last else (2, 3)), 1000)


def resnet50(x: Tensor) -> Tensor:
    x = jax.nn.relu(batch_norm(conv(x, 64, 7, 2)))
    x = lax.reduce_window(
        x, -np.inf, lax.max, (1, 1, 3, 3), (1, 1, 2, 2), [(0, 0), (0, 0), (1, 1), (1, 1)]
    )
    for width, count, first in [(64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)]:
        for index in range(count):
            stride = 1 if index else first
            y = jax.nn.relu(batch_norm(conv(x, width, 1)))
            y = batch_norm(conv(jax.nn.relu(batch_norm(conv(y, width, 3, stride))), 4 * width, 1))
            x = jax.nn.relu(y + (x if index else batch_norm(conv(x, 4 * width, 1, stride))))
    return linear(x.mean((2, 3)), 1000)


def vit_small(x: Tensor) -> Tensor:
    x = conv(x, 384, 16, 16, padding=0).reshape(1, 384, -1).transpose(0, 2, 1)
    for _ in range(12):
        x = block(x, 6, linear)
    return linear(norm(x)[:, 0], 1000)


def minilm(ids: Tensor) -> Tensor:
    x = jnp.asarray(weight(8000, 384, fan=1))[ids]
    for _ in range(6):
        x = block(x, 12, dense)
    return norm(x).mean(1)


def speech_encoder(x: Tensor) -> Tensor:
    x = jax.nn.gelu(conv(jax.nn.gelu(conv(x, 384, 3)), 384, 3, 2)).transpose(0, 2, 1)
    for _ in range(4):
        x = block(x, 6, linear)
    return norm(x)


def decode_step(x: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    for layer in range(6):
        x = block(x, 12, linear, (keys[layer], values[layer]))
    return linear(norm(x), 8000)


def f32(*shape: int) -> Tensor:
    return np.zeros(shape, "f4")


MODELS: dict[str, Any] = {
    "mobilenet_nchw": (lambda x: mobilenet(x, False), f32(1, 3, 224, 224)),
    "mobilenet_nhwc": (lambda x: mobilenet(x, True), f32(1, 224, 224, 3)),
    "resnet50_nchw": (resnet50, f32(1, 3, 224, 224)),
    "vit_small": (vit_small, f32(1, 3, 224, 224)),
    "minilm": (minilm, np.zeros((1, 128), "i4")),
    "speech_encoder": (speech_encoder, f32(1, 80, 1000)),
    "decode_step": (decode_step, f32(1, 1, 768), f32(6, 1, 128, 12, 64), f32(6, 1, 128, 12, 64)),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, (model, *arguments) in MODELS.items():
        (folder / f"{name}.vhlo").write_bytes(
            jax.export.export(jax.jit(model))(*arguments).mlir_module_serialized
        )
