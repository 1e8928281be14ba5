"""Wording that several commands share."""

import re
from collections.abc import Iterable, Sequence


def gist(message: str) -> str:
    """A message's first line with its types and numbers masked, to compare it across programs."""
    return re.sub(r"tensor<\S*>|\b\d+\b", "_", message.partition("\n")[0])[:160]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(words: Iterable[str], most: int = 5) -> str:
    every = list(words)
    return ", ".join(every[:most]) + f" and {len(every) - most} more" * (len(every) > most)


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:,.{2 if seconds >= 1e-3 else 4}f} ms"


def ranges(numbers: Sequence[int]) -> str:
    known = set(numbers)
    starts, ends = ([n for n in numbers if n + step not in known] for step in (-1, 1))
    return ", ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
