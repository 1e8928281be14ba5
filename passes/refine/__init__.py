"""Makes a dynamic program static, given the sizes of its arguments."""

from collections.abc import Sequence
from typing import Annotated

from jaxlib.mlir import ir

from hlo_opt import (
    DYNAMIC,
    CustomCall,
    Graph,
    HloError,
    InputShapes,
    Target,
    drop_unused_functions,
    entry_points,
    refining,
    register_pass,
    run_native,
    symbol_tables,
    type_from_mlir,
    walk,
    warn,
)

from ..analysis.names import CUSTOM_CALL, TAKE_SHAPES
from ..composites import decompose
from ..fitting import DEFAULT, TargetOption
from ..inline import inline
from ..lowerings.markers import MARKERS, check_assertion
from .bounds import drop_bounds
from .divisions import holding_divisions
from .shields import as_main, hiding_annotated_ops, keeping_annotations
from .size_arguments import bind_sizes, binding_hint
from .sizes import argument_types, check_extents, is_dynamic, static_signature

ShapeOption = Annotated[Sequence[str], "N for every dynamic size, batch=N, or argK=4x128."]
_CANONICALIZE = "func.func(stablehlo-canonicalize-dynamism)"


@register_pass("refine-shapes")
def refine_shapes(
    module: ir.Module, input_shape: ShapeOption = (), target: TargetOption = DEFAULT
) -> bool:
    """Makes a dynamic program static, inlining it, and checks its shape assertions."""
    shapes = InputShapes.parse(input_shape)
    if str(shapes):
        drop_bounds(module, _entries(module).values(), shapes)
    signatures = {name: static_signature(name, f, shapes) for name, f in _entries(module).items()}
    ops = walk(module)
    if not any(is_dynamic(op) or op.name in TAKE_SHAPES for op in ops) and all(
        types == argument_types(_entries(module)[name]) for name, types in signatures.items()
    ):
        return False

    # A function or a decomposition may be used at several sizes.
    decompose([op for op in ops if op.name == "stablehlo.composite" and is_dynamic(op)])
    inline(module)
    for name, types in signatures.items():
        bind_sizes(_entries(module)[name], types, shapes)
    with keeping_annotations(module), hiding_annotated_ops(module):
        for name, types in signatures.items():
            with as_main(module, name), refining(module, types):
                _propagate(module, target)
    _verify(module)
    drop_unused_functions(module)
    for name in signatures:
        function = _entries(module)[name]
        if left := [op for op in walk(function) if is_dynamic(op)]:
            problem = f"the shape of {left[0].name} does not follow from those of the inputs"
            warn(problem + binding_hint(function), left[0])
    return True


def _entries(module: ir.Module) -> dict[str, ir.Operation]:
    """`main`, or else every function that is called from outside."""
    entries = entry_points(next(symbol_tables(module)))
    entries = {name: f for name, f in entries.items() if len(f.regions[0].blocks)}
    return {"main": entries["main"]} if "main" in entries else entries


def _propagate(module: ir.Module, target: Target) -> None:
    """jaxlib's passes stop at a custom call, so those in the way are lowered in between."""
    if any(op.name == "stablehlo.real_dynamic_slice" for op in walk(module)):
        run_native(module, "cse")  # Its size is seen only in a limit of the form start + size.
    with holding_divisions(module) as release_divisions:
        while True:
            try:
                run_native(module, f"stablehlo-refine-shapes,{_CANONICALIZE}")
                check_extents(walk(module))
            except (ir.MLIRError, HloError):
                _settle_calls(module, target)  # A violated assertion explains the failure better.
                raise
            if not (_settle_calls(module, target) | release_divisions()):
                break
    run_native(module, _CANONICALIZE)  # Drops the dead constants.


def _verify(module: ir.Module) -> None:
    try:
        module.operation.verify()
    except ir.MLIRError as error:
        first = error.error_diagnostics[0]
        problem = f"the input shapes do not suit the program: {first.message}"
        raise HloError(problem, at=first) from None


def _settle_calls(module: ir.Module, target: Target) -> bool:
    """Checks assertions, and lowers calls with dynamic results. Says whether to refine again."""
    if not any(op.name == CUSTOM_CALL for op in walk(module)):
        return False
    graph = Graph(module)
    calls = [CustomCall(node) for node in graph.nodes() if node.op == CUSTOM_CALL]
    proven = [c.node.origin for c in calls if c.target == "shape_assertion" and check_assertion(c)]
    stuck = {c.target for c in calls if any(DYNAMIC in type.shape for type in c.types)}
    lowered = target.lower_custom_calls(graph, only=stuck.difference(MARKERS))
    markers = [c.node.origin for c in calls if c.target in stuck.intersection(MARKERS)]
    graph.write_back()
    for op in filter(None, proven):
        op.erase()
    return sum(map(_refine_marker, filter(None, markers))) > 0 or lowered


def _refine_marker(op: ir.Operation) -> bool:
    """Gives a marker the type of its operand. A cast keeps the old one for its users."""
    old, new = [r.type for r in op.results], [x.type for x in op.operands]
    if len(old) != 1 or len(new) != 1 or old == new or not type_from_mlir(new[0]).is_static:
        return False
    op.result.set_type(new[0])
    point = ir.InsertionPoint.after(op)
    cast = ir.Operation.create("stablehlo.convert", old, [op.result], loc=op.location, ip=point)
    op.result.replace_all_uses_except(cast.result, cast)
    return True
