"""IREE on the CPU."""

import re
from collections.abc import Sequence

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.engines import Runnable
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.writing import PrintOptions, to_text

try:
    from iree import compiler, runtime
except ImportError:
    raise ImportError("it is not installed; install hlo-opt's `iree` extra") from None

FLAGS = [
    "--iree-input-type=stablehlo",
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
    "--iree-input-demote-f64-to-f32=false",
]


def load(bytecode: bytes) -> Runnable:
    with new_context():  # As text: IREE's MLIR may be older than jaxlib's.
        text = to_text(ir.Module.parse(bytecode), PrintOptions())
    try:
        binary = compiler.compile_str(text, extra_args=FLAGS)
    except compiler.CompilerToolError as error:
        found = re.search(r"error: (.*)", str(error))
        raise ValueError(found[1] if found else "iree-compile crashed") from None
    context = runtime.SystemContext(config=runtime.Config("local-sync"))
    module = runtime.VmModule.copy_buffer(context.instance, binary)
    context.add_vm_module(module)
    main = context.modules[module.name]["main"]

    def run(inputs: Sequence[Array]) -> list[Array]:
        results = main(*(x.view(x.dtype.str.replace("u", "i")) for x in inputs))
        results = () if results is None else results if isinstance(results, tuple) else (results,)
        return [np.array(result.to_host()) for result in results]

    return run
