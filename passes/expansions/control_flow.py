"""Loops and branches as straight-line code."""

from collections.abc import Sequence

from hlo_opt import Node, Region, expansion, trip_count
from hlo_opt import ops as o
from hlo_opt.patterns import BODY, CHOICE, COND, INITS, any_of

from ..analysis.regions import EVERY_TYPE

MAX_UNROLLED = 50_000


def _unrolled_size(op: Node) -> int:
    inner = sum(_unrolled_size(each) for region in op.regions for each in region.ops)
    return (trip_count(op) or 1) * inner if op.op == o.while_.name else 1 + inner


@expansion(o.while_(INITS, COND, BODY), late=True, **EVERY_TYPE)
def unroll_loop(
    root: Node, inits: Sequence[Node], cond: Region, body: Region, *, max_ops: int = MAX_UNROLLED
) -> Sequence[Node] | None:
    """while(x), of n trips -> body(...body(x))"""
    types = {
        tuple(x.type for x in xs) for xs in (inits, body.arguments, body.results, cond.arguments)
    }
    if (trips := trip_count(root)) is None or len(types) > 1 or _unrolled_size(root) > max_ops:
        return None
    for trip in range(trips + 1):
        if not cond.is_pure:
            cond(*inits)
        inits = body(*inits) if trip < trips else inits
    return inits


def _always_ends(branch: Region) -> bool:
    loops = (op for op in branch.walk() if op.op == o.while_.name)
    return branch.is_pure and all(trip_count(loop) is not None for loop in loops)


@expansion(any_of(o.case, o.if_)(CHOICE), late=True)
def select_among_branches(root: Node, choice: Node) -> Sequence[Node] | None:
    """case(i, f, g) -> select(i == 0, f(), g()), for branches without effects; also if"""
    if not all(map(_always_ends, root.regions)):
        return None
    *others, chosen = (branch() for branch in root.regions)  # An index out of range takes the last.
    for number, values in enumerate(others):
        is_taken = choice if root.op == o.if_.name else o.compare(choice, number, "EQ")
        chosen = tuple(o.select(is_taken, *pair) for pair in zip(values, chosen, strict=True))
    return chosen
