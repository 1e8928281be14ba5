"""`while`. Each firing copies the loop, so each rule treats all carried values at once."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from hlo_opt import (
    Node,
    Region,
    callee_of,
    copy_ops,
    full_names,
    inputs,
    loop_is_entered,
    rule,
    splat_value,
    trip_count,
)
from hlo_opt.ops import while_
from hlo_opt.patterns import BODY, COND, INITS

from ..analysis.names import SIZED_AT_RUN_TIME
from ..analysis.regions import EVERY_TYPE, number_values, orders_effects

_LOOP = while_(INITS, COND, BODY)
_DIVISIONS = {"stablehlo.divide", "stablehlo.remainder"}
_EXPANDING = full_names("broadcast broadcast_in_dim dynamic_broadcast_in_dim dynamic_iota iota")
_PROMISES = ("indices_are_sorted", "unique_indices")


@rule(_LOOP, **EVERY_TYPE)
def unroll_short_loop(
    root: Node, inits: Sequence[Node], cond: Region, body: Region
) -> Sequence[Node] | None:
    """while(x) -> x if it makes no trip, body(x) if it makes one"""
    trips = trip_count(root)
    if trips not in (0, 1) or not _is_uniform(root):
        return None
    cond(*inits)  # For its effects.
    if trips:
        inits = body(*inits)
        cond(*inits)
    return inits


@rule(_LOOP, **EVERY_TYPE)
def drop_invariant_carries(root: Node, inits: Sequence[Node], body: Region) -> list[Node] | None:
    """while(x = a, ...) {x = x or a} -> a, while(...)"""
    steady, following = set(_droppable(root)), body.results

    def stays(i: int) -> bool:
        value = following[i]
        is_steady = value in body.arguments and value.index in steady
        return (inits[value.index] if is_steady else value) is inits[i]

    while changing := {i for i in steady if not stays(i)}:
        steady -= changing
    return _without(root, {i: inits[i] for i in steady})


@rule(_LOOP, **EVERY_TYPE)
def merge_equal_carries(root: Node, inits: Sequence[Node], body: Region) -> list[Node] | None:
    """while(x = a, y = a) {x = f(x), y = f(y)} -> while(x = a) {x = f(x)}, twice"""
    # Takes those that start equal to stay equal, and parts them until a trip bears that out.
    leaders, following = _leaders({i: inits[i] for i in _droppable(root)}), body.results
    while any(i != leader for i, leader in leaders.items()):
        numbers = {body.arguments[i]: ~leader for i, leader in leaders.items()}
        number_values(body.ops, numbers, {})
        after = {i: (leaders[i], numbers.get(following[i], following[i])) for i in leaders}
        leaders, before = _leaders(after), leaders
        if leaders == before:
            break
    return _without(root, {i: root.results[j] for i, j in leaders.items() if i != j})


@rule(_LOOP, **EVERY_TYPE)
def drop_unused_carries(
    root: Node, inits: Sequence[Node], cond: Region, body: Region
) -> list[Node] | None:
    """while(x, y) -> while(x) if y is not used afterwards, and feeds only itself"""
    following, entered = body.results, loop_is_entered(root)
    # What each trip sets to a value from outside is known afterwards, if there is a trip.
    known = {i: x for i, x in enumerate(following) if entered and x.region is not body}
    unused = {
        i
        for i in _droppable(root)
        if not cond.arguments[i].uses and (i in known or not root.results[i].uses)
    }
    unused = _unread(body, unused) if unused else unused
    return _without(root, {i: known.get(i, inits[i]) for i in unused})


def _unread(body: Region, unused: set[int]) -> set[int]:
    """Of these carried values, those that reach neither an effect nor a value that is used."""
    following = body.results
    pending = [x for i, x in enumerate(following) if i not in unused]
    pending += [x for op in body.ops if not op.pure for x in inputs(op)]
    needed = set()
    while pending:
        value = pending.pop()
        if value.region is body and (source := value.owner or value) not in needed:
            needed.add(source)
            pending += [following[value.index]] if value.op == "argument" else inputs(source)
    return {i for i in unused if body.arguments[i] not in needed}


@rule(_LOOP, **EVERY_TYPE)
def hoist_invariants(root: Node, inits: Sequence[Node], cond: Region, body: Region) -> Node | None:
    """while {f(g(a), x)} -> b = g(a), while {f(b, x)}"""
    hoisted = _invariants(cond, root.pure) + _invariants(
        body, root.pure and bool(loop_is_entered(root))
    )
    if not hoisted:
        return None
    copies: dict[Node, Node] = {}
    copy_ops(hoisted, copies)
    regions = [r.rebuild(r.results, r.arguments, copies, set(hoisted)) for r in root.regions]
    return root.rebuild(inits, regions=regions)


def _invariants(region: Region, surely_runs: bool) -> list[Node]:
    """The ops to take out of a loop's region, in order."""
    found: dict[Node, list[Node]] = {}

    def sources(op: Node) -> Iterator[Node]:
        return (x.owner or x for x in inputs(op) if x.region is region)

    for op in region.ops:
        is_invariant = op.pure and all(source in found for source in sources(op))
        if is_invariant and (surely_runs or not any(map(_may_fail, op.subtree()))):
            found[op] = list(sources(op))
    # A broadcast costs nothing once fused with its user, but much if it has to be kept in memory.
    wanted = {op for op in found if op.op not in _EXPANDING}
    for op in reversed(found):
        if op in wanted:
            wanted.update(found[op])
    return [op for op in found if op in wanted]


