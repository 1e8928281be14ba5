"""jaxlib's `cse` halves what rules have to read, in a fraction of their time."""

from collections import defaultdict
from itertools import starmap

from jaxlib.mlir import ir

from hlo_opt import CONSTANT_OPS, is_pure, register_pass, run_native, walk

_CONTROL_FLOW = {"stablehlo.while", "stablehlo.if", "stablehlo.case"}
"""The ops into whose regions every compiler lets an outer constant reach."""
_MOST_LOOPS = 100
"""cse compares each pair of them that have the same operands."""
_KEPT = {
    *_CONTROL_FLOW,
    "builtin.module",
    "func.func",
    "func.call",
    "func.return",
    "stablehlo.return",
}
_LEAVES = {*CONSTANT_OPS, "stablehlo.iota", "stablehlo.partition_id", "stablehlo.replica_id"}
_COMMUTED = "chlo.broadcast_"
"""Only cse knows that some of these commute, so a second run could find more than the first."""


@register_pass("safe-cse")
def safe_cse(module: ir.Module) -> bool:
    """Runs jaxlib's cse, unless it might merge or drop what merge-common-ops would not."""
    ops = defaultdict(list)
    for op in walk(module):
        ops[op.name].append(op)
    if is_safe := all(starmap(_are_safe, ops.items())):
        run_native(module, "cse")
    return is_safe


def _are_safe(name: str, ops: list[ir.Operation]) -> bool:
    if name in CONSTANT_OPS:  # Elided weights all have one name.
        try:
            return all(isinstance(op.attributes["value"], ir.DenseElementsAttr) for op in ops)
        except TypeError:  # The bindings cannot read it.
            return False
    if name in _KEPT or not is_pure(name) or name.startswith(_COMMUTED):
        return name in _KEPT and (name not in _CONTROL_FLOW or len(ops) <= _MOST_LOOPS)
    return not ops[0].regions or not any(inner.name in _LEAVES for op in ops for inner in walk(op))
