"""`if` and `case`."""

from collections.abc import Hashable, Mapping, Sequence

from hlo_opt import CONSTANT_OPS, Node, Region, body_fingerprint, copy_ops, rule
from hlo_opt.ops import case, convert, if_, not_, select
from hlo_opt.patterns import ANY, CHOICE, NO, PRED, YES, any_of, splat

from ..analysis.regions import EVERY_TYPE, number_values, orders_effects

_branch = any_of(if_, case)


@rule(_branch(splat(CHOICE)), **EVERY_TYPE)
def take_known_branch(root: Node, choice: int) -> Sequence[Node] | None:
    """case(constant, branches) -> branches[constant], or the last if there is none; also if"""
    index = int(not choice if root.op == "stablehlo.if" else choice)
    return _inlined(root, root.regions[index if 0 <= index < len(root.regions) else -1])


@rule(_branch(), **EVERY_TYPE)
def merge_equal_branches(root: Node) -> Sequence[Node] | None:
    """case(i, f, ..., f) -> f(); also if"""
    if len({len(branch.ops) for branch in root.regions}) > 1:
        return None
    bodies = set(map(body_fingerprint, root.regions))
    return _inlined(root, root.regions[0]) if len(bodies) == 1 else None


@rule(case(convert(PRED, ANY), [NO, YES]), **EVERY_TYPE)
def case_to_if(root: Node, pred: Node, no: Region, yes: Region) -> Node | None:
    """case(convert(p), f, g) -> if(p, g, f) for a boolean p"""
    return if_(pred, yes, no) if pred.dtype.is_bool and _is_uniform(root) else None


@rule(if_(not_(PRED), YES, NO), **EVERY_TYPE)
def swap_negated_branches(root: Node, pred: Node, yes: Region, no: Region) -> Node:
    """if(not(p), f, g) -> if(p, g, f)"""
    return root.rebuild([pred], regions=[no, yes])


@rule(if_(PRED, YES, NO))
def if_to_select(root: Node, pred: Node, yes: Region, no: Region) -> Node | None:
    """if(p, {x}, {y}) -> select(p, x, y)"""
    if len(root.results) != 1 or yes.ops or no.ops or not _is_uniform(root):
        return None
    return select(pred, yes.results[0], no.results[0])


@rule(_branch(), **EVERY_TYPE)
def drop_branch_results(root: Node) -> Sequence[Node] | None:
    """case(i, {x, a, a, b}, {x, c, c, d}) -> x, y, y, unused where y = case(i, {a}, {c})"""
    if not _is_uniform(root):
        return None
    first: dict[tuple[Node, ...], Node] = {}
    aliases = {}
    for result, *values in zip(root.results, *(b.results for b in root.regions), strict=True):
        if orders_effects(result) and not root.pure:
            continue
        if not result.uses:
            aliases[result] = result
        elif len(set(values)) == 1 and values[0].region not in root.regions:
            aliases[result] = values[0]
        elif (twin := first.setdefault(tuple(values), result)) is not result:
            aliases[result] = twin
    return _without_results(root, aliases) if aliases else None


@rule(_branch(), **EVERY_TYPE)
def hoist_from_branches(root: Node) -> Node | None:
    """case(i, {f(g(x))}, {h(g(x))}) -> y = g(x), case(i, {f(y)}, {h(y)}); also every constant"""
    if not (twins := _shared(root.regions)):
        return None
    copies: dict[Node, Node] = {}
    for op, twin in twins.items():
        if op is twin:
            copy_ops([op], copies)
        copies[op] = copies[twin]
    branches = [b.rebuild(b.results, aliases=copies, without=twins) for b in root.regions]
    return root.rebuild(root.operands, regions=branches)


def _shared(branches: Sequence[Region]) -> dict[Node, Node]:
    """Each constant, and each op that every branch computes, with the first that equals it."""
    numbers: dict[Node, int] = {}
    seen: dict[Hashable, int] = {}
    for branch in branches:
        number_values(branch.ops, numbers, seen)
    common = set.intersection(*({numbers.get(op) for op in b.ops} for b in branches))
    first: dict[int, Node] = {}
    twins: dict[Node, Node] = {}
    for op, number in numbers.items():
        is_ready = all(x in twins or x.region not in branches for x in op.operands)
        if is_ready and (number in common or op.op in CONSTANT_OPS):
            twins[op] = first.setdefault(number, op)
    return twins


def _is_uniform(root: Node) -> bool:
    """Whether every branch gives the op's very types; it may know more or fewer extents."""
    types = [result.type for result in root.results]
    return all([value.type for value in branch.results] == types for branch in root.regions)


def _inlined(root: Node, branch: Region) -> Sequence[Node] | None:
    return branch() if _is_uniform(root) else None


def _without_results(root: Node, aliases: Mapping[Node, Node]) -> list[Node]:
    kept = [result for result in root.results if result not in aliases]
    branches = [b.rebuild([b.results[result.index] for result in kept]) for b in root.regions]
    new = root.rebuild(root.operands, [result.type for result in kept], branches)
    values = dict(zip(kept, new.results, strict=True))
    return [values.get(value, value) for value in (aliases.get(r, r) for r in root.results)]
