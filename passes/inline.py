"""Inlining. jaxlib's pass of that name leaves every call in place."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

from jaxlib.mlir import ir

from hlo_opt import (
    Graph,
    HloError,
    drop_unused_functions,
    entry_points,
    register_pass,
    symbol_tables,
    type_from_mlir,
    walk,
)

from .analysis.names import FRONTEND, SHARDINGS
from .expansions.bits import convert_scalar_as_signed
from .expansions.extensions import CONTRACTION, extend_in_two_steps
from .expansions.sort_forms import separate_slice_from_sort

# These front-end attributes ask XLA to treat the call as a unit.
BOUNDARIES = {"inlineable", "_xla_compute_type", "_xla_stream_annotation"}


@register_pass("inline")
def inline(
    module: ir.Module,
    max_ops: Annotated[int, "Refuse to make a function larger than this."] = 5_000_000,
) -> None:
    """Replaces calls by their callees' bodies, and drops the functions left unused."""
    has_calls = any(len(functions) > 1 for functions in symbol_tables(module))
    # Entry points first: most other functions are then gone, and need no work.
    for functions in symbol_tables(module):
        Inliner(functions, max_ops).flatten(entry_points(functions))
    drop_unused_functions(module)
    rest = [table for table in symbol_tables(module) if table != entry_points(table)]
    for functions in rest:
        Inliner(functions, max_ops).flatten(functions)
    if rest:
        drop_unused_functions(module)
    if has_calls and any(map(_may_be_misread, walk(module))):
        graph = Graph(module)
        graph.apply([convert_scalar_as_signed, extend_in_two_steps, separate_slice_from_sort])
        graph.write_back()


def _may_be_misread(op: ir.Operation) -> bool:
    """IREE's faulty patterns do not look through a call, so inlining may expose an op to them."""
    if op.name == "stablehlo.convert" and op.parent and op.parent.name == "stablehlo.while":
        return str(op.result.type).startswith("tensor<ui")
    if op.name not in CONTRACTION.ops:
        return op.name == "stablehlo.sort"
    sources = (x.owner for x in op.operands if isinstance(x.owner, ir.OpView | ir.Operation))
    converts = (source for source in sources if source.operation.name == "stablehlo.convert")
    return any(not type_from_mlir(c.operands[0].type).dtype.is_float for c in converts)


class Inliner:
    def __init__(self, functions: dict[str, ir.Operation], max_ops: int) -> None:
        self.functions, self.max_ops = functions, max_ops
        self.calls: dict[str, list[ir.Operation]] = {}
        self.sizes: dict[str, int] = {}
        for name, function in functions.items():
            ops = walk(function)
            self.calls[name] = [op for op in ops if op.name == "func.call"]
            self.sizes[name] = len(ops)
        callees = {name: list(map(_callee, calls)) for name, calls in self.calls.items()}
        recursive = _recursive(callees)
        self.inlinable = {n for n, f in functions.items() if n not in recursive and _may_inline(f)}
        callees = {
            name: [c for c in called if c in self.inlinable] for name, called in callees.items()
        }
        for name in TopologicalSorter(callees).static_order():
            # A callee's function op, its return and the call itself all go.
            self.sizes[name] += sum(self.sizes[callee] - 3 for callee in callees[name])

    def flatten(self, functions: dict[str, ir.Operation]) -> None:
        """Inlines from the top down, so that the work is that of writing the result once."""
        for name, function in functions.items():
            pending = self.calls[name]
            if pending and self.sizes[name] > self.max_ops:
                raise HloError(
                    f"inlining would make @{name} larger than {self.max_ops:,} ops; "
                    "mark its callees no_inline, or raise inline{max-ops=N}",
                    at=function,
                )
            while pending:
                if (callee := _callee(call := pending.pop())) in self.inlinable:
                    pending += _inline(call, self.functions[callee])


def _inline(call: ir.Operation, callee: ir.Operation) -> list[ir.Operation]:
    """Gives the calls that came with the body."""
    if len(call.attributes) > 1 and not _can_annotate(call, callee):
        return []
    copy = callee.clone(ip=False)
    block = copy.regions[0].blocks[0]
    for argument, operand in zip(block.arguments, call.operands, strict=True):
        _keep_name(argument, operand)
        argument.replace_all_uses_with(operand)
    ops, site = walk(copy), [call.location]
    for op in ops:
        op.location = ir.Location.callsite(op.location, site)
    *body, terminator = [op.operation for op in block]
    results = list(terminator.operands)
    _annotate(call, body, results)
    for op in body:
        op.move_before(call)
    for old, new in zip(call.results, results, strict=True):
        old.replace_all_uses_with(new)
    calls = [op for op in ops if op.name == "func.call"]
    copy.erase()
    call.erase()
    return calls


def _keep_name(argument: Any, operand: Any) -> None:
    """In a dynamic export of JAX, `main` is a wrapper, and only its callee names the arguments."""
    is_nameless = isinstance(operand.owner, ir.Block) and operand.location == ir.Location.unknown()
    if is_nameless and isinstance(argument.location, ir.NameLoc):
        ir.BlockArgument(operand).set_location(argument.location)


def _callee(call: ir.Operation) -> str:
    return ir.FlatSymbolRefAttr(call.attributes["callee"]).value


def _recursive(callees: dict[str, list[str]]) -> set[str]:
    """The functions that can reach a call of themselves."""
    try:
        TopologicalSorter(callees).prepare()
        return set()
    except CycleError:
        return {name for name in callees if name in _reachable(callees, name)}


def _reachable(callees: dict[str, list[str]], start: str) -> set[str]:
    seen, pending = set(), list(callees[start])
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            pending += callees[name]
    return seen


def _may_inline(function: ir.Operation) -> bool:
    """Shardings on a function's signature would have nowhere to go."""
    attributes = function.attributes
    signature = [attributes[name] for name in ("arg_attrs", "res_attrs") if name in attributes]
    names = {*attributes, *(a.name for row in signature for cell in row for a in cell)}  # type: ignore[attr-defined]
    return len(function.regions[0].blocks) == 1 and not names & {"no_inline", FRONTEND, *SHARDINGS}


def _frontend(op: ir.Operation | ir.OpView) -> dict[str, ir.Attribute]:
    entries: Any = op.attributes.get(FRONTEND) or ()
    return {entry.name: entry.attr for entry in entries}


def _can_annotate(call: ir.Operation, callee: ir.Operation) -> bool:
    """Whether the callee's ops can take over all that is written on the call."""
    names, frontend = set(call.attributes) - {"callee"}, _frontend(call)
    *body, terminator = callee.regions[0].blocks[0]
    if names - {FRONTEND, *SHARDINGS} or frontend.keys() & BOUNDARIES or (names and not body):
        return False
    if frontend and any(frontend.get(k, v) != v for op in body for k, v in _frontend(op).items()):
        return False
    if not names & SHARDINGS:
        return True
    returned = list(terminator.operands)
    producer = returned[0].owner if returned else None
    if producer is None or isinstance(producer, ir.Block) or list(producer.results) != returned:
        return False
    own = producer.attributes
    return all(n not in own or own[n] == call.attributes[n] for n in names & SHARDINGS)


def _annotate(call: ir.Operation, copies: list[ir.Operation], results: list[Any]) -> None:
    for name in SHARDINGS & set(call.attributes):
        results[0].owner.attributes[name] = call.attributes[name]
    if frontend := _frontend(call):
        for op in copies:
            op.attributes[FRONTEND] = ir.DictAttr.get(frontend | _frontend(op))
