"""Finds the values that the input's text calls `%name`. MLIR forgets those names as it parses."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import TypeVar

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import Value, walk
from hlo_opt.ir.diagnostics import HloError, position_of
from hlo_opt.ir.file_kinds import FileKind
from hlo_opt.ir.source import Source
from hlo_opt.ir.symbols import entry_points, symbol_tables
from hlo_opt.ir.writing import PrintOptions, to_text
from hlo_opt.support.usage import suggest

S = TypeVar("S", bound=str)
_NAME = r"%[\w.$-]+"
_GROUP = rf"({_NAME})(?::(\d+))?"
_DEFINITION = rf"{_NAME}(?::\d+)?(?:\s*,\s*{_NAME}(?::\d+)?)*\s*=\s*|{_NAME}(?=\s*:)"
_OTHER_DIALECT = re.compile(r"""= "?[mv]hlo\.\w+[ ("]""")
Place = tuple[int, int]


def values_by_name(names: Sequence[S], module: ir.Module, source: Source) -> dict[S, Value]:
    """A name is `%x`, `%x#1` or `@function:%x`. The entry points are searched first."""
    if not names:
        return {}
    functions = next(symbol_tables(module))
    entries, known = entry_points(functions), _named_values(module, source)
    found = {}
    for name in names:
        function, _, spelt = name.removeprefix("@").rpartition(":")
        holders = [f for f, values in known.items() if spelt in values and function in ("", f)]
        holders = [f for f in holders if f in entries] or holders
        if not holders:
            hint = suggest(spelt, {each for values in known.values() for each in values})
            raise HloError(f"the input has no value {name}{hint}")
        if holders[1:] and "main" not in holders:
            raise HloError(f"several functions have a {name}; write @{holders[0]}:{name}")
        found[name] = known["main" if "main" in holders else holders[0]][spelt]
    return found


def _named_values(module: ir.Module, source: Source) -> dict[str, dict[str, Value]]:
    """Any other format has the names that printing it gives."""
    is_converted = source.kind is not FileKind.TEXT or _OTHER_DIALECT.search(source.text)
    if is_converted or not source.text:
        source = Source("", to_text(module, PrintOptions(elide_above=16)).decode())
        twin = ir.Module.parse(source.text)
    else:  # An op's location is its place in the text, unless the text gives it another.
        twin = (
            ir.Module.parse(source.without_locations().text) if source.has_locations() else module
        )
    names, tables = dict(_definitions(source)), (next(symbol_tables(m)) for m in (module, twin))
    places, known = list(names), dict[str, dict[str, Value]]()
    for (name, function), located in zip(next(tables).items(), next(tables).values(), strict=True):
        known[name] = {}
        for values, same in zip(_groups(function), _groups(located), strict=True):
            place = position_of(same[0].location)
            # A reduction in its short form is located after its name, and not at it.
            index = bisect(places, place[1:]) - 1 if place else -1
            spelt = names[places[index]] if index >= 0 else ()
            for word, value in zip(spelt, values, strict=False):
                known[name].setdefault(word, value)
                known[name].setdefault(word.removesuffix("#0"), value)
    return known


def _groups(function: ir.Operation) -> Iterator[list[Value]]:
    """Each argument, and the results of each op. Those in the function's own block come first."""
    for op in walk(function):
        for block in (block for region in op.regions for block in region):
            yield from ([argument] for argument in block.arguments)
            yield from ([*inner.results] for inner in block if len(inner.results))


def _definitions(source: Source) -> Iterator[tuple[Place, list[str]]]:
    """The parser locates an argument at its name, and an op after the `=`."""
    text, line, counted = source.text, 1, 0
    for found in source.find(_DEFINITION):
        at = found.end() if "=" in found[0] else found.start()
        line, counted = line + text.count("\n", counted, at), at
        column = len(text[text.rfind("\n", 0, at) + 1 : at].encode()) + 1
        groups = re.findall(_GROUP, found[0])
        yield (
            (line, column),
            [f"{n}#{i}" if k else n for n, k in groups for i in range(int(k or 1))],
        )
