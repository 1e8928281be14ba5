"""What the check of firings has found."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from hlo_opt.check.blame import Culprit
from hlo_opt.check.verdict import Finding, Outcome
from hlo_opt.ir.diagnostics import Diagnostic


@dataclass(frozen=True)
class Fault:
    """A firing that changes values."""

    firing: Culprit
    finding: Finding
    is_shrunk: bool
    before: str
    after: str
    """The programs that were compared, as text."""


@dataclass
class Tally:
    """The firings of one rule."""

    fired: int = 0
    agreed: int = 0
    engines: dict[Hashable, str] = field(default_factory=dict)
    """The engine that ran each distinct rewrite that agreed; "" if both sides are the same."""
    fault: Fault | None = None
    """The first wrong firing. The rule's later firings are not checked."""
    unchecked: dict[str, list[Diagnostic]] = field(default_factory=lambda: defaultdict(list))
    """The locations of the firings that could not be judged, by cause."""
    incomparable: Counter[str] = field(default_factory=Counter)
    """The number of firings that have no values to compare, by cause."""

    def add(self, key: Hashable, agreement: Finding) -> None:
        self.engines[key] = agreement.engines[0] if agreement.engines else ""

    @property
    def outcome(self) -> Outcome:
        if self.fault:
            return Outcome.DIFFER
        return Outcome.UNCHECKED if self.unchecked else Outcome.AGREE
