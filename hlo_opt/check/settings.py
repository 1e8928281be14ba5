"""The settings of a check. Every run imports this module, so it imports little."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hlo_opt.check.user_inputs import Given
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.rewrite.rule import FastMath

RUNNERS = {"interpreter": "the reference interpreter", "xla": "XLA", "iree": "IREE"}
"""The engines that run programs, among which the user chooses."""
SAVED = "saved"
"""The engine of the outputs that `--expect` names."""
ENGINES = RUNNERS | {SAVED: "the saved outputs"}
MIN_COSINE = 0.99
INSTALL = "pip install iree-base-compiler iree-base-runtime, or hlo-opt's `iree` extra"


@dataclass(frozen=True)
class Settings:
    """Each field but the last three is named after its flag."""

    engine: tuple[str, str] | None = None
    """The engines for the program before and the one after. None picks one for each function."""
    seed: int = 0
    rtol: float | None = None
    atol: float | None = None
    min_cosine: float | None = None
    """If there is one, results need only be this similar."""
    timeout: float = 30.0
    """Seconds for one run."""
    inputs: Path | None = None
    expect: Path | None = None
    save_inputs: Path | None = None
    input_shape: InputShapes = field(default_factory=InputShapes)
    fast_math: FastMath = FastMath.EXACT
    given: Given = field(default_factory=Given)
    """The arrays that were read from `inputs`, or from the program's comments."""
    expected: Given = field(default_factory=Given)
    """The arrays that were read from `expect`."""
    flags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By engine, the flags of the pipeline's targets. The program after is compiled with them."""


def title_of(engine: str) -> str:
    return ENGINES.get(engine, engine)
