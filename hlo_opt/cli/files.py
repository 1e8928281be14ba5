"""Which file is read and which is written, and what to say when that fails."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import write_file

STANDARD = Path("-")
STDIN, STDOUT = 0, 1
"""Descriptors, since `sys.stdout` leads to standard error while plug-ins run."""


class Route(NamedTuple):
    input: Path
    output: Path


def plan(inputs: Sequence[Path], output: Path | None, directory: Path | None) -> list[Route]:
    inputs = inputs or [STANDARD]
    if directory is None:
        if len(inputs) > 1:
            raise click.UsageError("several input files need --output-dir")
        return [Route(inputs[0], output or STANDARD)]
    if output is not None:
        raise click.UsageError("give either -o or --output-dir, not both")
    if STANDARD in inputs:
        raise click.UsageError("--output-dir needs input files, as it keeps their names")
    routes: dict[str, Route] = {}
    for path in inputs:
        earlier = routes.setdefault(path.name, Route(path, directory / path.name))
        if earlier.input != path:
            raise click.UsageError(f"{earlier.input} and {path} would both become {earlier.output}")
    return list(routes.values())


def name_of(path: Path) -> str:
    return "<stdin>" if path == STANDARD else str(path)


def load(path: Path) -> Source:
    try:
        with open(STDIN, "rb", closefd=False) if path == STANDARD else path.open("rb") as stream:
            data = stream.read()
    except OSError as error:
        raise HloError(f"cannot read this file: {error.strerror}") from None
    return Source.of(name_of(path), data)


def save(path: Path, data: bytes, make_parents: bool = False) -> None:
    try:
        if path == STANDARD:
            with open(STDOUT, "wb", closefd=False) as stream:
                stream.write(data)
            return
        if make_parents:
            path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, data)
    except OSError as error:
        target = "standard output" if path == STANDARD else path
        raise HloError(f"cannot write {target}: {error.strerror}") from None
