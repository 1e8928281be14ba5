"""Rules: a pattern and a function from what it binds to the replacement."""

import enum
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hlo_opt.ir.types import IS_DYNAMIC, IS_OPAQUE, IS_QUANTIZED, ElementType
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.pattern import Match, Pattern, matches
from hlo_opt.support.aliases import RULES
from hlo_opt.support.registry import claim, registry
from hlo_opt.support.usage import UsageError, suggest

Replacement = Node | Sequence[Node] | None
Decorator = Callable[[Callable[..., Replacement]], "Rule"]


class FastMath(enum.Flag):
    """The freedoms that a rule may need and a user may grant, in LLVM's words."""

    EXACT = 0
    NSZ = enum.auto()
    NNAN = enum.auto()
    NINF = enum.auto()
    ARCP = enum.auto()
    REASSOC = enum.auto()


class Decline(Exception):
    """A rule raises this in place of returning None, to give `--explain` its reason.

    The ops with the greatest `nearness` are shown first.
    """

    def __init__(self, reason: str, nearness: int = 0) -> None:
        super().__init__(reason)
        self.nearness = nearness


@dataclass(eq=False)
class Rule:
    """What `@rule`, `@lowering` and their kin make of a function, for `Graph.apply`."""

    function: Callable[..., Any]
    pattern: Pattern | None
    """None if the rule is not found by matching: it is global, or the driver's own merging."""
    joins: str | None = None
    needs: FastMath = FastMath.EXACT
    refused: int = 0
    on: Callable[[ElementType], bool] | None = None
    is_global: bool = False
    is_lowering: bool = False
    consumes: frozenset[str] = frozenset()
    warns: str = ""
    when: Callable[[Match, Mapping[str, Any]], bool] | None = None
    """A condition on the match and on the settings of the pass, beside the function's own."""

    def __post_init__(self) -> None:
        function, pattern = self.function, self.pattern
        self.name, self.defined_at = name_of(function), defined_at(function)
        self.family = function.__module__.rpartition(".")[2].replace("_", "-")
        self.equation = (function.__doc__ or "").strip().partition("\n")[0]
        parameters = inspect.signature(function).parameters.values()
        self.variables = [p.name for p in parameters if p.kind != p.KEYWORD_ONLY]
        self.settings = [p.name for p in parameters if p.kind == p.KEYWORD_ONLY]
        self.roots: frozenset[str] = frozenset()
        if not isinstance(self.needs, FastMath):
            raise self._mistake("`needs` takes flags, as in FastMath.NSZ | FastMath.NNAN")
        # A mistyped name from `hlo_opt.patterns` is a variable, which is callable too.
        if self.on is not None and (isinstance(self.on, Pattern) or not callable(self.on)):
            raise self._mistake("`on` takes a function of an element type, such as FLOATS")
        if pattern is not None:
            self.roots = check_pattern(pattern, function, self.variables, "rule")
        module = function.__module__
        is_ours = module.partition(".")[0] in ("hlo_opt", "hlo_opt_passes")
        self.rank = not is_ours, module, inspect.unwrap(function).__code__.co_firstlineno

    def matches(self, node: Node, settings: Mapping[str, Any]) -> Iterator[Match]:
        """Each way in which the pattern matches, with what it binds."""
        for match in matches(self.pattern, node, self.refused) if self.pattern else ():
            if self.when is None or self.when(match, settings):
                yield match

    def _mistake(self, problem: str) -> UsageError:
        return UsageError(f"{self.defined_at}: {problem}")

    def __repr__(self) -> str:
        return f"<rule {self.name}>"


def check_pattern(
    pattern: Any, function: Callable[..., Any], variables: Iterable[str], kind: str
) -> frozenset[str]:
    """Gives the ops that the pattern starts from, if it suits the function."""
    where, name = defined_at(function), f"{kind} '{name_of(function)}'"
    if not isinstance(pattern, Pattern) or pattern.ops is None:
        raise UsageError(f"{where}: the pattern of {name} must be an op")
    bound = pattern.variables() | {"root"}
    for variable in variables:
        if variable not in bound:
            raise UsageError(
                f"{where}: {name} takes '{variable}', but its pattern has "
                f"no variable {variable.upper()}{suggest(variable, bound)}"
            )
    return pattern.ops


