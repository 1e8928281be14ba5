"""The greedy driver: applies rules to a fixed point, with CSE and DCE as it goes."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from hlo_opt.ir.diagnostics import HloError, diagnose, warn
from hlo_opt.rewrite import annotations
from hlo_opt.rewrite.editing import Editor
from hlo_opt.rewrite.firing import Firing, Rewriting, RuleError, checked_values
from hlo_opt.rewrite.function import FUNCTION, MODULE, would_nest
from hlo_opt.rewrite.index import Candidate, RuleIndex, retag
from hlo_opt.rewrite.merging import merge_common_ops
from hlo_opt.rewrite.node import ARGUMENT, TRACE, Node
from hlo_opt.rewrite.pattern import Match, solutions
from hlo_opt.rewrite.rule import Decline, Replacement, Rule
from hlo_opt.rewrite.uses import countdown
from hlo_opt.rewrite.worklist import Worklist
from hlo_opt.support.aliases import CannotCopy

LEAST_REACH = 2
"""How many levels of users are looked at again after a change, unless a pattern is deeper."""
_MERGE_ONLY = -1
_ONCE = (None,)


class Driver:
    """Visits every op once, in order. After that, it visits only those near a change."""

    def __init__(
        self,
        graph: Editor,
        changed: dict[Node, None],
        run: Rewriting,
        rules: Sequence[Rule],
        settings: Mapping[str, Any],
        allows: Callable[[Node], bool] | None = None,
        only: Container[Node] | None = None,
    ) -> None:
        """`changed` listens to the graph."""
        self.graph, self.run, self.allows, self.only = graph, run, allows, only
        self.settings, self.merges = settings, merge_common_ops in rules
        self.keywords = {r: {n: settings[n] for n in r.settings if n in settings} for r in rules}
        self._index = RuleIndex(rules)
        self._reach = max([LEAST_REACH, *(r.pattern.depth - 1 for r in rules if r.pattern)])
        self._is_planned = only is not None or run.global_rule is not None
        # Moving an op past every other takes a firing for each, so only longer runs are loops.
        self._max_generation = run.fired + 4 * graph.size + 1000
        self._changed, self._worklist = changed, Worklist()
        self._recent: deque[str] = deque(maxlen=50)
        self._fresh: list[Node] = []
        self._settled_at = -1

    def start(self, backwards: bool) -> None:
        ops: list[Node] = []
        for function in self.graph.functions:
            function.body.walk(True, ops)
        if self.merges:  # First, so that a rule which asks for one user is told the truth.
            self._visit([op for op in ops if op.key is None], False)
        wanted = self._index.tagged.union(self._index.by_root)
        ops = [op for op in ops if op.op in wanted or not op.uses]
        self._visit(reversed(ops) if backwards else ops, True)
        self.settle()

    def settle(self) -> bool:
        """Works through what has changed, until nothing does. Says whether it changed anything."""
        worklist, graph, start = self._worklist, self.graph, self.graph.changes
        while self._changed or self._settled_at != graph.changes:
            self._settled_at = graph.changes
            for node in graph.twins.take_shadowed() if self.merges else ():
                worklist.push(node, _MERGE_ONLY)
            self._enqueue()
            for node, reach in worklist.drain():
                self._visit([node], reach != _MERGE_ONLY)
                if not node.dead and reach != _MERGE_ONLY:
                    self._spread(node, reach)
                self._enqueue()
        return graph.changes != start

    def _enqueue(self) -> None:
        for node in self._changed:
            if node.op == ARGUMENT:
                self._spread(node, self._reach)
            elif not node.dead and node.op not in (FUNCTION, MODULE) and node.region is not None:
                self._worklist.push(node, self._reach)
        self._changed.clear()

    def _spread(self, node: Node, reach: int) -> None:
        for result in node.results if reach else ():
            for user, _ in result.used_by:
                if not user.dead:
                    self._worklist.push(user, reach - 1)
        if (holder := node.region and node.region.owner) and holder.op != FUNCTION:
            self.graph.twins.forget(holder)
            self._worklist.push_holder(holder)

    def _visit(self, nodes: Iterable[Node], tries_rules: bool) -> None:
        """New ops come next, so that no chain of rewrites recurses."""
        token = TRACE.set(self._fresh)
        try:
            for node in nodes:
                if pending := self._visit_one(node, tries_rules):
                    place = (*node.ordinal, countdown())
                    while pending:
                        fresh = pending.pop()
                        fresh.ordinal = (*place, -countdown())  # Or it grows with each generation.
                        pending += self._visit_one(fresh, True) or ()
        finally:
            TRACE.reset(token)

    def _visit_one(self, node: Node, tries_rules: bool) -> list[Node] | None:
        """Gives the new ops, last first, if a rule fires."""
        if node.dead:
            return None
        if node.pure and not node.uses:
            self.graph.erase(node)
            return None
        is_merged = node.key is None and self.merges and node.pure and self._merge(node)
        if is_merged or not tries_rules:
            return None
        self._changed.pop(node, None)
        if node.op in self._index.tagged:
            retag(node)
        if node.op not in self._index.by_root or not (self.only is None or node in self.only):
            return None
        candidates = self._index.candidates(node)
        added = self._try_rules(node, candidates) if candidates else None
        return added and sorted(added, key=attrgetter("ordinal"), reverse=True)

    def _merge(self, node: Node) -> bool:
        twin, evicted = self.graph.twins.find(node)
        if evicted and evicted.ordinal > node.ordinal:
            self._worklist.push(evicted, _MERGE_ONLY)
        if twin is None or self.run.fired == self.run.limit:
            return False
        self._commit(merge_common_ops, node, twin.results, [], True)
        return True

    def _try_rules(self, node: Node, candidates: Sequence[Candidate]) -> list[Node] | None:
        fresh = self._fresh
        for rule, pattern in candidates:
            match = Match(root=node)
            match.root, match.refused = node, rule.refused
            if not pattern.branches and not pattern.match(node, match):
                continue
            for _ in solutions([(pattern, node)], match) if pattern.branches else _ONCE:
                fresh.clear()
                try:
                    if rule.when and not rule.when(match, self.settings):
                        continue
                    arguments = map(match.get, rule.variables)
                    replacement = rule.function(*arguments, **self.keywords[rule])
                except CannotCopy:
                    continue
                except Decline as decline:
                    for observer in self.run.decline_observers:
                        observer(rule, node, decline)
                    continue
                except HloError as error:
                    raise _located(error, node) from error
                except Exception as error:
                    raise RuleError(f"rule '{rule.name}' failed", node) from error
                if replacement is not None:
                    added = self.fire(rule, node, replacement, fresh, self._is_planned)
                    if added is not None:
                        return added
        return None

    def fire(
        self, rule: Rule, root: Node, replacement: Replacement, fresh: list[Node], is_planned: bool
    ) -> list[Node] | None:
        """Gives the new ops, or None if the rewrite may not take place."""
        values = checked_values(rule, root, replacement, fresh)
        if values is None or self.run.fired == self.run.limit:
            return None
        if any(would_nest(op, root) for op in fresh):
            return None
        if self.allows and not all(map(self.allows, fresh)):
            return None
        if self.graph.annotated and annotations.carry(rule, root, values, fresh) is not None:
            return None
        if root.generation > self._max_generation:
            names = ", ".join(f"'{name}'" for name in sorted(set(self._recent)))
            raise RuleError(f"rewriting does not end; these rules keep firing: {names}", root)
        if rule.warns and not self.run.counts[rule.name]:
            warn(rule.warns, root)
        self._recent.append(rule.name)
        return self._commit(rule, root, values, fresh, is_planned)

    def _commit(
        self, rule: Rule, root: Node, values: Sequence[Node], fresh: list[Node], is_planned: bool
    ) -> list[Node]:
        run, graph = self.run, self.graph
        settings = None if is_planned else self.settings
        graph.add_callees(fresh, root)
        run.record(Firing(run.fired + 1, rule, root, values, tuple(fresh), settings))
        graph.redirect(root.results, values)
        added = graph.insert(fresh, root, root, rule.name) if fresh else []
        graph.erase(root)
        return added


def _located(error: HloError, node: Node) -> HloError:
    return HloError(
        *(d if d.position else diagnose("error", d.message, node) for d in error.diagnostics)
    )
