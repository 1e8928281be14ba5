"""Keeps reports, pages, saved inputs and caches from overwriting an input or another output."""

import os
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hlo_opt.cli.files import STANDARD, STDIN, STDOUT, Route
from hlo_opt.ir.emitting import INPUT_SUFFIXES
from hlo_opt.ir.writing import descriptor_of
from hlo_opt.support.usage import UsageError

OPTIONS = ("report", "summary", "html", "save_inputs", "tune_cache", "externalize_weights")
_KINDS = {INPUT_SUFFIXES: "a program", (".py",): "a plug-in", (".toml",): "a target or settings"}
"""What an existing file is taken for, by its extension, whether this run reads it or not."""


def check(settings: Mapping[str, Any], routes: Sequence[Route], config: Path | None = None) -> None:
    """Refuses, before any work, a side output that would lose a file."""
    wanted = {f"--{n.replace('_', '-')}": settings[n] for n in OPTIONS if settings.get(n)}
    if not wanted:
        return
    written = [route.output for route in routes if route.output]
    read = _read(settings, routes, config)
    taken = {_identity(path, STDOUT): f"the output {path}" for path in written}
    taken |= {_identity(path, STDIN): f"the input {path}" for path in read}
    for flag, path in wanted.items():
        identity = _identity(path, STDOUT)
        if victim := taken.get(identity) or _by_extension(path):
            raise UsageError(f"{flag} {path} would replace {victim}; give it a file of its own")
        taken[identity] = f"the output of {flag}"


def all_files(
    settings: Mapping[str, Any], routes: Sequence[Route], config: Path | None
) -> list[Path]:
    """Those that a run reads or writes, for outputs whose names are known only after the work."""
    written = [*(route.output for route in routes), *map(settings.get, OPTIONS)]
    sides = ("/dev/stdin", _read(settings, routes, config)), ("/dev/stdout", written)
    return [Path(s) if p == STANDARD else p for s, paths in sides for p in paths if p]


def _read(settings: Mapping[str, Any], routes: Sequence[Route], config: Path | None) -> list[Path]:
    read = [route.input for route in routes]
    read += filter(None, [settings["inputs"], settings["expect"], config])
    read += [*settings.get("load_plugin", ()), *settings.get("bind_weights", ())]
    return [*read, *filter(None, [settings.get("weight_names")])]


def _identity(path: Path, stream: int) -> Hashable:
    """Equal for all the names of one file. `-` stands for the file behind `stream`."""
    if (descriptor := descriptor_of(path)) is not None and stream == STDOUT:
        return descriptor  # It is written to as it is, and not replaced.
    file = stream if path == STANDARD else path
    if os.path.isfile(file):
        return (status := os.stat(file)).st_dev, status.st_ino
    if path == STANDARD:
        return path, stream
    real = Path(os.path.realpath(path))  # This sees through `absent/../file`, too.
    return _identity(real, stream) if os.path.isfile(real) else real


def _by_extension(path: Path) -> str | None:
    """Catches `--summary models/*.mlir`, where the flag takes the first input as its value."""
    real = os.path.realpath(path)
    if os.path.isfile(real) and descriptor_of(path) is None:
        for suffixes, kind in _KINDS.items():
            if any(name.lower().endswith(suffixes) for name in (path.name, real)):
                return f"what looks like {kind}"
    return None
