"""Stops loops early, alike before and after. On made-up values, a solver may never converge."""

from collections.abc import Callable

from hlo_opt.check.firings.fragment import Copier, Fragment
from hlo_opt.cost.trips import trip_count
from hlo_opt.ir.types import element_type
from hlo_opt.ops import compare, constant, while_
from hlo_opt.rewrite.node import Node, Region, record, region

MAX_TRIPS = 10


def limit_trips(fragment: Fragment) -> Fragment | None:
    """None if constants decide the trips of all its loops."""
    if not any(map(_is_open, fragment.ops)):
        return None
    bodies = (function.regions[0] for function in (fragment.before, fragment.after))
    before, after = (_Limiter(b.results, lambda op: True).function(b.arguments) for b in bodies)
    return Fragment(before, after, None)


def _is_open(op: Node) -> bool:
    return op.op == while_.name and trip_count(op) is None


class _Limiter(Copier):
    def copy(self, op: Node) -> list[Node]:
        [copy] = super().copy(op)
        if not _is_open(op):
            return [copy]
        loop, nodes = record(lambda: _counting(copy))
        self.copies.update(zip(op.results, loop.results, strict=False))
        return nodes


def _counting(loop: Node) -> Node:
    (cond, body), start = loop.regions, constant(0, element_type("i32"))

    def like(source: Region, results: Callable[..., Node | list[Node]]) -> Region:
        types = [x.type for x in (*source.arguments, start)]
        return region(types, lambda *xs: results(source(*xs[:-1]), xs[-1]))

    return while_(
        [*loop.operands, start],
        like(cond, lambda holds, trip: holds[0] & compare(trip, MAX_TRIPS, "LT")),
        like(body, lambda carried, trip: [*carried, trip + 1]),
    )