def name_of(function: Callable[..., Any]) -> str:
    return function.__name__.strip("_").replace("_", "-")


def defined_at(function: Callable[..., Any]) -> str:
    code = inspect.unwrap(function).__code__
    return f"{code.co_filename}:{code.co_firstlineno}"


def register(rule: Rule) -> Rule:
    claim(registry().rules, "rule", rule.name, rule)
    return rule


def all_rules() -> list[Rule]:
    """The built-in ones first, by module and line, whatever the order of imports was."""
    return sorted(registry().rules.values(), key=lambda rule: rule.rank)


def rule(
    pattern: Any,
    *,
    joins: str | None = "simplify",
    needs: FastMath = FastMath.EXACT,
    on: Callable[[ElementType], bool] | None = None,
    dynamic: bool = False,
    quantized: bool = False,
    opaque: bool = False,
) -> Decorator:
    """Defines an optimising rule, named after the function.

    The function takes the pattern's variables by their lower-case names, and `root` for the
    matched op. It returns the replacement of each result (an unused one may stay itself), or
    None to decline. It sees only ops on static, unquantised tensors unless it asks for `dynamic`,
    `quantized` or `opaque` values. It `joins` a group of rules, which a pass runs, or none.
    `on` limits it to some element types of the result, as in `on=INTEGERS`.
    """
    if inspect.isfunction(pattern):
        raise UsageError(f"{defined_at(pattern)}: a rule needs a pattern, as in @rule(negate(X))")
    refused = _refused(dynamic, quantized, opaque)
    return lambda function: register(Rule(function, pattern, joins, needs, refused, on))


def global_rule(*, joins: str | None = "simplify") -> Callable[[Callable[..., bool]], Rule]:
    """Defines a rule on a whole `Graph`, which says whether it changed anything.

    It is tried whenever the other rules have come to rest.
    """
    return lambda function: register(Rule(function, None, joins, is_global=True))


def rules_of(*groups: str) -> list[Rule]:
    """The rules that have joined these groups, group by group."""
    rules = all_rules()
    return [rule for group in groups for rule in rules if rule.joins == group]


def select_rules(names: Iterable[str], among: Sequence[Rule] | None = None) -> list[Rule]:
    """The rules with these names, and those of these families. Raises UsageError for others."""
    rules, names = all_rules() if among is None else among, [RULES.get(n, n) for n in names]
    known = {name for rule in rules for name in (rule.name, rule.family)}
    for name in (name for name in names if name not in known):
        hint = suggest(name, known) or "; see hlo-opt --list-rules"
        owner = "there is" if among is None else "this pass has"
        raise UsageError(f"{owner} no rule or family '{name}'{hint}")
    return [rule for rule in rules if rule.name in names or rule.family in names]


def lowering(
    pattern: Any,
    *,
    dynamic: bool = False,
    quantized: bool = False,
    opaque: bool = False,
    consumes: Iterable[str] = (),
    warns: str = "",
) -> Decorator:
    """Defines a rule that changes an op's form, and may make the program larger.

    Unlike an optimising rule, it moves the op's annotations to ops of other kinds, except those
    that it `consumes`. `warns` is given to the user the first time that it fires.
    """
    refused = _refused(dynamic, quantized, opaque)
    options: dict[str, Any] = {"is_lowering": True, "consumes": frozenset(consumes), "warns": warns}
    return lambda function: register(Rule(function, pattern, refused=refused, **options))


def _refused(dynamic: bool, quantized: bool, opaque: bool) -> int:
    return IS_DYNAMIC * (not dynamic) | IS_QUANTIZED * (not quantized) | IS_OPAQUE * (not opaque)
