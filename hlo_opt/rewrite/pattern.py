"""Patterns: the left-hand sides of rules."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.traits import full_names
from hlo_opt.rewrite.node import Node, Operators
from hlo_opt.rewrite.schema import OPS

COPYING_OPS = full_names("broadcast broadcast_in_dim dynamic_broadcast_in_dim reshape transpose")


class Match(dict[str, Any]):
    """The variables bound so far."""

    __slots__ = ("refused", "root")
    root: Node
    refused: int
    """The traits of types (dynamic, quantised, opaque) that the rule has not asked for."""


Goals = Sequence[tuple["Pattern", Any]]
"""Patterns that must all match, each with its value."""
FAIL = object()


class Pattern(Operators):
    """This base class matches anything."""

    ops: frozenset[str] | None = None
    """The ops that it can match, if only some can."""

    @cached_property
    def branches(self) -> bool:
        """Whether it may match in several ways. Then `alternatives` is used, and not `match`."""
        return any(part.branches for part in self.parts())

    @cached_property
    def depth(self) -> int:
        """How many levels of ops it can span."""
        return max((part.depth for part in self.parts()), default=0) + isinstance(self, OpPattern)

    def match(self, value: Any, match: Match) -> bool:
        return True

    def alternatives(self, value: Any, match: Match) -> Iterable[Goals]:
        raise NotImplementedError

    def parts(self) -> Sequence[Pattern]:
        return ()

    def variables(self) -> set[str]:
        return {name for part in self.parts() for name in part.variables()}

    @cached_property
    def leading(self) -> Sequence[Pattern]:
        """The patterns of an op's first operands, as far as their places are known."""
        if isinstance(self, Wrapper):
            return self.inner.leading
        fields = self.fields if isinstance(self, OpPattern) else ()
        if fields and fields[0].operand is None and isinstance(listed := fields[0].pattern, Each):
            return listed.items
        return [field.pattern for field in fields if field.operand is not None]

    @cached_property
    def variants(self) -> Sequence[Pattern]:
        """Patterns that together match the same, with no choice left at the root."""
        return (self,)

    def __repr__(self) -> str:
        return "ANY"


ANY: Any = Pattern()
"""Matches anything, and binds nothing."""


def solutions(goals: Goals, match: Match) -> Iterator[None]:
    """Stops at each way to meet all the goals, with its variables in `match`, and backtracks."""
    for place, (pattern, value) in enumerate(goals):
        if pattern.branches:
            for alternative in pattern.alternatives(value, match):
                bound = len(match)
                yield from solutions([*alternative, *goals[place + 1 :]], match)
                while len(match) > bound:
                    match.popitem()
            return
        if not pattern.match(value, match):
            return
    yield


def matches(pattern: Pattern, node: Node, refused: int = 0) -> Iterator[Match]:
    for variant in pattern.variants:
        match = Match(root=node)
        match.root, match.refused = node, refused
        if variant.branches:
            yield from (match for _ in solutions([(variant, node)], match))
        elif variant.match(node, match):
            yield match


@dataclass(frozen=True, repr=False)
class Wrapper(Pattern):
    """A pattern that adds something to another."""

    inner: Pattern

    @property
    def ops(self) -> frozenset[str] | None:  # type: ignore[override]
        return self.inner.ops

    def enter(self, value: Any, match: Match) -> Any:
        """What the inner pattern must match, or FAIL."""
        raise NotImplementedError

    def match(self, value: Any, match: Match) -> bool:
        value = self.enter(value, match)
        return value is not FAIL and self.inner.match(value, match)

    def alternatives(self, value: Any, match: Match) -> Iterable[Goals]:
        return [] if (value := self.enter(value, match)) is FAIL else [[(self.inner, value)]]

    def parts(self) -> Sequence[Pattern]:
        return (self.inner,)

    @cached_property
    def variants(self) -> Sequence[Pattern]:
        return [replace(self, inner=inner) for inner in self.inner.variants]

    def __repr__(self) -> str:
        return f"{type(self).__name__.lower()}({self.inner})"


@dataclass(frozen=True, repr=False)
class Variable(Wrapper):
    """Binds the rule's parameter `name`. Used twice, it matches only equal values."""

    name: str

    def __call__(self, inner: Pattern) -> Variable:
        """Binds what `inner` matches."""
        return Variable(inner, self.name)

    def enter(self, value: Any, match: Match) -> Any:
        bound = match.setdefault(self.name, value)
        return value if bound is value or equal(bound, value) else FAIL

    def match(self, value: Any, match: Match) -> bool:
        bound = match.setdefault(self.name, value)  # As `enter` does, but this is hot.
        same = bound is value or equal(bound, value)
        return same and (self.inner is ANY or self.inner.match(value, match))

    def variables(self) -> set[str]:
        return {self.name} | self.inner.variables()

    def __repr__(self) -> str:
        return self.name.upper() + ("" if self.inner is ANY else f"({self.inner})")


def equal(a: Any, b: Any) -> bool:
    if hasattr(a, "tobytes") and hasattr(b, "tobytes"):  # By bits: 0.0 is not -0.0.
        return bool(a.dtype == b.dtype and a.shape == b.shape and a.tobytes() == b.tobytes())
    return bool(a == b)


class Once(Wrapper):
    def enter(self, value: Node, match: Match) -> Any:
        return value if value.uses == 1 and value.region is match.root.region else FAIL


class Splat(Wrapper):
    ops = CONSTANT_OPS | COPYING_OPS

    def enter(self, value: Node, match: Match) -> Any:
        return FAIL if (element := splat_value(value)) is None else element


