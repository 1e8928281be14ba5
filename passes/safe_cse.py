"""jaxlib's `cse` halves what rules have to read, in a fraction of their time."""

from jaxlib.mlir import ir

from hlo_opt import CONSTANT_OPS, is_pure, register_pass, run_native, walk

_OPEN = {"builtin.module", "func.func", "stablehlo.while", "stablehlo.if", "stablehlo.case"}
"""The ops into whose regions every compiler lets an outer constant reach."""
_KEPT = {*_OPEN, "func.call", "func.return", "stablehlo.return"}
_LEAVES = {*CONSTANT_OPS, "stablehlo.iota", "stablehlo.partition_id", "stablehlo.replica_id"}
_COMMUTED = "chlo.broadcast_"
"""Only cse knows that some of these commute, so a second run could find more than the first."""


@register_pass("safe-cse")
def safe_cse(module: ir.Module) -> bool:
    """Runs jaxlib's cse, unless it might merge or drop what merge-common-ops would not."""
    if is_safe := all(map(_is_safe, walk(module))):
        run_native(module, "cse")
    return is_safe


def _is_safe(op: ir.Operation) -> bool:
    if (name := op.name) not in _LEAVES:
        return name in _KEPT or (is_pure(name) and not name.startswith(_COMMUTED))
    try:  # Elided weights all have one name.
        if name in CONSTANT_OPS and not isinstance(op.attributes["value"], ir.DenseElementsAttr):
            return False
    except TypeError:  # The bindings cannot read it.
        return False
    while (parent := op.parent) is not None and parent.name in _OPEN:
        if parent.name == "func.func":
            return True
        op = parent
    return False
