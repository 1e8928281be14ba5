"""A module's functions, and which of them are called from outside."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import Op, run_native
from hlo_opt.ir.types import Type, type_from_mlir


def symbol_tables(module: ir.Module) -> Iterator[dict[str, ir.Operation]]:
    """The functions of a module by name, and then those of each module nested in it."""
    pending = [module.operation]
    while pending:
        ops = [op.operation for op in pending.pop().regions[0].blocks[0]]
        yield {symbol_name(op): op for op in ops if op.name == "func.func"}
        pending += reversed([op for op in ops if op.name == "builtin.module"])


def symbol_name(op: Op) -> str:
    return ir.StringAttr(op.attributes["sym_name"]).value


def signature(function: Op) -> tuple[list[Type], list[Type]]:
    """The types of the arguments and of the results."""
    type = ir.FunctionType(ir.TypeAttr(function.attributes["function_type"]).value)
    return list(map(type_from_mlir, type.inputs)), list(map(type_from_mlir, type.results))


def is_private(function: Op) -> bool:
    return str(function.attributes.get("sym_visibility")) == '"private"'


def entry_points(functions: dict[str, ir.Operation]) -> dict[str, ir.Operation]:
    """The public functions and `main`; where there are none, all, as any may be the entry."""
    entries = {name: f for name, f in functions.items() if name == "main" or not is_private(f)}
    return entries or functions


def drop_unused_functions(module: ir.Module) -> None:
    """Removes the private functions that nothing refers to, but never an entry point."""
    # The pass fails, changing nothing, where an unregistered op might hide a reference.
    with keeping_entry_points(module), suppress(ir.MLIRError):
        run_native(module, "symbol-dce")


@contextmanager
def keeping_entry_points(module: ir.Module) -> Iterator[None]:
    """Makes private entry points public for a while: `symbol-dce` would delete them."""
    entries = [f for table in symbol_tables(module) for f in entry_points(table).values()]
    private = [f for f in entries if is_private(f) and len(f.regions[0].blocks)]
    for function in private:
        del function.attributes["sym_visibility"]
    try:
        yield
    finally:
        for function in private:
            function.attributes["sym_visibility"] = ir.StringAttr.get("private")
