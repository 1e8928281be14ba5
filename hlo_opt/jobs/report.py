"""The report on each input, and the document that holds them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from hlo_opt.ir.diagnostics import INPUT, Diagnostic
from hlo_opt.ir.source import Source

if TYPE_CHECKING:
    from hlo_opt.cost.measure import Cost
    from hlo_opt.cost.parts import Partition
    from hlo_opt.jobs.describing.description import Description

REPORT_VERSION = 1
MAX_MESSAGE = 2000
EXIT_CODES = {
    0: ("ok", "Done"),
    1: ("failed", "Bad input, a failed pass, gate or write, or unexpected diagnostics"),
    2: ("failed", "Bad usage: a flag, pass, option, setting or plug-in"),
    3: ("differs", "The results differ"),
    4: ("unchecked", "A check was asked for and could not be made"),
}
"""Maps each exit code to its status in a report and its meaning."""


@dataclass(frozen=True)
class Message:
    """A diagnostic, placed in its input. Lines and columns count from 1."""

    severity: str
    text: str
    line: int | None = None
    column: int | None = None
    notes: tuple["Message", ...] = ()

    @staticmethod
    def of(diagnostic: Diagnostic, source: Source) -> "Message":
        text, position, place = diagnostic.message, diagnostic.position, (None, None)
        if len(text) > MAX_MESSAGE:
            text = f"{text[: MAX_MESSAGE // 2]} ... {text[-MAX_MESSAGE // 2 :]}"
        if position and position.file != INPUT:  # A place in the program that the input came from.
            text += f" (from {position.file[:200]}:{position.line}:{position.column})"
        elif position and position.line and source.text:
            place = position.line, position.column  # type: ignore[assignment]
        notes = tuple(Message.of(note, source) for note in diagnostic.notes)
        return Message(diagnostic.severity, text, *place, notes)


@dataclass(frozen=True)
class Stage:
    """A pass, by the name that `--list-passes` shows, or a step such as `read` or `check`."""

    name: str
    seconds: float
    firings: dict[str, int] | None = None
    """By rule. None if the stage is not a pass."""


@dataclass
class Report:
    """What happened to one input: an entry of `--report`'s `inputs`, with the same fields."""

    input: str
    output: str | None = None
    """The file that was written."""
    exit_code: int = 0
    diagnostics: list[Message] = field(default_factory=list)
    before: "Cost | None" = None
    after: "Cost | None" = None
    stages: list[Stage] = field(default_factory=list)
    check: dict[str, Any] | None = None
    """The verdict of the equivalence check, if one was made."""
    firing_check: dict[str, Any] | None = None
    """What `--check-firings` found, if it was given."""
    benchmark: dict[str, Any] | None = None
    """The times before and after, if they were measured."""
    tuning: dict[str, Any] | None = None
    """What `--tune` chose, if it was given."""
    weights: dict[str, Any] | None = None
    """The weights that were bound, unused or taken out."""
    description: "Description | None" = None
    """The program after the pipeline, if `--describe` was given."""
    partitions: list["Partition"] = field(default_factory=list)
    """One for each target that the pipeline partitions for."""

    @property
    def status(self) -> str:
        return EXIT_CODES[self.exit_code][0]

    @property
    def firings(self) -> dict[str, int]:
        """By rule, over all passes."""
        total = Counter[str]()
        for stage in self.stages:
            total.update(stage.firings)
        return dict(total)

    def to_json(self) -> dict[str, Any]:
        return {"input": self.input, "status": self.status, **asdict(self), "firings": self.firings}


def to_document(reports: Iterable[Report], pipeline: str) -> dict[str, Any]:
    """What `--report` writes."""
    from importlib.metadata import version

    return {
        "version": REPORT_VERSION,
        "versions": {name: version(name) for name in ("hlo-opt", "jaxlib")},
        "pipeline": pipeline,
        "inputs": [report.to_json() for report in reports],
    }
