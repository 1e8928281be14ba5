"""Mistakes in how the tool is used."""

from collections.abc import Iterable


class UsageError(Exception):
    """A pipeline, option or plug-in is wrong, whatever the input."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about a mistyped word: "; did you mean ...?", or nothing."""
    import difflib  # Most runs need none of it.

    names = sorted(known)
    near = difflib.get_close_matches(word, names, n=1) or [n for n in names if word and word in n]
    return f"; did you mean '{near[0]}'?" if near else ""
