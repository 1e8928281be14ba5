"""Print a program's size as two numbers, ops and elements written: `count.py INPUT`.

Ops are all but modules, functions and terminators. Elements written are the result elements of
all ops but StableHLO's constants and reshapes; a dynamic dimension counts as 2.
"""

import math
import sys
from collections.abc import Iterator

from jaxlib.mlir import ir
from reprint import new_context, read

STRUCTURE = {"builtin.module", "func.func", "func.return", "stablehlo.return", "sdy.return"}
WRITE_NOTHING = {"stablehlo.constant", "stablehlo.reshape"}
DYNAMIC_SIZE = 2


def nested_ops(parent: ir.Operation) -> Iterator[ir.Operation]:
    for region in parent.regions:
        for block in region:
            for op in block:
                yield op.operation
                yield from nested_ops(op.operation)


def result_shapes(op: ir.Operation) -> list[list[int]]:
    """The shapes of an op's ranked tensor results. Dynamic sizes are negative."""
    return [type_.shape for type_ in op.results.types if isinstance(type_, ir.RankedTensorType)]


def count(module: ir.Module) -> tuple[int, int]:
    ops = [op for op in nested_ops(module.operation) if op.name not in STRUCTURE]
    written = sum(
        math.prod(size if size >= 0 else DYNAMIC_SIZE for size in shape)
        for op in ops
        if op.name not in WRITE_NOTHING
        for shape in result_shapes(op)
    )
    return len(ops), written


if __name__ == "__main__":
    with new_context():
        print(*count(read(sys.argv[1])))
