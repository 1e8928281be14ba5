"""Loads the code that registers passes: installed plug-ins, and files."""

import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path

from hlo_opt.ir.diagnostics import UsageError

ENTRY_POINT_GROUP = "hlo_opt.plugins"


@cache
def load_installed() -> None:
    """Loads every installed plug-in, the built-in passes first."""
    from importlib.metadata import entry_points  # Slow, and not needed to read and print.

    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda e: e.name != "builtin"):
        with guarded(f"cannot load plug-in {entry.value}"):
            entry.load()


def load_file(path: Path) -> None:
    load_installed()
    name = f"hlo_opt_plugin.{path.stem.replace('.', '_')}"
    spec = importlib.util.spec_from_loader(name, SourceFileLoader(name, str(path)))
    assert spec and spec.loader
    sys.modules[name] = importlib.util.module_from_spec(spec)
    with guarded(f"cannot load plug-in {path}"):
        spec.loader.exec_module(sys.modules[name])


@contextmanager
def guarded(failure: str) -> Iterator[None]:
    """Runs a plug-in's code before there is any input, when all that goes wrong is bad usage."""
    try:
        yield
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        raise UsageError(f"{failure}: {describe(error)}") from error


def describe(error: BaseException) -> str:
    """An exception in one line, with the last place that it passed in a plug-in's own code."""
    libraries = ("/hlo_opt/", "/jaxlib/", "/numpy/", "<frozen")
    frames = traceback.extract_tb(error.__traceback__)
    places = [f for f in frames if not any(n in Path(f.filename).as_posix() for n in libraries)]
    place = f" ({places[-1].filename}:{places[-1].lineno})" if places else ""
    return f"{type(error).__name__}: {error}{place}"
