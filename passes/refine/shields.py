"""Shields a module from what jaxlib's refinement passes assume of it, or lose."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from jaxlib.mlir import ir

from hlo_opt import attribute_value, is_pure, symbol_tables, type_from_mlir, walk

from ..analysis.names import CUSTOM_CALL, TAKE_SHAPES
from .sizes import size_operands

_HIDDEN = "hidden.op."
_MEASURE = "stablehlo.get_dimension_size"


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
def hiding_annotated_ops(module: ir.Module) -> Iterator[None]:
    """Calls stand in for them: jaxlib's passes fold ops and merge constants without a look."""
    ops = [op for op in walk(module) if _might_lose_annotations(op)]
    if ops:
        _copy_size_arithmetic(module)
    hidden: list[Callable[[ir.Operation], Any]] = []
    for op in ops:
        attrs: Any = {
            "call_target_name": ir.StringAttr.get(f"{_HIDDEN}{len(hidden)}"),
            "has_side_effect": ir.BoolAttr.get(False),
        }
        hidden.append(_restorer(op))
        _replace(op, _like(op, CUSTOM_CALL, op.operands, attrs))
    yield
    for op in walk(module) if hidden else ():
        target = attribute_value(op.attributes.get("call_target_name"))
        if op.name == CUSTOM_CALL and target.startswith(_HIDDEN):
            _replace(op, hidden[int(target.removeprefix(_HIDDEN))](op))


def _might_lose_annotations(op: ir.Operation) -> bool:
    return _might_fold(op) and any("." in name for name in op.attributes)


def _might_fold(op: ir.Operation) -> bool:
    if not is_pure(op.name) or op.name in TAKE_SHAPES or op.regions or len(op.results) != 1:
        return False
    return type_from_mlir(op.result.type).is_static


def _restorer(op: ir.Operation) -> Callable[[ir.Operation], Any]:
    """What makes the op again, from the call that stands in for it."""
    if not op.operands:  # The bindings cannot read the value of every constant.
        original = op.clone(ip=False)
        return lambda call: original.clone(ir.InsertionPoint(call))
    name, attrs = op.name, {key: op.attributes[key] for key in op.attributes}
    return lambda call: _like(call, name, call.operands, attrs)


def _copy_size_arithmetic(module: ir.Module) -> None:
    """Sizes must fold, so they come from copies without annotations."""

    @cache
    def is_known(value: Any) -> bool:
        if isinstance(value.owner, ir.Block) or not _might_fold(op := value.owner.operation):
            return False
        if op.name == "stablehlo.constant":
            is_real = not type_from_mlir(value.type).dtype.is_complex
            return is_real and isinstance(op.attributes["value"], ir.DenseElementsAttr)
        return op.name == _MEASURE or all(map(is_known, op.operands))

    @cache
    def copy(value: Any) -> Any:
        if not is_known(value):
            return value
        op = value.owner.operation
        operands = op.operands if op.name == _MEASURE else map(copy, op.operands)
        attrs = {name: op.attributes[name] for name in op.attributes if "." not in name}
        return _like(op, op.name, operands, attrs).result

    for op in walk(module):
        for place in size_operands(op):
            size = op.operands[place] = copy(op.operands[place])
            is_limit = op.name == "stablehlo.real_dynamic_slice" and place == 2
            if is_limit and getattr(size.owner, "name", None) == "stablehlo.add":  # start + size
                terms = map(copy, size.owner.operands)
                op.operands[place] = _like(size.owner.operation, "stablehlo.add", terms, {}).result


def _like(op: ir.Operation, name: str, operands: Iterable[Any], attrs: Any) -> Any:
    """A new op in front of `op`, with its type and location."""
    point = ir.InsertionPoint(op)
    return ir.Operation.create(
        name, [op.result.type], [*operands], attrs, loc=op.location, ip=point
    )


def _replace(old: ir.Operation, new: Any) -> None:
    old.result.replace_all_uses_with(new.result)
    old.erase()
