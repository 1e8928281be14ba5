"""How a check is made."""

from dataclasses import dataclass, field

from hlo_opt.check.given import Given
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.rewrite.rule import FastMath


@dataclass(frozen=True)
class Settings:
    engines: tuple[str, str] | None = None
    """For the program before and the one after. None picks one for each function."""
    seed: int = 0
    rtol: float | None = None
    atol: float | None = None
    timeout: float = 30.0
    """Seconds for one run."""
    given: Given = field(default_factory=Given)
    shapes: InputShapes = field(default_factory=InputShapes)
    fast_math: FastMath = FastMath.EXACT
