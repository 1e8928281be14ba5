"""Sizes for the dynamic dimensions of a function's arguments, as a user writes them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.symbolic_shapes import evaluate, symbolic_shapes, symbols_of
from hlo_opt.ir.types import DYNAMIC, Type
from hlo_opt.support.usage import UsageError

_SIZE = r"\d{1,18}"
_EXTENT = rf"(?:{_SIZE}|\?)"
_HOW = (
    "write N for every dynamic dimension, batch=N for the leading ones, "
    "or argK=4x128 for one argument"
)


@dataclass(frozen=True)
class InputShapes:
    """The sizes that `--input-shape` gives.

    `4` sizes every dynamic dimension, `batch=4` the leading ones, `arg2=4x?x8` one argument.
    `seq=128` gives the value of a symbol of a JAX export, which `resolve` turns into shapes.
    For an integer scalar, which older exports use to pass a size, `arg0=4` gives the value.
    """

    by_argument: dict[int, tuple[int, ...]] = field(default_factory=dict)
    batch: int = DYNAMIC
    everything: int = DYNAMIC
    by_name: dict[str, int] = field(default_factory=dict)

    @staticmethod
    def parse(words: Sequence[str]) -> "InputShapes":
        sizes: dict[int | str, tuple[int, ...]] = {}
        for word in (w.strip() for text in words for w in re.split(r"[,;]", text) if w.strip()):
            key, shape = _read(word)
            if sizes.setdefault(key, shape) != shape:
                raise UsageError(_contradiction(key, sizes[key], shape))
        by_argument = {key: shape for key, shape in sizes.items() if isinstance(key, int)}
        by_name = {key: shape[0] for key, shape in sizes.items() if isinstance(key, str)}
        batch, everything = by_name.pop("batch", DYNAMIC), by_name.pop("", DYNAMIC)
        return InputShapes(by_argument, batch, everything, by_name)

    def resolve(
        self, messages: Iterable[str], types: Sequence[Type], others: int = DYNAMIC
    ) -> "InputShapes":
        """With shapes in place of names. `messages` are those of the program's shape assertions.

        `others` is for the symbols that have no size.
        """
        shapes = symbolic_shapes(messages, types)
        known = symbols_of(shapes)
        unknown = [name for name in self.by_name if name not in known]
        if unknown and any(DYNAMIC in type.shape for type in types):
            hint = f"; it has {', '.join(known)}" if known else f", nor any other; {_HOW}"
            raise HloError(f"the program has no symbolic size '{unknown[0]}'{hint}")
        sizes, batch = dict(self.by_name), self.batch
        if "batch" in known and batch != DYNAMIC:
            sizes["batch"], batch = batch, DYNAMIC
        if others != DYNAMIC and batch == DYNAMIC and not self.by_argument:
            sizes = dict.fromkeys(known, others) | sizes
        solved = {i: tuple(evaluate(n, sizes) for n in ns) for i, ns in shapes.items() if sizes}
        for index, given in self.by_argument.items():
            found = (*solved.get(index, ()), *given)
            solved[index] = tuple(found[d] if n == DYNAMIC else n for d, n in enumerate(given))
        return InputShapes(solved, batch, self.everything)

    def __str__(self) -> str:
        return ",".join(self._words().values())

    def _words(self) -> dict[int | str, str]:
        common = self.by_name | {"batch": self.batch, "": self.everything}
        words: dict[int | str, str] = {k: _spell(k, shape) for k, shape in self.by_argument.items()}
        return words | {key: _spell(key, [n]) for key, n in common.items() if n != DYNAMIC}

    def unused_words(self, signatures: Iterable[Sequence[Type]]) -> list[str]:
        """The entries that apply to no dimension in any of these lists of argument types."""
        used: set[int | str] = set()
        for index, type in (argument for types in signatures for argument in enumerate(types)):
            given = self.by_argument.get(index, type.shape)
            if len(given) != type.rank:  # A value, or a mistake that `apply` reports.
                used.add(index)
                continue
            for axis in (axis for axis, n in enumerate(type.shape) if n == DYNAMIC):
                is_batch = axis == 0 and self.batch != DYNAMIC
                used.add(index if given[axis] != DYNAMIC else "batch" if is_batch else "")
        used.update(self.by_name if used else ())  # A name that is wrong is an error later.
        return [word for key, word in self._words().items() if key not in used]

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
            problem = f"arg{index} is {type}, so it cannot be {type.with_shape(given)}"
            hint = f"; write all its sizes, as in arg{index}={'x'.join('N' * type.rank)}"
            raise HloError(problem + hint * (len(given) < type.rank))
        if type.is_static or type.is_opaque:
            return type
        common = [self.batch, *[DYNAMIC] * (type.rank - 1)]
        choices = zip(type.shape, given, common, [self.everything] * type.rank, strict=True)
        return type.with_shape(next((n for n in c if n != DYNAMIC), DYNAMIC) for c in choices)


def _read(word: str) -> tuple[int | str, tuple[int, ...]]:
    """What a word is about (an argument, a name, or "" for everything), and its sizes."""
    if found := re.fullmatch(rf"%?(?:arg)?({_SIZE})\s*[=:]\s*({_EXTENT}(?:x{_EXTENT})*)", word):
        return int(found[1]), tuple(DYNAMIC if n == "?" else int(n) for n in found[2].split("x"))
    if found := re.fullmatch(rf"(?:([A-Za-z_]\w*)\s*[=:]\s*)?({_SIZE})", word):
        return found[1] or "", (int(found[2]),)
    raise UsageError(f"cannot read the input shape '{word}'; {_HOW}, or JAX's names, as in b=4")


def _spell(key: int | str, shape: Sequence[int]) -> str:
    name = f"arg{key}=" if isinstance(key, int) else key and f"{key}="
    return name + "x".join("?" if n == DYNAMIC else str(n) for n in shape)


def _contradiction(key: int | str, first: Sequence[int], second: Sequence[int]) -> str:
    problem = f"the input shapes '{_spell(key, first)}' and '{_spell(key, second)}' contradict"
    if key == "":
        return (
            f"{problem} each other, as each is for every dynamic dimension; write "
            f"{_spell(0, [*first, *second])} for one argument's shape, or "
            f"{_spell('batch', first)},{_spell('', second)} for the leading and the other sizes"
        )
    if isinstance(key, str) and key != "batch":
        return f"{problem} each other"
    example = f"{_spell(0, first)},{_spell(1, second)}"
    return f"{problem} each other; give one word for each argument, as in {example}"
