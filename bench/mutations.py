"""Damages small inputs of every format, and fails if hlo-opt ends badly on any.

python bench/mutations.py 10000 --seed 0
"""

import argparse
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

BATCH, SECONDS, MEMORY = 500, 300, 3 << 30
FORMATS = {
    "pretty.mlir": [],
    "generic.mlir": ["--mlir-print-op-generic", "--mlir-print-debuginfo"],
    "bytecode.mlirbc": ["--mlir-print-debuginfo"],
    "artifact.vhlo": ["--target-version=1.0.0"],
    "text.hlo": [],
    "proto.hlo.pb": [],
}
PROGRAM = """\
func.func @main(%x: tensor<2x3xf32>) -> (tensor<2xf32>, tensor<i32>) {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
    : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.reduce(%1 init: %zero) applies stablehlo.add across dimensions = [0]
    : (tensor<2x2xf32>, tensor<f32>) -> tensor<2xf32>
  %3 = stablehlo.custom_call @mine(%2) : (tensor<2xf32>) -> tensor<2xf32>
  %4 = stablehlo.while(%i = %one) : tensor<i32> cond {
    %5 = stablehlo.compare LT, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %5 : tensor<i1>
  } do {
    %5 = func.call @twice(%i) : (tensor<i32>) -> tensor<i32>
    stablehlo.return %5 : tensor<i32>
  }
  return %3, %4 : tensor<2xf32>, tensor<i32>
}
func.func private @twice(%i: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.add %i, %i : tensor<i32>
  return %0 : tensor<i32>
}
"""
_FAULT = re.compile(r"shows the traceback|Traceback \(|was killed|internal error")


def mutate(data: bytes, rng: random.Random) -> bytes:
    at, other = rng.randrange(len(data)), rng.randrange(len(data))
    head, tail = data[:at], data[at + 1 :]
    return rng.choice(
        [
            head,
            head + bytes([data[at] ^ 1 << rng.randrange(8)]) + tail,
            head + rng.randbytes(1) + tail,
            head + rng.choice([b"\0", b"\xff" * 8, b"9" * 10, b"-", b"0", b"?"]) + tail,
            head + data[at + rng.randint(1, 16) :],
            head + data[other : other + rng.randint(1, 16)] + data[at:],
        ]
    )


def hlo_opt(*args: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, "-c", "from hlo_opt.cli import hlo_opt; hlo_opt()", *map(str, args)],
        env=os.environ | {"HLO_OPT_ISOLATED": "1"},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=SECONDS,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY)),
    )


def samples(folder: Path) -> dict[str, bytes]:
    (folder / "in.mlir").write_text(PROGRAM)
    for name, flags in FORMATS.items():
        hlo_opt(folder / "in.mlir", "-o", folder / name, *flags).check_returncode()
    # A location would hold the name of the scratch folder, which no seed fixes.
    scratch = os.fsencode(folder)
    return {n: (folder / n).read_bytes().replace(scratch, b"x" * len(scratch)) for n in FORMATS}


def run_batch(inputs: dict[str, bytes], outcomes: Counter[str]) -> list[str]:
    """The faults."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, out, report = (Path(scratch, name) for name in ("in", "out", "report.json"))
        folder.mkdir()
        for name, data in inputs.items():
            (folder / name).write_bytes(data)
        batch = f"the batch from {next(iter(inputs))}"
        try:
            done = hlo_opt(folder, "--output-dir", out, "-p", "optimize", "--report", report)
        except subprocess.TimeoutExpired:
            return [f"{batch} hangs"]
        if done.returncode not in (0, 1) or "Traceback (" in done.stderr or not report.exists():
            return [f"{batch} ends with {done.returncode}: {done.stderr[-2000:]}"]
        entries = json.loads(report.read_text())["inputs"]
    faults = [] if len(entries) == len(inputs) else [f"{batch} lost some inputs"]
    for entry in entries:
        said = " ".join(message["text"] for message in entry["diagnostics"])
        crash = re.search(r"native code crashed.*\((.*)\)", said)
        outcomes[f"contained {crash[1]}" if crash else entry["status"]] += 1
        if _FAULT.search(said) or (entry["exit_code"] and not said):
            faults.append(f"{Path(entry['input']).name}: {said[:300]!r}")
    return faults


def main(args: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that show a fault")
    options = parser.parse_args(args)
    with tempfile.TemporaryDirectory() as scratch:
        sound = list(samples(Path(scratch)).items())
    rng, outcomes, failed = random.Random(options.seed), Counter[str](), 0
    for start in range(0, options.count, BATCH):
        inputs = {}
        for index in range(start, min(start + BATCH, options.count)):
            name, data = sound[index % len(sound)]
            inputs[f"{index}-{name}"] = mutate(data, rng)
        for fault in run_batch(inputs, outcomes):
            failed += 1
            print(fault, flush=True)
            if options.keep and (name := fault.partition(":")[0]) in inputs:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / name).write_bytes(inputs[name])
    print(", ".join(f"{n} {what}" for what, n in outcomes.most_common()), f"- {failed} faults")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
