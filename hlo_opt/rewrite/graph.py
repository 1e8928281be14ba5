"""A module's functions as nodes, from lifting them to writing them back."""

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, TypeVar

from jaxlib.mlir import ir

from hlo_opt.ir.diagnostics import warn
from hlo_opt.ir.symbols import symbol_name, symbol_tables
from hlo_opt.rewrite.driver import Driver
from hlo_opt.rewrite.firing import Rewriting, RuleError
from hlo_opt.rewrite.lift import Lifter, Unliftable
from hlo_opt.rewrite.merging import Twins
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.purity import mark_pure_calls
from hlo_opt.rewrite.rule import Rule, rules_of
from hlo_opt.rewrite.writeback import Writer

T = TypeVar("T")
MAX_ROUNDS = 100


class _Applying(NamedTuple):
    """A call of `Graph.apply` that is under way, whose global rules may make further calls."""

    driver: Driver
    left_out: set[Rule]
    """The rules of its groups that it was not given, and that those calls leave out too."""


def _list(owner: Node, found: list[Node]) -> None:
    for region in owner.regions:
        for node in region.nodes:
            if not node.dead:
                found.append(node)
                if node.regions:
                    _list(node, found)


class Graph:
    """What a graph pass works on. Consecutive graph passes share one."""

    def __init__(self, module: ir.Module, run: Rewriting | None = None) -> None:
        self.module = module
        """For reading what lies outside functions' bodies. Those are updated only at the end."""
        self._run = run or Rewriting()
        self._active: list[_Applying] = []
        self._edited = False
        self._lift(warn)

    def _lift(self, complain: Callable[[str, ir.Operation], None]) -> None:
        self._lifter, self._writer, self._twins = Lifter(), Writer(), Twins()
        self._tables: list[dict[str, Node]] = []
        self._listed: dict[frozenset[str], list[Node]] = {}
        for table in symbol_tables(self.module):
            self._tables.append({})
            for name, op in table.items():
                try:
                    if len(op.regions[0].blocks):
                        self._tables[-1][name] = self._lifter.function(op)
                except Unliftable:
                    complain(f"@{symbol_name(op)} is left as it is: a region is not one block", op)
        self.functions = [function for table in self._tables for function in table.values()]
        """A node for each function with a body, which is its one region."""
        for driver, _ in self._active:
            driver.stale, driver.annotated = set(self._lifter.lifted), self._lifter.annotated
            driver.twins = self._twins

    def apply(
        self,
        rules: Iterable[Rule],
        *,
        only: Container[Node] | None = None,
        allows: Callable[[Node], bool] | None = None,
        **settings: Any,
    ) -> bool:
        """Applies the rules, earlier ones first, until none fires; says whether any did.

        Unused pure ops are dropped. A rule receives those `settings` that it has keyword-only
        parameters for. A rewrite that makes an op which `allows` rejects does not take place,
        and `--explain` quotes its docstring. With `only`, the rules are tried once, on just
        those ops.
        """
        run, outer = self._run, self._active[-1] if self._active else None
        rules, left_out = list(rules), outer.left_out if outer else set()
        allows = allows or (outer.driver.allows if outer else None)
        run.applied.update(dict.fromkeys([rule.name for rule in rules], (settings, allows)))
        if not outer:
            left_out = set(rules_of(*{rule.joins for rule in rules if rule.joins})) - set(rules)
        rules = [rule for rule in rules if rule.needs in run.fast_math and rule not in left_out]
        size, start = len(self._lifter.lifted), run.fired
        driver = Driver(rules, settings, run, self._lifter.annotated, allows, size, self._twins)
        self._active.append(_Applying(driver, left_out))
        was_planned, run.is_planned = run.is_planned, bool(outer) or only is not None
        try:
            global_rules = [rule for rule in rules if rule.is_global]
            if (
                outer
                and only is None
                and not global_rules
                and outer.driver.settings.keys() >= set(rules)
            ):
                driver.stale.update(outer.driver.stale)  # Elsewhere, they have come to rest.
                self._sweep(driver, partial(driver.rewrite, thorough=False))
                return run.fired > start
            if driver.merges:  # First, so that a rule which asks for one user is told the truth.
                self._sweep(driver, partial(driver.sweep, thorough=False, only=()))
            if only is None:
                self._settle(driver, global_rules)
            else:
                self._sweep(driver, partial(driver.sweep, thorough=True, only=only))
        finally:
            self._active.pop()
            run.is_planned = was_planned
            for waiting, _ in self._active:
                waiting.stale.update(driver.touched)
        return run.fired > start

    def _settle(self, driver: Driver, global_rules: list[Rule]) -> None:
        """Ends once a thorough sweep finds nothing, and nor does any global rule."""
        firings = 0
        for turn in range(MAX_ROUNDS):
            changed = self._sweep(driver, driver.rewrite)
            while (changed or not turn) and (fired := self._fire(global_rules, driver)):
                if (firings := firings + 1) > MAX_ROUNDS:
                    problem = f"rewriting does not end; rule '{fired.name}' keeps firing"
                    raise RuleError(problem, self.functions[0])
                self._sweep(driver, partial(driver.rewrite, thorough=False))
                changed = True
            if not changed:
                return
        raise driver.endless(self.functions[0])

    def _sweep(self, driver: Driver, sweep: Callable[[Node], bool]) -> bool:
        changed = False
        for table in self._tables:
            if driver.merges and len(table) > 1:
                mark_pure_calls(table)
            for function in table.values():
                changed |= sweep(function)
        if changed:
            self._listed = {}
        return changed

    def _fire(self, global_rules: list[Rule], driver: Driver) -> Rule | None:
        """The first that changes anything."""
        run = self._run
        for rule in global_rules:
            if run.fired == run.limit or not self.functions:
                break
            outer, run.global_rule = run.global_rule, rule
            try:
                changed = rule.function(self, **driver.settings[rule])
            finally:
                run.global_rule = outer
            if changed:
                if run.fired != run.limit:
                    run.record(rule, self.functions[0], (), ())
                return rule
        return None

    def nodes(self, *ops: str) -> Iterator[Node]:
        """All functions' ops, or those named, in order: each before the ops in its regions."""
        if (wanted := frozenset(ops)) not in self._listed:
            found: list[Node] = []
            if wanted:
                found = [node for node in self.nodes() if node.op in wanted]
            else:
                for function in self.functions:
                    _list(function, found)
            self._listed[wanted] = found
        return iter(self._listed[wanted])

    def edit(self, change: Callable[[ir.Module], T]) -> T:
        """Calls `change` on the up-to-date module, and lifts it again. Old nodes are void."""
        self.write_back()
        if rule := self.culprit():
            raise RuleError(f"rule '{rule}' left invalid IR", self.functions[0])
        with ExitStack() as stack:
            for observer in self._run.edit_observers:
                stack.enter_context(observer(self.module))
            result, self._edited = change(self.module), True
        self._lift(lambda message, at: None)
        return result

    def write_back(self) -> bool:
        """Updates the module, and says whether it changed. The graph is spent afterwards."""
        return self._writer.write(self.functions, self._lifter.lifted) or self._edited

    def culprit(self) -> str | None:
        """The rule that made the first op which does not verify."""
        for node in self._writer.created:
            try:
                assert node.handle is not None
                node.handle.verify()
            except ir.MLIRError:
                return node.rule
        return None
