"""Watches rules fire, and keeps a tally of how each one's rewrites were judged."""

import gc
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager

from jaxlib.mlir import ir

from hlo_opt.check.blame import Culprit
from hlo_opt.check.custom_calls import is_known
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.firings.context import compared
from hlo_opt.check.firings.rewrites import Judgement, Rewrites
from hlo_opt.check.firings.tally import Fault, Tally
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import Outcome
from hlo_opt.check.worker import Worker
from hlo_opt.ir.diagnostics import diagnose
from hlo_opt.rewrite.describe import describe
from hlo_opt.rewrite.firing import Firing, Rewriting
from hlo_opt.rewrite.rule import Rule
from hlo_opt.support.wording import gist
from hlo_opt.targets.custom_calls import CUSTOM_CALL, target_of

FIRINGS_PER_COLLECTION = 500
NO_RESULT = "the op has no result in use"
NO_MEANING = "no engine knows the custom call, so its lowering is its definition"
NOT_ALL_AGREED = "not all the rewrites that it asked other rules for agreed"


class FiringChecker:
    """Checks the firings of the runs that it watches; with `only`, those of some rules."""

    def __init__(self, settings: Settings, worker: Worker, only: Container[str] | None = None):
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self._settings = Settings(
            seed=settings.seed, timeout=settings.timeout, input_shape=settings.input_shape
        )
        self._worker, self._only = worker, only
        self._doubted: set[Rule | None] = set()
        """The global rules of whose present work some part has not agreed."""

    @contextmanager
    def watching(self, run: Rewriting) -> Iterator[None]:
        """For one program, whose context must be the current one."""
        self._run, self._rewrites = run, Rewrites(self._settings, self._worker)
        run.observers.append(self._check)
        run.edit_observers.append(self._check_edit)
        try:
            yield
        finally:
            run.observers.remove(self._check)
            run.edit_observers.remove(self._check_edit)
            del self._run, self._rewrites

    @property
    def outcome(self) -> Outcome:
        outcomes = {tally.outcome for tally in self.tallies.values()}
        return Outcome.DIFFER if Outcome.DIFFER in outcomes else max({Outcome.AGREE, *outcomes})

    def _is_wanted(self, rule: Rule | None) -> bool:
        return rule is not None and (self._only is None or rule.name in self._only)

    def _check(self, firing: Firing) -> None:
        run, rule, root = self._run, firing.rule, firing.root
        if not self._is_wanted(rule) and not self._is_wanted(run.global_rule):
            return
        if not firing.number % FIRINGS_PER_COLLECTION:
            gc.collect(0)  # Fragments are cycles, and the command line runs without the collector.
        tally = self.tallies[rule.name]
        tally.fired += 1
        if tally.fault:
            self._doubted.add(run.global_rule)
        elif firing.is_edit:  # Its work was checked as it went.
            if rule not in self._doubted:
                tally.agreed += 1
            elif not tally.unchecked:
                tally.unchecked[NOT_ALL_AGREED].append(diagnose("note", "", root))
            self._doubted.discard(rule)
        elif not compared(firing)[0]:
            tally.incomparable[NO_RESULT] += 1
        elif root.op == CUSTOM_CALL and rule.is_lowering and not is_known(target_of(root)):
            tally.incomparable[NO_MEANING] += 1
        else:
            judgement = self._rewrites.judge(firing, firing.settings)
            if judgement.finding.outcome is Outcome.AGREE:
                tally.agreed += 1
                tally.add(judgement.key, judgement.finding)
            else:
                where = diagnose("note", "", root)
                self._doubt(Culprit(firing.number, rule.name, where, *describe(firing)), judgement)

    @contextmanager
    def _check_edit(self, module: Callable[[], ir.Module]) -> Iterator[None]:
        """An edit has no matched ops, so the entry points are compared."""
        rule = self._run.global_rule
        before = Program.of(module()) if self._is_wanted(rule) else None
        yield
        if not rule or not before or (after := Program.of(module())) == before:
            return
        tally = self.tallies[rule.name]
        verdict = Checker(before, self._settings, self._worker).check(after)
        finding = next(f for f in verdict.findings if f.outcome is verdict.outcome)
        if finding.outcome is Outcome.AGREE:
            tally.add(hash(before.bytecode), finding)
        elif not tally.fault:
            where = diagnose("note", "", module().operation)
            culprit = Culprit(self._run.fired + 1, rule.name, where, [], [rule.equation])
            texts = (str(ir.Module.parse(side.bytecode)) for side in (before, after))
            self._doubt(culprit, Judgement(finding, texts=tuple(texts) if verdict.failure else ()))

    def _doubt(self, culprit: Culprit, judgement: Judgement) -> None:
        self._doubted.add(self._run.global_rule)
        tally, finding = self.tallies[culprit.rule], judgement.finding
        if finding.outcome is Outcome.UNCHECKED:
            alike = (cause for cause in tally.unchecked if gist(cause) == gist(finding.reason))
            tally.unchecked[next(alike, finding.reason)].append(culprit.where)
        else:
            tally.fault = Fault(culprit, finding, judgement.is_shrunk, *judgement.texts)
