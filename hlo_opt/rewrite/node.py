"""Nodes and regions: the light copy of a function that rules read and build."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self, TypeVar

from jaxlib.mlir import ir

from hlo_opt.ir.constants import CONSTANT_OPS, Array
from hlo_opt.ir.traits import is_pure
from hlo_opt.ir.types import ElementType, Type, opaque
from hlo_opt.rewrite.schema import OPS

T = TypeVar("T")

TRACE: ContextVar[list[Node] | deque[Node] | None] = ContextVar("trace", default=None)
"""Where new nodes are recorded, in order. It is set only while a rule or a graph pass runs."""

ARGUMENT, RESULT = "argument", "result"
NO_TYPE = opaque("(not one value)")
NONE: Mapping[str, Any] = {}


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
        return OPS["stablehlo.negate"](self)  # type: ignore[no-any-return]

    def __invert__(self) -> Self:
        return OPS["stablehlo.not"](self)  # type: ignore[no-any-return]


class Node(Operators):
    """An op, which also stands for its result if it has exactly one.

    Otherwise each of its `results` is a node of the op "result". A region's arguments are
    nodes of the op "argument". Rules read nodes and build new ones; they never change one.
    """

    __slots__ = (
        "_results", "annotations", "attrs", "dead", "digest", "generation", "handle", "index",
        "key", "op", "operands", "ordinal", "origin", "owner", "pure", "region", "regions", "rule",
        "site", "tag", "traits", "type", "used_by", "uses",
    )  # fmt: skip

    def __init__(
        self,
        op: str,
        operands: tuple[Node, ...],
        types: Sequence[Type],
        attrs: Mapping[str, Any] = NONE,
        regions: tuple[Region, ...] = (),
    ) -> None:
        self.op = op
        self.operands = operands
        self.regions = regions
        self.attrs = attrs
        """The op's own attributes, as Python values."""
        self.annotations: Mapping[str, Any] = NONE
        """Attributes that are not the op's own, such as shardings."""
        self.uses = 0
        self.pure = is_pure(op) and (not regions or all(r.is_pure for r in regions))
        self.owner: Node | None = None
        """For a "result" node, the op that it is result number `index` of."""
        self.index = 0
        self.region: Region | None = None
        self.dead = False

        # The engine's own state.
        self.used_by: list[tuple[Node, int]] = []  # Each user, even if dead, and as which operand.
        self.ordinal: tuple[int, ...] = (-1,)  # Its place in order, after the ops that it holds.
        self.handle: Any = None  # The op or block argument in the module.
        self.origin: ir.Operation | None = None  # The op whose location this one has,
        self.site: ir.Location | None = None  # unless it has this one.
        self.tag: Hashable = op  # What the index of rules knows it by.
        self.digest: Hashable = None  # Its attributes and types, for CSE.
        self.key: Hashable = None  # Those and its operands.
        self.rule = ""  # What made it, and after how many firings in a row.
        self.generation = 0

        self._results: tuple[Node, ...] | None = None
        if len(types) == 1:
            self.type = types[0]
            traits = self.type.traits
            for operand in operands:
                traits |= operand.type.traits
            self.traits = traits  # Of the types of its results and operands.
        else:
            self.type = NO_TYPE
            self._results = tuple(Node(RESULT, (), [type]) for type in types)
            for index, result in enumerate(self._results):
                result.owner, result.index = self, index
            self.update_traits()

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
    def value(self) -> Array | None:
        """A constant's elements, read-only; None for other ops and for elided values."""
        return self.attrs["value"].array if self.op in CONSTANT_OPS else None

    @property
    def location(self) -> ir.Location:
        op = self.owner or self
        return op.site or (ir.Location.unknown() if op.origin is None else op.origin.location)

    @property
    def is_copy(self) -> bool:
        """Whether a new op was made from one of the program, as by `rebuild`."""
        return self.origin is not None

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
        if attrs and (schema := OPS.get(self.op)):
            attrs = schema.normalise(attrs)
        regions = self.regions if regions is None else regions
        merged = {**self.attrs, **attrs} if attrs else self.attrs
        node = build(self.op, operands, type, merged, regions)
        node.origin, node.site = self.origin, self.site
        node.pure |= self.pure and not node.regions  # As a call of a pure function is.
        return node

    def update_traits(self) -> None:
        self.traits = 0
        for value in self.results + self.operands:
            self.traits |= value.type.traits

    def update_purity(self) -> None:
        self.pure = is_pure(self.op) and all(region.is_pure for region in self.regions)

    def subtree(self) -> Iterator[Node]:
        """This op and the live ops in its regions."""
        yield self
        for region in self.regions:
            yield from region.walk()

    def __repr__(self) -> str:
        return f"<{self.op} : {', '.join(str(result.type) for result in self.results)}>"


