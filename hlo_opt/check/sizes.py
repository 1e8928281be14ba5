"""The search for sizes at which to check a function with dynamic shapes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product, takewhile
from typing import NamedTuple

from hlo_opt.check.prepare import Bound
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.types import DYNAMIC, Type

SIZES = (3, 4, 2, 8, 6, 5, 1, 12, 16, 7, 9, 10, 24, 32, 48, 64, 128, 256, 512, 1024)


class Sizes(NamedTuple):
    types: list[Type]
    """The arguments, all static."""
    bind: Bound
    guess: tuple[int, ...]
    """The sizes that were guessed, because no flag or input fixed them."""

    def of(self, declared: Sequence[Type]) -> list[Type]:
        """The arguments of a version of the function, at these sizes wherever they can be."""
        fitted = [s if s.may_equal(t) else t for s, t in zip(self.types, declared, strict=False)]
        return [*fitted, *declared[len(fitted) :]]

    def spell(self, declared: Sequence[Type]) -> str:
        """Describes the sizes for a message; "" for a static function."""
        return ", ".join(f"arg{i} is {t}" for i, t in enumerate(self.types) if t is not declared[i])


def known_types(
    declared: Sequence[Type],
    other: Sequence[Type],
    arrays: Mapping[int, tuple[int, ...]],
    shapes: InputShapes,
) -> list[Type]:
    """The types, with each size that the other side, the shape of an array or a flag fixes."""
    if all(type.is_static for type in declared):
        return list(declared)
    pairs = enumerate(zip(declared, other, strict=False))
    theirs = InputShapes({i: b.shape for i, (a, b) in pairs if a.may_equal(b)})
    return shapes.apply(InputShapes(dict(arrays)).apply(theirs.apply(declared)))


def candidates(
    declared: Sequence[Type], types: Sequence[Type], shapes: InputShapes
) -> Iterator[Sizes]:
    """Static types to try. Each guess then binds more and more leading scalars as sizes."""
    values = ((i, shapes.value_of(i, type)) for i, type in enumerate(types))
    given = [(i, value) for i, value in values if value is not None]
    leading = len([*takewhile(lambda type: not type.rank and type.dtype.is_signed, types)])
    holes = [axis for type in types for axis, n in enumerate(type.shape) if n == DYNAMIC]
    # Different sizes for different axes come first, as they show mixed-up dimensions: odd ones
    # that rise, and even ones that fall.
    guesses = [tuple(3 + 2 * axis for axis in holes), tuple(8 - axis % 4 * 2 for axis in holes)]
    guesses += [(n,) * len(holes) for n in SIZES]
    guesses += islice(product((2, 3, 4, 6, 1), repeat=len(holes)), 125 if len(holes) < 4 else 0)
    for guess in dict.fromkeys(guesses):
        left = iter(guess)
        sized = [
            t if t.is_opaque else t.with_shape(next(left) if n == DYNAMIC else n for n in t.shape)
            for t in types
        ]
        yield Sizes(sized, given, guess)
        pairs = (zip(a.shape, b.shape, strict=False) for a, b in zip(declared, sized, strict=True))
        sizes = {size for pair in pairs for extent, size in pair if extent == DYNAMIC}
        for count in range(leading) if len(sizes) == 1 else ():
            yield Sizes(sized, [*given, *((i, min(sizes)) for i in range(count + 1))], guess)


def unlike(first: Sizes, rest: Iterator[Sizes]) -> list[Sizes]:
    """The candidates for a second set. Those that share fewer sizes with the first come first."""
    others = [s for s in rest if s.guess != first.guess and len(s.bind) == len(first.bind)]
    return sorted(others, key=lambda s: sum(map(int.__eq__, s.guess, first.guess)))
