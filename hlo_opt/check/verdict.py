"""What a check found."""

import enum
from dataclasses import dataclass, field

from hlo_opt.check.compare import Closeness, Mismatch
from hlo_opt.check.inputs import Draw
from hlo_opt.ir.diagnostics import Position
from hlo_opt.ir.types import Type

BLANK = "all NaN, infinite or zero"
UNSTABLE = "too unstable to compare"
NAN_OR_INF = "on these inputs the program makes a NaN or infinity that --fast-math rules out"


class Outcome(enum.IntEnum):
    """The values are the exit codes."""

    AGREE = 0
    REFUSED = 1
    """The target's compiler does not take the program after."""
    DIFFER = 3
    UNCHECKED = 4


@dataclass(frozen=True)
class Difference:
    result: int
    type: Type
    mismatch: Mismatch
    draw: Draw
    dissimilarity: str = ""
    """What is wrong with a result that only had to be similar."""


@dataclass
class Finding:
    """The outcome for one function."""

    function: str
    outcome: Outcome
    reason: str = ""
    """Why the function is unchecked or refused, or differs without having been run."""
    position: Position | None = None
    """The position of the op that the compiler refused."""
    engines: tuple[str, str] | None = None
    on_target: bool = False
    """Whether the second engine is the target's compiler, given the program after as it is."""
    earlier: "Finding | None" = None
    """The outcome on one engine for both programs, which came before that on the target."""
    draws: int = 0
    exact: int = 0
    within_tolerance: int = 0
    blank: list[int] = field(default_factory=list)
    """The results that were all NaN, infinite or zero on every input."""
    closeness: dict[int, Closeness] = field(default_factory=dict)
    """For each result that was compared, the worst over the model-like inputs and the user's."""
    min_cosine: float | None = None
    """What the results were held to, if they only had to be similar."""
    difference: Difference | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Verdict:
    findings: list[Finding]

    @property
    def outcome(self) -> Outcome:
        return self.failure.outcome if self.failure else max(f.outcome for f in self.findings)

    @property
    def failure(self) -> Finding | None:
        faults = (Outcome.DIFFER, Outcome.REFUSED)
        return next((f for fault in faults for f in self.findings if f.outcome is fault), None)
