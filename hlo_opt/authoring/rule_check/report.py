"""What checking one rule has found."""

from dataclasses import dataclass
from typing import NamedTuple

from hlo_opt.check.verdict import Difference
from hlo_opt.rewrite.rule import Rule

NEVER_FIRED = "it never fired"


class CounterExample(NamedTuple):
    before: str
    after: str
    fault: Difference | str
    """The results that differ, or what else went wrong."""


@dataclass(frozen=True)
class Report:
    """It has one of the three."""

    rule: Rule
    held_on: str = ""
    counter_example: CounterExample | None = None
    obstacle: str = ""
    """Why it was not checked."""
