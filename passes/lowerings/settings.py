"""Reads a custom call's settings, however a home-made emitter spells them.

A reader turns what was written into its meaning, or raises `Expected`.
"""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from hlo_opt import CustomCall, suggest, warn

T = TypeVar("T")
F32_PRECISION = 2**-23


class Expected(Exception):
    """What a setting should have been, as a noun phrase."""


class Settings:
    def __init__(self, call: CustomCall) -> None:
        self._call = call
        self._known: set[str] = set()
        for name, value in call.settings:
            if name.endswith("backend_config"):
                call.fail(f"{name} is {_show(value)}, but expected a dictionary or a JSON object")

    def get(self, default: T, **readers: Callable[[Any], T]) -> T:
        """The one meaning of a setting that may be given many times, under any of these names."""
        self._known.update(readers)
        given = [
            (f"{name} = {_show(value)}", self._read(name, value, readers[name]))
            for name, value in self._call.settings
            if name in readers and value is not None
        ]
        for text, meaning in given[1:]:
            if not _agree(given[0][1], meaning):
                self._call.fail(f"{given[0][0]} contradicts {text}; give one, or make them agree")
        return given[0][1] if given else default

    def _read(self, name: str, value: Any, reader: Callable[[Any], T]) -> T:
        try:
            return reader(value)
        except Expected as expected:
            self._call.fail(f"{name} is {_show(value)}, but expected {expected}")

    def warn_of_unread(self) -> None:
        for name in sorted({name for name, _ in self._call.settings} - self._known):
            hint = suggest(name, self._known) or f"; it knows {', '.join(sorted(self._known))}"
            warn(f"@{self._call.target}: '{name}' is ignored{hint}", self._call.node)


def _agree(a: Any, b: Any) -> bool:
    # 1e-5 as an f32 attribute and 1e-5 in JSON are not the same double.
    return math.isclose(a, b, rel_tol=F32_PRECISION) if isinstance(a, float) else bool(a == b)


def _show(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float) else json.dumps(value, default=str)


def _items(value: Any) -> list[Any]:
    """A scalar is a list of one, and a string stands for what it spells."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value.lower())
    return value if isinstance(value, list) else [value]


def _scalar(value: Any) -> Any:
    return items[0] if len(items := _items(value)) == 1 else None


def flag(value: Any) -> bool:
    if (scalar := _scalar(value)) not in (0, 1):
        raise Expected("true or false")
    return bool(scalar)


def non_negative(value: Any) -> float:
    if type(scalar := _scalar(value)) not in (int, float) or not 0 <= scalar < math.inf:
        raise Expected("a finite number that is not negative")
    return float(scalar)


def integer(value: Any) -> int:
    if type(scalar := _scalar(value)) not in (int, float) or scalar % 1:
        raise Expected("an integer")
    return int(scalar)


def integers(value: Any) -> list[int]:
    try:
        return [integer(item) for item in _items(value)]
    except Expected:
        raise Expected("a list of integers") from None
