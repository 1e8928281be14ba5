"""Lowerings of custom calls, and a call's configuration as Python values."""

import inspect
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NoReturn

from hlo_opt.ir.attributes import attribute_value
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.pattern import ANY, FAIL, Match, Variable, Wrapper
from hlo_opt.rewrite.rule import Decorator, Replacement, Rule, defined_at, lowering
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError

CUSTOM_CALL = "stablehlo.custom_call"
_HOLDERS = ("backend_config", "mhlo.backend_config", "mhlo.attributes")
_OF_THE_CALL = (*_HOLDERS, "mhlo.version", "sdy.sharding_rule", "result_layout", "xla_shape")
_OF_THE_OP = {
    "api_version", "call_target_name", "called_computations", "has_side_effect", "operand_layouts",
    "output_operand_aliases", "result_layouts", "result_tilings",
}  # fmt: skip


class CustomCall:
    """A custom call, as its lowering sees it."""

    def __init__(self, node: Node) -> None:
        self.node, self.target = node, target_of(node)
        self.operands = node.operands
        self.types = [result.type for result in node.results]

    def fail(self, problem: str) -> NoReturn:
        raise HloError(f"@{self.target}: {problem}", at=self.node)

    @cached_property
    def config(self) -> Mapping[str, Any]:
        """The attributes on the op, and those in its dictionaries or JSON `backend_config`."""
        config: dict[str, Any] = {}
        for name, value in self._entries():
            if config.setdefault(name, value) != value:
                self.fail(f"{name} is given twice, as {config[name]} and as {value}")
        return config

    @cached_property
    def settings(self) -> list[tuple[str, Any]]:
        """What the emitter chose: `config` with its repeats, less what any call may have.

        A `backend_config` that is neither blank, a dictionary nor JSON is here under that name.
        """
        return [
            (name, value)
            for name, value in self._entries()
            if name in _HOLDERS or name not in {*_OF_THE_OP, *self.node.annotations}
        ]

    def _entries(self) -> Iterator[tuple[str, Any]]:
        for name, attribute in {**self.node.attrs, **self.node.annotations}.items():
            value = attribute_value(attribute)
            if name not in _HOLDERS:
                yield name, value
            elif isinstance(value, dict):
                yield from value.items()
            elif isinstance(value, str) and value.lstrip().startswith("{"):
                try:
                    yield from json.loads(value).items()
                except ValueError as error:
                    self.fail(f"{name} is not valid JSON: {error}")
            elif str(value).strip():
                yield name, value


class _AsCall(Wrapper):
    ops = frozenset({CUSTOM_CALL})

    def enter(self, value: Node, match: Match) -> Any:
        fits = value.op == CUSTOM_CALL and not value.traits & match.refused
        return CustomCall(value) if fits else FAIL


def target_of(node: Node) -> str:
    return str(node.attrs["call_target_name"])


def custom_call(
    *targets: str, pure: bool = False, consumes: Iterable[str] = (), **options: Any
) -> Decorator:
    """Defines the lowering of the custom calls named `targets`, as a function of a `CustomCall`.

    It sees every type. It is not used for a target that takes the call as it is, nor, if it
    is `pure`, for a call with `has_side_effect`.
    """

    def is_wanted(match: Match, settings: Mapping[str, Any]) -> bool:
        name, is_kept = target_of(match.root), settings.get("keep", lambda name: False)
        if pure and match.root.attrs.get("has_side_effect"):
            return False
        return any(fnmatchcase(name, target) for target in targets) and not is_kept(name)

    def define(function: Callable[..., Replacement]) -> Rule:
        if len(names := list(inspect.signature(function).parameters)) != 1:
            raise UsageError(f"{defined_at(function)}: a lowering takes one CustomCall")
        everything: dict[str, Any] = {"dynamic": True, "quantized": True, "opaque": True}
        pattern, consumed = _AsCall(Variable(ANY, names[0])), [*_OF_THE_CALL, *consumes]
        rule = lowering(pattern, consumes=consumed, **everything | options)(function)
        rule.when = is_wanted
        registry().lowerings.update(dict.fromkeys(targets, rule))
        return rule

    return define


def lower(graph: Graph, keep: Callable[[str], bool]) -> bool:
    """Lowers the calls whose target is not to be kept. A later definition overrides an earlier."""
    return graph.apply(dict.fromkeys(reversed(list(registry().lowerings.values()))), keep=keep)


def has_lowering(target: str) -> bool:
    return any(fnmatchcase(target, known) for known in registry().lowerings)
