"""The names that exporters and authors give to a function's arguments and results."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from jaxlib.mlir import ir

from hlo_opt.check.program import entries, tensors_in
from hlo_opt.ir.diagnostics import INPUT, position_of
from hlo_opt.ir.source import Source
from hlo_opt.ir.symbols import signature, symbol_tables
from hlo_opt.ir.types import Type

# Such as jax.arg_info, mhlo.name, torch.name, tf._user_specified_name and ml_program.identifier.
_NAMING = re.compile(r"[._](name|arg_info|result_info|identifier|index_path)$")
_WRAPPED = "_wrapped_jax_export_main"
_NAME_LOCATION = re.compile(r'loc\(("(?:[^"\\]|\\.)*")[()]')
_SSA_NAME = re.compile(rb"%(?!(?:arg)?\d+\b)([\w.$-]+)")


class Slot(NamedTuple):
    """A tensor that a function takes or gives."""

    type: Type
    names: list[str]


def slots(module: ir.Module, source: Source, kind: str) -> dict[str, list[Slot]]:
    """The slots of each entry point. `kind` is "argument" or "result"."""
    found = {}
    for name, function in entries(module).items():
        is_argument = kind == "argument"
        types = signature(function)[0 if is_argument else 1]
        names = _in_attributes(function, is_argument, len(types))
        located = _in_locations(function, source) if is_argument else []
        for own, more in zip(names, located, strict=False):
            own.append(more)
        if is_argument and name == "main":
            for index, more in _in_wrapped(function, module):
                names[index].append(more)
        tensors = tensors_in(types)
        members = Counter(index for index, _ in tensors)  # A tuple's name is not that of a member.
        found[name] = [Slot(t, [*filter(None, names[i])] * (members[i] == 1)) for i, t in tensors]
    return found


def _in_wrapped(main: ir.Operation, module: ir.Module) -> Iterator[tuple[int, str]]:
    """With symbolic shapes, JAX names only the arguments of the function that `main` calls."""
    if wrapped := next(symbol_tables(module)).get(_WRAPPED):
        block = main.regions[0].blocks[0]
        places = {argument: index for index, argument in enumerate(block.arguments)}
        for op in (op for op in block if str(op.attributes.get("callee")) == f"@{_WRAPPED}"):
            for given, own in zip(op.operands, wrapped.regions[0].blocks[0].arguments, strict=True):
                if given in places and isinstance(own.location, ir.NameLoc):
                    yield places[given], own.location.name_str


def _in_attributes(function: ir.Operation, is_argument: bool, count: int) -> list[list[str]]:
    names: list[list[str]] = [[] for _ in range(count)]
    attributes: Any = function.attributes
    tables = attributes.get("arg_attrs" if is_argument else "res_attrs") or ()
    for own, table in zip(names, tables, strict=False):
        own += [_text(entry.attr) for entry in table if _NAMING.search(entry.name)]
    entry, key = attributes.get("tf.entry_function"), "inputs" if is_argument else "outputs"
    listed = _text(entry[key]).split(",") if isinstance(entry, ir.DictAttr) and key in entry else []
    for own, name in zip(names, listed if len(listed) == count else (), strict=False):
        own.append(name.strip())
    return names


def _text(attribute: Any) -> str:
    if isinstance(attribute, ir.ArrayAttr):
        return ".".join(map(_text, attribute))
    return str(attribute.value) if isinstance(attribute, ir.StringAttr | ir.IntegerAttr) else ""


def _in_locations(function: ir.Operation, source: Source) -> list[str]:
    """Each argument's name from `loc("x")`, or else from the `%x` in the source text."""
    line = cache(lambda number: (source.line(number) or "").encode())
    names = []
    for argument in function.regions[0].blocks[0].arguments:
        at, name = position_of(argument.location), ""
        if named := _NAME_LOCATION.match(str(argument.location)):
            name = _text(ir.Attribute.parse(named[1]))
        elif at and at.file == INPUT and (word := _SSA_NAME.match(line(at.line), at.column - 1)):
            name = word[1].decode()
        names.append(name)
    return names
