"""Export a BERT of the Hugging Face hub as StableHLO: export_bert.py CHECKPOINT_FOLDER

It writes bert.mlir, whose weights are arguments with the checkpoint's names, and padded sample
inputs: ids.npy and mask.npy, and both in inputs.npz.
"""

import json
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from safetensors import safe_open

FOLDER = Path(sys.argv[1])
CONFIG = json.loads((FOLDER / "config.json").read_bytes())
LENGTH = 16


def bert(ids: jax.Array, mask: jax.Array, weights: dict[str, jax.Array]) -> jax.Array:
    def dense(name: str, x: jax.Array) -> jax.Array:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name: str, x: jax.Array) -> jax.Array:
        x = jax.nn.standardize(x, epsilon=CONFIG["layer_norm_eps"], algorithm="stable")
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def heads(name: str, x: jax.Array) -> jax.Array:
        return dense(name, x).reshape(*ids.shape, CONFIG["num_attention_heads"], -1)

    x = weights["embeddings.word_embeddings.weight"][ids]
    x += weights["embeddings.position_embeddings.weight"][:LENGTH]
    x = norm("embeddings", x + weights["embeddings.token_type_embeddings.weight"][0])
    for number in range(CONFIG["num_hidden_layers"]):
        with jax.named_scope(layer := f"encoder.layer.{number}"):
            q, k, v = (heads(f"{layer}.attention.self.{n}", x) for n in ("query", "key", "value"))
            y = jax.nn.dot_product_attention(q, k, v, mask=mask[:, None, None] > 0)
            y = dense(f"{layer}.attention.output.dense", y.reshape(x.shape))
            x = norm(f"{layer}.attention.output", x + y)
            y = jax.nn.gelu(dense(f"{layer}.intermediate.dense", x), approximate=False)
            x = norm(f"{layer}.output", x + dense(f"{layer}.output.dense", y))
    return x


with safe_open(FOLDER / "model.safetensors", "numpy") as tensors:
    shapes = {name: tensors.get_slice(name).get_shape() for name in tensors.offset_keys()}
types = {name: jax.ShapeDtypeStruct(shape, jnp.float32) for name, shape in shapes.items()}
ids = np.zeros((1, LENGTH), np.int32)
ids[0, :7] = np.array([101, 2023, 2003, 2019, 2742, 6251, 102]) % CONFIG["vocab_size"]
mask = (ids > 0).astype(np.int32)
np.save("ids.npy", ids)
np.save("mask.npy", mask)
np.savez("inputs.npz", ids=ids, mask=mask)
text = jax.jit(bert).lower(ids, mask, types).as_text(debug_info=True)
Path("bert.mlir").write_text(text, encoding="utf-8")
