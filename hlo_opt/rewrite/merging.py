"""Tells when two ops compute the same values."""

from collections.abc import Callable, Hashable

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.elided import is_elided
from hlo_opt.rewrite.node import OPS, CannotCopy, Node, Region, current
from hlo_opt.rewrite.rule import Rule

CONTROL_FLOW = frozenset({"stablehlo.while", "stablehlo.if", "stablehlo.case"})
"""The ops whose regions every compiler lets use values from outside."""


def _merge_common_ops() -> None:
    """f(x, y), f(x, y) -> one op; also f(y, x) if f commutes, and calls of pure functions"""


merge_common_ops = Rule(_merge_common_ops, None, "simplify")
"""The rule that merges equal ops. The driver does its work, when it is among those to apply."""


class Twins:
    """The ops seen so far, by what they compute. An op has a `key` only while it is in here."""

    def __init__(self) -> None:
        self._by_key: dict[Hashable, Node | None] = {}

    def find(self, node: Node, scope: Region, reaches: Callable[[Node], bool]) -> Node | None:
        """An equal op of the same scope whose results reach this one; else this one is entered."""
        by_key = self._by_key
        key: Hashable = scope, _applied(node, node.operands)
        twin = by_key.get(key, node)
        if node.regions and (twin is None or (not twin.dead and reaches(twin))):
            if twin is not None:  # Bodies are compared only once all else is equal.
                by_key[scope, fingerprint(twin)] = twin
            by_key[key], key = None, (scope, fingerprint(node))
            twin = by_key.get(key)
        if twin is not None and twin is not node and not twin.dead:
            if reaches(twin):
                return twin
            twin.key = None
        by_key[key], node.key = node, key
        return None


def fingerprint(node: Node, local: dict[Node, int] | None = None) -> Hashable:
    """Equal for ops that are the same. `local` numbers the values of the enclosing regions."""
    parts: list[Hashable] = []
    _list_op(node, {} if local is None else local, parts)
    return tuple(parts)  # Flat, as nested tuples are compared by recursion.


def body_fingerprint(function: Node) -> Hashable:
    """Equal for functions whose bodies are the same."""
    parts: list[Hashable] = []
    _list_region(function.regions[0], {}, parts)
    return tuple(parts)


def _list_op(node: Node, local: dict[Node, int], parts: list[Hashable]) -> None:
    operands = tuple([local.get(o, o) for o in map(current, node.operands)])
    parts += _applied(node, operands), len(node.regions)
    for region in node.regions:
        _list_region(region, local, parts)


def _list_region(region: Region, local: dict[Node, int], parts: list[Hashable]) -> None:
    live = [node for node in region.nodes if not node.dead]
    parts += tuple([argument.type for argument in region.arguments]), len(live)
    for argument in region.arguments:
        local[argument] = len(local)
    for node in live:
        _list_op(node, local, parts)
        for result in node.results:
            local[result] = len(local)


def _applied(node: Node, operands: tuple[Hashable, ...]) -> Hashable:
    if node.digest is None:
        node.digest = digest(node)
    commutes = len(operands) == 2 and node.op in OPS and OPS[node.op].commutative
    return node.digest, frozenset(operands) if commutes else operands


def digest(node: Node) -> Hashable:
    """All of an op but its operands and regions."""
    try:
        attrs = node.attrs
    except CannotCopy:
        return node
    if any(value is None for value in node.annotations.values()):
        return node
    if node.op in CONSTANT_OPS and attrs["value"].is_elided:
        return node
    if node.op not in OPS and any(map(is_elided, (*attrs.values(), *node.annotations.values()))):
        return node
    name = OPS[node.op].name if node.op in OPS else node.op
    types = node.type if len(node.results) == 1 else tuple([r.type for r in node.results])
    items = [item for item in attrs.items() if item[1] is not None]
    return frozenset([name, types, *items, *node.annotations.items()])  # It keeps its hash.
