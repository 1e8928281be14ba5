"""What is to be done with weights. Every run imports this module, so it imports little."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hlo_opt.ir.constants import Array
from hlo_opt.support.usage import UsageError

SAFETENSORS, IRPA = ".safetensors", ".irpa"


@dataclass(frozen=True)
class Weights:
    """Each field is named after its flag."""

    bind_weights: Sequence[Path | Mapping[str, Array]] = ()
    weight_names: Path | Mapping[str, str] | None = None
    externalize_weights: Path | None = None

    def __post_init__(self) -> None:
        if self.weight_names is not None and not self.bind_weights:
            raise UsageError("--weight-names maps the tensors of --bind-weights, which is missing")
        if (path := self.externalize_weights) and path.suffix.lower() not in (SAFETENSORS, IRPA):
            raise UsageError(f"--externalize-weights writes {SAFETENSORS} or {IRPA}, not '{path}'")
        if self.are_parameters:
            from hlo_opt.check.engines import is_installed
            from hlo_opt.check.settings import INSTALL

            if not is_installed("iree"):
                raise UsageError(f"writing {path} needs IREE; {INSTALL}")

    @property
    def are_parameters(self) -> bool:
        """Whether the weights become IREE's parameters, rather than arguments."""
        return bool(self.externalize_weights and self.externalize_weights.suffix.lower() == IRPA)
