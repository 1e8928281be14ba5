"""A small BERT in JAX, with the faults that a weak check passes."""

import jax
import jax.numpy as jnp

WIDTH, WORDS, LENGTH = 32, 50, 8


def _norm(x, gain, bias, epsilon=1e-5):
    y = x.astype(jnp.float32)
    y = (y - y.mean(-1, keepdims=True)) * jax.lax.rsqrt(y.var(-1, keepdims=True) + epsilon)
    return y.astype(x.dtype) * gain + bias


def bert(dtype, layers, fault=None):
    """Its layers are scanned, so that a deep one compiles as quickly as a shallow one."""

    def layer(carry, weights):
        (x, hidden), (q, k, v, o, up, down, *norms) = carry, weights
        scale = WIDTH**-0.5 * (1.5 if fault == "scale" else 1)
        scores = jnp.einsum("bqd,bkd->bqk", x @ q, x @ k) * scale
        scores = scores if fault == "mask" else scores + hidden[:, None, :]
        x = _norm(x + jax.nn.softmax(scores) @ (x @ v) @ o, *norms[:2])
        epsilon = 2e-5 if fault == "epsilon" else 1e-5
        return (_norm(x + jax.nn.gelu(x @ up) @ down, *norms[2:], epsilon), hidden), None

    def model(tokens, mask, table, places, weights):
        x = table[tokens * (fault != "tokens")] + places
        hidden = ((1 - mask.astype(jnp.float32)) * -1e9).astype(dtype)
        return jax.lax.scan(layer, (x, hidden), weights)[0][0]

    def floats(*shape):
        return jax.ShapeDtypeStruct(shape, dtype)

    ids = jax.ShapeDtypeStruct((2, LENGTH), jnp.int32)
    weights = [floats(layers, WIDTH, WIDTH)] * 6 + [floats(layers, WIDTH)] * 4
    arguments = ids, ids, floats(WORDS, WIDTH), floats(LENGTH, WIDTH), weights
    return jax.jit(model, keep_unused=True).lower(*arguments).as_text()
