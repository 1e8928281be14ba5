"""Finds and reads target files."""

import math
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import permutations
from pathlib import Path
from typing import Any

from hlo_opt.ir.bindings import op_names
from hlo_opt.rewrite.rule import rules_of
from hlo_opt.support.registry import registry
from hlo_opt.support.toml import read_toml
from hlo_opt.support.usage import UsageError, suggest
from hlo_opt.targets.limits import LAYOUTS, SIDES
from hlo_opt.targets.preferences import GROUP

VERSION = 1
TAKEN = ("ops", "forms", "element_types", "composites", "custom_calls")
LISTS = (*TAKEN, "prefers", "flags", "narrow")
SWITCHES = ("dynamic_shapes", "shardings", "other_custom_calls", "explicit_broadcasts")
TABLES = ("costs", "raise", "op_types")
VALUES = {"max_rank": int, "convolution_layout": str, "dots": str}
DOTS = ("any", "batched", "plain")
WIDE = ("i64", "ui64", "f64")
RAISED = ("layer_norm", "rms_norm", "softmax", "log_softmax", "gelu", "silu", "attention")
COMPILERS = ("iree", "xla")
_TYPES = {"version": int, "extends": str, "engine": str} | VALUES | dict.fromkeys(TABLES, dict)
_TYPES |= dict.fromkeys(LISTS, list) | dict.fromkeys(SWITCHES, bool)
_NOUNS = {int: "a number", str: "a string", list: "a list of strings", bool: "true or false"}
_NOUNS[dict] = "a table"
_ELEMENT_TYPE = re.compile(r"(u?i|[bt]?f)\d\w*|complex<f\d+>|index")
_IMAGE, _KERNEL = ("|".join(map("".join, permutations([*x, "HW"]))) for x in ("NC", "IO"))
_LAYOUT = re.compile(f"any|{'|'.join(LAYOUTS)}|({_IMAGE}),({_KERNEL}),({_IMAGE})")


def register_target(path: Path | str) -> None:
    """Makes a target file available by its name without `.toml`."""
    path = Path(path)
    if registry().targets.setdefault(path.stem, path) != path:
        raise UsageError(
            f"{path}: there is already a target '{path.stem}', in {registry().targets[path.stem]}"
        )


