"""Turns the findings of a check into diagnostics."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from hlo_opt.check.blame import Blame, Culprit
from hlo_opt.check.compare import Closeness
from hlo_opt.check.settings import title_of
from hlo_opt.check.verdict import BLANK, Difference, Finding, Outcome
from hlo_opt.ir.diagnostics import Diagnostic
from hlo_opt.rewrite.describe import as_diff
from hlo_opt.support.wording import counted, ranges

MAX_RESULTS = 12


def explain(finding: Finding) -> Iterator[Diagnostic]:
    name = f"@{finding.function}" if finding.function else "the program"
    notes = tuple(Diagnostic("note", note) for note in finding.notes)
    if finding.min_cosine is not None:
        notes = (*_similarities(finding), *notes)
    engines = " and ".join(title_of(engine) for engine in dict.fromkeys(finding.engines or ()))
    if (earlier := finding.earlier) and finding.outcome is Outcome.AGREE:
        if earlier.engines != finding.engines:
            yield from explain(replace(earlier, blank=[], notes=[]))
    elif earlier and earlier.engines:
        alone = f"on {title_of(earlier.engines[0])} alone, the two programs give the same results"
        notes += (Diagnostic("note", alone),)
    if finding.outcome is Outcome.REFUSED:
        message = f"{engines} does not compile the output's {name}: {finding.reason}"
        yield Diagnostic("error", message, finding.position)
    elif finding.outcome is Outcome.UNCHECKED:
        yield Diagnostic("error", f"cannot check {name}: {finding.reason}", None, notes)
    elif finding.difference:
        message = f"{name} differs on {engines}: {_how(finding.difference)}"
        yield Diagnostic("error", message, None, notes)
    elif finding.outcome is Outcome.DIFFER:
        yield Diagnostic("error", f"{name} differs: {finding.reason}")
    else:
        counts = {"exactly": finding.exact, "within tolerance": finding.within_tolerance}
        how = " and ".join(f"{counted(n, 'result')} {way}" for way, n in counts.items() if n)
        tried = counted(finding.draws, "set") + " of inputs"
        seen = reduce(Closeness.worst, finding.closeness.values(), Closeness())
        message = f"{name} agrees on {engines}: {how}, on {tried}; {seen}"
        if finding.min_cosine is not None:
            least = f"--min-cosine={finding.min_cosine:g}"
            message = f"{name} stays similar on {engines}, on {tried}, by {least}"
        yield Diagnostic("remark", message, None, notes)
        if finding.blank:
            which = f"{counted(len(finding.blank), 'result')} went unchecked"
            why = f"being {BLANK} on every input"
            yield Diagnostic("warning", f"{name}: {which}, {why}: {ranges(finding.blank)}")


def _similarities(finding: Finding) -> Iterator[Diagnostic]:
    """Of many results, the least similar. The report has them all."""
    worst = sorted(finding.closeness, key=lambda i: finding.closeness[i].cosine)[:MAX_RESULTS]
    for index in sorted(worst):
        error, _, cosine = finding.closeness[index]
        yield Diagnostic(
            "note", f"result {index}: worst error {error:.3g}, cosine similarity {cosine:.6f}"
        )


def _how(difference: Difference) -> str:
    mismatch = difference.mismatch
    what = f"result {difference.result} ({difference.type}), on {difference.draw.name}"
    worst = f"at index {list(mismatch.index)}: before {mismatch.before}, after {mismatch.after}"
    if difference.dissimilarity:
        return f"{what}: {difference.dissimilarity}\n  {worst}"
    overall = f"; relative root-mean-square error {mismatch.overall:.2g}" * bool(mismatch.overall)
    return (
        f"{what}\n  {worst}\n"
        f"  {mismatch.count} of {mismatch.size} elements differ; "
        f"worst error {mismatch.error:.3g} (tolerance: {mismatch.tolerance}){overall}"
    )


def explain_blame(blame: Blame | None, failure: Finding) -> Iterator[Diagnostic]:
    if blame is None:
        advice = "shrink the input with hlo-reduce, to see the form that the target must exclude"
        yield Diagnostic("note", f"no pass is the cause, as the input fails there too; {advice}")
        return
    is_refused = failure.outcome is Outcome.REFUSED
    what = "the refusal first appears" if is_refused else "the results first change"
    what = what if failure.min_cosine is None else "the results first change too much"
    if blame.step is None:
        yield Diagnostic("error", f"{what} in a pass that edits the signature: {blame.name}")
        return
    culprit = f"pass '{blame.name}' (number {blame.step + 1} of the pipeline)"
    if (firing := blame.firing) is None:
        yield Diagnostic("error", f"{what} in {culprit}")
        return
    message = f"{what} in {culprit}, when rule '{firing.rule}' fires here"
    yield firing_error(message, firing)


def firing_error(message: str, firing: Culprit, *details: str) -> Diagnostic:
    """An error at a firing, with notes that show the rewrite and how to replay it."""
    rewrite = f"the rewrite:\n{as_diff(firing.before, firing.after)}"
    replay = f"--rewrite-limit={firing.number} replays up to this firing"
    replay += f", and --rewrite-limit={firing.number - 1} stops before it"
    notes = tuple(Diagnostic("note", note) for note in (rewrite, *details, replay))
    return Diagnostic("error", message + firing.where.message, firing.where.position, notes)
