"""Applies rules to a function until none fires."""

from collections import Counter, deque
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hlo_opt.ir.diagnostics import HloError, diagnose, warn
from hlo_opt.rewrite import annotations, uses
from hlo_opt.rewrite.index import RuleIndex, retag
from hlo_opt.rewrite.merging import CONTROL_FLOW, fingerprint, merge_common_ops
from hlo_opt.rewrite.node import TRACE, CannotCopy, Node, Region, current
from hlo_opt.rewrite.pattern import Match
from hlo_opt.rewrite.rule import FastMath, Replacement, Rule

MAX_IDLE_SWEEPS = 100
"""Sweeps in a row that change a function without shrinking it, before that counts as a loop."""


class Firing(NamedTuple):
    """One rewrite, just before it takes effect."""

    number: int
    rule: Rule
    root: Node
    values: Sequence[Node]
    fresh: Sequence[Node]


@dataclass
class Rewriting:
    """What the rule passes of one run share."""

    fast_math: FastMath = FastMath.EXACT
    limit: int | None = None
    """Rules stop firing after this many firings."""
    observers: list[Callable[[Firing], None]] = field(default_factory=list)
    applied: dict[str, tuple[Mapping[str, Any], Callable[[Node], bool] | None]] = field(
        default_factory=dict
    )
    """For each rule that a pass has tried, its settings and the test of the ops that it makes."""
    fired: int = 0
    counts: Counter[str] = field(default_factory=Counter)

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


class Driver:
    def __init__(
        self,
        rules: Sequence[Rule],
        settings: Mapping[str, Any],
        run: Rewriting,
        annotated: bool,
        allows: Callable[[Node], bool] | None,
    ) -> None:
        self.index, self.merges = RuleIndex(rules), merge_common_ops in rules
        self.settings = {r: {n: settings[n] for n in r.settings if n in settings} for r in rules}
        self.run, self.annotated, self.allows = run, annotated, allows
        self.open: set[Region | None] = set()
        self.recent: deque[str] = deque(maxlen=50)
        self.changes = self.visited = self.max_generation = 0

    def rewrite(self, function: Node) -> None:
        # Moving an op past every other takes a firing for each, so only longer runs are loops.
        depths = [node.generation for node in function.subtree()]
        self.max_generation = max(depths) + 4 * len(depths) + 1000
        smallest, idle = len(depths), 0
        if self.merges:  # First, so that a rule which asks for one user is told the truth.
            self._sweep(function.regions[0], {}, ())
        while True:
            before, self.visited = self.changes, 0
            self._sweep(function.regions[0], {}, self.index.by_root)
            if self.changes == before:
                return
            smallest, idle = (self.visited, 0) if self.visited < smallest else (smallest, idle + 1)
            if idle > MAX_IDLE_SWEEPS:
                raise self._loop(function)

    def _sweep(self, region: Region, seen: dict[Hashable, Node], roots: Container[str]) -> None:
        """Visits ops in order. New ops are visited next, so no chain of rewrites recurses."""
        self.open.add(region)
        pending = region.nodes[::-1]
        kept = []
        while pending:
            node = pending.pop()
            if node.dead:
                continue
            if not node.uses and node.pure:
                uses.release(node)
                self.changes += 1
                continue
            for operand in node.operands:
                if operand.forward is not None:
                    node.operands = tuple(map(current, node.operands))
                    break
            for inner in node.regions:
                self._sweep(inner, seen if node.op in CONTROL_FLOW else {}, roots)
            if self.merges and node.pure and self._merge(node, seen):
                continue
            if roots and node.op in self.index.tagged:
                retag(node)
            if node.op in roots and (fresh := self._try_rules(node)) is not None:
                pending += fresh[::-1]
            else:
                kept.append(node)
        region.nodes = kept
        self.visited += len(kept)
        self.open.remove(region)

    def _merge(self, node: Node, seen: dict[Hashable, Node]) -> bool:
        key = fingerprint(node)
        twin = seen.setdefault(key, node)
        if twin is node or self.run.fired == self.run.limit:
            return False
        if twin.dead or twin.region not in self.open:
            seen[key] = node
            return False
        self._commit(merge_common_ops, node, twin.results, [])
        return True

    def _try_rules(self, node: Node) -> list[Node] | None:
        if not (candidates := self.index.candidates(node)):
            return None
        match = Match()
        match.root = node
        fresh: list[Node] = []
        token = TRACE.set(fresh)
        try:
            for rule, pattern in candidates:
                match.clear()
                match["root"], match.refused = node, rule.refused
                try:
                    if not pattern.match(node, match):
                        continue
                    fresh.clear()
                    arguments = [match[name] for name in rule.variables]
                    replacement = rule.function(*arguments, **self.settings[rule])
                except CannotCopy:
                    continue
                except HloError as error:
                    raise _located(error, node) from error
                except Exception as error:
                    raise RuleError(f"rule '{rule.name}' failed", node) from error
                if replacement is not None and self._replace(rule, node, replacement, fresh):
                    return fresh
            return None
        finally:
            TRACE.reset(token)

    def _replace(self, rule: Rule, root: Node, replacement: Replacement, fresh: list[Node]) -> bool:
        run = self.run
        values = checked_values(rule, root, replacement, fresh)
        if values is None or run.fired == run.limit:
            return False
        if self.allows and not all(map(self.allows, fresh)):
            return False
        if self.annotated and annotations.carry(rule, root, values, fresh) is not None:
            return False
        if root.generation > self.max_generation:
            raise self._loop(root)
        if rule.warns and not run.counts[rule.name]:
            warn(rule.warns, root)
        self.recent.append(rule.name)
        self._commit(rule, root, values, fresh)
        return True

    def _commit(self, rule: Rule, root: Node, values: Sequence[Node], fresh: list[Node]) -> None:
        self.changes += 1
        self.run.record(Firing(self.run.fired + 1, rule, root, values, fresh))
        for result, value in zip(root.results, values, strict=True):
            uses.count(value, result.uses)
            result.forward = value
        assert root.region is not None
        fresh[:] = uses.adopt(fresh, root.region, root, rule.name)
        uses.release(root)

    def _loop(self, at: Node) -> RuleError:
        names = ", ".join(f"'{name}'" for name in sorted(set(self.recent)))
        return RuleError(f"rewriting does not end; these rules keep firing: {names}", at)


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
    if len(given) != len(expected) or not all(
        a.may_equal(b) for a, b in zip(given, expected, strict=True)
    ):
        raise RuleError(f"rule '{rule.name}' replaced {expected} by {given}", root)
    if replacement is root or (results and tuple(values) == results):
        return None
    used = [operand for node in fresh for inner in node.subtree() for operand in inner.operands]
    if not set(results).isdisjoint([*values, *used]):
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


def _located(error: HloError, node: Node) -> HloError:
    return HloError(
        *(d if d.position else diagnose("error", d.message, node) for d in error.diagnostics)
    )
