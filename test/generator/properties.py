"""The pipelines under test, and what must hold for each of them on every program."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.check.equivalence import Checker
from hlo_opt.check.explain import explain
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import NAN_OR_INF, Outcome
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import HloError, listening
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import resolve
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.rewrite.rule import FastMath
from hlo_opt.support.wording import gist

from .shrink import shrink
from .strategy import programs

FAST_MATH = ~FastMath.EXACT
ENGINES = ("interpreter", "interpreter")
"""XLA is not bit-exact, and a hundred times slower to start on a program."""


class Pipeline(NamedTuple):
    text: str
    families: tuple[str, ...] = ()
    """Those that give it work; none means all."""
    fast_math: FastMath = FastMath.EXACT
    idempotent: bool = True
    keeps_shardings: bool = True
    examples: int = 20
    """How many programs the test suite tries."""

    def programs(self):
        return programs(self.families, bool(self.fast_math & (FastMath.NNAN | FastMath.NINF)))


_REDUCTIONS = ("reductions", "dynamic")
PIPELINES = {
    "legalize-composite-to-call": Pipeline("legalize-composite-to-call", ("calls",), examples=12),
    "inline": Pipeline("inline", ("calls", "control"), examples=12),
    "legalize-promoted-reductions": Pipeline(
        "legalize-promoted-reductions", ("reductions", "windows", "indexing"), examples=40
    ),
    "group-reduction-dimensions": Pipeline("group-reduction-dimensions", _REDUCTIONS),
    "canonicalize-reduction": Pipeline("canonicalize-reduction", _REDUCTIONS),
    "reorder-elementwise": Pipeline(
        "reorder-elementwise", ("shapes", "elementwise", "converts"), examples=40
    ),
    "collapse-shape-ops": Pipeline("collapse-shape-ops", ("shapes",), examples=40),
    "assign-layouts": Pipeline("assign-layouts", ("layouts", "shapes", "linear"), examples=40),
    "optimize": Pipeline("optimize", examples=100),
    "optimize-fast-math": Pipeline("optimize", fast_math=FAST_MATH, examples=40),
    "core": Pipeline(
        "legalize-composite-to-call,inline,legalize-promoted-reductions,"
        "group-reduction-dimensions,canonicalize-reduction,reorder-elementwise,"
        "collapse-shape-ops,cse",
        idempotent=False,
        examples=60,
    ),
}


class Failure(NamedTuple):
    property: str
    message: str
    rules: tuple[str, ...] = ()
    """Those that fired."""


@dataclass
class Tally:
    programs: int = 0
    changed: int = 0
    """Only these have values to compare."""
    unchecked: Counter = field(default_factory=Counter)
    """By reason."""
    firings: Counter = field(default_factory=Counter)

    @property
    def unchecked_share(self):
        return self.unchecked.total() / max(self.changed, 1)

    def __str__(self):
        summary = (
            f"{self.programs} programs, {self.changed} changed, "
            f"{self.unchecked_share:.1%} of those unchecked"
        )
        return "\n".join([summary, *(f"{n:8} {why}" for why, n in self.unchecked.most_common(6))])


def violation(program, pipeline, worker, tally):
    """The first property that does not hold, or None."""
    tally.programs += 1
    rewriting, again = Rewriting(pipeline.fast_math), Rewriting(pipeline.fast_math)

    def failure(property, message):
        return Failure(property, message, tuple(sorted(rewriting.counts)))

    with new_context(), listening(lambda diagnostic: None):
        try:
            module = ir.Module.parse(program.text)
        except ir.MLIRError as error:
            return failure("generates", " ".join(str(error).split("\n")[1:2]))
        source, before = str(module), Program.of(module)
        try:
            output = _run(module, pipeline, rewriting)
            tally.firings += rewriting.counts
            if output == source:
                return None
            after = Program.of(module)
            reread = ir.Module.parse(output)
            is_stable = not pipeline.idempotent or _run(reread, pipeline, again) == output
        except (HloError, ir.MLIRError) as error:
            return failure("verifies", str(error))

    tally.changed += 1
    settings = Settings(ENGINES, timeout=5, fast_math=pipeline.fast_math)
    (finding,) = Checker(before, settings, worker).check(after).findings
    if NAN_OR_INF in finding.notes:
        tally.unchecked[NAN_OR_INF] += 1
    elif finding.outcome is Outcome.DIFFER:
        return failure("agrees", next(explain(finding)).message)
    if finding.outcome is Outcome.UNCHECKED:
        tally.unchecked[gist(finding.reason)] += 1
    if not is_stable:
        return failure("settles", f"a second run changes it; rules: {sorted(again.counts)}")
    if pipeline.keeps_shardings and (lost := [s for s in program.shardings if s not in output]):
        return failure("keeps-shardings", f"a result's sharding is lost\n{lost}")
    return None


def smallest(program, failure, pipeline, worker):
    """A small program that breaks the same property, and how it does."""
    failures = {program.text: failure}

    def fails(candidate):
        found = failures[candidate.text] = violation(candidate, pipeline, worker, Tally())
        return found is not None and found.property == failure.property

    program = shrink(program, fails)
    return program, failures[program.text]


def reproducer(program, failure, pipeline):
    flag = " --fast-math" if pipeline.fast_math else ""
    header = [
        f"hlo-opt --pipeline='{pipeline.text}'{flag} --check-equivalence",
        *f"The property '{failure.property}' fails: {failure.message}".splitlines(),
        f"Rules that fired: {', '.join(failure.rules) or 'none'}",
    ]
    return "".join(f"// {line}\n" for line in header) + program.text


_steps = cache(resolve)


def _run(module, pipeline, rewriting):
    runner = Runner(module, rewriting)
    runner.run(_steps(pipeline.text))
    runner.module().operation.verify()
    return str(module)