def _may_fail(op: Node) -> bool:
    """Whether some operands make it trap, hang or do what is undefined."""
    if op.op in _DIVISIONS and not (op.dtype.is_float or op.dtype.is_complex):
        divisor = splat_value(op.operands[1])
        return divisor is None or int(divisor) in (0, -1)
    if op.op in ("stablehlo.gather", "stablehlo.scatter") and any(map(op.attrs.get, _PROMISES)):
        return True
    if op.op in SIZED_AT_RUN_TIME or op.op == "stablehlo.while" or callee_of(op):
        return True
    return not all(x.type.is_static for x in (*op.operands, *op.results))


def _is_uniform(loop: Node) -> bool:
    """Whether each carried value has one type throughout; some may know more extents."""
    cond, body = loop.regions
    places = loop.operands, loop.results, cond.arguments, body.arguments, body.results
    return len({tuple(value.type for value in values) for values in places}) == 1


def _droppable(loop: Node) -> list[int]:
    if not _is_uniform(loop):
        return []
    return [i for i, init in enumerate(loop.operands) if loop.pure or not orders_effects(init)]


def _leaders(keys: Mapping[int, Hashable]) -> dict[int, int]:
    """For each position, the first with the same key."""
    first: dict[Hashable, int] = {}
    return {i: first.setdefault(key, i) for i, key in keys.items()}


def _without(loop: Node, dropped: Mapping[int, Node]) -> list[Node] | None:
    """The results of a loop with fewer carried values.

    Each of the `dropped` maps to a value from outside, or to the result of one that is kept.
    """
    if not dropped:
        return None
    kept = [i for i in range(len(loop.operands)) if i not in dropped]

    def copy(source: Region, results: Sequence[Node]) -> Region:
        own = source.arguments
        aliases = {own[i]: own[x.index] if x.owner is loop else x for i, x in dropped.items()}
        return source.rebuild(results, [own[i] for i in kept], aliases)

    cond, body = loop.regions
    following = body.results
    regions = copy(cond, cond.results), copy(body, [following[i] for i in kept])
    new = while_([loop.operands[i] for i in kept], *regions)
    values = {loop.results[i]: result for i, result in zip(kept, new.results, strict=True)}
    return [values.get(x, x) for x in (dropped.get(i, r) for i, r in enumerate(loop.results))]
