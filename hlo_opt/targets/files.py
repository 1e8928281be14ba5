"""Finds and reads target files."""

import math
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from hlo_opt.ir.bindings import op_names
from hlo_opt.rewrite.rule import rules_of
from hlo_opt.support.registry import registry
from hlo_opt.support.toml import read_toml
from hlo_opt.support.usage import UsageError, suggest
from hlo_opt.targets.preferences import GROUP

VERSION = 1
TAKEN = ("ops", "forms", "element_types", "composites", "custom_calls")
LISTS = (*TAKEN, "prefers", "flags")
SWITCHES = ("dynamic_shapes", "shardings", "other_custom_calls")
TABLES = ("costs", "raise")
COMPILERS = ("iree", "xla")
_TYPES = {"version": int, "extends": str, "engine": str, "costs": dict, "raise": dict}
_TYPES |= dict.fromkeys(LISTS, list) | dict.fromkeys(SWITCHES, bool)
_NOUNS = {int: "a number", str: "a string", list: "a list of strings", bool: "true or false"}
_NOUNS[dict] = "a table"
_ELEMENT_TYPE = re.compile(r"(u?i|[bt]?f)\d\w*|complex<f\d+>|index")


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
    return base | own | lists | {key: base[key] | own.get(key, {}) for key in TABLES}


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
    for name in _exact_names(settings.get("element_types", [])):
        if not _ELEMENT_TYPE.fullmatch(name):
            raise ValueError(f"unknown element type '{name}'; write it as MLIR does, such as f64")
    for name in _exact_names(settings.get("ops", [])):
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


def _exact_names(entries: list[str]) -> list[str]:
    return [entry.removeprefix("!") for entry in entries if not set(entry) & set("*?[")]
