"""Checks rules on their firings in a user's programs."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.authoring.rule_check.report import NEVER_FIRED, CounterExample, Report
from hlo_opt.authoring.rule_check.search import default_settings
from hlo_opt.check.firings.checker import FiringChecker
from hlo_opt.check.firings.tally import Tally
from hlo_opt.check.settings import Settings
from hlo_opt.check.worker import Worker
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context, walk
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.pipeline.passes import Pass
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step, resolve
from hlo_opt.pipeline.syntax import Call
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.rule import Rule
from hlo_opt.support.registry import registry
from hlo_opt.support.wording import counted


class ModelCheck:
    def __init__(self, rules: Sequence[Rule], steps: Sequence[Step], worker: Worker, seed: int):
        self._rules, self._steps = rules, steps
        self._checker = FiringChecker(Settings(seed=seed), worker, {rule.name for rule in rules})

    def add(self, source: Source) -> None:
        """Runs the pipeline. A rule that does not fire in it, where others go first, runs alone."""
        with new_context(), listening(lambda diagnostic: None):
            module = reading.read(source)
            original = to_bytecode(module)
            run = Rewriting(reduce(or_, (rule.needs for rule in self._rules)))
            self._watch(module, self._steps, run)
            if idle := [rule for rule in self._rules if not run.counts[rule.name]]:
                self._apply_alone(idle, ir.Module.parse(original))

    def reports(self) -> list[Report]:
        """Also on a wrong rule that does the work of a global one."""
        tallies = self._checker.tallies
        wrong = [registry().rules[name] for name, tally in tallies.items() if tally.fault]
        return [_report(rule, tallies[rule.name]) for rule in dict.fromkeys([*self._rules, *wrong])]

    def _apply_alone(self, rules: Sequence[Rule], module: ir.Module) -> None:
        Runner(module).run(resolve("inline"))
        inlined, ops = to_bytecode(module), Counter(op.name for op in walk(module))
        for rule in rules:
            roots = sum(ops[op] for op in rule.roots)
            if (roots or rule.is_global) and (settings := default_settings(rule)) is not None:
                # Whoever applies a lowering decides where, and so when it ends.
                run = Rewriting(rule.needs, limit=roots if rule.is_lowering else None)
                self._watch(ir.Module.parse(inlined), [_step(rule, settings)], run)

    def _watch(self, module: ir.Module, steps: Sequence[Step], run: Rewriting) -> None:
        with self._checker.watching(run):
            Runner(module, run).run(steps)


def _report(rule: Rule, tally: Tally) -> Report:
    if fault := tally.fault:
        how = fault.finding.difference or fault.finding.reason
        return Report(rule, counter_example=CounterExample(fault.before, fault.after, how))
    if tally.unchecked or not tally.agreed:
        return Report(
            rule, obstacle="; ".join([*tally.unchecked, *tally.incomparable]) or NEVER_FIRED
        )
    firings = f"{tally.agreed:,} of " * (tally.agreed < tally.fired) + counted(
        tally.fired, "firing"
    )
    distinct = f", with {counted(len(tally.engines), 'distinct rewrite')}" * bool(tally.engines)
    return Report(rule, held_on=firings + distinct)


def _step(rule: Rule, settings: dict[str, Any]) -> Step:
    def apply(graph: Graph) -> None:
        graph.apply([rule], **settings)

    return Step(Call(rule.name), Pass(rule.name, "graph", apply, ()))
