"""The typed options of a pass, read from its function's signature."""

import inspect
import re
import types
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from hlo_opt.pipeline.syntax import split, unquote
from hlo_opt.support.usage import suggest

REQUIRED = inspect.Parameter.empty
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_NOUNS = {int: "an integer", float: "a number", bool: "true or false"}


@dataclass(frozen=True)
class Option:
    parameter: str
    type: Any
    """bool, int, float, a subclass of str, Target or a Literal of strings."""
    is_list: bool
    default: Any
    help: str

    @property
    def name(self) -> str:
        return self.parameter.strip("_").replace("_", "-")

    def parse(self, text: str | None) -> Any:
        """`text` is what followed `=`, if there was one. Raises ValueError with a message."""
        if text is None:
            if self.type is not bool:
                raise ValueError(f"needs a value, as in {self.name}=<{self.type_name}>")
            return True
        if not self.is_list:
            return self._parse_one(unquote(text))
        items = split(text[1:-1] if text.startswith("{") and text.endswith("}") else text, ",")
        return [self._parse_one(unquote(item)) for item in items]

    def _parse_one(self, text: str) -> Any:
        if choices := typing.get_args(self.type):
            if text not in choices:
                raise ValueError(f"takes {self.type_name}, not '{text}'{suggest(text, choices)}")
            return text
        try:
            return _TRUTH[text.lower()] if self.type is bool else self.type(text)
        except (KeyError, ValueError):
            raise ValueError(f"takes {_NOUNS[self.type]}, not '{text}'") from None

    @property
    def type_name(self) -> str:
        name = (
            "|".join(typing.get_args(self.type))
            or re.sub(r"\B(?=[A-Z])", "-", self.type.__name__).lower()
        )
        return f"{name},..." if self.is_list else name


def options_of(function: Callable[..., Any], skip: int) -> dict[str, Option]:
    """An option for each parameter after the first `skip`. `Annotated[T, "..."]` adds help."""
    parameters = list(inspect.signature(function, eval_str=True).parameters.values())
    return {option.name: option for option in map(_option, parameters[skip:])}


def _option(parameter: inspect.Parameter) -> Option:
    kind, help = parameter.annotation, ""
    if kind is parameter.empty:
        kind = str if parameter.default in (None, REQUIRED) else type(parameter.default)
    if typing.get_origin(kind) is Annotated:
        kind, help, *_ = typing.get_args(kind)
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        kind = next(member for member in typing.get_args(kind) if member is not type(None))
    is_list = (typing.get_origin(kind) or kind) in (list, tuple, Sequence)
    if is_list:
        kind = (*typing.get_args(kind), str)[0]
    from hlo_opt.targets.target import Target  # Not needed to read and print.

    is_text = typing.get_origin(kind) is Literal or (type(kind) is type and issubclass(kind, str))
    if kind not in (bool, int, float, Target) and not is_text:
        raise TypeError(
            f"option '{parameter.name}' must be a bool, int, float, str, Target or a list"
        )
    return Option(parameter.name, kind, is_list, parameter.default, help)
