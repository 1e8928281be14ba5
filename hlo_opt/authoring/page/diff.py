"""Diffs two printed programs line by line, ignoring how their values are numbered."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

MAX_DEPTH = 12
"""The recursion limit for matching between matched lines. Each level costs at most n log n."""

_VALUE = re.compile(r'"[^"]*"|(%[\w$.-]+)')
_RESULTS = re.compile(r"\s*%[^=\"]*=")
_UNNUMBERED = re.compile(r'("[^"]*")|(?<=%)[\w$.-]+')


@dataclass
class Text:
    lines: list[str]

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


@dataclass
class Diff:
    rows: str
    """For each row: `=` same, `~` same but for operands, `-` removed, `+` added, `!` replaced."""
    rewired: list[list[int]]
    """For each `~` and `!`, which of the values that its line names now come from elsewhere."""


def compare(before: Text, after: Text) -> Diff:
    rows = list(_side_by_side(align(before.keys, after.keys), len(before.lines), len(after.lines)))
    beside = {i: j for kind, i, j in rows if kind in "=!"}
    removed = {i for kind, i, _ in rows if kind in "-!"}
    added = {j for kind, _, j in rows if kind in "+!"}

    def is_same(old: tuple[int, int], new: tuple[int, int]) -> bool:
        """Whether two values are defined in one row, or by an op without operands that moved."""
        (i, old_place), (j, new_place) = old, new
        if beside.get(i) == j:
            return old_place == new_place
        has_moved = i in removed and j in added and before.keys[i] == after.keys[j]
        return has_moved and before.sources[i] == [old] and before.keys[i].lstrip().startswith("%")

    kinds, rewired = [], []
    for kind, i, j in rows:
        places = []
        if kind in "=!" and len(before.sources[i]) == len(after.sources[j]):
            operands = zip(before.sources[i], after.sources[j], strict=True)
            places = [place for place, pair in enumerate(operands) if not is_same(*pair)]
        if places or kind == "!":
            rewired.append(places)
        kinds.append("~" if places and kind == "=" else kind)
    return Diff("".join(kinds), rewired)


def _side_by_side(
    pairs: list[tuple[int, int]], left: int, right: int
) -> Iterator[tuple[str, int, int]]:
    i = j = 0
    for next_i, next_j in [*pairs, (left, right)]:
        while i < next_i or j < next_j:
            yield "+" if i >= next_i else "-" if j >= next_j else "!", i, j
            i, j = i + 1, j + 1
        if next_i < left:
            yield "=", next_i, next_j
        i, j = next_i + 1, next_j + 1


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
