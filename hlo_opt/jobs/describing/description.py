"""Gathers the description of a program."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.check.signature_names import Slot, slots
from hlo_opt.cost.measure import Cost, bytes_of, stored_bytes
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.source import Source
from hlo_opt.ir.symbolic_shapes import Shapes, symbolic_shapes, symbols_of
from hlo_opt.ir.types import DYNAMIC
from hlo_opt.jobs.describing import screen
from hlo_opt.jobs.describing.facts import EntryPoint, Facts, Fit, Ops, Provenance, Tensor, Weights
from hlo_opt.rewrite.function import function_of
from hlo_opt.rewrite.graph import Graph
from hlo_opt.support.registry import registry
from hlo_opt.targets.custom_calls import CUSTOM_CALL, target_of
from hlo_opt.targets.target import Refusal, Target


class Description(Facts):
    """What a program is: `str` gives the screen of `--describe`, and `to_json` all of it."""

    def __str__(self) -> str:
        return "\n".join(screen.lines(self))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def description_of(
    module: ir.Module, source: Source, provenance: Provenance, cost: Cost
) -> Description:
    graph = Graph(module)
    calls = [*graph.nodes(CUSTOM_CALL)]
    assertions = [str({**op.attrs, **op.annotations}.get("error_message", "")) for op in calls]
    entries, symbols, results = [], [], slots(module, source, "result")
    for name, arguments in slots(module, source, "argument").items():
        shapes = symbolic_shapes(assertions, [slot.type for slot in arguments])
        entries.append(EntryPoint(name, _tensors(arguments, shapes), _tensors(results[name], {})))
        symbols += symbols_of(shapes)
    constants = ((op.dtype.name, stored_bytes(op)) for op in graph.nodes(*CONSTANT_OPS))
    passed = ((x.dtype, x.bytes) for entry in entries for x in entry.arguments if x.bytes)
    kinds = sorted({*cost.ops, *cost.flops_by_op})
    return Description(
        provenance,
        entries,
        [*dict.fromkeys(symbols)],
        {"constants": _by_type(constants), "arguments": _by_type(passed)},
        {kind: Ops(cost.ops.get(kind, 0), cost.flops_by_op.get(kind, 0)) for kind in kinds},
        cost.flops,
        dict(cost.uncounted),
        _counts(map(target_of, calls)),
        _counts(str(op.attrs["name"]) for op in graph.nodes("stablehlo.composite")),
        {name: _fit(graph, Target(name)) for name in registry().targets},
    )


def _tensors(found: list[Slot], symbolic: Shapes) -> list[Tensor]:
    tensors = []
    for index, (given, names) in enumerate(found):
        type, name = given.without_bounds(), next(iter(names), None)
        extents = [*map(ast.unparse, symbolic.get(index, ()))] or "?" * type.rank
        shape = [e if n == DYNAMIC else n for n, e in zip(type.shape, extents, strict=True)]
        size = bytes_of(type, type.size) if type.is_static else None
        if type.is_opaque:
            tensors.append(Tensor(name, type.text, None, None))
        else:
            tensors.append(Tensor(name, type.dtype.name, shape, size))
    return tensors


def _by_type(tensors: Iterable[tuple[str, int]]) -> dict[str, Weights]:
    sizes = defaultdict(list)
    for dtype, size in tensors:
        sizes[dtype].append(size)
    largest_first = sorted(sizes.items(), key=lambda item: -sum(item[1]))
    return {dtype: Weights(len(each), sum(each)) for dtype, each in largest_first}


def _counts(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(names).most_common())


def _fit(graph: Graph, target: Target) -> Fit:
    outer = (op.op for op in graph.modules[0].regions[0].nodes if op.op != "builtin.module")
    found = [Refusal("op", name) for name in outer if not target.ops[name]]
    exempt = target.exempt(graph)
    for node in (*graph.functions, *graph.nodes()):
        found += () if function_of(node) in exempt else dict.fromkeys(target.refusals(node))
    passed = {r for r in found if r.kind == "custom call" and target.other_custom_calls}
    refuses = _counts(f"{r.kind} {r.name}".strip() for r in found if r not in passed)
    return Fit(not refuses, refuses, sorted(refusal.name for refusal in passed))
