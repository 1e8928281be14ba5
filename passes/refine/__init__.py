"""Makes a dynamic program static, given the sizes of its arguments."""

from collections.abc import Sequence
from typing import Annotated

from hlo_opt import (
    DYNAMIC,
    TAKE_SHAPES,
    Function,
    Graph,
    HloError,
    InputShapes,
    Type,
    register_graph_pass,
    values_in,
    warn,
)

from ..analysis.sizes import is_dynamic
from ..composites import decompose
from ..fitting import DEFAULT, TargetOption
from ..inline import inline_calls
from .propagation import Propagation, blame_shapes
from .size_arguments import bind_sizes, binding_hint

ShapeOption = Annotated[Sequence[str], "N for every dynamic size, batch=N, or argK=4x128."]


@register_graph_pass("refine-shapes")
def refine_shapes(
    graph: Graph, input_shape: ShapeOption = (), target: TargetOption = DEFAULT
) -> None:
    """Makes a dynamic program static, inlining it, and checks its shape assertions."""
    shapes, top = InputShapes.parse(input_shape), graph.modules[0].regions[0]
    entries = [function for function in graph.entry_points if function.region is top]
    entries = [function for function in entries if function.name == "main"] or entries
    signatures = {function: _static_signature(function, shapes) for function in entries}
    is_same = all(types == [x.type for x in f.body.arguments] for f, types in signatures.items())
    if is_same and not any(is_dynamic(op) or op.op in TAKE_SHAPES for op in graph.nodes()):
        return
    if str(shapes) and any(x.type.is_bounded for f in entries for x in f.body.arguments):
        values = (x for function in graph.functions for x in values_in(function))
        graph.retype({x: x.type.without_bounds() for x in values if x.type.is_opaque})

    # A function or a decomposition may be used at several sizes.
    decompose(graph, list(filter(is_dynamic, graph.nodes("stablehlo.composite"))))
    inline_calls(graph)
    propagation = Propagation(graph, target)
    for function, types in signatures.items():
        bind_sizes(graph, function, types, shapes)
        propagation.refine(function, types)
    graph.remove_unused_functions()
    try:
        graph.verify()
    except HloError as error:
        raise blame_shapes(error) from None
    for function in entries:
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
