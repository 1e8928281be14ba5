"""Takes the weights out of a program: they become arguments, or IREE's parameters."""

from hashlib import sha256

import numpy as np

from hlo_opt.check.array_files import SAFETENSORS_TYPES
from hlo_opt.ir.constants import CONSTANT_OPS, Array
from hlo_opt.ir.diagnostics import HloError, warn
from hlo_opt.ir.iree_dialects import PARAMETER, parameter_attribute
from hlo_opt.ir.types import element_type
from hlo_opt.ops import bitcast_convert
from hlo_opt.rewrite.function import Function, function_of
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.merging import CONTROL_FLOW
from hlo_opt.rewrite.node import Node, build
from hlo_opt.support.wording import counted

LEAST_BYTES = 1024


def externalize(graph: Graph, as_parameters: bool = False) -> None:
    weights = [op for op in graph.nodes(*CONSTANT_OPS) if _is_weight(op)]
    open_functions = set(graph.functions) if as_parameters else _open_functions(graph)
    names = {}
    for op in weights:
        if op.dtype.name in SAFETENSORS_TYPES.values() and _holder(op) in open_functions:
            if (values := op.value) is None:
                problem = "the input leaves out the values of this constant"
                raise HloError(f"{problem}; export the model again with its weights", at=op)
            names[op] = name = _name(values, op)
            graph.run.external.setdefault(name, values)
    if stay := [op for op in weights if op not in names]:
        why = "no archive holds their type, or a composite or another op fixes their function"
        warn(f"{counted(len(stay), 'large constant')} cannot be taken out: {why}", stay[0])
    elif not names:
        warn(f"the program has no constant of {LEAST_BYTES:,} bytes or more to take out")
    (_to_parameters if as_parameters else _to_arguments)(graph, names)


def _is_weight(op: Node) -> bool:
    """A splat takes the room of one element, whatever its shape."""
    return op.size * -(-op.dtype.bits // 8) >= LEAST_BYTES and op.attrs["value"].splat is None


def _name(values: Array, op: Node) -> str:
    """It depends on the contents alone, so that programs agree on it without seeing each other."""
    digest = sha256(np.ascontiguousarray(values).reshape(-1).view(np.uint8).data).hexdigest()
    dtype = "c64" if op.dtype.is_complex else op.dtype
    return f"{dtype}_{'x'.join(map(str, op.shape))}_{digest[:16]}"


def _holder(op: Node) -> Function | None:
    """The function whose arguments an op may use. A reduction's body, say, may use none."""
    while (owner := op.region and op.region.owner) and owner.op in CONTROL_FLOW:
        op = owner
    return owner if isinstance(owner, Function) else None


def _open_functions(graph: Graph) -> set[Function]:
    """Those that can take more arguments, because all that lead to them can."""
    top = graph.modules[0].regions[0]
    candidates = {f for f in graph.functions if f.region is top and graph.is_only_called(f)}
    found: set[Function] = set()

    def is_open(call: Node) -> bool:
        return call.op == "func.call" and _holder(call) in found and not call.annotations

    # A callee joins after its callers, so one that is recursive never does.
    while more := {f for f in candidates - found if all(map(is_open, graph.callers(f)))}:
        found |= more
    return found


def _to_arguments(graph: Graph, names: dict[Node, str]) -> None:
    needs: dict[Function, dict[str, Node]] = {function: {} for function in graph.functions}
    for op, name in names.items():
        pending = [function_of(op)]
        while pending:
            if (function := pending.pop()) and name not in needs[function]:
                needs[function][name] = op
                pending += map(function_of, graph.callers(function))
    given: dict[tuple[Function | None, str], Node] = {}

    def extend(function: Function) -> None:
        """Its callers come first, as they pass the weights on."""
        if wanted := needs.pop(function, None):
            for call in graph.callers(function):
                extend(function_of(call) or function)
            added = graph.add_arguments(
                function,
                [op.type for op in wanted.values()],
                names=list(wanted),
                passed=lambda call: [given[function_of(call), name] for name in wanted],
            )
            given.update(zip(((function, name) for name in wanted), added, strict=True))

    for function in graph.functions:
        extend(function)
    for op, name in names.items():
        graph.replace(op, given[function_of(op), name])


def _to_parameters(graph: Graph, names: dict[Node, str]) -> None:
    for op, name in names.items():  # IREE's own ops have only signless integers.
        type = op.type.with_dtype(element_type(op.dtype.name.removeprefix("u")))
        loaded = build(PARAMETER, [], type, {"value": parameter_attribute(name, type)})
        graph.replace(op, loaded if type is op.type else bitcast_convert(loaded, op.dtype))
