"""Patterns: the left-hand sides of rules."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.node import OPS, Node, Operators

COPYING_OPS = {
    f"stablehlo.{name}"
    for name in (
        "broadcast_in_dim",
        "broadcast",
        "dynamic_broadcast_in_dim",
        "reshape",
        "transpose",
    )
}


class Match(dict[str, Any]):
    """The variables bound so far."""

    __slots__ = ("refused", "root")
    root: Node
    refused: int
    """The traits of types (dynamic, quantised, opaque) that the rule has not asked for."""


class Pattern(Operators):
    """This base class matches anything."""

    ops: frozenset[str] | None = None
    """The ops that it can match, if only some can."""

    def match(self, value: Any, match: Match) -> bool:
        return True

    def parts(self) -> Sequence[Pattern]:
        return ()

    def with_parts(self, parts: Sequence[Pattern]) -> Pattern:
        return self

    def variables(self) -> set[str]:
        return {name for part in self.parts() for name in part.variables()}

    def orders(self) -> Iterator[Pattern]:
        """The pattern with the operands of its commutative ops in every order."""
        return map(self.with_parts, product(*(part.orders() for part in self.parts())))

    def __repr__(self) -> str:
        return "ANY"


ANY: Any = Pattern()
"""Matches anything, and binds nothing."""


@dataclass(frozen=True, repr=False)
class Wrapper(Pattern):
    """A pattern that adds something to another."""

    inner: Pattern

    @property
    def ops(self) -> frozenset[str] | None:  # type: ignore[override]
        return self.inner.ops

    def parts(self) -> Sequence[Pattern]:
        return (self.inner,)

    def with_parts(self, parts: Sequence[Pattern]) -> Pattern:
        return replace(self, inner=parts[0])


@dataclass(frozen=True, repr=False)
class Variable(Wrapper):
    """Binds the rule's parameter `name`. Used twice, it matches only equal values."""

    name: str

    def __call__(self, inner: Pattern) -> Variable:
        """Binds what `inner` matches."""
        return Variable(inner, self.name)

    def match(self, value: Any, match: Match) -> bool:
        bound = match.setdefault(self.name, value)
        same = bound is value or equal(bound, value)
        return same and (self.inner is ANY or self.inner.match(value, match))

    def variables(self) -> set[str]:
        return {self.name} | self.inner.variables()

    def __repr__(self) -> str:
        return self.name.upper() + ("" if self.inner is ANY else f"({self.inner})")


def equal(a: Any, b: Any) -> bool:
    if a is None or b is None:  # An MLIR attribute raises when compared with None.
        return a is b
    if hasattr(a, "tobytes") and hasattr(b, "tobytes"):  # By bits: 0.0 is not -0.0.
        return bool(a.dtype == b.dtype and a.shape == b.shape and a.tobytes() == b.tobytes())
    return bool(a == b)


@dataclass(frozen=True, repr=False)
class Where(Wrapper):
    test: Callable[[Node], bool]

    def match(self, value: Node, match: Match) -> bool:
        return self.inner.match(value, match) and self.test(value)

    def __repr__(self) -> str:
        return repr(self.inner)


class Once(Wrapper):
    def match(self, value: Node, match: Match) -> bool:
        only_here = value.uses == 1 and value.region is match.root.region
        return only_here and self.inner.match(value, match)

    def __repr__(self) -> str:
        return f"once({self.inner})"


class Splat(Wrapper):
    ops = CONSTANT_OPS | COPYING_OPS

    def match(self, value: Node, match: Match) -> bool:
        element = splat_value(value)
        return element is not None and self.inner.match(element, match)

    def __repr__(self) -> str:
        return f"splat({self.inner})"


class Elements(Wrapper):
    ops = CONSTANT_OPS

    def match(self, value: Node, match: Match) -> bool:
        return (array := value.value) is not None and self.inner.match(array, match)

    def __repr__(self) -> str:
        return f"elements({self.inner})"


@dataclass(frozen=True, repr=False)
class Number(Pattern):
    """Matches a scalar exactly, with the sign of a float's zero, and never a complex one."""

    number: float

    def match(self, value: Any, match: Match) -> bool:
        element = value.item()
        if isinstance(element, complex) or element != self.number:
            return False
        return isinstance(element, int) or math.copysign(1, element) == math.copysign(
            1, self.number
        )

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

    def with_parts(self, parts: Sequence[Pattern]) -> Pattern:
        return Each(tuple(parts))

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
        self.ops, self.fields, self.commutative = ops, fields, commutative
        self._tests = [(f.get, f.pattern.match) for f in fields if f.pattern is not ANY]
        self._arity = sum(field.operand is not None for field in fields)

    def match(self, value: Node, match: Match) -> bool:
        if value.op not in self.ops or len(value.operands) < self._arity:
            return False
        if refused := match.refused:
            for neighbour in value.results + value.operands:
                if neighbour.type.traits & refused:
                    return False
        for get, test in self._tests:  # noqa: SIM110 - all() is slower, and this loop is hot.
            if not test(get(value), match):
                return False
        return True

    def parts(self) -> Sequence[Pattern]:
        return [field.pattern for field in self.fields]

    def with_parts(self, parts: Sequence[Pattern]) -> Pattern:
        fields = (f._replace(pattern=part) for f, part in zip(self.fields, parts, strict=True))
        return OpPattern(self.ops, tuple(fields), self.commutative)

    def orders(self) -> Iterator[Pattern]:
        for order in super().orders():
            yield order
            if self.commutative and (parts := order.parts())[0] != parts[1]:
                yield self.with_parts(parts[::-1])

    def __repr__(self) -> str:
        names = "|".join(sorted(name.removeprefix("stablehlo.") for name in self.ops))
        return f"{names}({', '.join(map(repr, self.parts()))})"


def as_pattern(value: Any, is_operand: bool) -> Pattern:
    """What a plain Python value means in a pattern."""
    if isinstance(value, Pattern):
        return value
    if isinstance(value, Node):
        raise TypeError("ops can be built only inside a rule")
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
