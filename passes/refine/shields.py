"""Shields a module from what jaxlib's refinement passes assume of it, or lose."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jaxlib.mlir import ir

from hlo_opt import attribute_value, symbol_tables, type_from_mlir, walk

from ..analysis.names import CUSTOM_CALL, SHARDINGS, TAKE_SHAPES

_HIDDEN = "hidden.constant."


@contextmanager
def as_main(module: ir.Module, name: str) -> Iterator[None]:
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
def keeping_annotations(module: ir.Module) -> Iterator[None]:
    """The static op that replaces a dynamic one inherits only its location, so that is the key."""
    saved: dict[str, tuple[ir.Location, ir.Type, dict[str, Any]]] = {}
    for op in walk(module):
        if op.name in TAKE_SHAPES and (names := [n for n in op.attributes if "." in n]):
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
def hiding_sharded_constants(module: ir.Module) -> Iterator[None]:
    """jaxlib's passes merge constants that differ only in sharding, so calls stand in for them."""
    hidden: list[ir.Operation] = []
    for op in walk(module):
        if op.name == "stablehlo.constant" and not SHARDINGS.isdisjoint(op.attributes):
            attrs: Any = {"call_target_name": ir.StringAttr.get(f"{_HIDDEN}{len(hidden)}")}
            call = ir.Operation.create(
                CUSTOM_CALL, [op.result.type], [], attrs, ip=ir.InsertionPoint(op)
            )
            op.result.replace_all_uses_with(call.result)
            hidden.append(op.clone(ip=False).operation)
            op.erase()
    yield
    for op in walk(module) if hidden else ():
        target = attribute_value(op.attributes.get("call_target_name"))
        if op.name == CUSTOM_CALL and target.startswith(_HIDDEN):
            original = hidden[int(target.removeprefix(_HIDDEN))].clone(ir.InsertionPoint(op))
            op.result.replace_all_uses_with(original.result)
            op.erase()
