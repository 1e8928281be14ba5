"""Turns one function of a program into a module that engines can run.

Both sides of a check go through this. It uses jaxlib's passes and plain edits, and none of the
rewrites that it is there to test. Only the ops that no engine knows are defined by their lowerings.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.check import custom_calls, engine_workarounds, interface
from hlo_opt.check.analysis import CHLO_TRANSCENDENTAL, EXPANDED, Profile, analyse
from hlo_opt.check.program import entries, is_shape_op
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import new_context, run_native
from hlo_opt.ir.diagnostics import native_errors
from hlo_opt.ir.refining import refine_with_jax, refining
from hlo_opt.ir.symbols import symbol_name, symbol_tables
from hlo_opt.ir.traits import TAKE_SHAPES, full_names
from hlo_opt.ir.types import Type
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.ops import constant, reshape
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.rule import select_rules
from hlo_opt.rewrite.uses import values_in

TESTED = "function.under.test"
_UNCHECKABLE = {"rng": "is random"} | dict.fromkeys(
    ("infeed", "outfeed", "send", "recv"), "talks to another device or the host"
)
_REFINE = (
    "stablehlo-refine-shapes,"
    "func.func(stablehlo-canonicalize-dynamism,stablehlo-check-shape-assertions)"
)
_DEPRECATED = full_names("broadcast create_token cross-replica-sum dot einsum unary_einsum")
Bound = Sequence[tuple[int, int]]
"""Scalar arguments that pass a size, as in older JAX exports: the index and the size of each."""
Edit = Callable[[Graph], None]


class Prepared(NamedTuple):
    bytecode: bytes
    arguments: list[Type]
    results: list[Type]
    profile: Profile
    stand_ins: frozenset[str]
    is_packed: bool = True
    """Whether its `main` takes and gives the tensors that `interface.pack` makes."""


def as_written(bytecode: bytes, name: str, bind: Bound = ()) -> tuple[bytes, bool]:
    """The function as a user would hand it to a compiler, and whether arrays can be passed to it.

    Whatever `prepare` restates or wraps might hide a fault of that compiler.
    """
    with new_context(allow_unregistered=True), native_errors():
        graph = Graph(_isolate(bytecode, name))
        _bind_sizes(graph, bind)
        custom_calls.replace_unknown(graph)
        return to_bytecode(graph.module), interface.takes_arrays(graph.module)


def prepare(
    bytecode: bytes, name: str, types: Sequence[Type], bind: Bound = (), edit: Edit | None = None
) -> Prepared:
    """`types` are static. `edit` changes what `static_main` gives, before the other steps."""
    with new_context(allow_unregistered=True), native_errors():
        graph = static_main(bytecode, name, types, bind)
        if edit:
            edit(graph)
        stand_ins = custom_calls.replace_unknown(graph)
        if _is_quantized(graph):
            _run(graph, "func.func(stablehlo-legalize-quant-to-math)")
        program = prepare_module(graph)
        return program._replace(bytecode=to_bytecode(graph.module), stand_ins=stand_ins)


def static_main(bytecode: bytes, name: str, types: Sequence[Type], bind: Bound) -> Graph:
    """The first half of `prepare`: makes the function `main`, static and free of composites."""
    graph = Graph(_isolate(bytecode, name))
    engine_workarounds.inline_constants(graph)
    if any(graph.nodes("stablehlo.composite")):
        _run(graph, "func.func(stablehlo-legalize-composite-to-call),symbol-dce")
    if any(is_shape_op(op.op) for op in graph.nodes()):
        load_installed()
        graph.apply(select_rules(["shape-ops"]))
    _bind_sizes(graph, bind)
    if not _is_dynamic(graph):
        return graph
    if not _is_quantized(graph):
        return Graph(refine_with_jax(graph.module, types))
    with refining(module := graph.module, types):  # JAX's own cannot read quantised types.
        run_native(module, _REFINE, verify=True)
    if _is_dynamic(graph := Graph(module)):
        raise CannotCheck("some of its shapes stay dynamic")
    return graph


def prepare_module(graph: Graph) -> Prepared:
    """The second half of `prepare`, in place. Needs a static `main`; leaves `bytecode` empty."""
    for op in graph.nodes(*CHLO_TRANSCENDENTAL):
        if op.type.is_static:  # The analysis would take its polynomial expansion for exact.
            (mark := reshape(op, op.shape)).annotations = {EXPANDED: True}
            graph.replace(op, mark)
    if any(op.op.startswith("chlo.") for op in graph.nodes()):
        _run(graph, "func.func(chlo-legalize-to-stablehlo,shape-legalize-to-stablehlo)")
    if any(graph.nodes(*_DEPRECATED)):
        _run(graph, "func.func(stablehlo-legalize-deprecated-ops{fail-on-unused=false})")
    for op in [*graph.nodes()][::-1]:
        if reason := _UNCHECKABLE.get(op.op.removeprefix("stablehlo.")):
            raise CannotCheck(f"{op.op} {reason}")
        if not op.dead:
            engine_workarounds.restate(graph, op)
    graph.rename(tested := interface.function_named(graph, "main"), TESTED)
    arguments, results = interface.wrap(graph, tested)
    graph.verify()
    return Prepared(b"", arguments, results, analyse(graph), frozenset())


def _run(graph: Graph, pipeline: str) -> None:
    graph.edit(lambda module: run_native(module, pipeline))


def _isolate(bytecode: bytes, name: str) -> ir.Module:
    """Extracts the function as `main`, with only the symbols that it needs."""
    outer = ir.Module.parse(bytecode)
    function = entries(outer)[name]
    module, holder = outer, function.parent
    assert holder is not None
    name = symbol_name(function)
    if holder != outer.operation:
        module = ir.Module.parse(str(holder))
    functions = next(symbol_tables(module))
    for op in functions.values():
        op.attributes["sym_visibility"] = ir.StringAttr.get("private")
    if name != "main" and "main" in functions:
        _rename(module, "main", "other.main")
    del _rename(module, name, "main").attributes["sym_visibility"]
    run_native(module, "symbol-dce")
    return module


def _rename(module: ir.Module, old: str, new: str) -> ir.Operation:
    functions = next(symbol_tables(module))
    for function in functions.values():
        ir.SymbolTable.replace_all_symbol_uses(old, new, function)
    functions[old].attributes["sym_name"] = ir.StringAttr.get(new)
    return functions[old]


def _types(graph: Graph) -> set[Type]:
    return {x.type for function in graph.functions for x in values_in(function)}


def _is_quantized(graph: Graph) -> bool:
    return any(type.dtype.is_quantized for type in _types(graph))


def _is_dynamic(graph: Graph) -> bool:
    return any("?" in type.text for type in _types(graph)) or any(graph.nodes(*TAKE_SHAPES))


def _bind_sizes(graph: Graph, bind: Bound) -> None:
    for index, size in bind:
        argument = interface.function_named(graph, "main").body.arguments[index]
        graph.replace(argument, constant(size, argument.dtype))
