"""Makes the shapes of a dynamic program static, given those of the arguments of `main`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import run_native, walk
from hlo_opt.ir.elided import keeping_elided_apart
from hlo_opt.ir.types import ElementType, Type, type_from_mlir
from hlo_opt.ir.writing import to_bytecode

# Refinement folds constants, and takes booleans for one-bit integers: true + true gives false.
_ON_BOOLEANS = {
    "stablehlo.add": "stablehlo.or",
    "stablehlo.maximum": "stablehlo.or",
    "stablehlo.minimum": "stablehlo.and",
}
# For the element type of an op's first operand, whether refinement would get the fold wrong.
_MISFOLDED: dict[str, Callable[[ElementType], bool]] = {
    "stablehlo.sign": lambda dtype: dtype.is_float,  # The sign of -0.0 comes out as 0.0.
    "stablehlo.clamp": lambda dtype: dtype.is_bool,  # True is taken for -1.
    "stablehlo.convert": lambda dtype: dtype.is_complex,  # It crashes.
}
_BARRIER = "hlo_opt.no_fold"


@contextmanager
def refining(module: ir.Module, types: Sequence[Type]) -> Iterator[None]:
    """Sets the argument types of `main`. Inside, jaxlib's refinement is safe to run."""
    for op in walk(module):
        if op.name in _MISFOLDED and _MISFOLDED[op.name](type_from_mlir(op.operands[0].type).dtype):
            x = op.operands[0]
            mark: dict[str, ir.Attribute] = {_BARRIER: ir.UnitAttr.get()}
            with ir.InsertionPoint(op):
                barrier = ir.Operation.create("stablehlo.optimization_barrier", [x.type], [x], mark)
            op.operands[0] = barrier.result
        elif op.name in _ON_BOOLEANS and type_from_mlir(op.result.type).dtype.is_bool:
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
        listed = ",".join(f"{{{type.text}}}" for type in types)  # A type may hold commas.
        run_native(module, f"stablehlo-refine-arguments{{types={{{listed}}}}}")
    with keeping_elided_apart(module):
        yield
    for op in walk(module):
        if op.name == "stablehlo.optimization_barrier" and _BARRIER in op.attributes:
            op.result.replace_all_uses_with(op.operands[0])
            op.erase()


def refine_with_jax(module: ir.Module, types: Sequence[Type]) -> ir.Module:
    """As JAX does before it compiles. Raises if an assertion fails or a shape stays dynamic."""
    from jaxlib import _jax  # type: ignore[attr-defined]

    with refining(module, types):
        refined = _jax.mlir.refine_polymorphic_shapes(to_bytecode(module), enable_shardy=True)
    return ir.Module.parse(refined)
