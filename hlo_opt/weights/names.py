"""Decides which tensor of a checkpoint is for which argument."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from hlo_opt.check.array_matching import SlotIndex
from hlo_opt.check.signature_names import Slot
from hlo_opt.check.user_inputs import default_function
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.support.toml import read_toml
from hlo_opt.support.usage import UsageError
from hlo_opt.support.wording import listed
from hlo_opt.weights.checkpoints import flat

VERSION = 1
Pairs = Sequence[tuple[str, str]]
Argument = tuple[str, int]
"""An entry point, and the index of one of its arguments."""


def read_names(given: Path | Mapping[str, str] | None) -> Pairs:
    """Each argument with its tensor. A key may have dots without being quoted."""
    table: dict[str, Any] = read_toml(given) if isinstance(given, Path) else dict(given or {})
    origin = given if isinstance(given, Path) else "weight_names"
    if not isinstance(table.get("version"), str) and (found := table.pop("version", 1)) != VERSION:
        raise UsageError(f"{origin} has version {found!r}, but this hlo-opt reads {VERSION}")
    pairs = list(flat(table))
    for key, value in pairs:
        if not isinstance(value, str) or value.count("*") != key.count("*"):
            problem = "must be the name of a tensor, with a * for each one of its own"
            raise UsageError(f"{origin}: the value of '{key}' {problem}")
    return pairs


def nearest(name: str, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(name, list(known), n=3, cutoff=0.3)
    return f"; nearest: {listed(map(repr, near))}" * bool(near)


class Matcher:
    def __init__(self, functions: Mapping[str, Sequence[Slot]], tensors: Collection[str]) -> None:
        self._indexes = {name: SlotIndex(name, own, "argument") for name, own in functions.items()}
        self._tensors = tensors

    def spell(self, argument: Argument) -> str:
        function, index = argument
        return f"@{function}'s " * (len(self._indexes) > 1) + self._indexes[function].spell(index)

    def match(self, pairs: Pairs) -> dict[Argument, str]:
        """A tensor that the mapping has is not also matched by its own name."""
        mapped = self._assign(self._expanded(pairs))
        used = set(mapped.values())
        rest = ((name, name) for name in self._tensors if name not in used)
        if found := self._assign(rest, mapped) | mapped:
            return dict(sorted(found.items()))
        first, names = next(iter(self._tensors), ""), self._names()
        hint = nearest(first, names) or f"; the program has {listed(map(repr, names))}"
        raise HloError(
            f"no tensor is named after an argument: the first is '{first}'"
            + (hint if names else ", and the arguments have no names but arg0, arg1 and so on")
            + '; map them with --weight-names, a TOML file of lines such as arg0 = "tensor"'
        )

    def _names(self) -> list[str]:
        return [name for index in self._indexes.values() for name in index.exact]

    def _arguments(self, name: str) -> list[Argument]:
        """A number is for the default entry point alone, and a name for all that have it."""
        own = [(f, i) for f, index in self._indexes.items() if (i := index.named(name)) is not None]
        if own or not self._indexes:
            return own
        function = max((f for f in self._indexes if name.startswith(f"{f}.")), key=len, default="")
        index = self._indexes[function or default_function(list(self._indexes))]
        name = name.removeprefix(f"{function}.")
        place = index.named(name) if index.numbered(name) is None else index.numbered(name)
        return [] if place is None or place >= len(index.slots) else [(index.function, place)]

    def _expanded(self, pairs: Pairs) -> Iterator[tuple[str, str]]:
        """A line may be written either way round, where only one reading fits."""
        for pair in pairs:
            for argument, tensor in (pair, pair[::-1]):
                pattern = re.compile("(.*)".join(map(re.escape, tensor.split("*"))), re.DOTALL)
                names = self._tensors if "*" in tensor else [tensor] * (tensor in self._tensors)
                found = [
                    (_filled(argument, m.groups()), m[0])
                    for m in map(pattern.fullmatch, names)
                    if m
                ]
                if found := [each for each in found if self._arguments(each[0])]:
                    yield from found
                    break
            else:
                argument, tensor = pair
                if "*" not in argument and not self._arguments(argument):
                    problem = (
                        f"'{argument}' names no single argument{nearest(argument, self._names())}"
                    )
                elif "*" in tensor:
                    problem = f"no argument '{argument}' has a tensor '{tensor}'"
                else:
                    problem = f"there is no tensor '{tensor}'{nearest(tensor, self._tensors)}"
                raise HloError(f"--weight-names: {problem}")

    def _assign(
        self, pairs: Iterable[tuple[str, str]], taken: Collection[Argument] = ()
    ) -> dict[Argument, str]:
        found: dict[Argument, str] = {}
        for name, tensor in pairs:
            for argument in (each for each in self._arguments(name) if each not in taken):
                if found.setdefault(argument, tensor) != tensor:
                    both = f"'{found[argument]}' and '{tensor}' are both for {self.spell(argument)}"
                    raise HloError(f"{both}; choose one with --weight-names")
        return found


def _filled(pattern: str, parts: Sequence[str]) -> str:
    return "".join(a + b for a, b in zip(pattern.split("*"), [*parts, ""], strict=True))
