"""The passes and named pipelines that Python code has registered."""

import inspect
import re
from collections.abc import Callable, Sequence
from inspect import Parameter
from typing import Any, Literal, TypeVar

from hlo_opt.pipeline.options import options_of
from hlo_opt.rewrite.rule import defined_at
from hlo_opt.support.registry import claim, registry
from hlo_opt.support.usage import UsageError

F = TypeVar("F", bound=Callable[..., Any])
Kind = Literal["module", "graph", "pipeline"]

FLAGS: set[str] = set()
"""The command's own flags. A pass is a flag too, so it cannot have the name of one."""


class Pass:
    def __init__(
        self,
        name: str,
        kind: Kind,
        function: Callable[..., Any],
        aliases: Sequence[str] = (),
        edits_signature: bool = False,
        is_lossy: bool = False,
    ):
        self.name, self.kind, self.function, self.aliases = name, kind, function, aliases
        self.summary = (inspect.getdoc(function) or "").partition("\n")[0]
        self.defined_at = defined_at(function)
        self.edits_signature, self.is_lossy = edits_signature, is_lossy
        self.built_in = function.__module__.startswith("hlo_opt_passes.")
        _check_signature(self)
        self.options = options_of(function, skip=kind != "pipeline")


def _check_signature(entry: Pass) -> None:
    kinds = [p.kind for p in inspect.signature(entry.function).parameters.values()]
    where = f"{entry.defined_at}: '{entry.name}'"
    if {Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD}.intersection(kinds):
        raise UsageError(f"{where} must name each of its options; it cannot take * or **")
    if entry.kind != "pipeline" and kinds[:1] in ([], [Parameter.KEYWORD_ONLY]):
        raise UsageError(f"{where} must take the {entry.kind} as its first parameter")


def _check_name(name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(f'a pass needs a name such as "my-pass", not {name!r}')


def _register(name: str, kind: Kind, aliases: Sequence[str], **traits: bool) -> Callable[[F], F]:
    _check_name(name)

    def register(function: F) -> F:
        entry = Pass(name, kind, function, aliases, **traits)
        for spelling in (name, *aliases):
            _check_name(spelling)
            if f"--{spelling}" in FLAGS:
                raise UsageError(f"{entry.defined_at}: there is already a flag --{spelling}")
            claim(registry().passes, "pass", spelling, entry)
        return function

    return register


def register_pass(name: str, *, aliases: Sequence[str] = ()) -> Callable[[F], F]:
    """Registers a function of a `jaxlib.mlir.ir.Module`, called with its context active.

    Its further parameters are the pass's options. It may return False to say that it changed
    nothing, which saves verifying the module.
    """
    return _register(name, "module", aliases)


def register_graph_pass(
    name: str, *, aliases: Sequence[str] = (), edits_signature: bool = False, is_lossy: bool = False
) -> Callable[[F], F]:
    """Registers a function of a `Graph`. Its further parameters are the pass's options.

    The equivalence check follows what a pass that `edits_signature` does to the entry points. If
    one `is_lossy`, it changes values on purpose, and the check asks only that they stay similar.
    """
    return _register(name, "graph", aliases, edits_signature=edits_signature, is_lossy=is_lossy)


def define_pipeline(name: str, text: str, origin: str) -> None:
    """Registers a fixed pipeline that a settings file names."""
    _check_name(name)
    entry = Pass(name, "pipeline", lambda: text, ())
    entry.summary, entry.defined_at = text, origin
    claim(registry().passes, "pass", name, entry)


def register_pipeline(name: str) -> Callable[[F], F]:
    """Registers a function from options to the text of a pipeline."""
    return _register(name, "pipeline", ())
