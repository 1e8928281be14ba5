"""Time many small files in one batch against a run for each, and compare the outputs."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import mean

from measure import run
from tools import byte_compile

COMMAND = [sys.executable, "-m", "hlo_opt", "--isolated", "--pipeline=precompile"]
TIMEOUT = 600
GOAL = 0.1
PROGRAM = """\
func.func @main(%x: tensor<{n}x4xf32>, %w: tensor<8x4xf32>) -> tensor<{n}x8xf32> {{
  %0 = stablehlo.transpose %w, dims = [1, 0] : (tensor<8x4xf32>) -> tensor<4x8xf32>
  %1 = stablehlo.dot_general %x, %0, contracting_dims = [1] x [0]
      : (tensor<{n}x4xf32>, tensor<4x8xf32>) -> tensor<{n}x8xf32>
  %2 = call @relu(%1) : (tensor<{n}x8xf32>) -> tensor<{n}x8xf32>
  return %2 : tensor<{n}x8xf32>
}}
func.func private @relu(%x: tensor<{n}x8xf32>) -> tensor<{n}x8xf32> {{
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<{n}x8xf32>
  %2 = stablehlo.maximum %x, %1 : tensor<{n}x8xf32>
  return %2 : tensor<{n}x8xf32>
}}
"""


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def compare(scratch: Path, files: int, sample: int, jobs: list[int]) -> bool:
    inputs = [scratch / "in" / f"{n}.mlir" for n in range(files)]
    inputs[0].parent.mkdir()
    for n, path in enumerate(inputs, 1):
        path.write_text(PROGRAM.format(n=n))

    alone = [run([*COMMAND, p, "--output-dir", scratch / "one"], TIMEOUT) for p in inputs[:sample]]
    separate = files * mean(r.seconds for r in alone)
    cpu = files * mean(r.cpu_seconds for r in alone)
    print(f"{files} runs: {separate:.1f} s, {cpu:.1f} s of CPU, from the mean of {len(alone)}")

    outputs, slowest = [], 0.0
    for j in jobs:
        folder = scratch / f"j{j}"
        batch = run([*COMMAND, scratch / "in", "--output-dir", folder, f"--jobs={j}"], TIMEOUT)
        outputs.append(contents(folder))
        slowest = max(slowest, share := batch.seconds / separate)
        print(
            f"-j {j}: {batch.seconds:.1f} s ({share:.3f}), {batch.cpu_seconds:.1f} s of CPU "
            f"({batch.cpu_seconds / cpu:.3f}), {batch.peak_bytes / 2**20:.0f} MiB"
        )
    same = all(output == outputs[0] | contents(scratch / "one") for output in outputs)
    print("The outputs are identical" if same else "The outputs differ")
    return same and slowest < GOAL


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--sample", type=int, default=20, help="how many separate runs to time")
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, 2, 8])
    options = parser.parse_args()
    byte_compile()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not compare(Path(scratch), options.files, options.sample, options.jobs))


if __name__ == "__main__":
    main()
