"""Custom calls that no engine knows: their lowering or a made-up function stands in."""

from functools import partial

from jaxlib.mlir import ir

from hlo_opt.check.interface import TOKEN
from hlo_opt.check.program import Program
from hlo_opt.check.stand_ins import stand_in
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import HloError, listening
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node
from hlo_opt.targets.custom_calls import CUSTOM_CALL, has_lowering, lower, target_of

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


def _is_print(op: Node, target: str) -> bool:
    """Whether it calls back into Python, and gives nothing but a token."""
    is_callback = target.startswith("xla_") and "_python_" in target
    return is_callback and not any("tensor" in x.type.text for x in op.results)


def replace_unknown(graph: Graph) -> frozenset[str]:
    """Gives the targets that got a stand-in."""
    targets = set()
    for op in reversed(list(graph.nodes(CUSTOM_CALL))):
        if not op.dead and op.results and not op.uses and not op.attrs.get("has_side_effect"):
            graph.remove(op)  # No result can depend on it, so it needs no stand-in.
    for op in graph.nodes(CUSTOM_CALL):
        target = str(target_of(op))
        if target.startswith(_XLA_PREFIXES) or target in _XLA_CALLS:
            continue
        if target.startswith("check.") and not op.results:  # StableHLO's own test assertions.
            graph.remove(op)
        elif _is_print(op, target):
            tokens = [x for x in op.operands if x.type.text == TOKEN]
            graph.replace(op, tokens[:1]) if op.uses else graph.remove(op)
        elif target in _MARKERS and [x.type for x in op.operands] == [x.type for x in op.results]:
            graph.replace(op, op.operands)
        elif op.attrs.get("has_side_effect"):
            raise CannotCheck(f"custom call @{target} has a side effect that no engine knows")
        else:
            graph.replace(op, partial(stand_in, op))
            targets.add(target)
    return frozenset(targets)
