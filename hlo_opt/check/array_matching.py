"""Matches each array in a user's file to an argument or a result."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from hlo_opt.check.array_files import open_arrays
from hlo_opt.check.signature_names import Slot
from hlo_opt.check.user_inputs import Given, default_function, fit
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.types import Type
from hlo_opt.support.usage import suggest
from hlo_opt.support.wording import counted, listed

_PREFIXES = {"argument": "arg", "result": "result"}


def from_file(path: Path, functions: Mapping[str, Sequence[Slot]], kind: str) -> Given:
    """`functions` has the slots of each entry point. `kind` is "argument" or "result"."""
    readers, is_ordered = open_arrays(path)
    arrays = {name: read() for name, read in readers.items()}
    if not functions:
        return Given(origin=str(path), only=True)
    indexes = {name: SlotIndex(name, slots, kind) for name, slots in functions.items()}
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    given: dict[str | None, dict[int, Array]] = {}
    notes = {}
    try:
        for key in arrays:
            function, name = _split(key, indexes)
            groups[function][key] = name
        for function, names in groups.items():
            index = indexes[function]
            places = index.by_name(names)
            guessed = index.by_order_or_type({k: arrays[k] for k in names}, places, is_ordered)
            given[function] = {
                i: index.fit(arrays.pop(key), i, key) for key, i in (places | guessed).items()
            }
            if guessed and len(index.slots) > 1:
                taken = listed(f"'{key}' for {index.spell(i)}" for key, i in guessed.items())
                notes[function] = f"{path} has names that @{function} lacks, so it gave {taken}"
    except HloError as error:
        raise HloError(f"{path}: {error}") from None
    return Given(given, str(path), only=True, notes=notes)


def _split(key: str, indexes: Mapping[str, "SlotIndex"]) -> tuple[str, str]:
    """Splits a key into a function name and a slot name. Either may contain dots."""
    default = indexes[default_function(list(indexes))]
    if key in default.exact:
        return default.function, key
    if prefixes := [name for name in indexes if key.startswith(f"{name}.")]:
        function = max(prefixes, key=len)
        return function, key.removeprefix(f"{function}.")
    stray = re.fullmatch(rf"(.+)\.%?{default.prefix}\d+", key)
    if stray and default.named(key) is None:
        hint = suggest(stray[1], indexes)
        raise HloError(f"'{key}' is for @{stray[1]}, which is no entry point{hint}")
    return default.function, key


class SlotIndex:
    """Finds the slots of one function."""

    def __init__(self, function: str, slots: Sequence[Slot], kind: str) -> None:
        self.function, self.slots, self.kind, self.prefix = function, slots, kind, _PREFIXES[kind]
        self.exact: dict[str, set[int]] = defaultdict(set)
        self._paths: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._ends: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for i, slot in enumerate(slots):
            for name in slot.names:
                self.exact[name].add(i)
                self._paths[path := _path(name)].add(i)
                for start in range(1, len(path)):
                    self._ends[path[start:]].add(i)

    def spell(self, i: int) -> str:
        return f"{self.prefix}{i}" + "".join(f" ({name})" for name in self.slots[i].names[:1])

    def numbered(self, name: str) -> int | None:
        found = re.fullmatch(rf"%?(?:{self.prefix}|arr_)?(\d{{1,9}})", name)
        return int(found[1]) if found else None

    def named(self, name: str) -> int | None:
        """The only slot whose name, in any path syntax, equals `name` or ends with it."""
        ends = None if name.isdigit() else self._ends.get(_path(name))
        found = self.exact.get(name) or self._paths.get(_path(name)) or ends or set()
        return min(found) if len(found) == 1 else None

    def by_name(self, names: Mapping[str, str]) -> dict[str, int]:
        """Matches the keys that are a position or a name from the program."""
        numbers = {key: i for key, n in names.items() if (i := self.numbered(n)) is not None}
        own = {key: i for key, n in names.items() if (i := self.named(n)) is not None}
        valid = {key: i for key, i in numbers.items() if i < len(self.slots)}
        places = numbers | own
        # A name from the program may look like a position. The reading that fits every key wins.
        if clashes := [key for key in valid if places[key] != valid[key]]:
            if (len(valid) == len(names)) == (len(own) == len(names)):
                either = " or ".join(self.spell(table[clashes[0]]) for table in (valid, own))
                advice = "name the arrays arr_0, arr_1 and so on, by position"
                raise HloError(f"'{clashes[0]}' may be {either}; {advice}")
            places = max(valid, own, key=len)
        keys: dict[int, str] = {}
        for key, i in places.items():
            if i >= len(self.slots):
                raise HloError(f"there is an array '{key}', but {self._count()}")
            if keys.setdefault(i, key) != key:
                raise HloError(f"'{keys[i]}' and '{key}' are both for {self.spell(i)}")
        return places

    def by_order_or_type(
        self, arrays: Mapping[str, Array], known: Mapping[str, int], is_ordered: bool
    ) -> dict[str, int]:
        """Matches the remaining keys by order or by type, if that is unambiguous."""
        order = {key: i for i, key in enumerate(arrays)}
        others = [key for key in arrays if key not in known]
        is_whole = len(arrays) == len(self.slots) and known.items() <= order.items()
        if is_whole and (len(others) == 1 or (is_ordered and not _is_shuffled(others))):
            return {key: order[key] for key in others}
        free = sorted(set(range(len(self.slots))) - set(known.values()))
        # If some keys are names from the program, an unknown name is a mistake.
        is_named = any(self.named(key) is not None for key in known)
        places: dict[str, int] = {}
        for key in others:
            suited = [i for i in free if _suits(arrays[key], self.slots[i].type)]
            if len(suited) != 1 or suited[0] in places.values() or is_named:
                raise HloError(self._unknown(key, arrays, [] if is_named else suited))
            places[key] = suited[0]
        return places

    def fit(self, array: Array, i: int, key: str) -> Array:
        """Converts the array early, so that a wrong file is refused before any work."""
        type, what = self.slots[i].type, f"'{key}', for {self.spell(i)},"
        if type.is_opaque or type.dtype.is_quantized:
            return array
        actual = type.with_shape(array.shape)
        return fit(array, actual if type.may_equal(actual) else type, what, self.kind)

    def _count(self) -> str:
        return f"@{self.function} has {counted(len(self.slots), self.kind)}"

    def _unknown(self, key: str, arrays: Mapping[str, Array], suited: Sequence[int]) -> str:
        problem = f"'{key}' names no single {self.kind} of @{self.function}"
        if len(arrays) > len(self.slots):
            problem += f"; there are {len(arrays)} arrays, but {self._count()}"
        elif len(suited) > 1:
            problem += f", and may be for any of {listed(map(self.spell, suited))}"
        own = f", or as the program does: {listed(self.exact)}" if self.exact else ""
        advice = f"; name the arrays {self.prefix}0, {self.prefix}1 and so on{own}"
        return problem + (suggest(key, self.exact) or advice)


def _path(name: str) -> tuple[str, ...]:
    """Normalises `p['a'][0]`, `p.a.0` and `p/a/0`; drops Flax's `.value` and TensorFlow's `:0`."""
    return tuple(re.findall(r"""[^][./'"%]+""", re.sub(r"(?<=\])\.value$|:0$", "", name)))


def _is_shuffled(keys: Sequence[str]) -> bool:
    """Whether the keys differ only in a number and are out of order, as in x1, x10, x2."""
    parts = [re.fullmatch(r"(.*?)(\d{1,9})(\D*)", key) for key in keys]
    numbers = [int(part[2]) for part in parts if part]
    return len({part and (part[1], part[3]) for part in parts}) == 1 and numbers != sorted(numbers)


def _suits(array: Array, type: Type) -> bool:
    is_whole = array.dtype.kind in "biu"
    return type.may_equal(type.with_shape(array.shape)) and is_whole != type.dtype.real.is_float
