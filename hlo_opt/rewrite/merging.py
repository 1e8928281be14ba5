"""Common subexpression elimination (CSE): tells when two ops compute the same values."""

from collections.abc import Hashable

from hlo_opt.ir.attributes import encode
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.elided import is_elided
from hlo_opt.rewrite.node import Node, Region
from hlo_opt.rewrite.rule import Rule
from hlo_opt.rewrite.schema import OPS
from hlo_opt.support.registry import Registry

CONTROL_FLOW = frozenset({"stablehlo.while", "stablehlo.if", "stablehlo.case"})
"""The ops whose regions every compiler lets use values from outside."""


def _merge_common_ops() -> None:
    """f(x, y), f(x, y) -> one op; also f(y, x) if f commutes, and calls of pure functions"""


merge_common_ops = Rule(_merge_common_ops, None, "simplify")
"""The rule that merges equal ops. The driver does its work, when it is among those to apply."""
Registry.installed.rules[merge_common_ops.name] = merge_common_ops


class Twins:
    """The ops seen so far, by what they compute. An op has a `key` only while it is in here."""

    def __init__(self) -> None:
        self._by_key: dict[Hashable, Node] = {}
        self._crowded: set[Hashable] = set()
        """The keys of ops that differ only in their regions, which are compared only then."""
        self._shadowed: list[Node] = []

    def find(self, node: Node) -> tuple[Node | None, Node | None]:
        """An equal op that dominates this one. Or else enters it, and gives the op it evicts."""
        scope = node.region
        while scope and scope.owner and scope.owner.op in CONTROL_FLOW:
            scope = scope.owner.region
        key: Hashable = scope, _applied(node, node.operands)
        if node.regions and (key in self._by_key or key in self._crowded):
            if first := self._by_key.pop(key, None):
                self._crowded.add(key)
                first.key = scope, fingerprint(first)
                self._by_key[first.key] = first
            key = scope, fingerprint(node)
        twin = self._by_key.setdefault(key, node)
        if twin is not node:
            if _dominates(twin, node):
                return twin, None
            self._shadowed.append(twin)
            self._by_key[key], twin.key = node, None
        node.key = key
        return None, None if twin is node else twin

    def forget(self, node: Node) -> None:
        if node.key is not None:
            del self._by_key[node.key]
            node.key = None

    def take_shadowed(self) -> list[Node]:
        """The ops that were evicted by an equal one in another region."""
        shadowed, self._shadowed = self._shadowed, []
        return shadowed


def _dominates(a: Node, b: Node) -> bool:
    region = b.region
    while region is not a.region and region and region.owner:
        region = region.owner.region
    return region is a.region and a.ordinal < b.ordinal


def fingerprint(node: Node, local: dict[Node, int] | None = None) -> Hashable:
    """Equal for ops that are the same. `local` numbers the values of the enclosing regions."""
    parts: list[Hashable] = []
    _list_op(node, {} if local is None else local, parts)
    return tuple(parts)  # Flat, as nested tuples are compared by recursion.


def body_fingerprint(function: Node | Region) -> Hashable:
    """Equal for regions, or for functions' bodies, that are the same."""
    parts: list[Hashable] = []
    _list_region(function if isinstance(function, Region) else function.regions[0], {}, parts)
    return tuple(parts)


def _list_op(node: Node, local: dict[Node, int], parts: list[Hashable]) -> None:
    operands = tuple([local.get(o, o) for o in node.operands])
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
    schema = OPS.get(node.op)
    others = node.annotations if schema else {**node.attrs, **node.annotations}
    items = [(name, encode(value)) for name, value in others.items()]  # 1 : i32 is not 1 : i64.
    if any(is_elided(native) for _, native in items):
        return node
    if node.op in CONSTANT_OPS and node.attrs["value"].is_elided:
        return node
    items += [item for item in node.attrs.items() if item[1] is not None] if schema else []
    types = node.type if len(node.results) == 1 else tuple([r.type for r in node.results])
    return frozenset([schema.name if schema else node.op, types, *items])  # It keeps its hash.
