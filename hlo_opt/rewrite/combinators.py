"""Patterns that allow for the ways in which front ends spell one thing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hlo_opt.ir.traits import full_names
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.pattern import (
    FAIL,
    Goals,
    Match,
    Number,
    OpPattern,
    Pattern,
    Splat,
    Wrapper,
    any_of,
    as_pattern,
)

VIEWS = full_names("""broadcast broadcast_in_dim convert dynamic_broadcast_in_dim dynamic_reshape
    reshape""")
MOST_VIEWS = 8


class Either(Pattern):
    branches = True

    def __init__(self, options: Sequence[Pattern]) -> None:
        self.options = options
        if all(option.ops for option in options):
            self.ops = frozenset(op for option in options for op in option.ops or ())

    def alternatives(self, value: Any, match: Match) -> Iterable[Goals]:
        return ([(option, value)] for option in self.options)

    def parts(self) -> Sequence[Pattern]:
        return self.options

    @cached_property
    def variants(self) -> Sequence[Pattern]:
        return [variant for option in self.options for variant in option.variants]

    def __repr__(self) -> str:
        return f"either({', '.join(map(repr, self.options))})"


class ThroughViews(Either):
    def __init__(self, inner: Pattern) -> None:
        self.options, self.ops = [inner], inner.ops and inner.ops | VIEWS
        self.depth = inner.depth + 2  # As many as are left once views have been merged.

    def alternatives(self, value: Node, match: Match) -> Iterable[Goals]:
        chain = [value]
        while value.op in VIEWS and not value.traits & match.refused and len(chain) <= MOST_VIEWS:
            chain.append(value := value.operands[0])
        return ([(self.options[0], x)] for x in reversed(chain))

    @cached_property
    def variants(self) -> Sequence[Pattern]:
        return (self,)

    def __repr__(self) -> str:
        return f"through_views({self.options[0]})"


@dataclass(frozen=True, repr=False)
class Near(Number):
    def match(self, value: Any, match: Match) -> bool:
        # A front end has more digits for f64 than a rule needs to give.
        dtype = np.dtype(np.float32) if value.dtype == np.float64 else value.dtype
        with np.errstate(over="ignore", invalid="ignore"):
            ours, theirs = (np.array(x).astype(dtype).item() for x in (self.number, value))
        is_lost = self.number != ours and not 0 < abs(ours) < np.inf
        return isinstance(theirs, float) and ours == theirs and not is_lost

    def __repr__(self) -> str:
        return f"near({self.number})"


@dataclass(frozen=True, repr=False)
class Where(Wrapper):
    test: Callable[[Any], object]

    def enter(self, value: Any, match: Match) -> Any:
        fits = self.ops is None or (value.op in self.ops and not value.traits & match.refused)
        return value if fits and self.test(value) else FAIL


def where(pattern: Any, test: Callable[[Any], object]) -> Any:
    """Matches what the pattern does, if that passes a test."""
    return Where(pattern, test)


def either(*patterns: Any) -> Any:
    """Matches what any of these does, earlier ones first. A variable that goes unbound is None."""
    return Either([as_pattern(pattern, True) for pattern in patterns])


def optional(op: Any) -> Any:
    """Matches an op's pattern, or else just its first operand's: `optional(add(X, BIAS))`.

    Given an op instead, it is a pattern maker, as `any_of` is: `optional(convert)(X)`.
    """
    if not isinstance(op, Pattern):
        return lambda *parts: optional(any_of(op)(*parts))
    core = op
    while isinstance(core, Wrapper):
        core = core.inner
    if not isinstance(core, OpPattern) or not core.fields or core.fields[0].operand != 0:
        raise TypeError(f"optional takes an op with an operand, not {op}")
    return Either([op, core.fields[0].pattern])


def through_views(pattern: Any) -> Any:
    """Matches a value behind any reshapes, broadcasts and converts, the farthest one first."""
    return ThroughViews(as_pattern(pattern, True))


def near(number: float) -> Any:
    """Matches a splat of floats that is `number`, as their type rounds it."""
    return Splat(Near(number))
