"""XLA on the CPU, with a host device for each partition or replica."""

import gc
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.engines import Runnable
from hlo_opt.check.interface import device_count
from hlo_opt.check.worker import Refused
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array

MAX_DEVICES = 64

# Excess precision would skip the very roundings that a rewrite must keep.
os.environ["XLA_FLAGS"] = (
    f"--xla_force_host_platform_device_count={MAX_DEVICES} --xla_allow_excess_precision=false "
    "--xla_cpu_enable_fast_min_max=false --xla_backend_optimization_level=0"
)
os.environ["JAX_PLATFORMS"] = "cpu"

import jax  # noqa: E402
import jax.extend.backend  # noqa: E402
from jaxlib.cpu import _lapack  # type: ignore[attr-defined]  # noqa: E402

jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call]


def load(bytecode: bytes) -> Runnable:
    with new_context(allow_unregistered=True):
        module = ir.Module.parse(bytecode)
        replicas, partitions = (device_count(module, name) for name in ("replicas", "partitions"))
        uses_gspmd = b"mhlo.sharding" in bytecode and b"sdy" not in bytecode
    if replicas * partitions > MAX_DEVICES:
        raise ValueError(f"it needs {replicas * partitions} devices, more than {MAX_DEVICES}")
    if b"lapack_" in bytecode:
        _lapack.initialize()
    backend: Any = jax.extend.backend.get_backend("cpu")
    devices = backend.devices()[: replicas * partitions]
    assignment = np.arange(len(devices)).reshape(replicas, partitions)
    options: Any = jax.extend.backend.get_compile_options(replicas, partitions, assignment)
    options.executable_build_options.use_spmd_partitioning = partitions > 1
    options.executable_build_options.use_shardy_partitioner = not uses_gspmd
    try:
        executable = backend.compile_and_load(bytecode, devices, options)
    except jax.errors.JaxRuntimeError as error:
        raise Refused.of(str(error)) from None
    mesh = jax.sharding.Mesh(np.array(devices), ("all",))
    everywhere = jax.sharding.NamedSharding(mesh, jax.sharding.PartitionSpec())  # type: ignore[no-untyped-call]

    def run(inputs: Sequence[Array]) -> list[Array]:
        results = executable.execute_sharded(jax.device_put(list(inputs), everywhere))
        arrays = [np.asarray(r[0]) for r in results.disassemble_into_single_device_arrays()]
        gc.collect(0)  # Only then does jaxlib let go of the inputs.
        return arrays

    return run
