"""Finds the pass, and the single firing of a rule, that first changed the results."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jaxlib.mlir import ir

from hlo_opt.check.equivalence import Checker
from hlo_opt.check.program import Program
from hlo_opt.check.verdict import Finding
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import Diagnostic, HloError, diagnose, listening
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.describe import describe
from hlo_opt.rewrite.firing import Firing, Rewriting


@dataclass(frozen=True)
class Culprit:
    """A record of a rule's firing that stays valid after its graph is gone."""

    number: int
    rule: str
    where: Diagnostic
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Blame:
    step: int
    """The index of the pass in the pipeline."""
    name: str
    firing: Culprit | None


def blame(
    checker: Checker, steps: Sequence[Step], failure: Finding, limit: int | None
) -> Blame | None:
    """Bisects by running the pipeline again. `limit` is the run's own limit on firings.

    Gives None if the target's compiler fails on the input, and after every pass, in the same way.
    """
    known: dict[int, bool] = {}

    def replay(
        count: int, limit: int | None, *observers: Callable[[Firing], None]
    ) -> tuple[Program | None, int]:
        rewriting = Rewriting(checker.settings.fast_math, limit, list(observers))
        with new_context(allow_unregistered=True), listening(lambda diagnostic: None):
            module = ir.Module.parse(checker.original.bytecode)
            try:
                Runner(module, rewriting).run(steps[:count])
            except HloError:
                return None, rewriting.fired
            return Program.of(module), rewriting.fired

    def differs(count: int, limit: int | None) -> bool:
        if (program := replay(count, limit)[0]) is None:
            return False
        if (key := hash(program.bytecode)) not in known:  # Most passes change nothing.
            known[key] = checker.still_fails(program, failure)
        return known[key]

    if failure.on_target:  # The input may fail there too, until a pass fits it to the target.
        step = next((n for n in reversed(range(len(steps))) if not differs(n, limit)), -1)
    else:
        step = bisect_left(range(1, len(steps)), True, key=lambda count: differs(count, limit))
    if step < 0:
        return None
    first, last = (replay(count, limit)[1] for count in (step, step + 1))
    if first == last or differs(step + 1, first):
        return Blame(step, steps[step].name, None)
    limits = range(first + 1, last)
    number = limits.start + bisect_left(limits, True, key=lambda n: differs(step + 1, n))
    found = []

    def record(firing: Firing) -> None:
        if firing.number == number:
            where = diagnose("note", "", firing.root)
            found.append(Culprit(number, firing.rule.name, where, *describe(firing)))

    replay(step + 1, number, record)
    return Blame(step, steps[step].name, found[0] if found else None)
