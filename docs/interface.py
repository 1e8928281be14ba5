"""What a release promises, read from the code, for the reference and the promise list."""

import ast
import inspect
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from hlo_opt.api import MEMBERS
from hlo_opt.check.array_files import WEIGHTS_VERSION
from hlo_opt.check.settings import RUNNERS
from hlo_opt.cli import config
from hlo_opt.cli.arguments import ISOLATED
from hlo_opt.ir.emitting import INPUT_SUFFIXES
from hlo_opt.jobs.report import EXIT_CODES, REPORT_VERSION
from hlo_opt.pipeline.passes import Pass
from hlo_opt.pipeline.plugins import ENTRY_POINT_GROUP, load_installed
from hlo_opt.rewrite.opdef import OpDef
from hlo_opt.rewrite.rule import Rule
from hlo_opt.speed import cache as tuning_cache
from hlo_opt.support import aliases
from hlo_opt.support.registry import registry
from hlo_opt.targets import files as target_files
from hlo_opt.targets.forms import Form
from hlo_opt.weights import names as weight_names

ROOT = Path(__file__).parents[1]
MODULES = ("hlo_opt", "hlo_opt.patterns", "hlo_opt.ops", "hlo_opt.lit")
VERSIONS = {"report": REPORT_VERSION, "settings": config.VERSION, "target": target_files.VERSION}
VERSIONS |= {"tuning": tuning_cache.VERSION, "weights": int(WEIGHTS_VERSION)}
VERSIONS["weight-names"] = weight_names.VERSION


def names(module: str) -> dict[str, Any]:
    """`hlo_opt.ops` has no `__all__` of its own: it takes those of its modules."""
    found = import_module(module)
    listed = getattr(found, "__all__", None) or [n for n in vars(found) if n[0] != "_"]
    values = {name: getattr(found, name) for name in sorted(listed, key=str.lower)}
    return {name: value for name, value in values.items() if not inspect.ismodule(value)}


def members(owner: Any) -> dict[str, Any]:
    """The promised attributes of a class, with the function of each that is a method."""
    if not inspect.isclass(owner):
        return {}
    listed = [*getattr(owner, "_fields", ()), *getattr(owner, "__members__", ())]
    listed += MEMBERS.get(owner, "").split()
    missing = [name for name in listed if not _has(owner, name)]
    assert not missing, f"{owner.__name__} has lost {missing}"
    return {name: getattr(owner, name, None) for name in listed}


def _has(owner: type, name: str) -> bool:
    if hasattr(owner, name) or name in inspect.get_annotations(owner):
        return True
    bases = [base for base in owner.__mro__ if base.__module__.startswith("hlo_opt")]
    nodes = ast.walk(ast.parse("\n".join(map(inspect.getsource, bases))))
    return any(isinstance(n, ast.Attribute) and ast.unparse(n) == f"self.{name}" for n in nodes)


def parameters(value: Any) -> list[inspect.Parameter] | None:
    """None for what is not a function, a method or an op."""
    if not isinstance(value, OpDef) and not inspect.isfunction(inspect.unwrap(value)):
        return None
    return [p for p in inspect.signature(value).parameters.values() if p.name != "self"]


def summary(name: str, value: Any) -> str:
    """The first line of a docstring, which for a constant is the string below it."""
    for module in [m for key, m in sys.modules.items() if key.startswith("hlo_opt.")]:
        if vars(module).get(name) is value and (text := _constants(module).get(name)):
            return text.partition("\n")[0]
    is_documented = inspect.isclass(value) or parameters(value) is not None
    text = (value.__doc__ or "") if is_documented else ""
    return "" if text.startswith(f"{name}(") else text.partition("\n")[0]


@cache
def _constants(module: Any) -> dict[str, str]:
    body = ast.parse(Path(module.__file__).read_bytes()).body
    return {
        ast.unparse(first.targets[0] if isinstance(first, ast.Assign) else first.target): text.value
        for first, second in pairwise(body)
        if isinstance(first, ast.Assign | ast.AnnAssign) and isinstance(second, ast.Expr)
        if isinstance(text := second.value, ast.Constant)
    }


def commands() -> dict[str, Any]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    modules = {name: entry.replace(":hlo_", ".") for name, entry in project["scripts"].items()}
    return {name: import_module(module).command for name, module in modules.items()}


def passes() -> dict[str, Pass]:
    """With the pipelines, by name and by alias."""
    return _built_in(registry().passes)


def rules() -> dict[str, Rule]:
    return _built_in(registry().rules)


def forms() -> dict[str, Form]:
    return _built_in(registry().forms)


def custom_calls() -> dict[str, Rule]:
    return _built_in(registry().lowerings)


def _built_in(table: dict[str, Any]) -> dict[str, Any]:
    load_installed()
    return {name: entry for name, entry in table.items() if _is_ours(entry.defined_at)}


def _is_ours(path: str) -> bool:
    folders = [import_module(package).__path__[0] for package in ("hlo_opt", "hlo_opt_passes")]
    return any(map(Path(path).is_relative_to, folders))


def promises() -> set[str]:
    """A line for each thing whose loss would break a user."""
    return {*_of_python(), *_of_commands(), *_of_passes(), *_of_files()}


def _of_python() -> Iterator[str]:
    for module in MODULES:
        for name, value in names(module).items():
            owned = {f"{name}.{member}": found for member, found in members(value).items()}
            for path, found in {name: value, **owned}.items():
                yield f"python {module}.{path}"
                for place, parameter in enumerate(parameters(found) or (), 1):
                    yield f"python {module}.{path} {_parameter(place, parameter)}"


def _parameter(place: int, parameter: inspect.Parameter) -> str:
    if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
        return f"parameter {place} {parameter.name}"
    others = {parameter.VAR_POSITIONAL: "further parameters", parameter.VAR_KEYWORD: "any keyword"}
    return others.get(parameter.kind, f"keyword {parameter.name}")


def _of_commands() -> Iterator[str]:
    yield f"environment {ISOLATED}"
    yield from (f"exit code {code} {status}" for code, (status, _) in EXIT_CODES.items())
    for name, command in commands().items():
        for option in [found for found in command.params if isinstance(found, click.Option)]:
            yield from (f"command {name} {flag}" for flag in option.opts)
            for choice in getattr(option.type, "choices", ()):
                yield f"command {name} {option.opts[0]}={choice}"
    yield from (f"engine {engine}" for engine in RUNNERS)


def _of_passes() -> Iterator[str]:
    yield f"entry point {ENTRY_POINT_GROUP}"
    for name, entry in passes().items():
        kind = "pipeline" if entry.kind == "pipeline" else "pass"
        yield f"{kind} {name}"
        yield from (f"{kind} {name} option {option}" for option in entry.options)
    for rule in rules().values():
        yield from (f"rule {rule.name}", f"family {rule.family}")
        yield from [f"group {rule.joins}"] if rule.joins else []
    yield from (f"rule {old}" for old, new in aliases.RULES.items() if new in rules())
    yield from (f"form {name}" for name in forms())
    yield from (f"custom call {name}" for name in custom_calls())
    yield from (f"target {n}" for n, path in registry().targets.items() if _is_ours(str(path)))


def _of_files() -> Iterator[str]:
    yield from (f"format {name} version {version}" for name, version in VERSIONS.items())
    yield from (f"format read from {suffix}" for suffix in INPUT_SUFFIXES)
    yield from (f"format settings in {name}" for name in config.NAMES)
    for key in (
        *target_files.LISTS,
        *target_files.SWITCHES,
        *target_files.TABLES,
        *target_files.VALUES,
    ):
        yield f"format target key {key}"
