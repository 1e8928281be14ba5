"""IREE on the CPU."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.compilers import Compiled
from hlo_opt.check.settings import INSTALL
from hlo_opt.check.worker import Refused
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.symbols import signature, symbol_tables
from hlo_opt.ir.types import ElementType, Type
from hlo_opt.ir.writing import PrintOptions, to_text

try:
    from iree import compiler, runtime
except ImportError:
    raise ImportError(f"it is not installed; {INSTALL}") from None

FLAGS = [
    "--iree-input-type=stablehlo",
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
    "--iree-input-demote-f64-to-f32=false",
]
_KINDS = {
    "i1": 0x13,
    "bf16": 0x22,
    "f8E5M2": 0x24,
    "f8E4M3FN": 0x25,
    "f8E5M2FNUZ": 0x26,
    "f8E4M3FNUZ": 0x27,
    "f8E8M0FNU": 0x28,
}
"""IREE's codes for the element types that are not a plain integer, float or complex kind."""


def load(bytecode: bytes, flags: Sequence[str] = (), is_timed: bool = False) -> Compiled:
    return load_all(bytecode, flags)["main"]


def load_all(bytecode: bytes, flags: Sequence[str] = ()) -> dict[str, Compiled]:
    """Compiles a module once, and gives its public functions. `flags` replace ours by name."""
    names = {flag.partition("=")[0] for flag in flags}
    flags = [*(flag for flag in FLAGS if flag.partition("=")[0] not in names), *flags]
    with new_context(allow_unregistered=True):  # As text: IREE's MLIR may be older than jaxlib's.
        module = ir.Module.parse(bytecode)
        text = to_text(module, PrintOptions(locations=True))
        functions = next(symbol_tables(module))
        signatures = {name: signature(op) for name, op in functions.items()}
    try:
        binary = compiler.compile_str(text, extra_args=flags)
    except compiler.CompilerToolError as error:
        raise Refused.of(re.sub(r"Error (code|invoking).*|Diagnostics:", "", str(error))) from None
    config = _config()
    compiled = runtime.VmModule.copy_buffer(config.vm_instance, binary)
    context = runtime.VmContext(config.vm_instance, [*config.default_vm_modules, compiled])
    return {
        name: _runner(context, compiled.lookup_function(name), *signatures[name])
        for name in signatures.keys() & set(compiled.function_names)
    }


@cache
def _config() -> Any:
    return runtime.Config("local-sync")


def _runner(context: Any, function: Any, arguments: list[Type], results: list[Type]) -> Compiled:
    """Passes raw buffers, as the runtime's own wrapper knows only some of NumPy's types."""

    def upload(inputs: Sequence[Array]) -> Any:
        given = runtime.VmVariantList(len(inputs))
        for array, type in zip(inputs, arguments, strict=True):
            given.push_ref(_to_device(array, type.dtype))
        return given

    def run(given: Any) -> Any:
        context.invoke(function, given, taken := runtime.VmVariantList(len(results)))
        return taken

    def download(taken: Any) -> list[Array]:
        views = (taken.get_as_object(i, runtime.HalBufferView) for i in range(len(results)))
        return [_to_host(view, type.dtype) for view, type in zip(views, results, strict=True)]

    return Compiled(upload, run, download)


def _to_device(array: Array, dtype: ElementType) -> Any:
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    bits = 8 if dtype.is_bool else dtype.bits
    if bits < 8:  # Several share a byte, with the first in its low bits.
        digits = np.unpackbits(data[:, None], 1, bits, bitorder="little")
        data = np.packbits(digits, bitorder="little")
    kind = 0x23 if dtype.is_complex else 0x21 if dtype.is_float else 0x11 + dtype.is_unsigned
    device = _config().device
    buffer = device.allocator.allocate_buffer_copy(
        runtime.MemoryType.DEVICE_LOCAL, runtime.BufferUsage.DEFAULT, device, data
    )
    return runtime.HalBufferView(buffer, array.shape, _KINDS.get(dtype.name, kind) << 24 | bits)


def _to_host(view: Any, dtype: ElementType) -> Array:
    shape, size = tuple(view.shape), view.byte_length
    if 0 in shape:
        return np.zeros(shape, dtype.numpy)
    data = np.array(view.map().asarray([size], np.dtype(np.uint8)))
    if dtype.is_bool:
        return np.asarray(data.reshape(shape) != 0)
    if dtype.bits < 8:
        digits = np.unpackbits(data, bitorder="little")[: np.prod(shape, dtype=int) * dtype.bits]
        data = np.packbits(digits.reshape(-1, dtype.bits), 1, bitorder="little")
    return data.view(dtype.numpy).reshape(shape)
