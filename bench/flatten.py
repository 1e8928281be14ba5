"""Give every tool the same ops to start from: `flatten.py INPUT OUTPUT`.

Composites become calls, calls are inlined, dead functions go and, where shapes are static, CHLO
becomes StableHLO. Nothing is simplified. Only jaxlib is used, so a change to hlo-opt cannot move
the starting line.
"""

import sys

from count import nested_ops, result_shapes
from jaxlib.mlir import ir
from jaxlib.mlir._mlir_libs import _jax_mlir_ext
from reprint import new_context, read, run_passes, write


def inline_calls(module: ir.Module) -> None:
    """Inline every call, callees first. Recursive and external functions are still called."""
    symbols = ir.SymbolTable(module.operation)
    finished: dict[str, bool] = {}

    def visit(name: str) -> bool:
        """Inline the calls in a function, and say whether it can be inlined in turn."""
        if name not in finished:
            finished[name] = False
            function = symbols[name].operation
            for call in [op for op in nested_ops(function) if op.name == "func.call"]:
                callee = ir.FlatSymbolRefAttr(call.attributes["callee"]).value
                if visit(callee):
                    inline(call, symbols[callee].operation)
            finished[name] = len(function.regions[0].blocks) == 1
        return finished[name]

    for op in module.body:
        if op.operation.name == "func.func":
            visit(ir.StringAttr(op.attributes["sym_name"]).value)


def inline(call: ir.Operation, callee: ir.Operation) -> None:
    with ir.InsertionPoint(call), call.location:
        values = _jax_mlir_ext.inlined_func_call(callee, list(call.operands))
    for result, value in zip(call.results, values, strict=True):
        result.replace_all_uses_with(value)
    call.erase()


def flatten(module: ir.Module) -> None:
    run_passes(module, "func.func(stablehlo-legalize-composite-to-call)")
    inline_calls(module)
    run_passes(module, "symbol-dce")
    shapes = (shape for op in nested_ops(module.operation) for shape in result_shapes(op))
    if all(size >= 0 for shape in shapes for size in shape):
        run_passes(module, "func.func(chlo-legalize-to-stablehlo)")


if __name__ == "__main__":
    with new_context():
        program = read(sys.argv[1])
        flatten(program)
        write(program, sys.argv[2])
