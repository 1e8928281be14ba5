"""Small functions as JAX exports them, in seeded shapes and element types."""

from collections.abc import Callable
from random import Random
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax, nn
from jax.scipy import linalg, special

Function = Callable[[Any, Any, Any], Any]
"""Of two matrices of one type and shape, and an i32 vector with an element for each row."""

FLOATS = ["float32"] * 4 + ["float64", "float16", "bfloat16"]
INTEGERS = ["int32", "int32", "int8", "int16", "int64", "uint8", "uint8", "uint16", "uint32"]


def _one_hot(x: Any, i: Any) -> Any:
    return nn.one_hot(i, x.shape[1], dtype=x.dtype)


def _image(x: Any) -> Any:
    return jnp.stack([x, x[::-1]], -1)[None]


def _convolve(x: Any, y: Any, **options: Any) -> Any:
    kernel = jnp.resize(y, (2, 2, 2 // options.get("feature_group_count", 1), 2))
    layout = ("NHWC", "HWIO", "NHWC")
    options = {"window_strides": (1, 1), "padding": ((1, 1), (0, 1))} | options
    return lax.conv_general_dilated(_image(x), kernel, dimension_numbers=layout, **options)


def _positive_definite(x: Any) -> Any:
    return jnp.tanh(x) @ jnp.tanh(x).T + x.shape[1] * jnp.eye(len(x), dtype=x.dtype)


def _recurrence(x: Any, y: Any, wrap: Callable[[Any], Any] = lambda f: f) -> Any:
    def step(state: Any, row: Any) -> tuple[Any, Any]:
        return jnp.tanh(state * y[0] + row), state.sum()

    return lax.scan(wrap(step), y[-1], x)[0]


def _gradient(function: Callable[[Any, Any], Any]) -> Function:
    return lambda x, y, i: jax.grad(lambda x, y: (function(x, y) ** 2).sum(), (0, 1))(x, y)


def _key(i: Any) -> Any:
    return jax.random.key(i[0])


ANY_TYPE: list[Function] = [
    lambda x, y, i: (x[i], jnp.take(x, i, 1, mode="clip"), jnp.take_along_axis(x, i[:, None], 1)),
    lambda x, y, i: (x.at[i].add(y), x.at[i[0]].set(y[0]), x.at[i, i].max(y[:, 0])),
    lambda x, y, i: (x[::-2], x[:, ::2][::-1], jnp.flip(x[1::2], 1), jnp.rot90(x)),
    lambda x, y, i: (jnp.roll(x, i[0], 1), jnp.tile(x, (2, 1)), jnp.repeat(x, 2, 1)),
    lambda x, y, i: [jnp.pad(x, 1, mode) for mode in ("constant", "edge", "reflect", "wrap")],
    lambda x, y, i: (jnp.tril(x), jnp.diagonal(x), jnp.trace(x), jnp.diag(x[0])),
    lambda x, y, i: (jnp.sort(x), jnp.argsort(x, 0), jnp.argsort(x, descending=True)[:, :2]),
    lambda x, y, i: lax.top_k(x, min(2, x.shape[1])),
    lambda x, y, i: [part[:, -1] for part in lax.top_k(x, min(3, x.shape[1]))],
    lambda x, y, i: (x.argmax(1), x.argmin(0), x.max(1), x.min(), (x > y).any(0), (x == y).all()),
    lambda x, y, i: (x.cumsum(1), lax.cummax(x, 0), lax.cumsum(x, 1, reverse=True)),
    lambda x, y, i: lax.associative_scan(jnp.maximum, x, axis=1),
    lambda x, y, i: (x @ y.T, jnp.einsum("ij,ij->j", x, y), jnp.outer(x[0], y[:, 0])),
    lambda x, y, i: x.astype("float32") @ jnp.ones(y.T.shape) + _one_hot(x, i) @ y.T,
    lambda x, y, i: lax.dot(x, y.T, preferred_element_type="i4" if x.dtype == "uint8" else None),
    lambda x, y, i: (jnp.where(x > y, x, y[0]), jnp.clip(x, 1, 5), jnp.sign(x), jnp.abs(x)),
    lambda x, y, i: (x * (y > 0), ((x > 0) * y).sum(1), (x > y).sum(0)),
    lambda x, y, i: lax.dynamic_update_slice(x, lax.dynamic_slice(y, i[:2], (1, 1)), i[-2:]),
    lambda x, y, i: lax.fori_loop(0, 3, lambda n, z: z.at[n].set(z[n - 1] + y[0]), x),
    lambda x, y, i: lax.switch(i[0], [lambda: x, lambda: x + y, lambda: y[::-1]]),
    lambda x, y, i: jax.vmap(lambda a, n: lax.cond(n > 2, lambda: a, lambda: a * a))(x, i),
    lambda x, y, i: (jax.ops.segment_sum(x, i, 4), jnp.bincount(i, length=5)),
    lambda x, y, i: (jnp.searchsorted(jnp.sort(x[0]), y[0]), jnp.isin(i, i[::-1] + 1)),
    lambda x, y, i: (jnp.nonzero(x > y, size=3), jnp.unique(i, size=3)),
    lambda x, y, i: (_convolve(x, y), _convolve(x, y, window_strides=(2, 2))),
    lambda x, y, i: _convolve(x, y, feature_group_count=2, rhs_dilation=(2, 1)),
    lambda x, y, i: _convolve(x, y, lhs_dilation=(2, 2)),
    lambda x, y, i: (jnp.diff(x), jnp.kron(x[:2], y[:2]), x**3, x.prod(0)),
]
ON_INTEGERS: list[Function] = [
    lambda x, y, i: (x // (y | 1), x % (y | 1), x >> (y & 3), x << 2, ~x ^ y),
    lambda x, y, i: (jnp.unpackbits(x.astype("uint8")), jnp.packbits(x > y), x.mean(1)),
    lambda x, y, i: (x.astype("float32") / 255 - 0.5) @ y.T.astype("float32"),
    lambda x, y, i: (jax.random.bits(_key(i), x.shape), jax.random.randint(_key(i), (3,), 0, 9)),
    lambda x, y, i: jax.random.permutation(_key(i), x),
]
ON_FLOATS: list[Function] = [
    lambda x, y, i: (nn.softmax(x), nn.log_softmax(x, 0), nn.logsumexp(x, 1)),
    lambda x, y, i: (nn.gelu(x), nn.silu(x), nn.softplus(x), nn.elu(x), nn.relu6(x)),
    lambda x, y, i: -(nn.log_softmax(x) * _one_hot(x, i)).sum(1).mean(),
    lambda x, y, i: jax.grad(lambda z: -(nn.log_softmax(z) * _one_hot(z, i)).sum())(x),
    lambda x, y, i: (nn.standardize(x), x.var(0), jnp.linalg.norm(x, axis=1), jnp.median(x, 1)),
    lambda x, y, i: nn.softmax(jnp.where(jnp.tri(len(x), dtype=bool), x @ y.T, -1e4)) @ y,
    lambda x, y, i: (jnp.vander(x[0], 4), jnp.polyval(x[0], y), jnp.abs(x) ** y, x**-2),
    lambda x, y, i: (jnp.sin(x), jnp.cos(x), jnp.arctan2(x, y), jnp.hypot(x, y), jnp.sinc(x)),
    lambda x, y, i: (jnp.expm1(x), jnp.log1p(x * x), jnp.logaddexp(x, y), jnp.arcsinh(x)),
    lambda x, y, i: (
        special.erf(x),
        special.erfc(x),
        special.ndtr(x.astype("f4")),
    ),
    lambda x, y, i: (
        jnp.round(x * 4),
        jnp.floor(x),
        (x * 64).astype("int8"),
        jnp.nan_to_num(x / y),
    ),
    lambda x, y, i: jax.image.resize(x, (5, 4), "linear") + jax.image.resize(y, (5, 4), "nearest"),
    lambda x, y, i: (jax.random.uniform(_key(i), (4,)), jax.random.bernoulli(_key(i), 0.5, (5,))),
    lambda x, y, i: jax.random.normal(_key(i), x.shape, "float32"),
    _gradient(lambda x, y: lax.reduce_window(x, -jnp.inf, lax.max, (2, 2), (2, 1), "SAME") + y[0]),
    _gradient(lambda x, y: lax.reduce_window(x * y, 0.0, lax.add, (2, 2), (1, 2), "SAME")),
    _gradient(lambda x, y: _convolve(x, y, window_strides=(2, 1))),
    _gradient(lambda x, y: _convolve(x, y, feature_group_count=2)),
    _gradient(lambda x, y: x[::2, ::-1] * jnp.sort(y)[::2]),
    _gradient(_recurrence),
    _gradient(lambda x, y: _recurrence(x, y, jax.checkpoint)),
    _gradient(jax.checkpoint(_recurrence)),
]
ON_WIDE_FLOATS: list[Function] = [
    lambda x, y, i: (jnp.fft.fft(x + 1j * y), jnp.fft.irfft(jnp.fft.rfft(x)), jnp.fft.fft2(x)),
    lambda x, y, i: ((x + 1j * y) @ (y - 1j * x).T, jnp.exp(1j * x), jnp.angle(x + 1j * y)),
    lambda x, y, i: jnp.linalg.cholesky(_positive_definite(x)),
    lambda x, y, i: linalg.solve_triangular(_positive_definite(x), y, lower=True),
]
CASES = [
    *((function, FLOATS + INTEGERS) for function in ANY_TYPE),
    *((function, INTEGERS) for function in ON_INTEGERS),
    *((function, FLOATS) for function in ON_FLOATS),
    *((function, ["float32", "float64"]) for function in ON_WIDE_FLOATS),
]


def exported(seed: int) -> str:
    random = Random(seed)
    function, dtypes = random.choice(CASES)
    dtype, rows = random.choice(dtypes), random.choice([2, 3, 4, 5])
    with jax.enable_x64("64" in dtype):
        matrix = np.zeros((rows, random.choice([2, 3, 4, 7, 8])), dtype)
        lowered = jax.jit(function).lower(matrix, matrix, np.zeros(rows, "int32"))
    return f"// Case {CASES.index((function, dtypes))} of jax_functions.py\n{lowered.as_text()}"
