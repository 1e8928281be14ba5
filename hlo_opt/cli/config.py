"""Settings from `hlo-opt.toml`, or from `[tool.hlo-opt]` in `pyproject.toml`."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from hlo_opt.pipeline.passes import define_pipeline
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.support.toml import read_toml
from hlo_opt.support.usage import UsageError, suggest

VERSION = 1
NAMES = ("hlo-opt.toml", "pyproject.toml")
_NOT_SETTINGS = {"config", "isolated", "help", "list-passes", "list-rules", "output", "version"}
_PIPELINES = {"pipeline", "pass-pipeline", "pipelines"}
_READ = {"inputs", "expect", "bind-weights", "weight-names"}
"""Paths that are only read. Without `--config`, all other paths must be inside the project."""
_TARGET_FILE = re.compile(r"""\btarget\s*=\s*(["']?)((?<=["'])[^"']*|[^\s{}"']*)\.toml\1""")


def find() -> tuple[Path, dict[str, Any]] | None:
    """The nearest file with settings, from the working directory upwards."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        for path in (Path(os.path.relpath(folder / name)) for name in NAMES):
            if _is_ours(path) and (settings := read(path)) is not None:
                return path, settings
    return None


def _is_ours(path: Path) -> bool:
    """Whether to read the file. Another tool's broken or unreadable pyproject.toml is skipped."""
    if path.name == NAMES[0] or not os.path.isfile(path):
        return os.path.isfile(path)
    return os.access(path, os.R_OK) and b"hlo-opt" in path.read_bytes().replace(b"\0", b"")


def read(path: Path) -> dict[str, Any] | None:
    document = read_toml(path)
    if path.name != "pyproject.toml" and document.keys().isdisjoint({"tool", "project"}):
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

        if not is_named and (risk := _risk(key, value, known.get(key), path.parent)):
            raise fail(f"would {risk}, so the file must be named: --config {path}")
        if key == "version":
            if value != VERSION:
                raise fail(f"is {value!r}, but this hlo-opt reads version {VERSION}")
        elif key == "pipelines":
            _define_pipelines(path, value, fail)
        elif key == "hlo-opt":
            raise fail("is no table of this file; put the settings at its top")
        elif key not in known:
            raise UsageError(f"{path}: unknown key '{key}'{suggest(key, [*known, 'pipelines'])}")
        else:
            values[known[key].name or key] = _convert(known[key], value, path.parent, fail)
    return values


def _risk(key: str, value: Any, option: click.Option | None, folder: Path) -> str | None:
    """Describes what the setting does, if that would be unsafe in an untrusted checkout."""
    if key == "load-plugin":
        return "load code"
    if key == "in-place" and value:
        return "replace the inputs"
    if key in _PIPELINES and "snapshot-op-locations" in str(value):
        return "let a pass write a file"
    if key in _PIPELINES and _has_flags(folder, _flat(value)):
        return "pass a target file's flags to a compiler"  # They can name a program to run.
    if option and isinstance(option.type, click.Path) and key not in _READ:
        place, home = Path(os.path.realpath(folder / str(value))), folder.resolve()
        if not place.is_relative_to(home) or ".git" in place.relative_to(home).parts:
            return "write outside the project"
    return None


def _flat(value: Any) -> str:
    items = [*value.values()] if isinstance(value, dict) else value
    return ",".join(map(_flat, items)) if isinstance(items, list) else str(value)


def _has_flags(folder: Path, pipeline: str) -> bool:
    """Whether a target file of the pipeline has flags, or extends another file that has."""
    pending, seen = (
        [folder / f"{found[2]}.toml" for found in _TARGET_FILE.finditer(pipeline)],
        set(),
    )
    while pending:
        if os.path.isfile(path := pending.pop()) and path.resolve() not in seen:
            seen.add(path.resolve())
            if (target := read_toml(path)).get("flags"):
                return True
            pending.append(path.parent / str(target.get("extends", "")))
    return False


def _rebased(pipeline: str, folder: Path) -> str:
    """The pipeline with its target files found from `folder`, like every other path."""
    return _TARGET_FILE.sub(lambda found: f'target="{folder / found[2]}.toml"', pipeline)


def _define_pipelines(path: Path, table: Any, fail: Callable[[str], UsageError]) -> None:
    if not isinstance(table, dict):
        raise fail("must be a table of names and pipelines")
    load_installed()
    for name, value in table.items():
        parts = value if isinstance(value, list) else [value]
        if not all(isinstance(part, str) for part in parts):
            raise fail(f"has '{name}', which must be a string or a list of strings")
        define_pipeline(name, _rebased(",".join(parts), path.parent), str(path))


def _convert(
    option: click.Option, value: Any, folder: Path, fail: Callable[[str], UsageError]
) -> Any:
    if option.is_flag:
        if not isinstance(value, bool):
            raise fail("must be true or false")
        return value
    if option.name == "fast_math" and isinstance(value, bool | list):
        value = "all" * value if isinstance(value, bool) else ",".join(map(str, value))
    items = value if isinstance(value, list) and option.multiple else [value]
    if any(isinstance(item, bool) or not isinstance(item, str | int | float) for item in items):
        raise fail(f"cannot be {value!r}")
    if (is_path := isinstance(option.type, click.Path)) and "" in items:
        raise fail("is an empty path")
    words = [str(folder / str(item) if is_path else item) for item in items]
    if option.name == "pipeline":
        words = [_rebased(word, folder) for word in words]
    given = words if option.multiple else words[0]
    try:  # Validate now, so that the message names the file and not a flag.
        option.process_value(click.get_current_context(), given)
    except click.BadParameter as error:
        raise fail(f"is wrong: {error.message}") from None
    return given
