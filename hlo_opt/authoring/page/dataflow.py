"""A whole program's ops and block arguments, for the page to search and to walk."""

from functools import cache
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.authoring.page.listing import Listing
from hlo_opt.authoring.page.locations import Locations
from hlo_opt.ir.bindings import Value


class Entry(NamedTuple):
    """An op, or one of the block arguments that follow the op that has them."""

    op: str
    depth: int
    advance: int
    """How many lines after the previous entry it begins. Distances compress better than places."""
    place: int | None
    """An argument's index in its block."""
    names: list[str]
    types: list[str]
    operands: list[int]
    """For each, how many values back it is from the entry's first result."""
    location: list[int]


def dataflow(listing: Listing, locations: Locations) -> dict[str, object]:
    """A column for each field of `Entry`."""
    state, type_text = ir.AsmState(listing.module.operation), cache(str)
    numbers: dict[Value, int] = {}

    def define(values: list[Value]) -> tuple[list[str], list[str]]:
        for value in values:
            numbers[value] = len(numbers)
        return [v.get_name(state) for v in values], [type_text(v.type) for v in values]

    entries, users, previous = [], [], 0
    for op, depth, line in listing.ops:
        first, at = len(numbers), locations.of(op.location)
        entries.append(
            Entry(op.name, depth, line - previous, None, *define(_listed(op.results)), [], at)
        )
        users.append((op, first, entries[-1].operands))
        previous = line
        for block in (block for region in _listed(op.regions) for block in region.blocks):
            for place, argument in enumerate(block.arguments):
                at = locations.of(argument.location)
                entries.append(Entry("argument", depth + 1, 0, place, *define([argument]), [], at))
    for op, first, operands in users:  # Only now, as a use may be printed before its definition.
        operands += [first - numbers[operand] for operand in _listed(op.operands)]
    return dict(zip(Entry._fields, zip(*entries, strict=True), strict=True))


def _listed(items: Value) -> list[Value]:
    """Indexing the bindings' lists is faster than iterating over them."""
    return [items[index] for index in range(len(items))]
