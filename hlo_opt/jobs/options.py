"""Settings that both the command line and Python give in words."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from hlo_opt.ir.diagnostics import UsageError, suggest
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.rewrite.rule import FastMath

if TYPE_CHECKING:
    from hlo_opt.check.worker import Worker

ENGINES = ("auto", "interpreter", "xla", "iree")


@dataclass(frozen=True)
class CheckOptions:
    engine: tuple[str, str] | None = None
    seed: int = 0
    rtol: float | None = None
    atol: float | None = None
    timeout: float = 30
    inputs: Path | None = None
    input_shape: InputShapes = field(default_factory=InputShapes)
    save_inputs: Path | None = None
    worker: "Worker | None" = None
    """What runs the programs, if not the one that the whole process shares."""


def parse_fast_math(text: str) -> FastMath:
    known = {flag.name.lower(): flag for flag in FastMath if flag.name} | {"all": ~FastMath.EXACT}
    flags = FastMath.EXACT
    for word in filter(None, map(str.strip, text.lower().split(","))):
        if word not in known:
            hint = suggest(word, known) or f"; choose from {', '.join(known)}"
            raise UsageError(f"unknown flag '{word}'{hint}")
        flags |= known[word]
    return flags


def parse_engines(text: str) -> tuple[str, str] | None:
    names = [name.strip() for name in text.lower().split(",")]
    if names == ["auto"]:
        return None
    for name in names:
        if name not in ENGINES[1:] or len(names) > 2:
            hint = suggest(name, ENGINES[1:]) or f"; choose from {', '.join(ENGINES)}"
            raise UsageError(f"unknown engine '{text}'{hint}")
    return names[0], names[-1]
