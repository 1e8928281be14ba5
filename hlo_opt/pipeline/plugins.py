"""Loads the code that registers passes: installed plug-ins, and files."""

import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path

from hlo_opt.ir.bindings import new_context
from hlo_opt.pipeline import native
from hlo_opt.rewrite.rule import all_rules
from hlo_opt.support.registry import Registry, registry
from hlo_opt.support.usage import UsageError, suggest

ENTRY_POINT_GROUP = "hlo_opt.plugins"
FILE_PACKAGE = "hlo_opt_plugin."
"""How the module name of a plug-in file starts."""
_MISSING_NAME = re.compile(r"cannot import name '(\w+)' from '(hlo_opt(?:\.\w+)?)'")
_LIBRARIES = {"hlo_opt", "jaxlib", "numpy", *sys.stdlib_module_names}


@cache
def load_installed() -> None:
    """Loads every installed plug-in, the built-in passes first."""
    from importlib.metadata import entry_points  # Slow, and not needed to read and print.

    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda e: e.name != "builtin"):
        # Only a built-in pass may stand in for one of jaxlib's, as `inline` does.
        is_ours = entry.name == "builtin"
        guard = guarded("cannot load the built-in passes") if is_ours else _loading(entry.value)
        with Registry.installed, guard:
            entry.load()
    registry().check_names()


def load_file(path: Path) -> None:
    if os.path.isdir(path) or not os.path.exists(path):
        raise UsageError(f"cannot load plug-in {path}: there is no such file")
    load_installed()
    name = f"{FILE_PACKAGE}{path.stem.replace('.', '_')}"
    spec = importlib.util.spec_from_loader(name, SourceFileLoader(name, str(path)))
    assert spec and spec.loader
    sys.modules[name] = importlib.util.module_from_spec(spec)
    with _loading(path):
        spec.loader.exec_module(sys.modules[name])


@contextmanager
def _loading(plugin: object) -> Iterator[None]:
    known = set(registry().passes)
    with guarded(f"cannot load plug-in {plugin}"):
        try:
            yield
        except UsageError as error:
            if re.match(r".+?:\d+: ", str(error)):  # It has a place already.
                raise
            raise UsageError(f"{_place(error)}: {error}") from error
    for where, problem in _mistakes(known):
        raise UsageError(f"{where}: {problem}")


def _mistakes(known: Collection[str]) -> Iterator[tuple[str, str]]:
    """What would otherwise be silent, or fail far from its cause. `known` are the older passes."""
    if added := [name for name in registry().passes if name not in known]:
        with new_context():
            taken = list(filter(native.exists, added))
        for name in taken:
            yield (
                registry().passes[name].defined_at,
                f"there is already a pass named '{name}', in jaxlib",
            )
    for rule in all_rules():
        if rule.joins and rule.joins in known and registry().passes[rule.joins].kind == "pipeline":
            hint = "leave `joins` out, and `optimize` runs the rule"
            yield rule.defined_at, f"'{rule.joins}' is a pipeline, not a group of rules; {hint}"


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
    problem, place = str(error), _place(error)
    if isinstance(error, SyntaxError) and error.filename and os.path.isfile(error.filename):
        problem, place = error.msg, f"{error.filename}:{error.lineno}"
    if isinstance(error, ImportError) and (found := _MISSING_NAME.match(problem)):
        problem = found[0] + suggest(found[1], dir(sys.modules.get(found[2])))
    return f"{type(error).__name__}: {problem}" + f" ({place})" * bool(place)


def _place(error: BaseException) -> str:
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in _LIBRARIES and not frame.f_code.co_filename.startswith("<"):
            place = f"{frame.f_code.co_filename}:{line}"
    return place
