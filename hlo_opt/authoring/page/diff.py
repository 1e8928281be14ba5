"""Diffs two printed programs line by line, ignoring how their values are numbered."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

CONTEXT = 2
MAX_ROWS = 3000
MAX_COLUMNS = 400
MAX_DEPTH = 12
"""The recursion limit for matching between matched lines. Each level costs at most n log n."""

_VALUE = re.compile(r'"[^"]*"|(%[\w$.-]+)')
_RESULTS = re.compile(r"\s*%[^=\"]*=")
_UNNUMBERED = re.compile(r'("[^"]*")|(?<=%)[\w$.-]+')


class Listing:
    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.rstrip("\n").split("\n")

    @cached_property
    def keys(self) -> list[str]:
        return [_UNNUMBERED.sub(r"\1", line) for line in self.lines]

    @cached_property
    def sources(self) -> list[list[tuple[int, int]]]:
        """For each value that a line names, the line that defines it and its place there."""
        defined: dict[str, tuple[int, int]] = {}
        sources = []
        for number, line in enumerate(self.lines):
            results = found.end() if (found := _RESULTS.match(line)) else 0
            row = []
            for place, value in enumerate(_values(line)):
                if value.end() < results or line.startswith((": ", " = "), value.end()):
                    defined[value[0]] = number, place
                row.append(defined.get(value[0], (number, place)))
            sources.append(row)
        return sources


def _values(line: str) -> list[re.Match[str]]:
    return [found for found in _VALUE.finditer(line) if found[1]]


class Line(NamedTuple):
    number: int
    text: str
    marks: list[tuple[int, int]]
    """The columns of the operands that now come from elsewhere."""


class Row(NamedTuple):
    kind: str
    """One of same, rewired (the same op on other operands) and changed."""
    before: Line | None
    after: Line | None


@dataclass
class Diff:
    removed: int = 0
    added: int = 0
    rewired: int = 0
    rows: list[Row | int] = field(default_factory=list)
    """A number stands for so many unchanged lines."""
    omitted: int = 0
    """The changed rows beyond MAX_ROWS."""


def compare(before: Listing, after: Listing) -> Diff:
    pairs = align(before.keys, after.keys)
    partner, paired = dict(pairs), {j for _, j in pairs}

    def rewired(i: int, j: int) -> list[int]:
        """The operands with a new producer, unless both producers are already shown as changed."""
        operands = enumerate(zip(before.sources[i], after.sources[j], strict=True))
        return [
            place
            for place, ((old, old_place), new) in operands
            if (partner.get(old), old_place) != new and (old in partner or new[0] in paired)
        ]

    rows: list[tuple[str, int | None, int | None, list[int]]] = []
    for i, j, is_pair in _side_by_side(pairs, len(before.lines), len(after.lines)):
        places = rewired(i, j) if is_pair and i is not None and j is not None else []
        rows.append(("rewired" if places else "same" if is_pair else "changed", i, j, places))

    changes = [index for index, row in enumerate(rows) if row[0] != "same"]
    near = {index + step for index in changes[:MAX_ROWS] for step in range(-CONTEXT, CONTEXT + 1)}
    shown = sorted(index for index in near if 0 <= index < len(rows))[:MAX_ROWS]
    diff = Diff(len(before.lines) - len(pairs), len(after.lines) - len(pairs))
    diff.rewired = sum(row[0] == "rewired" for row in rows)
    diff.omitted = len(set(changes).difference(shown))
    for previous, index in zip([-1, *shown], shown, strict=False):
        if index > previous + 1:
            diff.rows.append(index - previous - 1)
        kind, i, j, places = rows[index]
        diff.rows.append(Row(kind, _line(before, i, places), _line(after, j, places)))
    if shown and not diff.omitted and (rest := len(rows) - 1 - shown[-1]):
        diff.rows.append(rest)
    return diff


def _side_by_side(
    pairs: list[tuple[int, int]], left: int, right: int
) -> Iterator[tuple[int | None, int | None, bool]]:
    i = j = 0
    for next_i, next_j in [*pairs, (left, right)]:
        while i < next_i or j < next_j:
            yield i if i < next_i else None, j if j < next_j else None, False
            i, j = i + 1, j + 1
        if next_i < left:
            yield next_i, next_j, True
        i, j = next_i + 1, next_j + 1


def _line(listing: Listing, index: int | None, places: list[int]) -> Line | None:
    if index is None:
        return None
    text = listing.lines[index]
    values = _values(text) if places else []
    marks = [values[place].span() for place in places if values[place].end() <= MAX_COLUMNS]
    return Line(index + 1, text[:MAX_COLUMNS] + "…" * (len(text) > MAX_COLUMNS), marks)


def align(a: Sequence[str], b: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of equal lines, rising on both sides.

    This is patience diff. As a model's layers repeat, few lines are unique, so any line that is as
    frequent on both sides is an anchor: its nth occurrence is paired with the nth.
    """
    pairs = []
    pending = [(0, len(a), 0, len(b), 0)]
    while pending:
        i, end_i, j, end_j, depth = pending.pop()
        while i < end_i and j < end_j and a[i] == b[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        while i < end_i and j < end_j and a[end_i - 1] == b[end_j - 1]:
            end_i, end_j = end_i - 1, end_j - 1
            pairs.append((end_i, end_j))
        if i == end_i or j == end_j or depth == MAX_DEPTH:
            continue
        if anchors := _rising(_candidates(_places(a, i, end_i), _places(b, j, end_j))):
            pairs += anchors
            for next_i, next_j in [*anchors, (end_i, end_j)]:
                pending.append((i, next_i, j, next_j, depth + 1))
                i, j = next_i + 1, next_j + 1
    return sorted(pairs)


def _places(lines: Sequence[str], start: int, end: int) -> dict[str, list[int]]:
    places = defaultdict(list)
    for index in range(start, end):
        places[lines[index]].append(index)
    return places


def _candidates(a: dict[str, list[int]], b: dict[str, list[int]]) -> list[tuple[int, int]]:
    common = [line for line in a if line in b]
    balanced = [line for line in common if len(a[line]) == len(b[line])]
    chosen = balanced or common
    return sorted(pair for line in chosen for pair in zip(a[line], b[line], strict=False))


def _rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A longest subsequence whose second members rise."""
    tails: list[int] = []
    lengths = []
    for _, j in pairs:
        lengths.append(length := bisect_left(tails, j))
        tails[length : length + 1] = [j]
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tails) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]
