"""Judges one rewrite, in the narrowest context and at the smallest size that settle it."""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from hlo_opt.check.firings.context import Context
from hlo_opt.check.firings.fragment import Fragment
from hlo_opt.check.firings.judge import judge
from hlo_opt.check.firings.loops import limit_trips
from hlo_opt.check.firings.modules import module_of, with_other_uses
from hlo_opt.check.firings.replay import fires_again
from hlo_opt.check.firings.shrinking import shrink
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import Finding, Outcome
from hlo_opt.check.worker import CannotCheck, Worker
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.ops import ELEMENTWISE_OPS
from hlo_opt.rewrite.firing import Firing

FEW_ROUNDS, MANY_ROUNDS = 2, 32
"""Of inputs. The many let every two special values meet."""
MAX_FAILURES = 3
"""How many contexts to try while none can be judged."""
MAX_INTERPRETED_SECONDS = 10.0
XLA_TIME = 4
"""How many times as long as one run all the work on XLA may take."""


class Judgement(NamedTuple):
    finding: Finding
    key: Hashable = None
    """Equal for rewrites that are the same."""
    is_shrunk: bool = False
    texts: tuple[str, ...] = ()
    """The programs before and after, if they differ."""


class Rewrites:
    """Remembers what it has judged, within one MLIR context."""

    def __init__(self, settings: Settings, worker: Worker) -> None:
        self._settings, self._worker = settings, worker
        self._findings: dict[Hashable, Finding] = {}
        self._agreed: dict[Hashable, Judgement] = {}

    def judge(self, firing: Firing, settings: Mapping[str, Any] | None) -> Judgement:
        """`settings` are those to ask the rule again with. None if it only follows a plan."""

        def repeats(fragment: Fragment) -> bool:
            return settings is not None and fires_again(firing.rule, settings, fragment)

        context, failures = Context(firing), 0
        while True:
            real = context.fragment
            if known := self._agreed.get(key := (firing.rule.needs, real.key)):
                return known
            small = None if _is_same(real) else shrink(real)
            finding = self._finding(firing, shown := small or real)
            # A difference is a fault only on the ops, and at the sizes, that justify the rewrite.
            is_final = finding.outcome is Outcome.DIFFER and (context.is_whole or repeats(real))
            if small and (
                finding.outcome is Outcome.UNCHECKED or (is_final and not repeats(small))
            ):
                finding = self._finding(firing, shown := real)

            if finding.outcome is Outcome.AGREE:
                return self._agreed.setdefault(key, Judgement(finding, hash(key)))
            if finding.outcome is Outcome.UNCHECKED:
                failures += 1
                may_help = failures < MAX_FAILURES and (finding.blank or real.is_dynamic)
                if not (may_help and context.widen()):
                    return Judgement(finding)
            elif is_final or repeats(real) or not context.widen():
                return _fault(firing, finding, shown, shown is small)

    def _finding(self, firing: Firing, fragment: Fragment) -> Finding:
        if _is_same(fragment):
            return Finding("main", Outcome.AGREE)
        if (key := (firing.rule.needs, fragment.key)) not in self._findings:
            try:
                limited = limit_trips(fragment)
                finding = self._run(firing, limited or fragment)
                if limited and finding.outcome is Outcome.DIFFER:  # Perhaps only for the limit.
                    finding = self._run(firing, fragment)
                self._findings[key] = finding
            except CannotCheck as error:
                self._findings[key] = _unchecked(str(error))
        return self._findings[key]

    def _run(self, firing: Firing, fragment: Fragment) -> Finding:
        settings = replace(self._settings, fast_math=firing.rule.needs)
        functions = fragment.before, fragment.after
        sides = [to_bytecode(module_of(function, firing.root)) for function in functions]

        def on(engine: str, seconds: float) -> Finding | None:
            arguments = engine, settings, _rounds(fragment), fragment.is_plain
            return self._worker.call(seconds, judge, *sides, *arguments)

        with suppress(CannotCheck):
            if finding := on("interpreter", min(settings.timeout, MAX_INTERPRETED_SECONDS)):
                return finding
        finding = on("xla", settings.timeout * XLA_TIME)
        assert finding
        return finding


def _rounds(fragment: Fragment) -> int:
    """Few if both sides do the same arithmetic, and so differ only in where elements go."""
    before, after = (
        Counter((op.op, op.dtype) for op in side.subtree() if op.op in ELEMENTWISE_OPS)
        for side in (fragment.before, fragment.after)
    )
    return FEW_ROUNDS if before == after else MANY_ROUNDS


def _is_same(fragment: Fragment) -> bool:
    """As when an op is merged with its twin. Two draws of random numbers are not the same."""
    before, after = fragment.key
    return before == after and all(op.pure for op in fragment.before.regions[0].ops)


def _fault(firing: Firing, finding: Finding, fragment: Fragment, is_shrunk: bool) -> Judgement:
    if firing.rule.is_lowering and firing.root.attrs.get("algorithm") is not None:
        return Judgement(_unchecked("no engine rounds as the dot's algorithm asks"))
    texts = tuple(str(module_of(side, firing.root)) for side in with_other_uses(fragment))
    return Judgement(finding, None, is_shrunk, texts)


def _unchecked(reason: str) -> Finding:
    return Finding("main", Outcome.UNCHECKED, reason)
