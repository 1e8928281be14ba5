"""Finds the pass, and the single firing of a rule, that first changed the results."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jaxlib.mlir import ir

from hlo_opt.check.equivalence import Checker
from hlo_opt.check.following import follow
from hlo_opt.check.program import Program
from hlo_opt.check.verdict import Finding
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import Diagnostic, HloError, diagnose, listening
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step, edits_signature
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
    step: int | None
    """The index of the pass in the pipeline. None if it is one of those that edit signatures."""
    name: str
    firing: Culprit | None = None
    given: Program | None = None
    """What a lossy pass was given."""


def blame(
    checker: Checker, original: Program, steps: Sequence[Step], failure: Finding, limit: int | None
) -> Blame | None:
    """Bisects by running the pipeline again. `limit` is the run's own limit on firings.

    The passes that edit signatures always run, so that every version takes the failure's inputs.
    Gives None if the target's compiler fails on the input, and after every pass, in the same way.
    """
    known: dict[int, bool] = {}

    def replay(
        count: int, limit: int | None, *observers: Callable[[Firing], None]
    ) -> tuple[Program | None, int]:
        rewriting = Rewriting(checker.settings.fast_math, limit, list(observers))
        with new_context(allow_unregistered=True), listening(lambda diagnostic: None):
            module = ir.Module.parse(original.bytecode)
            try:
                Runner(module, rewriting).run(steps[:count], edits_signature(steps))
                fired = rewriting.fired
                Runner(module, rewriting).run([s for s in steps[count:] if edits_signature([s])])
            except HloError:
                return None, rewriting.fired
            is_lossy = checker.settings.min_cosine is not None
            return follow(original, Program.of(module), rewriting, is_lossy)[1], fired

    def differs(count: int, limit: int | None) -> bool:
        if (program := replay(count, limit)[0]) is None:
            return False
        if (key := hash(program.bytecode)) not in known:  # Most passes change nothing.
            known[key] = checker.still_fails(program, failure)
        return known[key]

    if edits_signature(steps) and not failure.on_target and differs(0, limit):
        return Blame(None, " or ".join(step.name for step in steps if edits_signature([step])))
    if failure.on_target:  # The input may fail there too, until a pass fits it to the target.
        step = next((n for n in reversed(range(len(steps))) if not differs(n, limit)), -1)
    else:
        step = bisect_left(range(1, len(steps)), True, key=lambda count: differs(count, limit))
    if step < 0:
        return None
    if steps[step].is_lossy:
        return Blame(step, steps[step].name, given=replay(step, limit)[0])
    first, last = (replay(count, limit)[1] for count in (step, step + 1))
    if first == last or differs(step + 1, first):
        return Blame(step, steps[step].name)
    limits = range(first + 1, last)
    number = limits.start + bisect_left(limits, True, key=lambda n: differs(step + 1, n))
    found = []

    def record(firing: Firing) -> None:
        if firing.number == number:
            where = diagnose("note", "", firing.root)
            found.append(Culprit(number, firing.rule.name, where, *describe(firing)))

    replay(step + 1, number, record)
    return Blame(step, steps[step].name, found[0] if found else None)