def read(name: str, folder: Path = Path(), within: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The settings of a target, by name or path, after those of the target that it extends."""
    path = registry().targets.get(name, folder / name)
    if name not in registry().targets and path.suffix != ".toml":
        hint = (
            suggest(name, registry().targets)
            or f"; choose {', '.join(registry().targets)} or a FILE.toml"
        )
        where = f"{within[-1]}: " if within else ""
        raise UsageError(f"{where}unknown target '{name}'{hint}")
    if path.resolve() in within:
        raise UsageError(f"{path}: the target extends itself")
    own = read_toml(path)
    try:
        _validate(own)
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    if name == "default":
        return own
    base = read(own.get("extends", "default"), path.parent, (*within, path.resolve()))
    lists = {key: base[key] + own.get(key, []) for key in LISTS}
    return base | own | lists | {key: _continued(base[key], own.get(key, {})) for key in TABLES}


def _continued(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A file's own entries come last, also those that it gives anew."""
    return {key: value for key, value in base.items() if key not in own} | own


def _validate(settings: dict[str, Any]) -> None:
    version = settings.get("version")
    if version is None:
        raise ValueError(f"a target file starts with `version = {VERSION}`")
    if isinstance(version, int) and version != VERSION:
        raise ValueError(f"it has version {version}, but this hlo-opt reads version {VERSION}")
    for key, value in settings.items():
        if key not in _TYPES:
            raise ValueError(f"unknown key '{key}'{suggest(key, _TYPES)}")
        kind, items = _TYPES[key], value if isinstance(value, list) else []
        if type(value) is not kind or not all(isinstance(item, str) for item in items):
            raise ValueError(f"'{key}' must be {_NOUNS[kind]}")
    _validate_preferences(settings.get("prefers", []), settings.get("costs", {}))
    compilers = [*COMPILERS, *registry().engines]
    if (engine := settings.get("engine")) and engine not in compilers:
        hint = suggest(engine, compilers) or f'; choose {", ".join(compilers)}, or "" for none'
        raise ValueError(f"unknown engine '{engine}'{hint}")
    for name in (entry.removeprefix("!") for entry in settings.get("forms", [])):
        if not any(fnmatchcase(form, name) for form in registry().forms):
            raise ValueError(f"'{name}' matches no form{suggest(name, registry().forms)}")
    _validate_types(settings.get("element_types", []))
    _validate_ops(settings.get("ops", []))
    _validate_limits(settings)
    for name, spelling in settings.get("raise", {}).items():
        _validate_choice(name, RAISED, "[raise]")
        if not isinstance(spelling, str) or not re.fullmatch(r"@.+|[^@.][^.]*\..+", spelling):
            raise ValueError(
                f'raise.{name} must name a composite with its namespace, as "vendor.{name}", '
                f'or a custom call, as "@{name}"'
            )


def _validate_limits(settings: dict[str, Any]) -> None:
    if settings.get("max_rank", 1) < 1:
        raise ValueError("'max_rank' must be at least 1")
    if not _LAYOUT.fullmatch(layout := settings.get("convolution_layout", "any")):
        raise ValueError(
            f"unknown convolution layout '{layout}'; choose any, {', '.join(LAYOUTS)}, or "
            'those of the input, the kernel and the result, as in "NHWC,OHWI,NHWC"'
        )
    _validate_choice(settings.get("dots", "any"), DOTS, "'dots'")
    for name in settings.get("narrow", []):
        _validate_choice(name, WIDE, "'narrow'")
    for ops, entry in settings.get("op_types", {}).items():
        sides = entry if isinstance(entry, dict) else {"operands": entry}
        for side, types in sides.items():
            is_list = isinstance(types, list) and all(isinstance(name, str) for name in types)
            if side not in SIDES or not is_list:
                raise ValueError(
                    f"op_types.{ops} must be a list of element types, or a table of such lists "
                    'for operands and results; an op\'s name needs quotes, as "stablehlo.add"'
                )
            _validate_types(types)
        _validate_ops([ops])
        if ops.startswith("!"):
            raise ValueError(f"op_types cannot exclude '{ops[1:]}'; give it the types [\"*\"]")


def _validate_choice(name: str, known: Sequence[str], where: str) -> None:
    if name not in known:
        hint = suggest(name, known) or f"; choose {', '.join(known)}"
        raise ValueError(f"unknown name '{name}' in {where}{hint}")


def _validate_types(entries: Iterable[str]) -> None:
    for name in _exact_names(entries):
        if not _ELEMENT_TYPE.fullmatch(name):
            raise ValueError(f"unknown element type '{name}'; write it as MLIR does, such as f64")


def _validate_ops(entries: Iterable[str]) -> None:
    for name in _exact_names(entries):
        if "." not in name or (name.startswith(("stablehlo.", "chlo.")) and name not in op_names()):
            raise ValueError(f"unknown op '{name}'{suggest(name, op_names())}")


def _validate_preferences(prefers: list[str], costs: dict[str, Any]) -> None:
    rules = rules_of(GROUP)
    known = [rule.name for rule in rules]
    for name in (entry.removeprefix("!") for entry in prefers):
        if not any(fnmatchcase(each, name) for each in known):
            raise ValueError(f"'{name}' matches no preference{suggest(name, known)}")
    ops = {rule.name: [op.removeprefix("stablehlo.") for op in rule.roots] for rule in rules}
    known += [op for roots in ops.values() for op in roots]
    for name, table in costs.items():
        if name not in known:
            raise ValueError(
                f"costs.{name} is no preference, and no op of one{suggest(name, known)}"
            )
        numbers = table.values() if isinstance(table, dict) else [-1]
        if not all(type(x) in (int, float) and 0 <= x < math.inf for x in numbers):
            raise ValueError(f"costs.{name} must be a table of nanoseconds, none below zero")


def _exact_names(entries: Iterable[str]) -> list[str]:
    return [entry.removeprefix("!") for entry in entries if not set(entry) & set("*?[")]
