"""Take the models of export_checkpoints.py from their checkpoints to IREE, in each precision."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from iree import compiler, runtime

from hlo_opt.check.engines.iree import FLAGS
from hlo_opt.check.process import keep_to_one_core

PRECOMPILE = "precompile{target=iree}"
PRECISIONS = {
    "f32": ("", 1 - 1e-6, 1.0),
    "f16": ("convert-precision{to=f16}", 0.999, 0.52),
    "i8": ("quantize-weights{bits=8}", 0.99, 0.3),
    "i4": ("quantize-weights{bits=4 group=32}", 0.0, 0.25),
}
"""The pass, the least cosine similarity to f32, and the greatest share of its size."""
ROUNDS = 10


def hlo_opt(*arguments: object) -> None:
    command = [sys.executable, "-m", "hlo_opt", "--isolated", *map(str, arguments)]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        sys.exit(done.stderr)


def on_iree(program: Path, parameters: Path | None = None) -> tuple[Any, int]:
    """The entry point, and the size of the compiled module."""
    binary, config = (
        compiler.compile_file(str(program), extra_args=FLAGS),
        runtime.Config("local-sync"),
    )
    modules = [runtime.VmModule.copy_buffer(config.vm_instance, binary)]
    if parameters:
        (index := runtime.ParameterIndex()).load(str(parameters))
        modules.insert(
            0, runtime.create_io_parameters_module(config.vm_instance, index.create_provider())
        )
    return runtime.load_vm_modules(*modules, config=config)[-1].main, len(binary)


def on_onnx_runtime(model: Path, inputs: list[Any]) -> Callable[[], Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    named = {slot.name: array for slot, array in zip(session.get_inputs(), inputs, strict=True)}
    return lambda: session.run(None, named)[0]


def cosine(a: Any, b: Any) -> float:
    a, b = (np.asarray(x, np.float64).ravel() for x in (a, b))
    return float(a @ b / np.linalg.norm(a) / np.linalg.norm(b))


def survives_round_trip(bound: Path, inputs: list[Any], wanted: Any) -> bool:
    """Through safetensors the program is the same; through IREE's parameters, nearly its values."""
    bare, again = bound.with_name("bare.mlir"), bound.with_name("again.mlir")
    hlo_opt(bound, "--externalize-weights", weights := bare.with_suffix(".safetensors"), "-o", bare)
    hlo_opt(bare, "--bind-weights", weights, "-o", again)
    hlo_opt(bound, "--externalize-weights", weights := bare.with_suffix(".irpa"), "-o", bare)
    is_same = np.array_equal(np.asarray(on_iree(again)[0](*inputs)), wanted)
    return is_same and cosine(on_iree(bare, weights)[0](*inputs), wanted) > 1 - 1e-9


def measure(stem: Path, scratch: Path, precisions: list[str], flags: list[str]) -> bool:
    inputs = list(np.load(f"{stem}.inputs.npz").values())
    reference, rows, is_met = np.load(f"{stem}.outputs.npz")["arr_0"], {}, True
    runs: dict[tuple[str, str], Callable[[], Any]] = {}
    binding = "--bind-weights", f"{stem}.safetensors", "--weight-names", f"{stem}.toml"
    for name in precisions:
        (lossy, least, most), program = PRECISIONS[name], scratch / "model.mlir"
        hlo_opt(f"{stem}.mlir", *binding, *flags, "-p", f"{lossy},{PRECOMPILE}", "-o", program)
        main, size = on_iree(program)
        result, sizes = np.asarray(main(*inputs)), np.array([program.stat().st_size, size])
        if name == "f32":
            whole, is_met = sizes, survives_round_trip(program, inputs, result)
            print(f"{stem.name}: bound, externalised and bound again: the same: {is_met}")
        similarity, shares = cosine(result, reference), sizes / whole
        is_met &= similarity >= least and float(shares.max()) <= most
        rows[name] = f"{similarity:.6f} | {size / 1e6:.0f} | {shares[1]:.3f} | {shares[0]:.3f}"
        uploaded = [runtime.asdevicearray(main._device, array) for array in inputs]
        runs[name, "iree"] = partial(main, *uploaded)
        if (model := Path(f"{stem}.{name}.onnx")).exists():
            runs[name, "onnx"] = on_onnx_runtime(model, inputs)
    times = {key: float("inf") for key in runs}
    for key in [*runs] * ROUNDS:
        for _ in range(2):
            start = time.thread_time()
            runs[key]()
            times[key] = min(times[key], 1e3 * (time.thread_time() - start))
    for name, row in rows.items():
        peer = runs.get((name, "onnx"))
        theirs = f"{times[name, 'onnx']:.1f} | {cosine(peer(), reference):.6f}" if peer else " | "
        print(
            f"| `{stem.name}` | {name} | {row} | {times[name, 'iree']:.1f} | {theirs} |", flush=True
        )
    is_decoding = stem.name == "distilgpt2" and "i8" in rows
    return is_met and not (is_decoding and times["i8", "iree"] > times["f32", "iree"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="*", help="a pattern for the models' names")
    parser.add_argument("--precisions", default="f16,i8,i4", help="beside f32")
    arguments, flags = parser.parse_known_args()
    keep_to_one_core()
    print(
        "| Model | Weights | Cosine | Module, MB | of f32 | File, of f32 "
        "| IREE, ms | ONNX Runtime, ms | Its cosine |"
    )
    precisions = ["f32", *arguments.precisions.split(",")]
    with tempfile.TemporaryDirectory() as scratch:
        stems = [
            path.with_suffix("") for path in sorted(arguments.folder.glob(f"{arguments.only}.mlir"))
        ]
        met = [measure(stem, Path(scratch), precisions, flags) for stem in stems]
    sys.exit(not (met and all(met)))


if __name__ == "__main__":
    main()
