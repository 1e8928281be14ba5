"""Write a model of linear layers as bytecode: make_weights.py dense|resource MIB OUTPUT."""

import sys
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.ir.bindings import new_context, walk

LAYERS = 8
LAYER = """
  %w{i} = stablehlo.constant dense<0.0> : {stored}
  %c{i} = stablehlo.convert %w{i} : ({stored}) -> {matrix}
  %t{i} = stablehlo.transpose %c{i}, dims = [1, 0] : ({matrix}) -> {matrix}
  %d{i} = stablehlo.dot_general %x{i}, %t{i}, contracting_dims = [1] x [0]
      : ({row}, {matrix}) -> {row}
  %x{next} = stablehlo.tanh %d{i} : {row}
"""


def skeleton(mebibytes: int) -> str:
    """Square layers whose weights are stored as f32, f16 and bf16 in turn."""
    side = int((mebibytes * 2**20 / LAYERS / 3) ** 0.5)
    matrix, row = f"tensor<{side}x{side}xf32>", f"tensor<1x{side}xf32>"
    stored = [matrix.replace("f32", dtype) for dtype in ("f32", "f16", "f32", "bf16")]
    body = "".join(
        LAYER.format(i=i, next=i + 1, stored=stored[i % 4], matrix=matrix, row=row)
        for i in range(LAYERS)
    )
    return f"func.func @main(%x0: {row}) -> {row} {{{body} return %x{LAYERS} : {row} }}"


def weights(kind: str, type: Any, seed: int) -> ir.Attribute:
    width = type.element_type.width
    bits: Any = np.random.default_rng(seed).integers(2 ** (width - 2), size=type.shape)
    bits = bits.astype(f"u{width // 8}")  # With the top two bits clear, the values are in [0, 2).
    if kind == "dense":
        return ir.DenseElementsAttr.get(bits, type=type)
    return ir.DenseResourceElementsAttr.get_from_buffer(bits, f"weight{seed}", type)


def main(kind: str, mebibytes: str, output: str) -> None:
    with new_context(), open(output, "wb") as stream:
        module = ir.Module.parse(skeleton(int(mebibytes)))
        for seed, op in enumerate(walk(module)):
            if op.name == "stablehlo.constant":
                op.attributes["value"] = weights(kind, op.results[0].type, seed)
        module.operation.write_bytecode(stream)


if __name__ == "__main__":
    main(*sys.argv[1:])
