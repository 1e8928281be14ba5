"""One firing of a rule: whether its result can stand, and the record of it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from jaxlib.mlir import ir

from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import diagnose
from hlo_opt.ir.types import Type
from hlo_opt.rewrite.lineage import Lineage
from hlo_opt.rewrite.node import Node, record
from hlo_opt.rewrite.pattern import Match
from hlo_opt.rewrite.rule import Decline, FastMath, Rule


class Firing(NamedTuple):
    """One rewrite, just before it takes effect."""

    number: int
    rule: Rule
    root: Node
    values: Sequence[Node]
    fresh: Sequence[Node]
    settings: Mapping[str, Any] | None = None
    """Those of the pass. None if the rule was told where to fire, by code that may know more."""

    @property
    def is_edit(self) -> bool:
        """Whether it stands for all that a global rule has just done, rather than for one op."""
        return self.root.op == "func.func"


Observer = Callable[[Callable[[], ir.Module]], AbstractContextManager[None]]


@dataclass
class Rewriting:
    """What the rule passes of one run share."""

    fast_math: FastMath = FastMath.EXACT
    limit: int | None = None
    """Rules stop firing after this many firings."""
    observers: list[Callable[[Firing], None]] = field(default_factory=list)
    decline_observers: list[Callable[[Rule, Node, Decline], None]] = field(default_factory=list)
    edit_observers: list[Observer] = field(default_factory=list)
    """Each is entered around a global rule's edits, with a way to get the up-to-date module."""
    global_rule: Rule | None = None
    """The one that is at work."""
    applied: dict[str, tuple[Mapping[str, Any], Callable[[Node], bool] | None]] = field(
        default_factory=dict
    )
    """For each rule that a pass has tried, its settings and the test of the ops that it makes."""
    fired: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    lineages: dict[str, Lineage] = field(default_factory=dict)
    """For each entry point, by its present name, once a pass has edited signatures on purpose."""
    external: dict[str, Array] = field(default_factory=dict)
    """The weights that have been taken out of the program, by name."""

    def record(self, firing: Firing) -> None:
        self.fired += 1
        self.counts[firing.rule.name] += 1
        for observer in self.observers:
            observer(firing)


class RuleError(Exception):
    """A rule is at fault, rather than the input."""

    def __init__(self, message: str, at: Node) -> None:
        super().__init__(message)
        self.diagnostic = diagnose("error", message, at)


def proposal(
    rule: Rule, match: Match, settings: Mapping[str, Any]
) -> tuple[list[Node] | None, list[Node]]:
    """What a rule would put in place of the op that it matched, and the ops that it built."""
    keywords = {name: settings[name] for name in rule.settings if name in settings}
    try:
        made, fresh = record(lambda: rule.function(*map(match.get, rule.variables), **keywords))
    except Decline:
        return None, []
    return None if made is None else checked_values(rule, match.root, made, fresh), fresh


def checked_values(
    rule: Rule, root: Node, replacement: Any, fresh: list[Node]
) -> list[Node] | None:
    """The value for each of the root's results, of exactly its type; None if there is none."""
    results = root.results
    values = replacement.results if isinstance(replacement, Node) else replacement
    if not isinstance(values, list | tuple) or not all(isinstance(v, Node) for v in values):
        problem = f"returned {replacement!r}, which is not a node, a list of nodes or None"
        raise RuleError(f"rule '{rule.name}' {problem}", root)
    expected, given = [r.type for r in results], [v.type for v in values]
    if given != expected and (
        len(given) != len(expected) or not all(map(Type.may_equal, given, expected))
    ):
        raise RuleError(f"rule '{rule.name}' replaced {expected} by {given}", root)
    if replacement is root or (root.uses and tuple(values) == results):
        return None
    used = [x for x, result in zip(values, results, strict=True) if result.uses]
    for node in fresh:
        for inner in node.subtree() if node.regions else (node,):
            used += inner.operands
    if not set(results).isdisjoint(used):
        raise RuleError(f"rule '{rule.name}' built its replacement from the op it replaces", root)
    if given == expected:
        return list(values)
    if not rule.is_lowering:
        return None
    # Users may need the very type, with no more and no fewer known extents. `convert` casts.
    cast = list(values)
    for index, type in enumerate(expected):
        if type is not given[index]:
            cast[index] = Node("stablehlo.convert", (values[index],), [type])
            fresh.append(cast[index])
    return cast
