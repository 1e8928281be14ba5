"""Makes a dynamic program static, given the sizes of its arguments."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from jaxlib.mlir import ir

from hlo_opt import (
    DYNAMIC,
    CustomCall,
    Graph,
    HloError,
    InputShapes,
    Rewriting,
    Target,
    Type,
    attribute_value,
    drop_unused_functions,
    entry_points,
    lower_custom_calls,
    refine_arguments,
    register_pass,
    run_native,
    symbol_tables,
    type_from_mlir,
    walk,
    warn,
)

from .composites import decompose
from .fitting import DEFAULT, TargetOption
from .inline import inline
from .lowerings.markers import MARKERS, check_assertion
from .lowerings.splicing import SHARDINGS

ShapeOption = Annotated[Sequence[str], "N for every dynamic size, batch=N, or argK=4x128."]

_CALL = "stablehlo.custom_call"
_HIDDEN = "hidden.constant."
_TAKE_SHAPES = {
    f"stablehlo.dynamic_{name}"
    for name in ("broadcast_in_dim", "conv", "gather", "iota", "pad", "reshape")
} | {"stablehlo.real_dynamic_slice"}


@register_pass("refine-shapes")
def refine_shapes(
    module: ir.Module, input_shape: ShapeOption = (), target: TargetOption = DEFAULT
) -> bool:
    """Makes a dynamic program static, inlining it, and checks its shape assertions."""
    shapes = InputShapes.parse(input_shape)
    signatures = {name: _signature(name, f, shapes) for name, f in _entries(module).items()}
    ops = walk(module)
    if not any(_is_dynamic(op) or op.name in _TAKE_SHAPES for op in ops) and all(
        types == _arguments(_entries(module)[name]) for name, types in signatures.items()
    ):
        return False

    # A function or a decomposition may be used at several sizes.
    decompose([op for op in ops if op.name == "stablehlo.composite" and _is_dynamic(op)])
    inline(module)
    with _keeping_annotations(module), _hiding_sharded_constants(module):
        for name, types in signatures.items():
            _bind_sizes(_entries(module)[name], types, shapes)
            with _as_main(module, name):
                refine_arguments(module, types)
                _propagate(module, target)
    drop_unused_functions(module)
    for name in signatures:
        if left := [op for op in walk(_entries(module)[name]) if _is_dynamic(op)]:
            warn(f"the shape of {left[0].name} does not follow from those of the inputs", left[0])
    return True


def _entries(module: ir.Module) -> dict[str, ir.Operation]:
    """`main`, or else every function that is called from outside."""
    entries = entry_points(next(symbol_tables(module)))
    entries = {name: f for name, f in entries.items() if len(f.regions[0].blocks)}
    return {"main": entries["main"]} if "main" in entries else entries


def _arguments(function: ir.Operation) -> list[Type]:
    return [type_from_mlir(a.type) for a in function.regions[0].blocks[0].arguments]


def _signature(name: str, function: ir.Operation, shapes: InputShapes) -> list[Type]:
    types = shapes.apply(_arguments(function))
    problems = [
        f"arg{index} of @{name} is still {type}; give its sizes with "
        f"--input-shape arg{index}={'x'.join('N' if n == DYNAMIC else str(n) for n in type.shape)}"
        for index, type in enumerate(types)
        if DYNAMIC in type.shape
    ]
    if problems:
        raise HloError(*problems, at=function)
    return types


def _is_dynamic(op: ir.Operation) -> bool:
    types = [value.type for value in (*op.operands, *op.results)]
    return any(isinstance(type, ir.ShapedType) and not type.has_static_shape for type in types)


def _bind_sizes(function: ir.Operation, types: Sequence[Type], shapes: InputShapes) -> None:
    """Older JAX exports take each symbolic size as a leading scalar, which becomes a constant."""
    block, declared = function.regions[0].blocks[0], _arguments(function)
    pairs = [
        zip(old.shape, new.shape, strict=True) for old, new in zip(declared, types, strict=True)
    ]
    sizes = {size for pair in pairs for extent, size in pair if extent == DYNAMIC}
    is_leading = True
    for index, (argument, type) in enumerate(zip(block.arguments, types, strict=True)):
        is_leading &= not type.rank and type.dtype.is_signed
        size = shapes.value_of(index, type)
        if size is None and is_leading and sizes and _decides_a_shape(argument):
            if len(sizes) > 1:
                problem = f"arg{index} is a size; say which with --input-shape arg{index}=N"
                raise HloError(problem, at=function)
            [size] = sizes
            warn(f"arg{index} is taken to be the size {size}, and is no longer read", function)
        if size is not None:
            value = ir.Attribute.parse(f"dense<{size}> : {type}")
            with ir.InsertionPoint.at_block_begin(block), function.location:
                op = ir.Operation.create(
                    "stablehlo.constant", [argument.type], [], {"value": value}
                )
            argument.replace_all_uses_with(op.result)


def _decides_a_shape(argument: Any) -> bool:
    seen, pending = {argument}, [argument]
    while pending:
        for use in pending.pop().uses:
            op = use.owner.operation
            if op.name in _TAKE_SHAPES or op.name == _CALL:
                if _is_dynamic(op) and use.operand_number >= (op.name != "stablehlo.dynamic_iota"):
                    return True
            elif not _is_dynamic(op):
                integers = {r for r in op.results if type_from_mlir(r.type).dtype.is_integer}
                pending += integers - seen
                seen |= integers
    return False


def _propagate(module: ir.Module, target: Target) -> None:
    """jaxlib's passes stop at a custom call, so those in the way are lowered in between."""
    if any(op.name == "stablehlo.real_dynamic_slice" for op in walk(module)):
        run_native(module, "cse")  # Its size is seen only in a limit of the form start + size.
    while True:
        try:
            run_native(module, "stablehlo-refine-shapes,func.func(stablehlo-canonicalize-dynamism)")
        except ir.MLIRError:
            _settle_calls(module, target)  # A violated assertion explains the failure better.
            raise
        if not _settle_calls(module, target):
            break
    run_native(module, "func.func(stablehlo-canonicalize-dynamism)")  # Drops the dead constants.
    try:
        module.operation.verify()
    except ir.MLIRError as error:
        first = error.error_diagnostics[0]
        problem = f"the input shapes do not suit the program: {first.message}"
        raise HloError(problem, at=first) from None


