"""Preferences: other ways to write an op, and the cost model that chooses among them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from hlo_opt.ir.types import tensor
from hlo_opt.rewrite.firing import proposal
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.rule import Decorator, Replacement, Rule, rule
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError

GROUP = "choose-forms"
AS_IS = "as-is"
"""The choice to leave an op alone."""
LEAST_GAIN, LEAST_NANOSECONDS = 0.05, 10_000
"""A smaller predicted gain is within the model's error, and not worth a larger program."""

Stage = Literal["layout", "algorithm", "kernel"]
Terms = Callable[[Node], Mapping[str, float]]
Costs = Mapping[str, Mapping[str, float]]
"""For an op as it is and for each preference, the nanoseconds that a unit of each term takes."""


@dataclass(frozen=True)
class Preference:
    rule: Rule
    stage: Stage
    terms: Terms | None


def preference(pattern: Any, *, stage: Stage = "kernel", terms: Terms | None = None) -> Decorator:
    """Defines an exact rewrite that runs where a target prefers it, or `--tune` finds it faster.

    The stages run in the order layout, algorithm, kernel. The ops that an algorithm makes get a
    choice of their own, and those of a kernel are final. `terms` measures an op for the cost
    model, as in `{"elements": root.size}`.
    """

    if stage not in get_args(Stage):
        raise UsageError(f"unknown stage '{stage}'; choose from {', '.join(get_args(Stage))}")

    def define(function: Callable[..., Replacement]) -> Rule:
        made = rule(pattern, joins=GROUP)(function)
        registry().preferences[made.name] = Preference(made, stage, terms)
        return made

    return define


def preferences(stage: str) -> list[Preference]:
    found = (each for each in registry().preferences.values() if each.stage == stage)
    return sorted(found, key=lambda each: each.rule.rank)


class Choice(NamedTuple):
    """The ways in which one op can be written for a target."""

    op: Node
    candidates: Sequence[str]
    """The preferences that fit the op, whether or not the target lists them."""
    terms: Mapping[str, float]
    guess: str
    """What the target's file says: one of the candidates, or `AS_IS`."""
    nanoseconds: float
    """The predicted time of the guess; 0 if the target has no cost model for the op."""

    @property
    def key(self) -> str:
        """The same text for all the ops that take the same time."""
        op = self.op
        operands = [f"{'' if x.value is None else 'constant '}{_shape(x)}" for x in op.operands]
        bodies = [inner.op for region in op.regions for inner in region.ops]
        attrs = [f"{name}={_text(x)}" for name, x in sorted(op.attrs.items()) if x is not None]
        head = f"{op.op}({', '.join(operands)}) -> {', '.join(map(_shape, op.results))}"
        return " ".join([head, *bodies, *attrs]).replace("stablehlo.", "")


def _shape(x: Node) -> str:
    return tensor(x.shape, x.dtype).text.removeprefix("tensor<").removesuffix(">")


def _text(value: Any) -> str:
    return f"[{','.join(map(_text, value))}]" if isinstance(value, list | tuple) else str(value)


def fitting(
    op: Node, among: Sequence[Preference], takes: Callable[[Node], bool]
) -> list[Preference]:
    """The preferences that can rewrite an op into ops that the target `takes`."""

    def fits(rule: Rule) -> bool:
        proposals = (proposal(rule, match, {}) for match in rule.matches(op, {}))
        return any(values and all(map(takes, fresh)) for values, fresh in proposals)

    return [each for each in among if op.op in each.rule.roots and fits(each.rule)]


def predict(costs: Costs, name: str, terms: Mapping[str, float]) -> float:
    return sum(each * terms.get(term, 0) for term, each in costs[name].items())


def may_gain(op: Node, among: Sequence[Preference], costs: Costs) -> bool:
    """Most ops of a large program are too small for any form to pay, so none is built for them."""
    rivals = [each for each in among if any(each.rule.matches(op, {}))]
    if not all(costs.get(each.rule.name) for each in rivals):
        return True
    return choose(op, rivals, defaultdict(lambda: True), costs).guess != AS_IS


def choose(
    op: Node, fit: Sequence[Preference], prefers: Mapping[str, bool], costs: Costs
) -> Choice:
    """A preferred form without costs is always taken. Of the others, the cheapest may be."""
    terms = next((each.terms(op) for each in fit if each.terms), {})
    names, own = [each.rule.name for each in fit], op.op.removeprefix("stablehlo.")
    guess, time = AS_IS, predict(costs, own, terms) if own in costs else 0.0
    most = min(time * (1 - LEAST_GAIN), time - LEAST_NANOSECONDS)
    for name in (name for name in names if prefers[name]):
        if not costs.get(name):
            return Choice(op, names, terms, name, time)
        if (predicted := predict(costs, name, terms)) < most:
            guess, time, most = name, predicted, predicted
    return Choice(op, names, terms, guess, time)
