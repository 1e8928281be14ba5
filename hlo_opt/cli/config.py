"""Settings from `hlo-opt.toml`, or from `[tool.hlo-opt]` in `pyproject.toml`."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from hlo_opt.ir.diagnostics import UsageError, suggest
from hlo_opt.ir.toml import read_toml
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.registry import define_pipeline

VERSION = 1
NAMES = ("hlo-opt.toml", "pyproject.toml")
_NOT_SETTINGS = {"config", "isolated", "help", "list-passes", "list-rules", "output", "version"}


def find() -> tuple[Path, dict[str, Any]] | None:
    """The nearest file with settings, from the working directory upwards."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        for path in (folder / name for name in NAMES):
            # Another tool's broken pyproject.toml is none of our business.
            ours = os.path.isfile(path) and (
                path.name == NAMES[0] or b"hlo-opt" in path.read_bytes()
            )
            if ours and (settings := read(path)) is not None:
                return Path(os.path.relpath(path)), settings
    return None


def read(path: Path) -> dict[str, Any] | None:
    document = read_toml(path)
    if path.name != "pyproject.toml" and "tool" not in document:
        return document
    tools = document.get("tool")
    settings = tools.get("hlo-opt") if isinstance(tools, dict) else None
    if settings is not None and not isinstance(settings, dict):
        raise UsageError(f"{path}: tool.hlo-opt must be a table")
    return settings


def defaults(
    path: Path, settings: Mapping[str, Any], options: Mapping[str, click.Option], is_named: bool
) -> dict[str, Any]:
    """The settings as defaults of the options. Registers the file's named pipelines."""
    known = {name.lstrip("-"): o for name, o in options.items() if name.startswith("--")}
    known = {name: o for name, o in known.items() if name not in _NOT_SETTINGS and not o.hidden}
    values: dict[str, Any] = {}
    for key, value in settings.items():

        def fail(problem: str, key: str = key) -> UsageError:
            return UsageError(f"{path}: '{key}' {problem}")

        if key == "version":
            if value != VERSION:
                raise fail(f"is {value}, but this hlo-opt reads version {VERSION}")
        elif key == "pipelines":
            _define_pipelines(path, value, fail)
        elif key not in known:
            raise UsageError(f"{path}: unknown key '{key}'{suggest(key, [*known, 'pipelines'])}")
        elif key == "load-plugin" and not is_named:
            raise fail(f"would load code, so the file must be named: --config {path}")
        else:
            values[known[key].name or key] = _convert(known[key], value, path.parent, fail)
    return values


def _define_pipelines(path: Path, table: Any, fail: Callable[[str], UsageError]) -> None:
    if not isinstance(table, dict):
        raise fail("must be a table of names and pipelines")
    load_installed()
    for name, value in table.items():
        parts = value if isinstance(value, list) else [value]
        if not all(isinstance(part, str) for part in parts):
            raise fail(f"has '{name}', which must be a string or a list of strings")
        define_pipeline(name, ",".join(parts), str(path))


def _convert(
    option: click.Option, value: Any, folder: Path, fail: Callable[[str], UsageError]
) -> Any:
    if option.is_flag:
        if not isinstance(value, bool):
            raise fail("must be true or false")
        return value
    if option.name == "fast_math" and isinstance(value, bool | list):
        return "all" * value if isinstance(value, bool) else ",".join(map(str, value))
    items = value if isinstance(value, list) and option.multiple else [value]
    if any(isinstance(item, bool) or not isinstance(item, str | int | float) for item in items):
        raise fail(f"cannot be {value!r}")
    words = [
        str(folder / str(item) if isinstance(option.type, click.Path) else item) for item in items
    ]
    try:
        for word in words:
            option.type.convert(word, None, None)
    except click.BadParameter as error:
        raise fail(f"is wrong: {error.message}") from None
    return words if option.multiple else words[0]
