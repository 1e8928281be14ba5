"""Turns the text of a pipeline into steps that are known to be runnable."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hlo_opt.ir.bindings import new_context
from hlo_opt.pipeline import native
from hlo_opt.pipeline.options import REQUIRED
from hlo_opt.pipeline.passes import Pass
from hlo_opt.pipeline.plugins import guarded, load_installed
from hlo_opt.pipeline.syntax import Call, parse, split, split_options
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError, suggest


@dataclass(frozen=True)
class Step:
    call: Call
    definition: Pass | None = None
    arguments: dict[str, Any] = field(default_factory=dict)
    native: str = ""
    """For one of jaxlib's passes, which has no `definition`: its text, with its anchors."""

    @property
    def name(self) -> str:
        """As `--list-passes` shows it, even if the pipeline used an alias."""
        return (self.definition or self.call).name

    @property
    def places(self) -> list[Any]:
        """The options that name ops or values."""
        if not self.arguments:
            return []
        from hlo_opt.pipeline.places import Place  # Native passes need none of it.

        lists = (x if isinstance(x, list) else [x] for x in self.arguments.values())
        return [item for items in lists for item in items if isinstance(item, Place)]

    @property
    def is_lossy(self) -> bool:
        return self.definition is not None and self.definition.is_lossy


def edits_signature(steps: Iterable[Step]) -> bool:
    return any(step.definition and step.definition.edits_signature for step in steps)


def resolve(pipeline: str, defaults: Mapping[str, str] | None = None) -> list[Step]:
    """The passes that a pipeline runs, with named pipelines expanded. Raises UsageError.

    `defaults` are the values of options, by name, for every pass that has them.
    """
    calls = parse(pipeline)
    if not calls:
        return []
    load_installed()
    with new_context():
        return _resolve(calls, defaults or {}, ())


def _resolve(
    calls: Iterable[Call], defaults: Mapping[str, str], within: tuple[str, ...]
) -> list[Step]:
    steps = []
    for call in calls:
        definition = registry().passes.get(call.name)
        if definition is None:
            if not native.exists(call.name):
                known = [*registry().passes, *native.NATIVE_PASSES]
                hint = mistaken_for_pass(call.name) or suggest(call.name, known)
                raise UsageError(f"unknown pass '{call.name}'{hint or '; see --list-passes'}")
            steps.append(Step(call, native=native.anchored(call)))
        elif "builtin.module" in call.anchors:
            raise UsageError(f"'{call.name}' runs on the whole input, not in a nested module")
        elif definition.kind != "pipeline":
            steps.append(Step(call, definition, _arguments(definition, call, defaults)))
        elif call.name in within:
            raise UsageError(f"pipeline '{call.name}' contains itself")
        else:
            with guarded(f"pipeline '{call.name}' failed"):
                text = definition.function(**_arguments(definition, call, defaults))
            if not isinstance(text, str):
                raise UsageError(f"pipeline '{call.name}' returned {text!r}, not a pipeline's text")
            steps += _resolve(parse(text), defaults, (*within, call.name))
    return steps


def mistaken_for_pass(name: str, beside: Iterable[str] = ()) -> str:
    """The end of a message, if the name is a rule, or an option of a pass (best, one `beside`)."""
    for owner in (
        *beside,
        *sorted(registry().passes, key=lambda known: registry().passes[known].kind != "pipeline"),
    ):
        if owner in registry().passes and name in registry().passes[owner].options:
            return f"; it is an option of a pass, as in --pipeline='{owner}{{{name}=...}}'"
    if name in registry().rules:
        group = registry().rules[name].joins
        return "; it is a rule" + f", which the pass {group} runs" * (group in registry().passes)
    return ""


def _arguments(definition: Pass, call: Call, defaults: Mapping[str, str]) -> dict[str, Any]:
    options = definition.options
    arguments: dict[str, Any] = {}
    given = split_options(call.options)
    for name, text in given:
        for item in split(text or "", ",")[1:]:
            if "=" in item and (other := item.partition("=")[0]) in options:
                raise UsageError(f"put a space, not a comma, between options {name} and {other}")
    unset = options.keys() - {name for name, _ in given}
    # A default written as text, such as a target's name, is read as if the user had given it.
    own = {
        n: o.default for n, o in options.items() if isinstance(o.default, str) and o.type is not str
    }
    for name, text in [*given, *((n, t) for n, t in {**own, **defaults}.items() if n in unset)]:
        if name not in options:
            hint = suggest(name, options) or f"; it has {', '.join(options) or 'none'}"
            raise UsageError(f"'{call.name}' has no option '{name}'{hint}")
        option = options[name]
        try:
            value = option.parse(text)
        except ValueError as error:
            raise UsageError(f"option '{name}' of '{call.name}' {error}") from None
        earlier = arguments.get(option.parameter) if option.is_list else None
        arguments[option.parameter] = earlier + value if earlier else value
    for name, option in options.items():
        if option.default is REQUIRED and option.parameter not in arguments:
            raise UsageError(f"'{call.name}' needs the option {name}=<{option.type_name}>")
    return arguments
