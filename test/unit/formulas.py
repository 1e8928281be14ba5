"""The formulas of docs/raising.md in NumPy, as a kernel that reads no decomposition has them."""

import math
import re

import numpy as np
from jaxlib.mlir import ir
from running import run

from hlo_opt import Graph
from hlo_opt.ir.bindings import new_context


def rms_norm(x, gamma, *, axis, epsilon):
    gamma = np.expand_dims(gamma, tuple(range(1, x.ndim - axis)))
    return x / np.sqrt(np.mean(x * x, axis, keepdims=True) + epsilon) * gamma


def layer_norm(x, gamma, beta, *, axis, epsilon):
    beta = np.expand_dims(beta, tuple(range(1, x.ndim - axis)))
    return rms_norm(x - x.mean(axis, keepdims=True), gamma, axis=axis, epsilon=epsilon) + beta


def log_softmax(x, *, axis):
    x = x - x.max(axis, keepdims=True)
    return x - np.log(np.exp(x).sum(axis, keepdims=True))


def softmax(x, *, axis):
    return np.exp(log_softmax(x, axis=axis))


def gelu(x, *, approximate):
    if approximate:
        return x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2
    return x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2


def silu(x):
    return x / (1 + np.exp(-x))


def attention(q, k, v, *masks, scale, causal, mask_value, zero_masked_keys, zero_masked_rows):
    k, v = (np.repeat(x, q.shape[1] // x.shape[1], axis=1) for x in (k, v))
    s = scale * q @ k.swapaxes(2, 3)
    hidden = np.zeros(s.shape, bool)
    for mask in masks:
        s = np.where(mask, s, mask_value) if mask.dtype == bool else s + mask
        hidden |= ~mask if mask.dtype == bool and zero_masked_keys else False
    p = softmax(np.where(np.tri(*s.shape[2:], dtype=bool), s, -np.inf) if causal else s, axis=3)
    hidden |= (s == -np.inf).all(3, keepdims=True) & zero_masked_rows
    return np.where(hidden, 0, p) @ v


def check(text, engine="interpreter"):
    """Compares each decomposition with its formula. Gives each composite's name and the op."""
    with new_context():
        graph = Graph(module := ir.Module.parse(text))
        text = str(module)  # Without locations.
        ops = [op for op in graph.nodes("stablehlo.composite") if "hlo_opt." in op.attrs["name"]]
        found = [(op.attrs["name"][8:], op) for op in ops]
        distinct = {(op.attrs["decomposition"], str(_attributes(op))): (n, op) for n, op in found}
        cases = [(key[0], n, op, _inputs(n, op)) for key, (n, op) in distinct.items()]
    for function, name, op, inputs in cases:
        start = re.search(rf"func.func private @{re.escape(function)}\(", text).end()
        body = text[start : text.index("\n  }", start)]
        (got,) = run(f"func.func @main({body}}}", *inputs, engine=engine)
        wide = [x if x.dtype == bool else x.astype(float) for x in inputs]
        with np.errstate(invalid="ignore"):
            wanted = globals()[name](*wide, **_attributes(op))
        tolerance = 2e-5 if min(x.dtype.bits for x in (op, op.operands[0])) > 16 else 4e-2
        np.testing.assert_allclose(got.astype(float), wanted, tolerance, tolerance, err_msg=name)
    return found


def _attributes(op):
    return op.attrs.get("composite_attributes") or {}


def _inputs(name, op):
    random, inputs = np.random.default_rng(0), []
    for place, x in enumerate(op.operands):
        values = random.normal(size=[5 if n < 0 else n for n in x.shape])
        if name.endswith("norm") and not place:
            values *= math.sqrt(_attributes(op)["epsilon"]) or 1  # So that epsilon matters.
        if name == "attention" and place > 2 and values.shape[2] > 1:
            values[:, :, place % 2] = -np.inf  # Two masks hide different rows.
        values = values > 0 if x.dtype.is_bool else values.astype(x.dtype.numpy)
        inputs.append(values if x.value is None else np.array(x.value))
    return inputs
