"""XLA on the CPU, with a host device for each partition or replica."""

import gc
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.compilers import Compiled
from hlo_opt.check.interface import device_count
from hlo_opt.check.process import keep_to_one_core
from hlo_opt.check.worker import Refused
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array

MAX_DEVICES = 64
FOR_CHECKS = (
    "--xla_allow_excess_precision=false",  # It would skip roundings that a rewrite must keep.
    "--xla_cpu_enable_fast_min_max=false",
    "--xla_backend_optimization_level=0",
)

os.environ["XLA_FLAGS"] = f"--xla_force_host_platform_device_count={MAX_DEVICES}"
os.environ["JAX_PLATFORMS"] = "cpu"

import jax  # noqa: E402
import jax.extend.backend  # noqa: E402
from jaxlib.cpu import _lapack  # type: ignore[attr-defined]  # noqa: E402

jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call]


def load(bytecode: bytes, flags: Sequence[str] = (), is_timed: bool = False) -> Compiled:
    if is_timed:  # The size of its thread pool is settled when the back end starts.
        keep_to_one_core()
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
    options.env_option_overrides = [
        *dict(map(_option, [*FOR_CHECKS * (not is_timed), *flags])).items()
    ]
    try:
        executable = backend.compile_and_load(bytecode, devices, options)
    except jax.errors.JaxRuntimeError as error:
        raise Refused.of(str(error)) from None
    mesh = jax.sharding.Mesh(np.array(devices), ("all",))
    everywhere = jax.sharding.NamedSharding(mesh, jax.sharding.PartitionSpec())  # type: ignore[no-untyped-call]

    def upload(inputs: Sequence[Array]) -> Any:
        return jax.block_until_ready(jax.device_put(list(inputs), everywhere))  # type: ignore[no-untyped-call]

    def run(arguments: Any) -> Any:
        results = executable.execute_sharded(arguments).disassemble_into_single_device_arrays()
        for shards in results:
            shards[0].block_until_ready()
        return results

    def download(results: Any) -> list[Array]:
        arrays = [np.asarray(shards[0]) for shards in results]
        gc.collect(0)  # Only then does jaxlib let go of the inputs.
        return arrays

    return Compiled(upload, run, download)


def _option(flag: str) -> tuple[str, Any]:
    """A flag as `XLA_FLAGS` would have it, as an option for one compilation."""
    name, _, text = flag.lstrip("-").partition("=")
    return name, int(text) if text.isdecimal() else {"": True, "true": True, "false": False}.get(
        text, text
    )
