"""What to measure. Every run imports this module, so it imports little."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

BUDGET = 270.0


@dataclass(frozen=True)
class Measuring:
    """Each field but the last is named after its flag."""

    benchmark: bool = False
    max_slowdown: float | None = None
    tune: bool = False
    tune_budget: float = BUDGET
    tune_cache: Path | None = None
    progress: Callable[[str], None] | None = None
    """Is given a line for each step of the tuning."""

    @property
    def compares(self) -> bool:
        return self.benchmark or self.max_slowdown is not None
