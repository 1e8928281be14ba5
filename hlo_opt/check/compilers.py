"""Compilers as engines: what one gives back, and how a plug-in adds its own."""

import inspect
import os
import re
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hlo_opt.check.settings import ENGINES
from hlo_opt.ir.constants import Array
from hlo_opt.pipeline import plugins
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.rule import defined_at
from hlo_opt.support.registry import claim, registry
from hlo_opt.support.usage import UsageError
from hlo_opt.targets.target import Target

Runnable = Callable[[Sequence[Array]], Sequence[Array]]
Compile = Callable[[str, Sequence[str]], "Runnable | Compiled"]
Flags = Mapping[str, Sequence[str]]
"""By engine."""
NO_FLAGS: Flags = {}
C = TypeVar("C", bound=Compile)


class Compiled(NamedTuple):
    """A compiled program in three steps, so that a benchmark times `run` alone.

    `upload` takes the arguments as NumPy arrays, `run` takes what that gave and returns when the
    device has finished, and `download` turns what that gave into the results as arrays.
    """

    upload: Callable[[Sequence[Array]], Any]
    run: Callable[[Any], Any]
    download: Callable[[Any], Sequence[Array]]

    def __call__(self, inputs: Sequence[Array]) -> list[Array]:
        return list(self.download(self.run(self.upload(inputs))))


class Engine(NamedTuple):
    compile: Compile
    version: str | Callable[[], str]
    defined_at: str


def register_engine(name: str, *, version: str | Callable[[], str] = "") -> Callable[[C], C]:
    """Registers a compiler, for a target's `engine` and for `--engine`.

    The function takes a module as MLIR text and the target's flags, and raises an exception if the
    compiler refuses it. It returns a function from the arguments of `@main` to a list of its
    results, all NumPy arrays, or a `Compiled`. It runs in a child process, which loads its file
    again. A tuning cache holds for one `version`.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][\w.-]*", name) or name != name.lower():
        raise UsageError(f'an engine needs a name in lower case such as "my-npu", not {name!r}')
    if name in (*ENGINES, "auto"):
        raise UsageError(f"there is already an engine named '{name}'")

    def register(function: C) -> C:
        if function.__module__ == "__main__":
            raise UsageError(f"engine '{name}' must be in a module that another process can import")
        claim(registry().engines, "engine", name, Engine(function, version, defined_at(function)))
        return function

    return register


class Compiler(NamedTuple):
    """An engine with its flags, in a form that can be sent to a worker."""

    name: str
    flags: Sequence[str] = ()
    module: str = ""
    file: str = ""
    """The module that registers a plug-in's engine, and its file."""

    @staticmethod
    def named(name: str, flags: Flags) -> "Compiler":
        if engine := registry().engines.get(name):
            function = inspect.unwrap(engine.compile)
            module, file = function.__module__, os.path.abspath(inspect.getfile(function))
            return Compiler(name, flags.get(name, ()), module, file)
        return Compiler(name, flags.get(name, ()))

    def registered(self) -> Engine:
        """A plug-in's engine, in a process that may not have loaded the plug-in yet."""
        plugins.load_installed()
        if self.name not in registry().engines:
            if self.module.startswith(plugins.FILE_PACKAGE):
                plugins.load_file(Path(self.file))
            else:
                import_module(self.module)
        return registry().engines[self.name]  # type: ignore[no-any-return]


def compiled_targets(steps: Sequence[Step]) -> list[Target]:
    """The targets in a pipeline that have an engine. The last one counts."""
    values = (value for step in steps for value in step.arguments.values())
    return [value for value in values if isinstance(value, Target) and value.engine]


def flags_of(steps: Sequence[Step]) -> Flags:
    return {target.engine: target.flags for target in compiled_targets(steps)}
