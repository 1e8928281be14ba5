"""Custom calls that no engine knows: their lowering or a made-up function stands in."""

from typing import Any

from jaxlib.mlir import ir

from hlo_opt.check.program import Program
from hlo_opt.check.stand_ins import stand_in
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import new_context, walk
from hlo_opt.ir.diagnostics import HloError, listening
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.graph import Graph
from hlo_opt.targets.custom_calls import has_lowering, lower

_XLA_PREFIXES = ("lapack_", "mhlo.", "xla.sdy.", "SPMD")
_XLA_CALLS = {"ApproxTopK", "TopK", "Sharding"}
_MARKERS = {"annotate_device_placement", "mark_tensor", "MoveToHost", "MoveToDevice"}


def is_known(target: str) -> bool:
    return target.startswith(_XLA_PREFIXES) or target in _XLA_CALLS | _MARKERS | {"shape_assertion"}


def define(program: Program) -> tuple[Program, list[str]]:
    """Lowers the calls that have no other definition than their lowering, and lists them."""
    unknown = [target for target in program.custom_calls if not is_known(target)]
    if unknown:
        load_installed()
    if not (defined := sorted(filter(has_lowering, unknown))):
        return program, []
    with new_context(allow_unregistered=True), listening(lambda diagnostic: None):
        module = ir.Module.parse(program.bytecode)
        graph = Graph(module)
        try:
            lower(graph, keep=is_known)
        except HloError:
            return program, []
        graph.write_back()
        return Program.of(module), defined


def replace_unknown(module: ir.Module) -> frozenset[str]:
    """Gives the targets that got a stand-in."""
    targets, functions = set(), next(symbol_tables(module))
    for op in walk(module):
        if op.name != "stablehlo.custom_call":
            continue
        target = ir.StringAttr(op.attributes["call_target_name"]).value
        operands, types = list(op.operands), [result.type for result in op.results]
        if target.startswith(_XLA_PREFIXES) or target in _XLA_CALLS:
            continue
        if target.startswith("check.") and not types:  # StableHLO's own test assertions.
            values = []
        elif target in _MARKERS and [operand.type for operand in operands] == types:
            values = operands
        elif str(op.attributes.get("has_side_effect")) == "true":
            raise CannotCheck(f"custom call @{target} has a side effect that no engine knows")
        else:
            called: Any = op.attributes.get("called_computations") or ()
            values = stand_in(op, [functions[symbol.value] for symbol in called])
            targets.add(target)
        for old, new in zip(op.results, values, strict=True):
            old.replace_all_uses_with(new)
        op.erase()
    return frozenset(targets)
