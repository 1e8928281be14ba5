"""Export a small Flax vision transformer as StableHLO.

    pip install flax
    python examples/export_model.py > examples/transformer.mlir

The weights are arguments, so the file holds only the program. `transformer.mlir` was made with
jax 0.10.2 and flax 0.12.8.
"""

from functools import partial

import jax
import jax.numpy as jnp
from flax import linen as nn

IMAGES = (2, 16, 16, 3)  # batch, height, width, channels
PATCH = 4
WIDTH = 32
HEADS = 4
BLOCKS = 2
CLASSES = 10


@partial(jax.lax.composite, name="example.gelu")
def gelu(x: jax.Array) -> jax.Array:
    return jax.nn.gelu(x)


@partial(jax.lax.composite, name="example.standardize")
def standardize(x: jax.Array, *, epsilon: float) -> jax.Array:
    return (x - x.mean(-1, keepdims=True)) * jax.lax.rsqrt(x.var(-1, keepdims=True) + epsilon)


@partial(jax.lax.composite, name="example.layer_norm", version=1)
def layer_norm(x: jax.Array, scale: jax.Array, bias: jax.Array, *, epsilon: float) -> jax.Array:
    standardized: jax.Array = standardize(x, epsilon=epsilon)
    return standardized * scale + bias


class LayerNorm(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        scale = self.param("scale", nn.initializers.ones, (WIDTH,))
        bias = self.param("bias", nn.initializers.zeros, (WIDTH,))
        normalized: jax.Array = layer_norm(x, scale, bias, epsilon=1e-5)
        return normalized


class Attention(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        batch, tokens, _ = x.shape
        qkv = nn.Dense(3 * WIDTH, use_bias=False)(x).reshape(batch, tokens, 3, HEADS, -1)
        query, key, value = qkv.transpose(2, 0, 3, 1, 4)
        weights = nn.softmax(query @ key.swapaxes(-1, -2) * (WIDTH // HEADS) ** -0.5)
        return nn.Dense(WIDTH)((weights @ value).swapaxes(1, 2).reshape(x.shape))


class Block(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        x += Attention()(LayerNorm()(x))
        return x + nn.Dense(WIDTH)(gelu(nn.Dense(4 * WIDTH)(LayerNorm()(x))))


class Classifier(nn.Module):
    @nn.compact
    def __call__(self, images: jax.Array) -> tuple[jax.Array, jax.Array]:
        """Return each image's log-probabilities and its likeliest class."""
        batch, height, width, channels = images.shape
        grid = images.reshape(batch, height // PATCH, PATCH, width // PATCH, PATCH, channels)
        patches = grid.swapaxes(2, 3).reshape(batch, -1, PATCH * PATCH, channels)
        pixels = patches.astype(jnp.float32) / 255
        pixels -= pixels.mean((1, 2), keepdims=True)

        x = nn.Dense(WIDTH)(pixels.reshape(*patches.shape[:2], -1))
        x += self.param("positions", nn.initializers.normal(0.02), x.shape[1:])
        for _ in range(BLOCKS):
            x = Block()(x)
        logits = nn.Dense(CLASSES)(x.mean(1))
        return nn.log_softmax(logits), logits.argmax(-1)


if __name__ == "__main__":
    model = Classifier()
    images = jnp.zeros(IMAGES, jnp.uint8)
    weights = jax.eval_shape(model.init, jax.random.key(0), images)
    print(jax.jit(model.apply).lower(weights, images).as_text(), end="")
