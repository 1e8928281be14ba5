"""A module's functions as nodes, from lifting them to writing them back."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from jaxlib.mlir import ir

from hlo_opt.ir.diagnostics import warn
from hlo_opt.ir.symbols import symbol_name, symbol_tables
from hlo_opt.rewrite.driver import Driver, Firing, Rewriting, RuleError
from hlo_opt.rewrite.lift import Lifter, Unliftable
from hlo_opt.rewrite.merging import merge_common_ops
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.purity import mark_pure_calls
from hlo_opt.rewrite.rule import Rule
from hlo_opt.rewrite.writeback import Writer

T = TypeVar("T")
MAX_ROUNDS = 100


class Graph:
    """What a graph pass works on. Consecutive graph passes share one."""

    def __init__(self, module: ir.Module, run: Rewriting | None = None) -> None:
        self.module = module
        """For reading what lies outside functions' bodies. Those are updated only at the end."""
        self._run = run or Rewriting()
        self._allows: Callable[[Node], bool] | None = None
        self._edited = False
        self._lift(warn)

    def _lift(self, complain: Callable[[str, ir.Operation], None]) -> None:
        self._lifter, self._writer = Lifter(), Writer()
        self._tables: list[dict[str, Node]] = []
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

    def apply(
        self,
        rules: Iterable[Rule],
        *,
        allows: Callable[[Node], bool] | None = None,
        **settings: Any,
    ) -> bool:
        """Applies the rules, earlier ones first, until none fires; says whether any did.

        Unused pure ops are dropped. A rule receives those `settings` that it has keyword-only
        parameters for. A rewrite that makes an op which `allows` rejects does not take place.
        """
        run, outer = self._run, self._allows
        rules = list(rules)
        run.applied.update(
            dict.fromkeys([rule.name for rule in rules], (settings, allows or outer))
        )
        start, rules = run.fired, [rule for rule in rules if rule.needs in run.fast_math]
        self._allows, fired = allows or outer, merge_common_ops
        try:
            for _ in range(MAX_ROUNDS):
                self._sweep([rule for rule in rules if not rule.is_global], settings)
                for fired in rules:
                    if fired.is_global and self._fire(fired, settings):
                        break
                else:
                    return run.fired > start
        finally:
            self._allows = outer
        raise RuleError(
            f"rewriting does not end; rule '{fired.name}' keeps firing", self.functions[0]
        )

    def _sweep(self, rules: list[Rule], settings: dict[str, Any]) -> None:
        driver = Driver(rules, settings, self._run, self._lifter.annotated, self._allows)
        for table in self._tables:
            if merge_common_ops in rules and len(table) > 1:
                mark_pure_calls(table)
            for function in table.values():
                driver.rewrite(function)

    def _fire(self, rule: Rule, settings: dict[str, Any]) -> bool:
        run = self._run
        if run.fired == run.limit or not self.functions:
            return False
        if not rule.function(self, **{n: settings[n] for n in rule.settings if n in settings}):
            return False
        if run.fired != run.limit:
            run.record(Firing(run.fired + 1, rule, self.functions[0], (), ()))
        return True

    def nodes(self) -> Iterator[Node]:
        """Every op in every function, in order, each before the ops in its regions."""
        pending = self.functions[::-1]
        while pending:
            node = pending.pop()
            if node.region is not None:
                yield node
            for region in reversed(node.regions):
                pending += [inner for inner in reversed(region.nodes) if not inner.dead]

    def edit(self, change: Callable[[ir.Module], T]) -> T:
        """Calls `change` on the up-to-date module, and lifts it again. Old nodes are void."""
        self.write_back()
        if rule := self.culprit():
            raise RuleError(f"rule '{rule}' left invalid IR", self.functions[0])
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
