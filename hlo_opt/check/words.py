"""Wording that the checker and the tools for authors share."""

import re


def gist(message: str) -> str:
    """A message without what is particular to one program."""
    return re.sub(r"tensor<\S*>|\b\d+\b", "_", message.partition("\n")[0])[:160]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
