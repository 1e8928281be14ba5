"""IREE drops a loop's results that it already knows, and then numbers the others as before."""

from collections.abc import Sequence

from hlo_opt import Node, Region, expansion, form, inputs, region
from hlo_opt.ops import select, while_
from hlo_opt.patterns import ANY, BODY, INITS

from .barriers import BARRIER


def _redundant(inits: Sequence[Node], body: Region) -> list[int]:
    """The carried values that each trip reads, and sets to an invariant or to an earlier one."""
    following = body.results
    changing = [
        i for i, x in enumerate(body.arguments) if x.uses and following[i] not in (x, inits[i])
    ]
    varying = {body.arguments[i] for i in changing}
    for op in body.ops:
        if op.op == BARRIER or not op.pure or not varying.isdisjoint(inputs(op)):
            varying.update(op.results)
    first = {following[i]: i for i in reversed(changing) if following[i] in varying}
    return [i for i in changing if first.get(following[i]) != i and not following[i].type.is_opaque]


@form(while_(INITS, ANY, BODY), bounded=True)
def redundant_carry(inits: Sequence[Node], body: Region) -> bool:
    """a loop that sets a carried value to an invariant, or two to the same value"""
    return bool(_redundant(inits, body))


@expansion(redundant_carry, dynamic=True, quantized=True, opaque=True)
def hide_redundant_carries(root: Node, inits: Sequence[Node], body: Region) -> Node | None:
    """while (p) {x = a} -> while (p) {x = select(p, a, x)}, where p is computed again"""
    places, cond = _redundant(inits, body), root.regions[0]
    if not cond.is_pure:
        return None

    def trip(*arguments: Node) -> Sequence[Node]:
        [true], pairs = cond(*arguments), zip(body(*arguments), arguments, strict=True)
        return [select(true, a, x) if i in places else a for i, (a, x) in enumerate(pairs)]

    new = region([x.type for x in body.arguments], trip)
    return root.rebuild(inits, regions=[cond, new])
