"""Contexts and native passes. The only module that uses jaxlib's private names."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from jaxlib.mlir import ir
from jaxlib.mlir._mlir_libs import _chlo, _jax_mlir_ext, _mlirHlo
from jaxlib.mlir.dialects import sdy, stablehlo
from jaxlib.mlir.passmanager import PassManager

Op = ir.Operation | ir.OpView
Value = Any
"""An `ir.Value`, which is generic only in the stubs of some versions."""

# jaxlib's stubs give StableHLO's attribute classes a base class that does not exist.
hlo: Any = stablehlo

_register_passes = cache(hlo.register_stablehlo_passes)
register_mhlo_passes = cache(_mlirHlo.register_mhlo_passes)


@contextmanager
def new_context(allow_unregistered: bool = False) -> Iterator[ir.Context]:
    """Enters a context that knows every dialect a front end may emit.

    Use one for each file: in a reused context, the names of resources gain a suffix.
    """
    _register_passes()
    registry = ir.DialectRegistry()
    _jax_mlir_ext.register_dialects(registry)
    context = ir.Context()
    context.enable_multithreading(False)
    context.append_dialect_registry(registry)
    context.allow_unregistered_dialects = allow_unregistered
    for dialect in (hlo, _chlo, sdy):
        dialect.register_dialect(context)
    _mlirHlo.register_mhlo_dialect(context)
    with context, ir.Location.unknown():
        # Only a pass that depends on `quant` can load that dialect.
        run_native(ir.Module.create(), "vhlo-legalize-to-stablehlo")
        yield context


def xla_bindings() -> tuple[Any, Any]:
    """The converters between MLIR and HLO, and HLO's own classes. Most runs need neither."""
    return import_module("jaxlib._jax").mlir, import_module("jaxlib._hlo")


def run_native(module: ir.Module, pipeline: str, verify: bool = False) -> None:
    """Runs jaxlib's own passes, given as they would stand inside `builtin.module(...)`."""
    manager = PassManager.parse(f"builtin.module({pipeline})")
    manager.enable_verifier(verify)
    manager.run(module.operation)


def walk(op: Op | ir.Module) -> list[ir.Operation]:
    """Lists an op and everything in it, each op before those that it holds."""
    found: list[ir.Operation] = []
    advance = ir.WalkResult.ADVANCE

    def visit(inner: ir.Operation) -> ir.WalkResult:
        found.append(inner)
        return advance

    op.operation.walk(visit, ir.WalkOrder.PRE_ORDER)
    return found


@cache
def op_names() -> frozenset[str]:
    """The ops of StableHLO and CHLO in this jaxlib."""
    chlo = import_module("jaxlib.mlir.dialects.chlo")
    members = [*vars(stablehlo).values(), *vars(chlo).values()]
    return frozenset(m.OPERATION_NAME for m in members if hasattr(m, "OPERATION_NAME"))
