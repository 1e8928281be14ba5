"""Makes the shapes of a dynamic program static, given those of the arguments of `main`."""

from collections.abc import Sequence

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import run_native, walk
from hlo_opt.ir.types import Type, type_from_mlir
from hlo_opt.ir.writing import to_bytecode

# Refinement folds constants, and takes booleans for one-bit integers: true + true gives false.
_ON_BOOLEANS = {
    "stablehlo.add": "stablehlo.or",
    "stablehlo.maximum": "stablehlo.or",
    "stablehlo.minimum": "stablehlo.and",
}


def refine_arguments(module: ir.Module, types: Sequence[Type]) -> None:
    """Sets the argument types of `main`, and makes the module safe for jaxlib's refinement."""
    for op in walk(module):
        if op.name in _ON_BOOLEANS and type_from_mlir(op.result.type).dtype.is_bool:
            logic = ir.Operation.create(
                _ON_BOOLEANS[op.name],
                [op.result.type],
                list(op.operands),
                {name: op.attributes[name] for name in op.attributes},
                loc=op.location,
                ip=ir.InsertionPoint(op),
            )
            op.result.replace_all_uses_with(logic.result)
            op.erase()
    if types:
        listed = ",".join(type.text for type in types)
        run_native(module, f"stablehlo-refine-arguments{{types='{listed}'}}")


def refine_with_jax(module: ir.Module, types: Sequence[Type]) -> ir.Module:
    """As JAX does before it compiles. Raises if an assertion fails or a shape stays dynamic."""
    from jaxlib import _jax  # type: ignore[attr-defined]

    refine_arguments(module, types)
    refined = _jax.mlir.refine_polymorphic_shapes(to_bytecode(module), enable_shardy=True)
    return ir.Module.parse(refined)
