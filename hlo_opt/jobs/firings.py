"""What `--check-firings` has found, in words and for a report."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from hlo_opt.check.explain import explain, firing_error
from hlo_opt.check.firings.checker import FiringChecker
from hlo_opt.check.firings.tally import Fault, Tally
from hlo_opt.check.settings import ENGINES
from hlo_opt.ir.diagnostics import Diagnostic
from hlo_opt.support.wording import counted

Tallies = Mapping[str, Tally]


def messages(checker: FiringChecker) -> Iterator[Diagnostic]:
    tallies = checker.tallies
    for name, tally in tallies.items():
        for cause, count in tally.incomparable.items():
            message = f"{_firings(count, name)} had nothing to be compared with: {cause}"
            yield Diagnostic("note", message)
        for cause, (first, *others) in tally.unchecked.items():
            message = f"cannot check {_firings(len(others) + 1, name)}: {cause}"
            yield Diagnostic("error", message + first.message, first.position)
    faults = [tally.fault for tally in tallies.values() if tally.fault]
    yield from map(_explain_fault, sorted(faults, key=lambda fault: fault.firing.number))
    if not faults:
        yield Diagnostic("remark", _agreement(tallies))


def _firings(count: int, rule: str) -> str:
    return f"{counted(count, 'firing')} of rule '{rule}'"


def _agreement(tallies: Tallies) -> str:
    if not (fired := sum(tally.fired for tally in tallies.values())):
        return "no rule fired, so there is no rewrite to check"
    agreed = [tally for tally in tallies.values() if tally.agreed]
    engines = Counter(engine for tally in agreed for engine in tally.engines.values())
    count = sum(tally.agreed for tally in agreed)
    firings = f"{count:,} of " * (count < fired) + counted(fired, "firing")
    ways = {name: f"on {title}" for name, title in ENGINES.items()} | {"": "with the same ops"}
    how = ", ".join(f"{engines[name]:,} {way}" for name, way in ways.items() if engines[name])
    return (
        f"{counted(engines.total(), 'distinct rewrite')} agreed, covering {firings} "
        f"of {counted(len(agreed), 'rule')}{': ' if how else ''}{how}"
    )


def _explain_fault(fault: Fault) -> Diagnostic:
    firing, difference = fault.firing, next(explain(fault.finding)).message
    if firing.before:  # Otherwise a function of the program itself was compared.
        subject = "with smaller shapes, the rewrite" if fault.is_shrunk else "the rewrite"
        difference = difference.replace("@main", subject, 1)
    message = f"rule '{firing.rule}' changes values when it fires here"
    return firing_error(message, firing, difference)


def summary(checker: FiringChecker) -> dict[str, Any]:
    rules = {
        name: {
            "verdict": tally.outcome.name.lower() if tally.outcome or tally.agreed else None,
            "firings": tally.fired,
            "agreed": tally.agreed,
            "distinct": len(tally.engines),
            "unchecked": {cause: len(places) for cause, places in tally.unchecked.items()},
            "incomparable": dict(tally.incomparable),
            "rewrite_limit": tally.fault and tally.fault.firing.number,
        }
        for name, tally in checker.tallies.items()
    }
    return {"verdict": checker.outcome.name.lower(), "rules": rules}
