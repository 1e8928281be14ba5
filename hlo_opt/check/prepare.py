"""Turns one function of a program into a module that engines can run.

Both sides of a check go through this. It uses jaxlib's passes and plain edits, and none of the
rewrites that it is there to test.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.check import custom_calls, engine_workarounds, interface
from hlo_opt.check.analysis import CHLO_TRANSCENDENTAL, EXPANDED, Profile, analyse
from hlo_opt.check.program import entries, signature
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import Value, new_context, run_native, walk
from hlo_opt.ir.diagnostics import native_errors
from hlo_opt.ir.refining import refine_with_jax, refining
from hlo_opt.ir.symbols import symbol_name, symbol_tables
from hlo_opt.ir.types import Type, type_from_mlir
from hlo_opt.ir.writing import to_bytecode

TESTED = "function.under.test"
_UNCHECKABLE = {"rng": "is random"} | dict.fromkeys(
    ("infeed", "outfeed", "send", "recv"), "talks to another device or the host"
)
_REFINE = (
    "stablehlo-refine-shapes,"
    "func.func(stablehlo-canonicalize-dynamism,stablehlo-check-shape-assertions)"
)
Bound = Sequence[tuple[int, int]]
"""Scalar arguments that pass a size, as in older JAX exports: the index and the size of each."""
Change = Callable[[ir.Module], None]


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
        module = _isolate(bytecode, name)
        _bind_sizes(module, bind)
        custom_calls.replace_unknown(module)
        return to_bytecode(module), interface.takes_arrays(module)


def prepare(
    bytecode: bytes,
    name: str,
    types: Sequence[Type],
    bind: Bound = (),
    edit: Change | None = None,
) -> Prepared:
    """`types` are static. `edit` changes what `static_main` gives, before the other steps."""
    with new_context(allow_unregistered=True), native_errors():
        module = static_main(bytecode, name, types, bind)
        if edit:
            edit(module)
        stand_ins = custom_calls.replace_unknown(module)
        if _is_quantized(module):
            run_native(module, "func.func(stablehlo-legalize-quant-to-math)")
        program = prepare_module(module)
        return program._replace(bytecode=to_bytecode(module), stand_ins=stand_ins)


def static_main(bytecode: bytes, name: str, types: Sequence[Type], bind: Bound) -> ir.Module:
    """The first steps: the function as `main`, with static shapes and without composites."""
    module = _isolate(bytecode, name)
    engine_workarounds.inline_constants(module)
    if any(op.name == "stablehlo.composite" for op in walk(module)):
        run_native(module, "func.func(stablehlo-legalize-composite-to-call),symbol-dce")
    if not _is_dynamic(module):
        return module
    _bind_sizes(module, bind)
    if not _is_quantized(module):
        return refine_with_jax(module, types)
    with refining(module, types):  # JAX's own refinement cannot read quantised types.
        run_native(module, _REFINE, verify=True)
    if _is_dynamic(module):
        raise CannotCheck("some of its shapes stay dynamic")
    return module


def prepare_module(module: ir.Module) -> Prepared:
    """The last steps, in place, on a static `main` with plain constants. Gives no bytecode."""
    if chlo := [op for op in walk(module) if op.name.startswith("chlo.")]:
        _mark_transcendentals(chlo)
        run_native(module, "func.func(chlo-legalize-to-stablehlo,shape-legalize-to-stablehlo)")
    run_native(module, "func.func(stablehlo-legalize-deprecated-ops{fail-on-unused=false})")
    for op in walk(module):
        if reason := _UNCHECKABLE.get(op.name.removeprefix("stablehlo.")):
            raise CannotCheck(f"{op.name} {reason}")
        engine_workarounds.restate(op)
    arguments, results = interface.wrap(module, _rename(module, "main", TESTED))
    module.operation.verify()
    return Prepared(b"", arguments, results, analyse(module), frozenset())


def set_results(function: ir.Operation, values: Sequence[Value]) -> None:
    block = function.regions[0].blocks[0]
    block.operations[len(block.operations) - 1].erase()
    ir.Operation.create("func.return", [], list(values), ip=ir.InsertionPoint(block))
    type = ir.FunctionType.get(signature(function).inputs, [value.type for value in values])
    function.attributes["function_type"] = ir.TypeAttr.get(type)
    if "res_attrs" in function.attributes:
        del function.attributes["res_attrs"]


def _mark_transcendentals(ops: Sequence[ir.Operation]) -> None:
    """Once expanded, one may be a polynomial, which the analysis would take for exact."""
    for op in ops:
        if op.name in CHLO_TRANSCENDENTAL and type_from_mlir(op.result.type).is_static:
            mark: dict[str, ir.Attribute] = {EXPANDED: ir.UnitAttr.get()}
            point = ir.InsertionPoint(op)
            copy = ir.Operation.create(
                "stablehlo.reshape", [op.result.type], [op.result], mark, ip=point
            )
            copy.move_after(op)
            op.result.replace_all_uses_except(copy.result, copy)


def _isolate(bytecode: bytes, name: str) -> ir.Module:
    """The module that holds the function, with it as `main` and only what it needs."""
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


def _values(module: ir.Module) -> list[Value]:
    ops = walk(module)
    blocks = [block for op in ops for region in op.regions for block in region]
    values = [r for op in ops for r in op.results] + [a for b in blocks for a in b.arguments]
    return list({value.type: value for value in values}.values())


def _is_quantized(module: ir.Module) -> bool:
    return any(type_from_mlir(value.type).dtype.is_quantized for value in _values(module))


def _is_dynamic(module: ir.Module) -> bool:
    dynamic_ops = ("stablehlo.dynamic_", "stablehlo.real_dynamic_slice")
    static_ops = ("stablehlo.dynamic_slice", "stablehlo.dynamic_update_slice")
    return any("?" in str(value.type) for value in _values(module)) or any(
        op.name.startswith(dynamic_ops) and op.name not in static_ops for op in walk(module)
    )


def _bind_sizes(module: ir.Module, bind: Bound) -> None:
    block = next(symbol_tables(module))["main"].regions[0].blocks[0]
    for index, size in bind:
        argument = block.arguments[index]
        with ir.InsertionPoint.at_block_begin(block):
            argument.replace_all_uses_with(
                engine_workarounds.constant(size, type_from_mlir(argument.type))
            )
