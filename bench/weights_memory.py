"""Measure peak memory while weights are bound, narrowed and externalised."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import run
from safetensors.numpy import save_file

SIDE, TIMEOUT, GOAL = 4096, 600, 2.5
MATRIX, ROW = f"tensor<{SIDE}x{SIDE}xf32>", f"tensor<1x{SIDE}xf32>"
LAYER = """
  %t{i} = stablehlo.transpose %w{i}, dims = [1, 0] : ({matrix}) -> {matrix}
  %x{next} = stablehlo.dot_general %x{i}, %t{i}, contracting_dims = [1] x [0]
      : ({row}, {matrix}) -> {row}
"""
BIND, PRECOMPILE = "model.mlir --bind-weights model.safetensors", "--precompile=target=iree"
RUNS = [
    f"{BIND} {PRECOMPILE} -o bound.mlirbc",
    f"{BIND} --quantize-weights {PRECOMPILE} -o out.mlirbc",
    f"{BIND} {PRECOMPILE} --externalize-weights out.safetensors -o out.mlir",
    "bound.mlirbc --externalize-weights out.irpa -o out.mlir",
]


def write_model(folder: Path, layers: int) -> None:
    """The layers' weights overlap in memory here, since a child starts with its parent's peak."""
    values = np.random.default_rng(0).standard_normal(SIDE * SIDE + layers, np.float32)
    weights = {f"w{i}": values[i : i + SIDE * SIDE].reshape(SIDE, SIDE) for i in range(layers)}
    save_file(weights, folder / "model.safetensors")
    arguments = ", ".join(f"%{name}: {MATRIX}" for name in weights)
    body = "".join(LAYER.format(i=i, next=i + 1, matrix=MATRIX, row=ROW) for i in range(layers))
    text = (
        f"func.func @main(%x0: {ROW}, {arguments}) -> {ROW} {{{body} return %x{layers} : {ROW} }}"
    )
    (folder / "model.mlir").write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=2048, help="the size of the weights")
    layers, worst = (parser.parse_args().mib << 20) // (4 * SIDE * SIDE), 0.0
    with tempfile.TemporaryDirectory() as scratch:
        write_model(folder := Path(scratch), layers)
        for line in RUNS:
            words = [folder / word if "." in word else word for word in line.split()]
            done = run([sys.executable, "-m", "hlo_opt", "--isolated", *words], TIMEOUT)
            worst = max(worst, ratio := done.peak_bytes / (4 * SIDE * SIDE * layers))
            print(f"{done.seconds:5.1f} s {ratio:5.2f} x the weights: {line}")
    sys.exit(worst > GOAL)


if __name__ == "__main__":
    main()
