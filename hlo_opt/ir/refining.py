"""Makes the shapes of a dynamic program static, given those of the arguments of `main`."""

from collections.abc import Sequence

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import run_native
from hlo_opt.ir.types import Type
from hlo_opt.ir.writing import to_bytecode


def refine_arguments(module: ir.Module, types: Sequence[Type]) -> None:
    if types:
        listed = ",".join(type.text for type in types)
        run_native(module, f"stablehlo-refine-arguments{{types='{listed}'}}")


def refine_with_jax(module: ir.Module, types: Sequence[Type]) -> ir.Module:
    """As JAX does before it compiles. Raises if an assertion fails or a shape stays dynamic."""
    from jaxlib import _jax  # type: ignore[attr-defined]

    refine_arguments(module, types)
    refined = _jax.mlir.refine_polymorphic_shapes(to_bytecode(module), enable_shardy=True)
    return ir.Module.parse(refined)
