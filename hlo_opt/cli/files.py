"""Which file is read and which is written, and what to say when that fails."""

import io
import os
import shutil
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

import click

from hlo_opt.cli import messages
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.emitting import INPUT_SUFFIXES
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import replacing as replacing_file
from hlo_opt.support.usage import UsageError

STANDARD = Path("-")
STDIN, STDOUT = 0, 1
"""Descriptors, since `sys.stdout` leads to standard error while plug-ins run."""


class Route(NamedTuple):
    input: Path
    output: Path | None
    """None if nothing is to be written."""
    is_mirrored: bool = False
    is_in_place: bool = False


def plan(
    paths: Sequence[Path], output: Path | None, directory: Path | None, in_place: bool, writes: bool
) -> list[Route]:
    """Pairs inputs with outputs. Refuses, before any work, a plan that would lose a file."""
    if (output is not None) + (directory is not None) + in_place > 1:
        raise UsageError("give only one of -o, --output-dir and --in-place")
    found = dict(pair for path in paths or [STANDARD] for pair in _expand(path, directory))
    if not writes:
        return [Route(path, None) for path in _distinct(found)]
    if directory is None and not in_place:
        if len(found) > 1 or any(map(os.path.isdir, paths)):
            raise UsageError(_why_several(paths))
        return [Route(next(iter(found)), output or STANDARD)]
    if STANDARD in found:
        raise UsageError("--output-dir and --in-place need input files, not standard input")
    if directory is None:
        return [Route(path, path, is_in_place=True) for path in _distinct(found)]

    inputs = {os.path.realpath(path): path for path in found}
    routes: dict[str, Route] = {}
    for path, name in found.items():
        target = os.path.realpath(directory / name)
        earlier = routes.setdefault(target, Route(path, directory / name, is_mirrored=True))
        if os.path.realpath(earlier.input) != os.path.realpath(path):
            raise UsageError(f"{earlier.input} and {path} would both become {earlier.output}")
        if target in inputs and target != os.path.realpath(path):
            raise UsageError(f"the output of {path} would overwrite the input {inputs[target]}")
    return list(routes.values())


def _why_several(paths: Sequence[Path]) -> str:
    """Explains why there are several inputs. One that does not exist was probably a mistake."""
    for path in paths:
        if path != STANDARD and not os.path.lexists(path):
            return (
                f"there is no input '{path}'; give an output with -o, a pass as --NAME, "
                "and the value of --fast-math or --trace after ="
            )
    return "several input files need --output-dir, --in-place or --check"


def _expand(path: Path, skipped: Path | None) -> Iterator[tuple[Path, Path]]:
    """Each input with the name that it has under an output folder."""
    if path == STANDARD or not os.path.isdir(path):
        yield path, Path(path.name)
        return
    found = [file for file in _walk(path, skipped) if file.name.lower().endswith(INPUT_SUFFIXES)]
    if not found:
        raise UsageError(f"folder {path} holds no file that ends in {', '.join(INPUT_SUFFIXES)}")
    yield from ((file, file.relative_to(path)) for file in sorted(found))


def _walk(root: Path, skipped: Path | None) -> Iterator[Path]:
    """The files that are not hidden. Links come last, so a folder is seen once, by its own name."""

    def fail(error: OSError) -> None:
        raise UsageError(f"cannot read folder {error.filename}: {error.strerror}")

    top, tops = _real(root), [root]
    outputs = [_real(skipped)] if skipped and not top.is_relative_to(_real(skipped)) else []
    seen = set(top.parents)  # A link to one of these is a cycle.
    for start in tops:
        for folder, inner, names in os.walk(start, onerror=fail):
            real = _real(Path(folder))
            if real in seen or any(map(real.is_relative_to, outputs)):
                inner.clear()
                continue
            seen.add(real)
            inner[:] = sorted(name for name in inner if name[0] != ".")
            links = [Path(folder, name) for name in inner if Path(folder, name).is_symlink()]
            tops += [link for link in links if _real(link) not in real.parents]
            yield from (Path(folder, name) for name in names if name[0] != ".")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Before Python 3.13, `resolve` raises on a loop.


def _distinct(paths: Iterable[Path]) -> Iterable[Path]:
    return {_real(path): path for path in paths}.values()


def name_of(path: Path) -> str:
    return "<stdin>" if path == STANDARD else str(path)


def load(path: Path) -> Source:
    if path == STANDARD and os.isatty(STDIN):
        messages.say("(reading a program from standard input; Ctrl-D ends it, and see --help)")
    try:
        with open(STDIN, "rb", closefd=False) if path == STANDARD else path.open("rb") as stream:
            data = stream.read()
    except OSError as error:
        raise HloError(f"cannot read this file: {error.strerror}") from None
    return Source.of(name_of(path), data)


@contextmanager
def opened(path: Path, debug: bool) -> Iterator[Source]:
    """Loads a file. An HloError in the body is shown against that file, and ends the command."""
    source = Source(name_of(path), "")
    try:
        yield (source := load(path))
    except HloError as error:
        if debug:
            traceback.print_exc()
        for diagnostic in error.diagnostics:
            messages.show(diagnostic, source)
        raise click.exceptions.Exit(1) from None


def save(path: Path, data: bytes | IO[bytes], make_parents: bool = False) -> None:
    with replacing(path, make_parents) as stream:
        shutil.copyfileobj(io.BytesIO(data) if isinstance(data, bytes) else data, stream)


@contextmanager
def replacing(path: Path, make_parents: bool = False) -> Iterator[IO[bytes]]:
    with writing(path):
        if make_parents and path != STANDARD:
            with suppress(FileExistsError):  # If it is no folder, writing will say so.
                path.parent.mkdir(parents=True)
        is_standard = path == STANDARD
        with open(STDOUT, "wb", closefd=False) if is_standard else replacing_file(path) as stream:
            yield stream


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        target = "standard output" if path == STANDARD else path
        raise HloError(f"cannot write {target}: {error.strerror}") from None
