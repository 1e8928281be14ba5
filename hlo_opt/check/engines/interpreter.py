"""StableHLO's reference interpreter: bit-exact, and slow."""

from collections.abc import Sequence

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.compilers import Runnable
from hlo_opt.check.interface import function_named
from hlo_opt.ir.bindings import hlo, new_context
from hlo_opt.ir.constants import Array, from_attribute, to_attribute
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.types import type_from_mlir
from hlo_opt.ops import transpose
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node


def load(bytecode: bytes, flags: Sequence[str] = (), is_timed: bool = False) -> Runnable:
    with new_context():
        return runner(ir.Module.parse(bytecode))


def runner(module: ir.Module) -> Runnable:
    context = module.context
    with context, ir.Location.unknown():
        graph = Graph(module)
        for op in graph.nodes("stablehlo.convolution"):
            graph.replace(op, _with_features_last(op))
        graph.write_back()
        dtypes = [x.dtype for x in function_named(graph, "main").body.arguments]

    def run(inputs: Sequence[Array]) -> list[Array]:
        problems: list[str] = []
        with context, ir.Location.unknown(), listening(lambda d: problems.append(d.message)):
            try:
                results = hlo.eval_module(module, list(map(to_attribute, inputs, dtypes)))
            except ValueError as error:
                raise ValueError(problems[0] if problems else error) from None
            return [np.array(from_attribute(r, type_from_mlir(r.type))) for r in results]

    return run


def _with_features_last(op: Node) -> Node:
    """The interpreter of jaxlib 0.10 aborts on other layouts of a convolution's result."""
    dims = op.attrs["dimension_numbers"]
    order = [dims.output_batch, *dims.output_spatial, dims.output_feature]
    dims = (*dims[:6], 0, op.rank - 1, range(1, op.rank - 1))
    new = op.rebuild(
        op.operands, op.type.with_shape(op.shape[d] for d in order), dimension_numbers=dims
    )
    return transpose(new, [order.index(d) for d in range(op.rank)])
