"""Makes a dynamic program static, given the sizes of its arguments."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from hlo_opt import (
    DYNAMIC,
    TAKE_SHAPES,
    Function,
    Graph,
    HloError,
    InputShapes,
    Target,
    Type,
    register_graph_pass,
    values_in,
    warn,
)

from ..analysis.names import CUSTOM_CALL
from ..analysis.sizes import is_dynamic
from ..composites import decompose
from ..fitting import DEFAULT, TargetOption
from ..inline import inline_calls
from ..lowerings.shape_ops import lower_shape_ops
from .propagation import Propagation, blame_shapes
from .size_arguments import bind_sizes, binding_hint

_MAKE_DYNAMIC = (*TAKE_SHAPES, CUSTOM_CALL, "func.call", "stablehlo.convert", "tensor.cast")
ShapeOption = Annotated[
    Sequence[str], "N for every dynamic size, batch=N, argK=4x128, or JAX's names, as in b=4."
]


@register_graph_pass("refine-shapes")
def refine_shapes(
    graph: Graph, input_shape: ShapeOption = (), target: TargetOption = DEFAULT
) -> None:
    """Makes a dynamic program static, inlining it, and checks its shape assertions."""
    shapes, messages = InputShapes.parse(input_shape), assertion_messages(graph)
    types = {function: [x.type for x in function.body.arguments] for function in roots(graph)}
    refine(graph, {f: shapes.resolve(messages, types[f]) for f in types}, target)


@register_graph_pass("refine-static-entries")
def refine_static_entries(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Refines the dynamic shapes inside a program whose arguments are all static."""
    arguments = (x for function in roots(graph) for x in function.body.arguments)
    made = (x for op in graph.nodes(*_MAKE_DYNAMIC) for x in op.results)
    if not any("?" in x.type.text for x in arguments) and any(DYNAMIC in x.shape for x in made):
        refine(graph, dict.fromkeys(roots(graph), InputShapes()), target, warns=False)


def roots(graph: Graph) -> list[Function]:
    """@main, or else all entry points."""
    entries = [f for f in graph.entry_points if f.region is graph.modules[0].regions[0]]
    return [function for function in entries if function.name == "main"] or entries


def assertion_messages(graph: Graph) -> list[str]:
    return [str(op.attrs.get("error_message", "")) for op in graph.nodes(CUSTOM_CALL)]


def refine(
    graph: Graph, entries: Mapping[Function, InputShapes], target: Target, warns: bool = True
) -> None:
    signatures = {f: _static_signature(f, shapes) for f, shapes in entries.items()}
    is_same = all(types == [x.type for x in f.body.arguments] for f, types in signatures.items())
    if is_same and not any(is_dynamic(op) or op.op in TAKE_SHAPES for op in graph.nodes()):
        return
    if any(str(entries[f]) and x.type.is_bounded for f in entries for x in f.body.arguments):
        values = (x for function in graph.functions for x in values_in(function))
        graph.retype({x: x.type.without_bounds() for x in values if x.type.is_opaque})

    # A function or a decomposition may be used at several sizes.
    decompose(graph, list(filter(is_dynamic, graph.nodes("stablehlo.composite"))))
    inline_calls(graph)
    lower_shape_ops(graph)
    propagation = Propagation(graph, target)
    for function, types in signatures.items():
        bind_sizes(graph, function, types, entries[function])
        propagation.refine(function, types)
    graph.remove_unused_functions()
    try:
        graph.verify()
    except HloError as error:
        raise blame_shapes(error) from None
    for function in entries if warns else ():
        if left := next(filter(is_dynamic, function.body.walk()), None):
            problem = f"the shape of {left.op} does not follow from those of the inputs"
            warn(problem + binding_hint(graph, function), left)


def _static_signature(function: Function, shapes: InputShapes) -> list[Type]:
    declared = [x.type for x in function.body.arguments]
    unbounded = [t.without_bounds() if t.is_bounded and str(shapes) else t for t in declared]
    types = shapes.apply(unbounded)
    problems = []
    for index, (old, new) in enumerate(zip(declared, types, strict=True)):
        if any(DYNAMIC != bound < n for n, bound in zip(new.shape, old.bounds, strict=False)):
            raise HloError(f"arg{index} is {old}, so it cannot be {new}", at=function)
        if DYNAMIC in new.shape:
            sizes = "x".join("N" if n == DYNAMIC else str(n) for n in new.shape)
            problem = f"arg{index} of @{function.name} is still {new}"
            problems.append(f"{problem}; give its sizes with --input-shape arg{index}={sizes}")
    if problems:
        raise HloError(*problems, at=function)
    return types
