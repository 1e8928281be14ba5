"""Forms of ops that a target may lack, and the expansions that remove them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.pattern import Match, Pattern, Where
from hlo_opt.rewrite.rule import (
    Decorator,
    Replacement,
    Rule,
    check_pattern,
    claim,
    defined_at,
    lowering,
    name_of,
)

FORMS: dict[str, "Form"] = {}


class Form:
    """What `@form` makes of a function. Call it on a node to ask whether that has the form."""

    def __init__(
        self, test: Callable[..., Any], pattern: Pattern, way_out: str, bounded: bool = False
    ) -> None:
        self.name, self.defined_at = name_of(test), defined_at(test)
        self.description = (inspect.getdoc(test) or self.name).partition("\n")[0]
        self.pattern, self.way_out, self._bounded = pattern, way_out, bounded
        self._test, self._variables = test, list(inspect.signature(test).parameters)
        check_pattern(pattern, test, self._variables, "form")
        self._orders = list(pattern.orders())
        claim(FORMS, "form", self.name, self)

    def __call__(self, node: Node) -> bool:
        """Whether `node` has this form, with the operands of its commutative ops in any order."""
        for order in self._orders:
            match = Match(root=node)
            match.root, match.refused = node, 0
            if order.match(node, match) and self.holds_for(match):
                return True
        return False

    def holds_for(self, match: Match) -> bool:
        if not self._bounded and any(map(_has_no_shape, match.root.operands + match.root.results)):
            return False
        return bool(self._test(*[match[name] for name in self._variables]))


def _has_no_shape(value: Node) -> bool:
    return value.type.is_opaque and value.type.text.startswith("tensor")


@dataclass(frozen=True, repr=False)
class _OfForm(Where):
    """Binds the variables only in an order for which the form holds, as its expansion expects."""

    test: Form

    def match(self, value: Node, match: Match) -> bool:
        return self.inner.match(value, match) and self.test.holds_for(match)


def form(
    pattern: Any, *, way_out: str = "", bounded: bool = False
) -> Callable[[Callable[..., Any]], Form]:
    """Names a form of an op, for target files. The docstring describes it, as a noun phrase.

    The function takes the pattern's variables, as a rule does, and says whether the op has the
    form. `way_out` tells the user what to do about one that no expansion removed. It is not asked
    about an op on bounded or other opaque tensors, which have no shape, unless it is `bounded`.
    """
    return lambda test: Form(test, pattern, way_out, bounded)


@dataclass(frozen=True)
class Expansion:
    rule: Rule
    form: Form | None
    """What it removes. None means the op itself."""


EXPANSIONS: dict[str, Expansion] = {}


def expansion(removes: Form | Any, **options: Any) -> Decorator:
    """Defines a lowering that runs only for targets that lack a form, or the op of a pattern.

    The function takes the variables of that pattern, or of the form's. `options` are those of
    `lowering`; use `warns` if the expansion gives up something that the program asked for.
    """
    found = removes if isinstance(removes, Form) else None
    pattern = _OfForm(found.pattern, found) if found else removes

    def define(function: Callable[..., Replacement]) -> Rule:
        rule = lowering(pattern, **options)(function)
        EXPANSIONS[rule.name] = Expansion(rule, found)
        return rule

    return define
