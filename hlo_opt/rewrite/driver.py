"""Applies rules to a function until none fires."""

import math
from collections import deque
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any

from hlo_opt.ir.diagnostics import HloError, diagnose, warn
from hlo_opt.rewrite import annotations, uses
from hlo_opt.rewrite.firing import Rewriting, RuleError, checked_values
from hlo_opt.rewrite.index import RuleIndex, retag
from hlo_opt.rewrite.merging import CONTROL_FLOW, Twins, merge_common_ops
from hlo_opt.rewrite.node import TRACE, CannotCopy, Node, Region, current
from hlo_opt.rewrite.pattern import Match
from hlo_opt.rewrite.rule import Replacement, Rule

MAX_IDLE_SWEEPS = 100
"""Sweeps in a row that change a function without shrinking it, before that counts as a loop."""
REACH = 2
"""How many users down from a change the next sweep looks. A thorough one finds the rest."""


class Driver:
    """Sweeps over functions. After a thorough sweep, it looks only near what has changed."""

    def __init__(
        self,
        rules: Sequence[Rule],
        settings: Mapping[str, Any],
        run: Rewriting,
        annotated: bool,
        allows: Callable[[Node], bool] | None,
        size: int = 0,
        twins: Twins | None = None,
    ) -> None:
        self.index, self.merges = RuleIndex(rules), merge_common_ops in rules
        self.twins = twins or Twins()
        self.settings = {r: {n: settings[n] for n in r.settings if n in settings} for r in rules}
        self.run, self.annotated, self.allows = run, annotated, allows
        # Moving an op past every other takes a firing for each, so only longer runs are loops.
        self.max_generation = run.fired + 4 * size + 1000
        self.stale: set[Node] = set()
        """The values that have changed, or lost a use, since the rules last saw them."""
        self.touched: list[Node] = []
        """All that this driver has changed."""
        self._warm: dict[Node, int] = {}
        """For a value near a change, how many users further down to look again."""
        self._open: set[Region | None] = set()
        self._recent: deque[str] = deque(maxlen=50)
        self._fresh: list[Node] = []
        self._changes = self._kept = 0
        self._visit = object()

    def rewrite(self, function: Node, thorough: bool = True) -> bool:
        """Sweeps until no rule fires near a change, and says whether anything changed."""
        start, smallest, idle = self._changes, math.inf, 0
        while self.sweep(function, thorough):
            thorough = False
            smallest, idle = (self._kept, 0) if self._kept < smallest else (smallest, idle + 1)
            if idle > MAX_IDLE_SWEEPS:
                raise self.endless(function)
        return self._changes > start

    def sweep(self, function: Node, thorough: bool, only: Container[Node] | None = None) -> bool:
        """Goes through a function once, and says whether anything changed."""
        before, self._kept, self._visit = self._changes, 0, object()
        self._warm.clear()
        self._open.clear()
        token = TRACE.set(self._fresh)
        try:
            self._sweep(function.regions[0], function.regions[0], thorough, only)
        finally:
            TRACE.reset(token)
        return self._changes > before

    def _sweep(
        self, region: Region, scope: Region, thorough: bool, only: Container[Node] | None
    ) -> bool:
        """Says whether it looked at any op. New ops come next, so no chain of rewrites recurses."""
        stale, warm, merges, visit = self.stale, self._warm, self.merges, self._visit
        roots, tagged, is_cold = self.index.by_root, self.index.tagged, warm.keys().isdisjoint
        for argument in stale.intersection(region.arguments):
            self._heat(argument)
        self._open.add(region)
        pending, kept, looked = region.nodes[::-1], [], False
        while pending:
            node = pending.pop()
            if node.dead:
                continue
            look = thorough
            if node in stale or not is_cold(node.operands):
                look = True
                self._heat(node)
            if not node.uses and node.pure:
                self._release(node)
                continue
            if node.regions:
                for inner in node.regions:
                    if self._sweep(
                        inner, scope if node.op in CONTROL_FLOW else inner, thorough, only
                    ):
                        look, node.key = True, None
            if node.key is None and merges and node.pure and self._merge(node, scope):
                continue
            if look:
                looked = True
                if node.op in tagged:
                    retag(node)
                if node.op in roots and (only is None or node in only) and self._try_rules(node):
                    pending += reversed(self._fresh)
                    continue
            node.visit = visit
            kept.append(node)
        region.nodes = kept
        self._kept += len(kept)
        self._open.remove(region)
        return looked

    def _heat(self, node: Node) -> None:
        """Brings an op near a change up to date, and has its users looked at in turn."""
        warm, reach = self._warm, 0
        if node in self.stale:
            self.stale.remove(node)
            reach = REACH
        for operand in node.operands:
            if operand.forward is not None:
                node.operands, node.key, reach = tuple(map(current, node.operands)), None, REACH
                self.touched.append(node)
                break
            if (nearness := warm.get(operand, 0)) > reach:
                reach = nearness - 1
        if reach:
            for result in node.results:
                warm[result] = reach

    def _merge(self, node: Node, scope: Region) -> bool:
        twin = self.twins.find(node, scope, self._reaches)
        if twin is None or self.run.fired == self.run.limit:
            return False
        self._fresh.clear()
        self._commit(merge_common_ops, node, twin.results)
        return True

    def _reaches(self, node: Node) -> bool:
        return node.visit is self._visit and node.region in self._open

    def _try_rules(self, node: Node) -> bool:
        fresh = self._fresh
        for rule, pattern in self.index.candidates(node):
            match = Match(root=node)
            match.root, match.refused = node, rule.refused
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
            if replacement is not None and self._replace(rule, node, replacement):
                return True
        return False

    def _replace(self, rule: Rule, root: Node, replacement: Replacement) -> bool:
        run, fresh = self.run, self._fresh
        values = checked_values(rule, root, replacement, fresh)
        if values is None or run.fired == run.limit:
            return False
        if self.allows and not all(map(self.allows, fresh)):
            return False
        if self.annotated and annotations.carry(rule, root, values, fresh) is not None:
            return False
        if root.generation > self.max_generation:
            raise self.endless(root)
        if rule.warns and not run.counts[rule.name]:
            warn(rule.warns, root)
        self._recent.append(rule.name)
        self._commit(rule, root, values)
        return True

    def _commit(self, rule: Rule, root: Node, values: Sequence[Node]) -> None:
        fresh = self._fresh
        self.run.record(rule, root, values, fresh)
        for result, value in zip(root.results, values, strict=True):
            uses.count(value, result.uses)
            result.forward = value
            self._warm[result] = REACH
        if fresh:
            assert root.region is not None
            fresh[:] = uses.adopt(fresh, root.region, root, rule.name)
            for node in fresh:
                self._touch(list(node.subtree()) if node.regions else [node])
        self._release(root)

    def _release(self, node: Node) -> None:
        self._changes += 1
        self._touch(uses.release(node))

    def _touch(self, nodes: Sequence[Node]) -> None:
        self.stale.update(nodes)
        self.touched += nodes

    def endless(self, at: Node) -> RuleError:
        names = ", ".join(f"'{name}'" for name in sorted(set(self._recent)))
        return RuleError(f"rewriting does not end; these rules keep firing: {names}", at)


def _located(error: HloError, node: Node) -> HloError:
    return HloError(
        *(d if d.position else diagnose("error", d.message, node) for d in error.diagnostics)
    )
