"""StableHLO's reference interpreter: bit-exact, and slow."""

from collections.abc import Sequence

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.engines import Runnable
from hlo_opt.ir.bindings import hlo, new_context, walk
from hlo_opt.ir.constants import Array, from_attribute, to_attribute
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.ir.types import type_from_mlir


def load(bytecode: bytes) -> Runnable:
    with new_context():
        return runner(ir.Module.parse(bytecode))


def runner(module: ir.Module) -> Runnable:
    context = module.context
    with context, ir.Location.unknown():
        for op in walk(module):
            if op.name == "stablehlo.convolution":
                _put_features_last(op)
    parameters = next(symbol_tables(module))["main"].regions[0].blocks[0].arguments
    dtypes = [type_from_mlir(parameter.type).dtype for parameter in parameters]

    def run(inputs: Sequence[Array]) -> list[Array]:
        problems: list[str] = []
        with context, ir.Location.unknown(), listening(lambda d: problems.append(d.message)):
            try:
                results = hlo.eval_module(module, list(map(to_attribute, inputs, dtypes)))
            except ValueError as error:
                raise ValueError(problems[0] if problems else error) from None
            return [np.array(from_attribute(r, type_from_mlir(r.type))) for r in results]

    return run


def _put_features_last(op: ir.Operation) -> None:
    """The interpreter of jaxlib 0.10 aborts on other layouts of a convolution's result."""
    dims = hlo.ConvDimensionNumbers(op.attributes["dimension_numbers"])
    spatial, type = dims.output_spatial_dimensions, type_from_mlir(op.result.type)
    order = [dims.output_batch_dimension, *spatial, dims.output_feature_dimension]
    op.attributes["dimension_numbers"] = hlo.ConvDimensionNumbers.get(
        dims.input_batch_dimension,
        dims.input_feature_dimension,
        dims.input_spatial_dimensions,
        dims.kernel_input_feature_dimension,
        dims.kernel_output_feature_dimension,
        dims.kernel_spatial_dimensions,
        0,
        len(spatial) + 1,
        list(range(1, len(spatial) + 1)),
    )
    op.result.set_type(ir.Type.parse(type.with_shape(type.shape[d] for d in order).text))
    with ir.InsertionPoint.after(op):
        restored = hlo.transpose(op.result, [order.index(d) for d in range(type.rank)])
    op.result.replace_all_uses_except(restored, restored.owner.operation)
