"""Where an entry point's arguments and results come from, after passes that edit its signature."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from hlo_opt.ir.constants import Array

SPECIALIZATION_OF = "hlo_opt.specialization_of"
Origin = int | str
"""An index in the input's signature, or else the name of an intermediate value or of a weight."""


@dataclass
class Lineage:
    name: str
    """What the input calls the function."""
    arguments: list[Origin]
    results: list[Origin]
    bound: dict[int, Callable[[], Array]] = field(default_factory=dict)
    """For each argument of the input that has become a constant, what reads its weight."""


def lineage_of(
    name: str, origin: str | None, counts: tuple[int, int], known: Mapping[str, Lineage]
) -> Lineage:
    """A copy of a function's record, or of that of its `origin`; or else a new one."""
    if old := known.get(name) or known.get(origin or name):
        return replace(old, bound=dict(old.bound))
    return Lineage(name, [*range(counts[0])], [*range(counts[1])])