def _settle_calls(module: ir.Module, target: Target) -> bool:
    """Checks assertions, and lowers calls with dynamic results. Says whether to refine again."""
    if not any(op.name == _CALL for op in walk(module)):
        return False
    run = Rewriting()
    graph = Graph(module, run)
    calls = [CustomCall(node) for node in graph.nodes() if node.op == _CALL]
    proven = [c.node.handle for c in calls if c.target == "shape_assertion" and check_assertion(c)]
    stuck = {c.target for c in calls if any(DYNAMIC in type.shape for type in c.types)}
    lower_custom_calls(
        graph, keep=lambda name: name not in stuck or name in MARKERS or target.custom_calls[name]
    )
    markers = [c.node.handle for c in calls if c.target in stuck.intersection(MARKERS)]
    graph.write_back()
    for op in filter(None, proven):
        op.erase()
    return run.fired + sum(map(_refine_marker, filter(None, markers))) > 0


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


@contextmanager
def _as_main(module: ir.Module, name: str) -> Iterator[None]:
    """jaxlib's passes refine the function of that name."""

    def rename(old: str, new: str) -> None:
        functions = next(symbol_tables(module))
        for function in functions.values():
            ir.SymbolTable.replace_all_symbol_uses(old, new, function)
        functions[old].attributes["sym_name"] = ir.StringAttr.get(new)

    rename(name, "main")
    yield
    rename("main", name)


@contextmanager
def _keeping_annotations(module: ir.Module) -> Iterator[None]:
    """The static op that replaces a dynamic one inherits only its location, so that is the key."""
    saved: dict[str, tuple[ir.Location, ir.Type, dict[str, Any]]] = {}
    for op in walk(module):
        if op.name in _TAKE_SHAPES and (names := [n for n in op.attributes if "." in n]):
            key = ir.Location.name(f"refined.{len(saved)}", op.location)
            saved[str(key)] = op.location, op.result.type, {n: op.attributes[n] for n in names}
            op.location = key
    yield
    for op in walk(module) if saved else ():
        if found := saved.get(str(op.location)):
            op.location, type, annotations = found
            if op.results and type_from_mlir(op.results[0].type).may_equal(type_from_mlir(type)):
                for name, value in annotations.items():
                    op.attributes[name] = value


@contextmanager
def _hiding_sharded_constants(module: ir.Module) -> Iterator[None]:
    """jaxlib's passes merge constants that differ only in sharding, so calls stand in for them."""
    hidden: list[ir.Operation] = []
    for op in walk(module):
        if op.name == "stablehlo.constant" and not SHARDINGS.isdisjoint(op.attributes):
            attrs: Any = {"call_target_name": ir.StringAttr.get(f"{_HIDDEN}{len(hidden)}")}
            call = ir.Operation.create(_CALL, [op.result.type], [], attrs, ip=ir.InsertionPoint(op))
            op.result.replace_all_uses_with(call.result)
            hidden.append(op.clone(ip=False).operation)
            op.erase()
    yield
    for op in walk(module) if hidden else ():
        target = attribute_value(op.attributes.get("call_target_name"))
        if op.name == _CALL and target.startswith(_HIDDEN):
            original = hidden[int(target.removeprefix(_HIDDEN))].clone(ir.InsertionPoint(op))
            op.result.replace_all_uses_with(original.result)
            op.erase()
