"""Cuts a firing out of its program, with more and more of the ops that feed it.

A rule may rely on what lies above its pattern, such as the range of an operand, so a difference
in a narrow context need not be a fault. Agreement there holds in every wider one.
"""

from collections import defaultdict
from collections.abc import Iterable

from hlo_opt.check.firings.fragment import Copier, Fragment
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.firing import Firing
from hlo_opt.rewrite.node import ARGUMENT, Node
from hlo_opt.rewrite.pattern import COPYING_OPS, splat_value
from hlo_opt.rewrite.uses import inputs

MAX_DEPTH = 8
"""How far above the root to look for the values that its replacement uses."""
LEVELS = (1, 1, 2, 4, 8)
"""How many levels of producers each context adds to the last. The one after these has all."""
SMALL = 64
"""The elements of the largest constant that is always part of the context."""
_SPREADING = COPYING_OPS | {"stablehlo.convert", "stablehlo.iota"}


def compared(firing: Firing) -> tuple[list[Node], list[Node]]:
    """The values that are in use, before and after."""
    root = firing.root
    if root.op.endswith(".return") and firing.fresh:
        return list(root.operands), list(firing.fresh[-1].operands)
    used = [i for i, result in enumerate(root.results) if result.uses]
    return [root.results[i] for i in used], [firing.values[i] for i in used]


class Context:
    """The ops around a firing that its fragment holds. It begins with those that were matched."""

    def __init__(self, firing: Firing) -> None:
        self._firing, self._levels = firing, iter(LEVELS)
        self._before, self._after = compared(firing)
        self._replaced: dict[Node, Node] = {}
        self._holder = firing.root
        self._ops = {firing.root, *firing.fresh}
        self._kept = set(Copier(self._after, self._ops.__contains__).inputs)
        self._ops |= _between(firing.root, self._kept, MAX_DEPTH if firing.rule.pattern else 0)
        self._cut()

    def widen(self) -> bool:
        """Adds producers, or else the op whose region holds the firing. False if it has all."""
        if producers := _producers(self._inputs):
            levels = next(self._levels, -1)
            while producers and levels:
                self._ops |= producers
                producers = _producers(x for op in producers for x in inputs(op)) - self._ops
                levels -= 1
        elif holder := self._next_holder():
            root, values = self._firing.root, self._firing.values
            self._holder, self._replaced = holder, dict(zip(root.results, values, strict=True))
            self._before = self._after = [result for result in holder.results if result.uses]
            self._ops.add(holder)
        else:
            return False
        self._cut()
        return True

    @property
    def is_whole(self) -> bool:
        return not _producers(self._inputs) and not self._next_holder()

    def _next_holder(self) -> Node | None:
        region = self._holder.region
        holder = region.owner if region and self._firing.root.results else None
        return holder if holder and holder.op != "func.func" else None

    def _cut(self) -> None:
        homes = dict.fromkeys(self._firing.fresh, self._firing.root.region)
        before = Copier(self._before, self._includes)
        after = Copier(self._after, self._includes, self._replaced, homes)
        self._inputs = cut = list(dict.fromkeys(before.inputs + after.inputs))
        root = before.copies.get(self._firing.root)
        self.fragment = Fragment(before.function(cut), after.function(cut), root)
        if (sizes := _producers(filter(_may_be_sizes, cut))) and self.fragment.is_dynamic:
            self._ops |= sizes  # Any other sizes than the real ones would not fit the types.
            self._cut()

    def _includes(self, op: Node) -> bool:
        if op in self._ops:
            return True
        is_passed_on = op in self._kept and op.size > SMALL and splat_value(op) is None
        return not is_passed_on and _is_constant(op)


def _is_constant(op: Node) -> bool:
    while op.op in _SPREADING and op.operands:
        op = op.operands[0]
    return op.op in _SPREADING or (op.op in CONSTANT_OPS and _can_run(op))


def _may_be_sizes(value: Node) -> bool:
    return value.dtype.is_integer and value.rank <= 1 and 0 <= value.size <= SMALL


def _can_run(op: Node) -> bool:
    is_elided = op.op in CONSTANT_OPS and op.attrs["value"].is_elided
    return (
        op.op != ARGUMENT
        and (op.pure or op.op == "stablehlo.optimization_barrier")
        and not is_elided
    )


def _producers(values: Iterable[Node]) -> set[Node]:
    return set(filter(_can_run, (value.owner or value for value in values)))


def _between(root: Node, kept: set[Node], depth: int) -> set[Node]:
    """The ops on the shortest ways from `kept` to the root, and those of `kept` that have none."""
    users: dict[Node, list[Node]] = defaultdict(list)
    missing, level, seen = set(kept), {root}, {root}
    for _ in range(depth):
        if not missing:
            break
        above = [(x, op) for op in level for x in inputs(op)]
        for x, op in above:
            users[x.owner or x].append(op)
        missing.difference_update(x for x, _ in above)
        level = _producers(x for x, _ in above if x not in kept) - seen
        seen |= level
    found: set[Node] = set()
    level = {x.owner or x for x in kept}
    while level := {op for x in level for op in users[x]} - found:
        found |= level
    return found | _producers(missing)