class Elements(Wrapper):
    ops = CONSTANT_OPS

    def enter(self, value: Node, match: Match) -> Any:
        return FAIL if (array := value.value) is None else array


@dataclass(frozen=True, repr=False)
class Number(Pattern):
    """Matches a scalar exactly, with the sign of a float's zero, and never a complex one."""

    number: float

    def match(self, value: Any, match: Match) -> bool:
        element = value.item()
        if isinstance(element, complex) or element != self.number:
            return False
        has_same_sign = math.copysign(1, element) == math.copysign(1, self.number)
        return has_same_sign or isinstance(element, int)

    def __repr__(self) -> str:
        return repr(self.number)


@dataclass(frozen=True, repr=False)
class Equal(Pattern):
    expected: Any

    def match(self, value: Any, match: Match) -> bool:
        return value is self.expected or equal(value, self.expected)

    def __repr__(self) -> str:
        return repr(self.expected)


@dataclass(frozen=True, repr=False)
class Each(Pattern):
    items: tuple[Pattern, ...]

    def match(self, value: Sequence[Any] | None, match: Match) -> bool:
        if value is None or len(value) != len(self.items):
            return False
        return all(item.match(v, match) for item, v in zip(self.items, value, strict=True))

    def parts(self) -> Sequence[Pattern]:
        return self.items

    def alternatives(self, value: Sequence[Any] | None, match: Match) -> Iterable[Goals]:
        fits = value is not None and len(value) == len(self.items)
        return [list(zip(self.items, value or (), strict=True))] if fits else []

    def __repr__(self) -> str:
        return repr(list(self.items))


class Field(NamedTuple):
    name: str
    get: Callable[[Node], Any]
    operand: int | None
    """Which operand it is, if it is one at a fixed place."""
    pattern: Pattern


class OpPattern(Pattern):
    ops: frozenset[str]

    def __init__(self, ops: frozenset[str], fields: tuple[Field, ...], commutative: bool) -> None:
        self.ops, self.fields = ops, fields
        self.commutative = commutative and fields[0].pattern != fields[1].pattern
        self.branches = self.commutative or any(field.pattern.branches for field in fields)
        self._tests = [(f.get, f.pattern.match) for f in fields if f.pattern is not ANY]
        self._arity = sum(field.operand is not None for field in fields)

    def match(self, value: Node, match: Match) -> bool:
        if value.op not in self.ops or value.traits & match.refused:
            return False
        if len(value.operands) < self._arity:
            return False
        for get, test in self._tests:  # noqa: SIM110 - all() is slower, and this loop is hot.
            if not test(get(value), match):
                return False
        return True

    def alternatives(self, value: Node, match: Match) -> Iterable[Goals]:
        is_allowed = value.op in self.ops and not value.traits & match.refused
        if is_allowed and len(value.operands) >= self._arity:
            parts, values = self.parts(), [field.get(value) for field in self.fields]
            yield list(zip(parts, values, strict=True))
            if self.commutative and values[0] is not values[1]:
                yield list(zip(parts[::-1], values, strict=True))

    def parts(self) -> Sequence[Pattern]:
        return [field.pattern for field in self.fields]

    @cached_property
    def variants(self) -> Sequence[Pattern]:
        if not self.commutative:
            return (self,)
        a, b = self.fields
        orders = (a, b), (a._replace(pattern=b.pattern), b._replace(pattern=a.pattern))
        return [OpPattern(self.ops, fields, False) for fields in orders]

    def __repr__(self) -> str:
        names = "|".join(sorted(name.removeprefix("stablehlo.") for name in self.ops))
        return f"{names}({', '.join(map(repr, self.parts()))})"


def as_pattern(value: Any, is_operand: bool) -> Pattern:
    """What a plain Python value means in a pattern."""
    if isinstance(value, Pattern):
        return value
    if isinstance(value, Node):
        raise TypeError("a pattern cannot hold a node")
    if isinstance(value, list | tuple):
        return Each(tuple(as_pattern(item, is_operand) for item in value))
    return splat(value) if is_operand else Equal(value)


def once(pattern: Any) -> Any:
    """Matches a value that nothing else uses, and that is not hoisted out of the user's region."""
    return Once(pattern)


def splat(element: Any) -> Any:
    """Matches a constant, or a broadcast one, whose elements are all the same number."""
    return Splat(element if isinstance(element, Pattern) else Number(element))


def elements(array: Any) -> Any:
    """Matches a constant whose values can be read, and gives them as a NumPy array."""
    return Elements(array)


def any_of(*ops: Any) -> Callable[..., Any]:
    """A pattern maker for several ops (builders or full names), whatever their attributes.

    Its arguments match the leading operands. Rebuild such an op with `Node.rebuild`.
    """
    names = frozenset(n for op in ops for n in ([op] if isinstance(op, str) else op.names))

    def operand(index: int, part: Any) -> Field:
        return Field(f"operand {index}", lambda n: n.operands[index], index, as_pattern(part, True))

    def pattern(*parts: Any) -> Pattern:
        commutes = len(parts) == 2 and all(n in OPS and OPS[n].commutative for n in names)
        return OpPattern(names, tuple(map(operand, range(len(parts)), parts)), commutes)

    return pattern


def splat_value(node: Node) -> Any:
    """The NumPy scalar that every element of `node` is known to be, or None."""
    while node.op in COPYING_OPS:
        node = node.operands[0]
    return node.attrs["value"].splat if node.op in CONSTANT_OPS else None
