"""Gives two versions of a program one signature, after passes have edited it on purpose.

That signature has the input's arguments without the weights, then any values that were cut, and
the output's results. It is reached by plain edits, and by none of the passes that are under test.
"""

from collections.abc import Mapping, Sequence

from jaxlib.mlir import ir

from hlo_opt.check.program import Program
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.iree_dialects import PARAMETER, parameter_name
from hlo_opt.ir.types import Type
from hlo_opt.ops import cast, constant
from hlo_opt.pipeline.places import BARRIER, pins
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.lineage import SPECIALIZATION_OF, Lineage, Origin
from hlo_opt.rewrite.node import Node, build, building


def follow(
    before: Program, after: Program, run: Rewriting, is_lossy: bool
) -> tuple[Program, Program]:
    """`run` made the one from the other. If it `is_lossy`, a float may have changed its type."""
    if not run.lineages and not is_lossy:
        return before, after
    with new_context(allow_unregistered=True), listening(lambda said: None), building():
        old, new = (Graph(ir.Module.parse(side.bytecode)) for side in (before, after))
        originals, shared = _entries(old), dict[str, list[Origin]]()
        for op in new.nodes(PARAMETER):
            if (weight := run.external.get(parameter_name(op.attrs["value"]))) is not None:
                new.replace(op, _given(weight.view(op.dtype.numpy), op.type))
        for function in _entries(new).values():
            origin = function.attrs.get(SPECIALIZATION_OF)
            lineage = run.lineages.get(function.name) or run.lineages.get(origin or "")
            name = lineage.name if lineage else function.name
            if (original := originals.get(name) or originals.get(origin or "")) is None:
                continue
            if lineage and _describes(lineage, function, original, run.external):
                if original.name not in shared:
                    shared[original.name] = _follow_before(old, original, lineage, run.external)
                _follow_after(new, function, lineage, run.external, shared[original.name], original)
            if is_lossy:
                _restore_floats(new, function, original)
            if origin is not None and name in originals and origin != original.name:
                new.update(function, {**function.attrs, SPECIALIZATION_OF: original.name})
            elif origin is None and name != function.name and name not in function.table:
                new.rename(function, name)
        return Program.of(old.module), Program.of(new.module)


def _entries(graph: Graph) -> dict[str, Function]:
    return {f.name: f for f in graph.entry_points if f.region is graph.modules[0].regions[0]}


def _describes(
    lineage: Lineage, function: Function, original: Function, external: Mapping[str, Array]
) -> bool:
    """If not, the signatures stay as they are, and the check says how they differ."""
    counts = len(function.body.arguments), len(function.body.results)
    names = {x for x in (*lineage.arguments, *lineage.results) if isinstance(x, str)}
    is_known = all(name in external or name in pins(original) for name in names)
    return counts == (len(lineage.arguments), len(lineage.results)) and is_known


def _given(weight: Array, type: Type) -> Node:
    """Behind a barrier, a compiler knows no more of a weight than it does of an argument."""
    values = constant(weight, type.dtype)
    hidden = build(BARRIER, [values], values.type)
    return hidden if hidden.type is type else build("stablehlo.convert", [hidden], type)


def _follow_before(
    graph: Graph, function: Function, lineage: Lineage, external: Mapping[str, Array]
) -> list[Origin]:
    """Gives where each of its new arguments comes from."""
    body, values = function.body, pins(function)
    results = [body.results[x] if isinstance(x, int) else values[x] for x in lineage.results]
    if lineage.results != [*range(count := len(body.results))]:
        described = [
            function.result_attrs[x] if isinstance(x, int) else {} for x in lineage.results
        ]
        names = [x if isinstance(x, str) else "" for x in lineage.results]
        graph.add_results(function, results, described, names)
        graph.remove_results(function, range(count))
    for index, read in lineage.bound.items():
        graph.replace(body.arguments[index], _given(read(), body.arguments[index].type))
    kept = [index for index in range(len(body.arguments)) if index not in lineage.bound]
    cut = [x for x in lineage.arguments if isinstance(x, str) and x not in external]
    if lineage.bound or cut:
        graph.keep_arguments(function, kept)
        added = graph.add_arguments(function, [values[x].type for x in cut], names=cut)
        for name, argument in zip(cut, added, strict=True):
            graph.replace(values[name], argument)
    return [*kept, *cut]


def _follow_after(
    graph: Graph,
    function: Function,
    lineage: Lineage,
    external: Mapping[str, Array],
    shared: Sequence[Origin],
    original: Function,
) -> None:
    """It gets back the tensors that it has dropped, as arguments that it does not use."""
    held = list(lineage.arguments)
    for origin, x in zip(held, function.body.arguments, strict=True):
        if isinstance(origin, str) and origin in external:
            graph.replace(x, _given(external[origin], x.type))
    pairs = zip(shared, original.body.arguments, strict=True)
    dropped = {o: x.type for o, x in pairs if o not in held and "tensor" in x.type.text}
    order = [[*held, *dropped].index(o) for o in shared if o in held or o in dropped]
    if dropped or order != [*range(len(held))]:
        graph.add_arguments(function, list(dropped.values()))
        graph.keep_arguments(function, order)


def _restore_floats(graph: Graph, function: Function, original: Function) -> None:
    def changed(ours: Sequence[Node], theirs: Sequence[Node]) -> dict[int, Node]:
        pairs = enumerate(zip(ours, theirs, strict=True)) if len(ours) == len(theirs) else ()
        return {
            i: y
            for i, (x, y) in pairs
            if x.dtype.is_float and y.dtype.is_float and x.dtype is not y.dtype
        }

    body = function.body
    for index, model in changed(body.arguments, original.body.arguments).items():
        x = body.arguments[index]
        graph.replace(x, build("stablehlo.convert", [x], x.type))
        graph.retype({x: x.type.with_dtype(model.dtype)})
    if models := changed(body.results, original.body.results):
        results = [cast(x, models.get(i, x).dtype) for i, x in enumerate(body.results)]
        graph.retype({}, [graph.rebuild(body.nodes[-1], results)])
