"""Nodes and regions: the light copy of a function that rules read and build."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Self, TypeVar

from jaxlib.mlir import ir

from hlo_opt.ir.constants import CONSTANT_OPS, Array
from hlo_opt.ir.effects import is_pure
from hlo_opt.ir.types import ElementType, Type, opaque

if TYPE_CHECKING:
    from hlo_opt.rewrite.opdef import OpDef

T = TypeVar("T")

OPS: dict[str, OpDef[...]] = {}
"""The ops that have a builder, by their full name."""

TRACE: ContextVar[list[Node] | None] = ContextVar("trace", default=None)
"""Where new nodes are recorded, in order. It is set only while a rule runs."""

ARGUMENT, RESULT = "argument", "result"
NO_TYPE = opaque("(not one value)")
NONE: Mapping[str, Any] = {}


class CannotCopy(Exception):
    """An op has an attribute that the bindings cannot read, so the rule must not fire."""


def _operator(name: str, swap: bool = False) -> Callable[[T, Any], T]:
    full = f"stablehlo.{name}"

    def apply(a: Any, b: Any) -> Any:
        return OPS[full](b, a) if swap else OPS[full](a, b)

    return apply


class Operators:
    """Python's operators, as the StableHLO ops of the same meaning."""

    __slots__ = ()
    __array_ufunc__ = None  # So that a NumPy scalar on the left defers to us.
    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", True)
    __and__, __rand__ = _operator("and"), _operator("and", True)
    __or__, __ror__ = _operator("or"), _operator("or", True)
    __xor__, __rxor__ = _operator("xor"), _operator("xor", True)

    def __neg__(self) -> Self:
        return OPS["stablehlo.negate"](self)  # type: ignore[return-value]

    def __invert__(self) -> Self:
        return OPS["stablehlo.not"](self)  # type: ignore[return-value]


