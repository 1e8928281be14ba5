"""A module as nodes, from lifting it to writing it back."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import run_native
from hlo_opt.ir.diagnostics import native_errors, warn
from hlo_opt.rewrite.driver import Driver
from hlo_opt.rewrite.editing import built
from hlo_opt.rewrite.firing import Firing, Rewriting, RuleError
from hlo_opt.rewrite.lift import Lifter
from hlo_opt.rewrite.lineage import SPECIALIZATION_OF, lineage_of
from hlo_opt.rewrite.node import Node, Region, building
from hlo_opt.rewrite.purity import mark_pure_calls
from hlo_opt.rewrite.rule import Replacement, Rule, rules_of
from hlo_opt.rewrite.signatures import SignatureEditor
from hlo_opt.rewrite.writeback import to_module

T = TypeVar("T")
MAX_FRUITLESS = 3
MAX_IDLE_FIRINGS = 100
"""How often global rules may fire without making the program smaller, before that is a loop."""


class Graph(SignatureEditor):
    """What a graph pass reads and edits. Consecutive graph passes share one."""

    def __init__(self, module: ir.Module, run: Rewriting | None = None) -> None:
        super().__init__()
        self._module, self.run = module, run or Rewriting()
        self._drivers: list[Driver] = []
        self._left_out: set[Rule] = set()
        self._observed: ExitStack | None = None
        self._written_at = 0
        self._start(lifter := Lifter(module))
        for function in lifter.skipped:
            warn(f"@{function.name} is left as it is: a region is not one block", function)

    @property
    def module(self) -> ir.Module:
        """The MLIR module, brought up to date, for reading."""
        self.write_back()
        return self._module

    @contextmanager
    def tracing_lineage(self, is_wanted: bool) -> Iterator[None]:
        """Inside, the edits of the entry points' signatures are recorded for the whole run."""
        lineages, top = self.run.lineages, self.modules[0].regions[0]
        for function in (f for f in self.entry_points if f.region is top) if is_wanted else ():
            counts = len(function.body.arguments), len(function.body.results)
            origin = function.attrs.get(SPECIALIZATION_OF)
            self.lineages[function] = lineage_of(function.name, origin, counts, lineages)
        try:
            yield
        finally:
            traced, self.lineages = self.lineages, {}
        for function, lineage in traced.items():
            if not function.dead:
                lineages[function.name] = lineage

    def apply(
        self,
        rules: Iterable[Rule],
        *,
        only: Container[Node] | None = None,
        allows: Callable[[Node], bool] | None = None,
        backwards: bool = False,
        **settings: Any,
    ) -> bool:
        """Applies the rules, earlier ones first, until none fires; says whether any did.

        Unused pure ops are dropped. A rule receives those `settings` that it has keyword-only
        parameters for. A rewrite that makes an op which `allows` rejects does not take place,
        and `--explain` quotes its docstring. Rules start from no other ops than `only`.
        With `backwards`, the last op comes first, so that a match wins over the smaller ones in it.
        """
        run, rules, start = self.run, list(rules), self.run.fired
        if self._drivers:  # A global rule cannot undo the choices of its pass.
            allows = allows or self._drivers[-1].allows
        else:
            self._left_out = set(rules_of(*{r.joins for r in rules if r.joins})) - set(rules)
        run.applied.update(dict.fromkeys([rule.name for rule in rules], (settings, allows)))
        rules = [r for r in rules if r.needs in run.fast_math and r not in self._left_out]
        with self.listening() as changed:
            self._drivers.append(Driver(self, changed, run, rules, settings, allows, only))
            try:
                self._converge(self._drivers[-1], [r for r in rules if r.is_global], backwards)
            finally:
                self._drivers.pop()
        return run.fired > start

    def _converge(self, driver: Driver, global_rules: list[Rule], backwards: bool) -> None:
        """Global rules have their turn whenever the others are at rest."""
        if driver.merges:
            mark_pure_calls(self)
        driver.start(backwards)
        smallest, idle, fruitless = self.size, 0, Counter[Rule]()

        def fires(rule: Rule) -> bool:
            """One that edits and gains nothing may be undone by the others, again and again."""
            if fruitless[rule] == MAX_FRUITLESS:
                return False
            changes = self.changes
            has_fired = self._fire(rule, driver)
            fruitless[rule] += not has_fired and self.changes != changes
            return has_fired

        while True:
            if driver.merges and mark_pure_calls(self):
                driver.settle()
            elif rule := next(filter(fires, global_rules), None):
                driver.settle()
                size = len(list(self.nodes()))
                smallest, idle = (size, 0) if size < smallest else (smallest, idle + 1)
                if idle > MAX_IDLE_FIRINGS:
                    problem = f"rewriting does not end; rule '{rule.name}' keeps firing"
                    raise RuleError(problem, self.functions[0])
            elif not driver.settle():
                return

    def _fire(self, rule: Rule, driver: Driver) -> bool:
        run = self.run
        if run.fired == run.limit or not self.functions:
            return False
        outer, count, run.global_rule = run.global_rule, run.counts[rule.name], rule
        try:
            with building(), ExitStack() as observed:
                self._observed = observed
                changed = rule.function(self, **driver.keywords[rule])
        finally:
            run.global_rule, self._observed = outer, None
        if changed and run.counts[rule.name] == count and run.fired != run.limit:
            run.record(Firing(run.fired + 1, rule, self.functions[0], (), ()))
        return bool(changed)

    def try_replace(self, old: Node, new: Replacement) -> bool:
        """In a global rule: replaces an op as a rule would, unless the pass forbids the new ops,
        an annotation would be lost, or `--rewrite-limit` is reached."""
        if (rule := self.run.global_rule) is None:
            raise TypeError("try_replace is for global rules; a pass uses replace")
        values, fresh = built(new)
        return self._drivers[-1].fire(rule, old, values, fresh, True) is not None

    def settle(self) -> None:
        """In a global rule: lets the other rules of the pass catch up with its edits so far."""
        self._drivers[-1].settle()

    def will_edit(self) -> None:
        """A global rule's edits have no matched ops, so observers compare the whole module."""
        if observed := self._observed:
            self._observed = None
            for observer in self.run.edit_observers:
                observed.enter_context(observer(lambda: self.module))

    def edit(self, change: Callable[[ir.Module], T]) -> T:
        """Calls `change` on the MLIR module, and lifts that again. Old nodes are void."""
        self.will_edit()
        self.write_back()
        if rule := self.culprit():
            raise RuleError(f"rule '{rule}' left invalid IR", self.functions[0])
        result = change(self._module)
        self._start(Lifter(self._module))
        self._shared.clear()
        for node in self.nodes():
            self.touch(node)
        self._written_at = self.changes = self.changes + 1
        return result

    def write_back(self) -> bool:
        """Updates the module, and says whether it has changed since it was lifted."""
        if self._written_at != self.changes:
            self._writer.write(Region([], self.modules[:1]))
            self._written_at = self.changes
        return self.changes > 0

    def verify(self) -> None:
        """Raises HloError unless the program is valid."""
        with native_errors():
            self.module.operation.verify()

    def culprit(self) -> str | None:
        """The rule that made the first op which does not verify."""
        for node in self._writer.created:
            try:
                _ = node.dead or node.handle.verify()
            except ir.MLIRError:
                return node.rule
        return None


def rewritten_natively(body: Region, pipeline: str) -> Region | None:
    """What jaxlib's passes make of a new region, as a function's body. None if they fail."""
    body.nodes[-1].op = "func.return"
    module = to_module(body)
    try:
        module.operation.verify()
        run_native(module, pipeline, verify=True)
    except ir.MLIRError:
        return None
    return Graph(module).functions[0].body
