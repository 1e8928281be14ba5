"""Forms of ops that a target may lack, and the expansions that remove them."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from hlo_opt.ir.types import IS_OPAQUE, ElementType
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.index import KEYED_OPERANDS, may_match
from hlo_opt.rewrite.node import NO_TYPE, Node
from hlo_opt.rewrite.pattern import Match, Pattern, matches
from hlo_opt.rewrite.rule import (
    Decorator,
    Replacement,
    Rule,
    check_pattern,
    defined_at,
    lowering,
    name_of,
)
from hlo_opt.support.registry import claim, registry
from hlo_opt.support.usage import UsageError
from hlo_opt.targets.limits import UNLIMITED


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
        claim(registry().forms, "form", self.name, self)

    def __call__(self, node: Node) -> bool:
        """Whether `node` has this form, with the operands of its commutative ops in any order."""
        return any(map(self.holds_for, matches(self.pattern, node)))

    def holds_for(self, match: Match) -> bool:
        root = match.root
        if self.on and not any(map(self.on, _element_types(root))):
            return False
        for value in root.operands + root.results if root.traits & IS_OPAQUE else ():
            if value.type.is_opaque and value.type.text.startswith("tensor") and not self._bounded:
                return False  # It has no shape.
        return bool(self._test(*map(match.get, self._variables)))


def _element_types(node: Node) -> list[ElementType]:
    values = node.regions[0].arguments if node.op == "func.func" else node.operands + node.results
    return [value.type.dtype for value in values]


class FormIndex:
    """Finds which of some forms an op has. Ops that look alike share a list of those to ask."""

    def __init__(self, forms: Iterable[Form]) -> None:
        self._known: dict[Hashable, list[Form]] = {}
        self._by_op: dict[str, list[Form]] = {}
        for form in forms:
            for op in form.pattern.ops or ():
                self._by_op.setdefault(op, []).append(form)

    def of(self, node: Node) -> list[Form]:
        if node.op not in self._by_op:
            return []
        dtypes = _element_types(node)
        key = node.op, *dtypes, *[x.op for x in node.operands[:KEYED_OPERANDS]]
        if (forms := self._known.get(key)) is None:
            forms = self._known[key] = [
                form
                for form in self._by_op[node.op]
                if (form.on is None or any(map(form.on, dtypes)))
                and any(may_match(variant, node) for variant in form.pattern.variants)
            ]
        return forms and [form for form in forms if form(node)]

    def find(self, graph: Graph) -> Iterator[tuple[Form, Node]]:
        return ((form, node) for node in graph.nodes(*self._by_op) for form in self.of(node))


def possible_in(graph: Graph, forms: Iterable[Form]) -> list[Form]:
    """Without those that are `on` element types which the program lacks."""
    types = {node.type for node in graph.nodes()}
    for node in (*graph.functions, *(node for node in graph.nodes() if node.type is NO_TYPE)):
        types.update(
            x.type for x in (*node.results, *(a for r in node.regions for a in r.arguments))
        )
    dtypes = {type.dtype for type in types}
    return [form for form in forms if form.on is None or any(map(form.on, dtypes))]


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
    forms: tuple[Form, ...]
    """Those that it removes."""
    ops: frozenset[str]
    """Those that it removes whatever their form."""
    is_late: bool
    limits: Sequence[str]
    """The keys of a target file whose limits it brings an op within."""


def expansion(
    removes: Form | Any,
    *others: Any,
    late: bool = False,
    limits: Sequence[str] = (),
    **options: Any,
) -> Decorator:
    """Defines a lowering that runs only for targets that lack a form, or the op of a pattern.

    The function takes the variables of that pattern, or of the form's. It may remove `others`,
    which have the same pattern. A `late` one waits for the optimiser, which may need the op or
    may remove it for less. `options` are those of `lowering`; use `warns` if the expansion gives
    up something that the program asked for. With `limits`, such as `["max_rank"]`, it runs
    instead on the ops of its pattern that are beyond one of those limits of the target.
    """
    forms = tuple(each for each in (removes, *others) if isinstance(each, Form))
    is_for_op = len(forms) <= len(others) and not limits
    for key in (key for key in limits if key not in UNLIMITED):
        raise UsageError(f"unknown limit '{key}'; choose from {', '.join(UNLIMITED)}")

    def is_wanted(match: Match, settings: Mapping[str, Any]) -> bool:
        target = settings.get("target")
        if limits and target:
            keys = (key for key in limits if key in target.limits.keys)
            return any(any(target.limits.breaches(key, match.root)) for key in keys)
        if is_for_op and not (target and target.ops[match.root.op]):
            return True
        # A lone form also goes for a target that takes it, if the optimiser has brought it about.
        lacking = (f for f in forms if not (others and target and target.forms[f.name]))
        return any(form.holds_for(match) for form in lacking)

    def define(function: Callable[..., Replacement]) -> Rule:
        rule = lowering(forms[0].pattern if forms else removes, **options)(function)
        rule.when, ops = is_wanted, rule.roots if is_for_op else frozenset[str]()
        registry().expansions[rule.name] = Expansion(rule, forms, ops, late, limits)
        return rule

    return define


def expansions() -> list[Expansion]:
    return sorted(registry().expansions.values(), key=lambda each: each.rule.rank)
