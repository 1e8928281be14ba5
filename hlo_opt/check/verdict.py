"""What a check found."""

import enum
from dataclasses import dataclass, field

from hlo_opt.check.compare import Mismatch
from hlo_opt.check.inputs import Draw
from hlo_opt.ir.types import Type

BLANK = "all NaN, infinite or zero, or too unstable to compare,"
BROKEN_PROMISE = "on these inputs the program makes a NaN or infinity that --fast-math rules out"


class Outcome(enum.IntEnum):
    """The values are the exit codes."""

    AGREE = 0
    DIFFER = 3
    UNCHECKED = 4


@dataclass(frozen=True)
class Difference:
    result: int
    type: Type
    mismatch: Mismatch
    draw: Draw


@dataclass
class Finding:
    """The outcome for one function."""

    function: str
    outcome: Outcome
    reason: str = ""
    """Why it is unchecked, or differs without having been run."""
    engines: tuple[str, str] | None = None
    draws: int = 0
    exact: int = 0
    within_tolerance: int = 0
    blank: list[int] = field(default_factory=list)
    """The results that showed nothing on any input."""
    difference: Difference | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Verdict:
    findings: list[Finding]

    @property
    def outcome(self) -> Outcome:
        outcomes = {finding.outcome for finding in self.findings}
        return Outcome.DIFFER if Outcome.DIFFER in outcomes else max(outcomes)

    @property
    def failure(self) -> Finding | None:
        return next((f for f in self.findings if f.outcome is Outcome.DIFFER), None)
