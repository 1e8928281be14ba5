"""Use-def chains: keeping them true, and asking what a replacement would add or leave dead."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from itertools import count
from typing import Any

from hlo_opt.rewrite.node import ARGUMENT, Node, Region

Test = Callable[[Node], bool]
MANY_OPERANDS = 32
countdown = count(-1, -1).__next__
"""For the last part of an `ordinal`: what is inserted later comes sooner after its anchor."""
_OPERANDS = vars(Node)["operands"]


class _Rewired(Node):
    """An op that holds its many operands as a list until they are read, so that each of them can
    be replaced in constant time."""

    __slots__ = ()

    @property
    def operands(self) -> tuple[Node, ...]:  # type: ignore[override]
        self.__class__ = Node  # type: ignore[assignment]
        _OPERANDS.__set__(self, tuple(self.operands))
        return self.operands


def set_operand(user: Node, index: int, value: Node) -> None:
    """The caller takes the use away from the old operand."""
    operands: Any = _OPERANDS.__get__(user)
    if len(operands) < MANY_OPERANDS:
        user.operands = (*operands[:index], value, *operands[index + 1 :])
    else:
        if type(user) is Node:
            _OPERANDS.__set__(user, operands := list(operands))
            user.__class__ = _Rewired
        operands[index] = value
    value.used_by.append((user, index))
    add_uses(value, 1)


def add_uses(value: Node, change: int) -> None:
    """An op's count includes those of its results."""
    value.uses += change
    if value.owner is not None:
        value.owner.uses += change


def adopt(fresh: Sequence[Node], region: Region, root: Node, order: tuple[int, ...]) -> list[Node]:
    """Enters the new ops that are needed into the use-def chains, in place of `root`."""
    kept = []
    for node in reversed(fresh):
        if node.pure and not node.uses:
            continue
        node.generation, node.ordinal = root.generation + 1, (*order, countdown())
        if node.origin is None and node.site is None:
            node.origin, node.site = root.origin, root.site
        node.region = region
        for result in node.results:
            result.region = region
        for index, operand in enumerate(node.operands):
            operand.used_by.append((node, index))
            add_uses(operand, 1)
        for inner in reversed(node.regions):
            inner.nodes = adopt(inner.nodes, inner, root, order)
        kept.append(node)
    return kept[::-1]


def inputs(node: Node) -> Iterator[Node]:
    """The values that an op or its regions use, and that it does not define itself."""
    yield from node.operands  # First, since a caller may stop there and spare the walk.
    own = set[Node]()
    for op in node.subtree() if node.regions else ():
        own.add(op)
        for region in op.regions:
            own.update(region.arguments)
        for x in () if op is node else op.operands:
            if (x.owner or x) not in own:
                yield x


def values_in(node: Node) -> list[Node]:
    """The arguments of the regions in an op or a function, and the results of the ops there."""
    ops = list(node.subtree())
    arguments = (x for op in ops for region in op.regions for x in region.arguments)
    return [*arguments, *(x for op in ops for x in op.results)]


def new_ops(values: Iterable[Node]) -> list[Node]:
    """The ops that were built for these values and are not yet in a graph, in order."""
    found: dict[Node, None] = {}
    pending = [(value.owner or value, False) for value in reversed(list(values))]
    while pending:
        op, is_ready = pending.pop()
        if is_ready:
            found[op] = None
        elif op.region is None and op not in found:
            pending += [(op, True), *((x.owner or x, False) for x in [*inputs(op)][::-1])]
    return list(found)


def unused_after(lost: MutableMapping[Node, int], through: Test | None = None) -> list[Node]:
    """The pure ops that nothing would use if each op lost so many uses. Adds to `lost` in turn.

    Only ops that pass `through` are taken to go.
    """
    dead: dict[Node, None] = {}
    pending = list(lost)
    while pending:
        op = pending.pop()
        is_unused = lost[op] == op.uses and op.pure and op.op != ARGUMENT and op not in dead
        if is_unused and (through is None or through(op)):
            dead[op] = None
            for source in (x.owner or x for x in inputs(op)):
                lost[source] = lost.get(source, 0) + 1
                pending.append(source)
    return list(dead)


def dies_with(root: Node, values: Sequence[Node] = (), through: Test | None = None) -> list[Node]:
    """The other ops that would be dead if `values` replaced `root`."""
    lost = Counter(x.owner or x for x in inputs(root))
    for x in (*values, *(x for op in new_ops(values) for x in inputs(op))):
        if (source := x.owner or x).region is not None:
            lost[source] -= 1
    return unused_after(lost, through)
