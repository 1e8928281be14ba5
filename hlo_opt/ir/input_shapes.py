"""Sizes for the dynamic dimensions of a function's arguments, as a user writes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from hlo_opt.ir.diagnostics import HloError, UsageError
from hlo_opt.ir.types import DYNAMIC, Type


@dataclass(frozen=True)
class InputShapes:
    """The sizes that `--input-shape` gives.

    `4` sizes every dynamic dimension, `batch=4` the leading ones, `arg2=4x?x8` one argument.
    For an integer scalar, which older exports use to pass a size, `arg0=4` gives the value.
    """

    by_argument: dict[int, tuple[int, ...]] = field(default_factory=dict)
    batch: int = DYNAMIC
    everything: int = DYNAMIC

    @staticmethod
    def parse(words: Sequence[str]) -> "InputShapes":
        by_argument, common = {}, {}
        for word in (w.strip() for text in words for w in re.split(r"[,;]", text) if w.strip()):
            if found := re.fullmatch(r"(batch\s*[=:]\s*)?(\d{1,18})", word):
                common["batch" if found[1] else "everything"] = int(found[2])
            elif found := re.fullmatch(r"%?(?:arg)?(\d+)\s*[=:]\s*([\d?]+(?:x[\d?]+)*)", word):
                extents = found[2].split("x")
                by_argument[int(found[1])] = tuple(
                    int(n) if n.isdigit() else DYNAMIC for n in extents
                )
            else:
                raise UsageError(
                    f"cannot read the input shape '{word}'; write N for every dynamic dimension, "
                    "batch=N for the leading ones, or argK=4x128 for one argument"
                )
        return InputShapes(by_argument, **common)

    def __str__(self) -> str:
        words = [
            f"arg{index}={'x'.join('?' if n == DYNAMIC else str(n) for n in shape)}"
            for index, shape in self.by_argument.items()
        ]
        common = {"batch=": self.batch, "": self.everything}
        return ",".join([*words, *(f"{key}{n}" for key, n in common.items() if n != DYNAMIC)])

    def apply(self, types: Sequence[Type]) -> list[Type]:
        """The types with these sizes filled in. Dimensions that got none stay dynamic."""
        if (last := max(self.by_argument, default=-1)) >= len(types):
            raise HloError(f"a shape is given for arg{last}, but there are {len(types)} arguments")
        return [self._apply(index, type) for index, type in enumerate(types)]

    def value_of(self, index: int, type: Type) -> int | None:
        """The size that was given as the value of a scalar argument."""
        given = self.by_argument.get(index, ())
        is_size = not type.rank and type.dtype.is_integer and len(given) == 1
        return given[0] if is_size and 0 <= given[0] <= type.dtype.limits[1] else None

    def _apply(self, index: int, type: Type) -> Type:
        if self.value_of(index, type) is not None:
            return type
        given = self.by_argument.get(index, type.shape)
        if index in self.by_argument and not type.may_equal(type.with_shape(given)):
            raise HloError(f"arg{index} is {type}, so it cannot be {type.with_shape(given)}")
        if type.is_static or type.is_opaque:
            return type
        common = [self.batch, *[DYNAMIC] * (type.rank - 1)]
        choices = zip(type.shape, given, common, [self.everything] * type.rank, strict=True)
        return type.with_shape(next((n for n in c if n != DYNAMIC), DYNAMIC) for c in choices)
