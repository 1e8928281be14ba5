"""StableHLO's reference interpreter: bit-exact, and slow."""

from collections.abc import Sequence

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.engines import Runnable
from hlo_opt.ir.bindings import hlo, new_context
from hlo_opt.ir.constants import Array, from_attribute, to_attribute
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.ir.types import type_from_mlir


def load(bytecode: bytes) -> Runnable:
    with new_context():
        return runner(ir.Module.parse(bytecode))


def runner(module: ir.Module) -> Runnable:
    context = module.context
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
