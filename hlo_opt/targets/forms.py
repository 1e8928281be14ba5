"""Forms of ops that a target may lack, and the expansions that remove them."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from hlo_opt.ir.types import IS_OPAQUE, ElementType
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import NO_TYPE, Node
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
        self,
        test: Callable[..., Any],
        pattern: Pattern,
        way_out: str,
        bounded: bool = False,
        on: Callable[[ElementType], bool] | None = None,
        contextual: bool = False,
    ) -> None:
        self.on, self.contextual = on and cache(on), contextual
        self.name, self.defined_at = name_of(test), defined_at(test)
        self.description = (inspect.getdoc(test) or self.name).partition("\n")[0]
        self.pattern, self.way_out, self._bounded = pattern, way_out, bounded
        self._test, self._variables = test, list(inspect.signature(test).parameters)
        check_pattern(pattern, test, self._variables, "form")
        self._orders = list(pattern.orders())
        claim(FORMS, "form", self.name, self)

    def __call__(self, node: Node) -> bool:
        """Whether `node` has this form, with the operands of its commutative ops in any order."""
        if not self._has_type(node):
            return False
        for order in self._orders:
            match = Match(root=node)
            match.root, match.refused = node, 0
            if order.match(node, match) and self.holds_for(match):
                return True
        return False

    def holds_for(self, match: Match) -> bool:
        root = match.root
        for value in () if self._bounded else root.operands + root.results:
            if value.type.traits & IS_OPAQUE and value.type.text.startswith("tensor"):
                return False  # It has no shape.
        return self._has_type(root) and bool(self._test(*[match[n] for n in self._variables]))

    def _has_type(self, node: Node) -> bool:
        return self.on is None or any(map(self.on, _element_types(node)))


def _element_types(node: Node) -> list[ElementType]:
    values = node.operands + node.results
    if node.op == "func.func":
        values = node.regions[0].arguments
    return [value.type.dtype for value in values]


def by_op(forms: Iterable[Form]) -> dict[str, list[Form]]:
    index: dict[str, list[Form]] = {}
    for form in forms:
        for op in form.pattern.ops or ():
            index.setdefault(op, []).append(form)
    return index


def forms_in(graph: Graph, forms: Iterable[Form]) -> Iterator[tuple[Form, Node]]:
    """Each of these forms with each op that has it."""
    index = by_op(possible_in(graph, forms))
    return ((f, node) for node in graph.nodes() for f in index.get(node.op, ()) if f(node))


def possible_in(graph: Graph, forms: Iterable[Form]) -> list[Form]:
    """Without those that are `on` element types which the program lacks."""
    types = {node.type for node in graph.nodes()}
    for node in (*graph.functions, *(node for node in graph.nodes() if node.type is NO_TYPE)):
        types.update(
            x.type for x in (*node.results, *(a for r in node.regions for a in r.arguments))
        )
    dtypes = {type.dtype for type in types}
    return [form for form in forms if form.on is None or any(map(form.on, dtypes))]


@dataclass(frozen=True, repr=False)
class _OfForm(Where):
    """Binds the variables only in an order for which the form holds, as its expansion expects."""

    test: Form

    def match(self, value: Node, match: Match) -> bool:
        return self.inner.match(value, match) and self.test.holds_for(match)


def form(
    pattern: Any,
    *,
    way_out: str = "",
    bounded: bool = False,
    on: Callable[[ElementType], bool] | None = None,
    contextual: bool = False,
) -> Callable[[Callable[..., Any]], Form]:
    """Names a form of an op, for target files. The docstring describes it, as a noun phrase.

    The function takes the pattern's variables, as a rule does, and says whether the op has the
    form. `way_out` tells the user what to do about one that no expansion removed. It is not asked
    about an op on bounded or other opaque tensors, which have no shape, unless it is `bounded`.
    `on` limits it to ops with an operand or result of some element types. A `contextual` form
    depends on the ops that feed the op, so that a rewrite of those may bring it about.
    """
    return lambda test: Form(test, pattern, way_out, bounded, on, contextual)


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