class Region:
    """A block of ops. Call it like a function to build a copy of them on other arguments."""

    __slots__ = ("_inserted", "_nodes", "arguments", "block", "owner")

    def __init__(self, arguments: Sequence[Node], nodes: list[Node]) -> None:
        self.nodes = nodes
        self.owner: Node | None = None
        self.block: ir.Block | None = None
        self.set_arguments(arguments)

    def set_arguments(self, arguments: Sequence[Node]) -> None:
        self.arguments = tuple(arguments)
        for index, argument in enumerate(arguments):
            argument.region, argument.index = self, index

    @property
    def nodes(self) -> list[Node]:
        """In order, perhaps with dead ones; the last is the terminator."""
        if inserted := self._inserted:
            pending, self.nodes = [*inserted.get(None, ()), *self._nodes][::-1], []
            while pending:
                if not (node := pending.pop()).dead:
                    self._nodes.append(node)
                if node in inserted:
                    pending += reversed(inserted[node])
        return self._nodes

    @nodes.setter
    def nodes(self, nodes: list[Node]) -> None:
        self._nodes, self._inserted = nodes, dict[Node | None, list[Node]]()

    def insert(self, nodes: list[Node], after: Node | None) -> None:
        """The list is put in order only when it is next read."""
        self._inserted[after] = nodes + self._inserted.get(after, [])

    def walk(self, is_post_order: bool = False, found: list[Node] | None = None) -> list[Node]:
        """Its live ops, each before those in its own regions, or else after them."""
        found = [] if found is None else found
        for node in self.nodes:
            if not node.dead and not (is_post_order and node.regions):
                found.append(node)
            if node.regions and not node.dead:
                for region in node.regions:
                    region.walk(is_post_order, found)
                found += [node] * is_post_order
        return found

    @property
    def results(self) -> tuple[Node, ...]:
        return self.nodes[-1].operands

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
        for old, new in zip(self.arguments, arguments, strict=True):
            copies[old], new.site = new, old.site
        live = [node for node in self.nodes if not node.dead]
        return Region(arguments, record(lambda: copy_ops(live, copies))[1])

    def rebuild(
        self,
        results: Iterable[Node],
        arguments: Sequence[Node] = (),
        aliases: Mapping[Node, Node] | None = None,
        without: Container[Node] = (),
    ) -> Region:
        """A copy with only these results and arguments. `aliases` stand in for what is left out."""

        def body(*new: Node) -> list[Node]:
            copies = dict(zip(arguments, new, strict=True))
            copies |= {old: copies.get(alias, alias) for old, alias in (aliases or {}).items()}
            copy_ops([op for op in self.ops if op not in without], copies)
            return [copies.get(result, result) for result in results]

        return region([argument.type for argument in arguments], body)


def copy_ops(nodes: Iterable[Node], copies: dict[Node, Node]) -> None:
    """Builds these ops again, on the values that `copies` maps to, and adds theirs to it."""
    for node in nodes:
        operands = [copies.get(operand, operand) for operand in node.operands]
        copy = node.rebuild(operands, regions=[region.copy(copies) for region in node.regions])
        copy.annotations = node.annotations
        copy.digest = None if node.digest is node else node.digest
        copies.update(zip(node.results, copy.results, strict=True))


def record(builder: Callable[[], Any]) -> tuple[Any, list[Node]]:
    """Calls `builder`, and gives its result with the nodes that it built."""
    nodes: list[Node] = []
    token = TRACE.set(nodes)
    try:
        return builder(), nodes
    finally:
        TRACE.reset(token)


@contextmanager
def building() -> Iterator[None]:
    """Inside, an op without operands builds a node, as all ops do on nodes."""
    token = TRACE.set(deque(maxlen=0))
    try:
        yield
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
    operands = tuple(operands)
    for operand in operands:
        if not isinstance(operand, Node) or operand.type is NO_TYPE:
            raise TypeError(f"an operand of {op} must be one value, not {operand!r}")
    owned = tuple([region.copy({}) if region.owner else region for region in regions])
    node = Node(op, operands, [type] if isinstance(type, Type) else type, attrs, owned)
    for region in owned:
        region.owner = node
    if (trace := TRACE.get()) is not None:
        trace.append(node)
    return node


def region(types: Iterable[Type], body: Callable[..., Node | Sequence[Node]]) -> Region:
    """Builds a region from a function of its arguments."""
    arguments = [Node(ARGUMENT, (), [type]) for type in types]

    def fill() -> None:
        results = body(*arguments)
        build("stablehlo.return", results.results if isinstance(results, Node) else results, [])

    return Region(arguments, record(fill)[1])
