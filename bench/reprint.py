"""Read a program and print it with jaxlib's bindings alone: `reprint.py [PASSES] INPUT OUTPUT`.

This is the floor for any tool built on those bindings, so it imports nothing from hlo_opt and
takes the shortcuts that such a tool can: it verifies once, and exits without cleaning up.
"""

import os
import sys

from jaxlib.mlir import ir
from jaxlib.mlir._mlir_libs import _jax_mlir_ext
from jaxlib.mlir.dialects import chlo, mhlo, sdy, stablehlo
from jaxlib.mlir.passmanager import PassManager


def new_context() -> ir.Context:
    registry = ir.DialectRegistry()
    _jax_mlir_ext.register_dialects(registry)
    context = ir.Context()
    context.append_dialect_registry(registry)
    context.enable_multithreading(False)
    context.load_all_available_dialects()
    stablehlo.register_dialect(context)
    chlo.register_dialect(context)
    mhlo.register_mhlo_dialect(context)
    sdy.register_dialect(context)
    stablehlo.register_stablehlo_passes()
    return context


def run_passes(module: ir.Module, pipeline: str) -> None:
    PassManager.parse(f"builtin.module({pipeline})").run(module.operation)


def read(path: str) -> ir.Module:
    """Parse and verify text, bytecode or a VHLO artifact in the active context."""
    with open(path, "rb") as file:
        data = file.read()
    if b"!quant." in data:
        # The bindings have no call that loads the quant dialect, but this pass depends on it.
        run_passes(ir.Module.parse(""), "vhlo-legalize-to-stablehlo")
    module = ir.Module.parse(data)
    if any(op.operation.name.startswith("vhlo.") for op in module.body):
        upgrade = f"vhlo-to-version{{target={stablehlo.get_current_version()}}}"
        run_passes(module, f"{upgrade},vhlo-legalize-to-stablehlo")
    return module


def write(module: ir.Module, path: str) -> None:
    with open(path, "w", encoding="utf-8") as file:
        file.write(str(module.operation.get_asm(assume_verified=True)))


if __name__ == "__main__":
    with new_context():
        *pipelines, source, output = sys.argv[1:]
        program = read(source)
        for pipeline in pipelines:
            run_passes(program, pipeline)
        write(program, output)
        os._exit(0)
