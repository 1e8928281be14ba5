"""Keeps text from a user's file from acting on a terminal or a CI runner."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A CI runner obeys a line that starts with `::`, and `##[` or `##vso[` anywhere.
_COMMAND = re.compile(r"^\s*:(?=:)|#(?=#\w*\[)")


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal or a CI runner would obey."""
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    return _COMMAND.sub(lambda found: f"{found[0]} ", text)
