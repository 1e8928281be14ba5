"""Random choices that are written down, so that a program can be varied and shrunk."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")
Tape = dict[tuple[Hashable, ...], int]
"""Each choice by its place in the program, so that changing one leaves the rest as they were."""


class Choices:
    """Replays `given`. Other choices are random, or without `random` the first, the simplest."""

    def __init__(self, given: Tape, random: Random | None) -> None:
        self.given, self.random = given, random
        self.tape: Tape = {}
        self.place: tuple[Hashable, ...] = ()
        self.count = 0

    def below(self, limit: int) -> int:
        self.count += 1
        key = (self.place, self.count)
        choice = self.given.get(key)
        if choice is None:
            choice = int(self.random.random() * limit) if self.random else 0
        self.tape[key] = choice = choice % limit
        return choice

    def pick(self, *options: T) -> T:
        return options[self.below(len(options))]

    def one_in(self, odds: int) -> bool:
        return self.below(odds) == odds - 1

    def shuffled(self, items: Iterable[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(len(left))]

    def some(self, items: Iterable[T], odds: int = 2) -> list[T]:
        return [item for item in items if self.one_in(odds)]

    def places(self, count: int, among: int) -> Sequence[int]:
        """`count` dimensions, in order."""
        return sorted(self.shuffled(range(among))[:count])


def varied(tape: Tape, random: Random) -> Tape:
    """The tape with a few choices, or many, left to chance again."""
    odds = random.choice((1.5, 3, 6, 12)) / max(len(tape), 12)
    return {key: choice for key, choice in tape.items() if random.random() > min(odds, 0.5)}


def simpler(tape: Tape, key: tuple[Hashable, ...]) -> Iterator[Tape]:
    """The tape with an earlier option at `key`."""
    choice = tape.get(key, 0)
    for earlier in sorted({0, 1, 2, choice // 2, choice - 1}):
        if 0 <= earlier < choice:
            yield tape | {key: earlier}