class Node(Operators):
    """An op, which also stands for its result if it has exactly one.

    Otherwise each of its `results` is a node of the op "result". A region's arguments are
    nodes of the op "argument". Rules read nodes and build new ones; they never change one.
    """

    __slots__ = (
        "_attrs",
        "_results",
        "annotations",
        "dead",
        "digest",
        "forward",
        "generation",
        "handle",
        "index",
        "key",
        "op",
        "operands",
        "origin",
        "owner",
        "pure",
        "region",
        "regions",
        "rule",
        "tag",
        "type",
        "uses",
        "visit",
    )

    def __init__(
        self,
        op: str,
        operands: tuple[Node, ...],
        types: Sequence[Type],
        attrs: Mapping[str, Any] | None = NONE,
        regions: tuple[Region, ...] = (),
    ) -> None:
        self.op = op
        self.operands = operands
        self.regions = regions
        self._attrs = attrs
        self.annotations: Mapping[str, Any] = NONE
        """Attributes that are not the op's own, such as shardings."""
        self.uses = 0
        self.pure = is_pure(op) and (not regions or all(r.is_pure for r in regions))
        self.owner: Node | None = None
        """For a "result" node, the op that it is result number `index` of."""
        self.index = 0
        self.region: Region | None = None

        # The driver's own state.
        self.handle: ir.Operation | None = None
        self.origin: ir.Operation | None = None  # The op whose location this one has.
        self.forward: Node | None = None  # What replaced it.
        self.dead = False
        self.tag: Hashable = op  # What the index of rules knows it by.
        self.digest: Hashable = None  # Its attributes and types, for merging.
        self.key: Hashable = None  # Those and its operands.
        self.visit: object = None  # The last sweep that passed it.
        self.rule = ""  # What made it, and after how many firings in a row.
        self.generation = 0

        self._results: tuple[Node, ...] | None = None
        if len(types) == 1:
            self.type = types[0]
        else:
            self.type = NO_TYPE
            self._results = tuple(Node(RESULT, (), [type]) for type in types)
            for index, result in enumerate(self._results):
                result.owner, result.index = self, index

    @property
    def results(self) -> tuple[Node, ...]:
        return (self,) if self._results is None else self._results

    @property
    def shape(self) -> tuple[int, ...]:
        return self.type.shape

    @property
    def rank(self) -> int:
        return self.type.rank

    @property
    def size(self) -> int:
        return self.type.size

    @property
    def dtype(self) -> ElementType:
        return self.type.dtype

    @property
    def attrs(self) -> Mapping[str, Any]:
        """The op's own attributes: Python values if it has a builder, else MLIR attributes."""
        if self._attrs is None:
            assert self.handle is not None
            if definition := OPS.get(self.op):
                self._attrs = definition.decode(self.handle)
            else:
                own = [n for n in self.handle.attributes if n not in self.annotations]
                self._attrs = {name: read_attribute(self.handle, name) for name in own}
        return self._attrs

    @property
    def value(self) -> Array | None:
        """A constant's elements, read-only; None for other ops and for elided values."""
        return self.attrs["value"].array if self.op in CONSTANT_OPS else None

    @property
    def location(self) -> ir.Location:
        origin = (self.owner or self).origin
        return ir.Location.unknown() if origin is None else origin.location

    def is_only_for(self, user: Node) -> bool:
        """Whether this value has one use, and is not hoisted out of `user`'s region."""
        return self.uses == 1 and self.region is user.region

    def rebuild(
        self,
        operands: Iterable[Node],
        type: Type | Sequence[Type] | None = None,
        regions: Iterable[Region] | None = None,
        **attrs: Any,
    ) -> Node:
        """This op on other operands, with the same types, regions and attributes unless given."""
        if type is None:
            type = [result.type for result in self.results]
        if attrs and (definition := OPS.get(self.op)):
            attrs = definition.normalise(attrs)
        regions = self.regions if regions is None else regions
        node = build(self.op, operands, type, {**self.attrs, **attrs}, regions)
        node.origin = self.origin
        node.pure |= self.pure and not node.regions  # As a call of a pure function is.
        return node

    def set_attrs(self, attrs: Mapping[str, Any]) -> None:
        """Only for a copy that no graph holds."""
        self._attrs = attrs

    def describe_as(self, other: Node) -> None:
        self._attrs, self.annotations, self.digest = other._attrs, other.annotations, other.digest

    def update_purity(self) -> None:
        self.pure = is_pure(self.op) and all(region.is_pure for region in self.regions)

    def subtree(self) -> Iterator[Node]:
        """This op and the live ops in its regions."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            for region in node.regions:
                pending += [inner for inner in region.nodes if not inner.dead]

    def __repr__(self) -> str:
        return f"<{self.op} : {', '.join(str(result.type) for result in self.results)}>"


def current(node: Node) -> Node:
    """The node that stands for `node` after the replacements so far."""
    while node.forward is not None:
        node = node.forward
    return node


def read_attribute(op: ir.Operation, name: str) -> Any:
    try:
        return op.attributes[name]
    except TypeError:
        raise CannotCopy(name) from None


class Region:
    """A block of ops. Call it like a function to build a copy of them on other arguments."""

    __slots__ = ("arguments", "block", "nodes", "owner")

    def __init__(self, arguments: Sequence[Node], nodes: list[Node]) -> None:
        self.arguments = tuple(arguments)
        self.nodes = nodes
        """In order; the last is the terminator."""
        self.owner: Node | None = None
        self.block: ir.Block | None = None
        for index, argument in enumerate(arguments):
            argument.region, argument.index = self, index

    @property
    def results(self) -> tuple[Node, ...]:
        return tuple(map(current, self.nodes[-1].operands))

    @property
    def ops(self) -> list[Node]:
        """The live ops, without the terminator."""
        return [node for node in self.nodes[:-1] if not node.dead]

    @property
    def is_pure(self) -> bool:
        return all(node.pure or node.dead for node in self.nodes[:-1])

    def __call__(self, *arguments: Node) -> tuple[Node, ...]:
        copies = dict(zip(self.arguments, arguments, strict=True))
        copy_ops(self.ops, copies)
        return tuple(copies.get(result, result) for result in self.results)

    def copy(self, copies: dict[Node, Node]) -> Region:
        """A copy in which each value from outside is replaced by what `copies` maps it to."""
        arguments = [Node(ARGUMENT, (), [argument.type]) for argument in self.arguments]
        copies.update(zip(self.arguments, arguments, strict=True))
        live = [node for node in self.nodes if not node.dead]
        return Region(arguments, record(lambda: copy_ops(live, copies))[1])


def copy_ops(nodes: Iterable[Node], copies: dict[Node, Node]) -> None:
    """Builds these ops again, on the values that `copies` maps to, and adds theirs to it."""
    for node in nodes:
        if any(value is None for value in node.annotations.values()):
            raise CannotCopy
        operands = [copies.get(operand, operand) for operand in map(current, node.operands)]
        copy = node.rebuild(operands, regions=[region.copy(copies) for region in node.regions])
        copy.annotations = node.annotations
        copies.update(zip(node.results, copy.results, strict=True))


def record(builder: Callable[[], Any]) -> tuple[Any, list[Node]]:
    """Calls `builder`, and gives its result with the nodes that it built."""
    nodes: list[Node] = []
    token = TRACE.set(nodes)
    try:
        return builder(), nodes
    finally:
        TRACE.reset(token)


def build(
    op: str,
    operands: Iterable[Node],
    type: Type | Sequence[Type],
    attrs: Mapping[str, Any] = NONE,
    regions: Iterable[Region] = (),
) -> Node:
    """Builds any op by its full name. A region that already belongs to an op is copied."""
    trace = TRACE.get()
    if trace is None:
        raise TypeError(f"{op} can be built only inside a rule")
    owned = tuple(region.copy({}) if region.owner else region for region in regions)
    node = Node(op, tuple(operands), [type] if isinstance(type, Type) else type, attrs, owned)
    for operand in node.operands:
        if not isinstance(operand, Node) or operand.type is NO_TYPE:
            raise TypeError(f"an operand of {op} must be one value, not {operand!r}")
    for region in owned:
        region.owner = node
    trace.append(node)
    return node


def region(types: Iterable[Type], body: Callable[..., Node | Sequence[Node]]) -> Region:
    """Builds a region from a function of its arguments."""
    arguments = [Node(ARGUMENT, (), [type]) for type in types]

    def fill() -> None:
        results = body(*arguments)
        build("stablehlo.return", results.results if isinstance(results, Node) else results, [])

    return Region(arguments, record(fill)[1])
