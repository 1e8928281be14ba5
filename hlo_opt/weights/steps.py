"""Binding and externalising, as the first and the last step of a pipeline."""

from collections.abc import Callable, Sequence

from hlo_opt.pipeline.passes import Pass
from hlo_opt.pipeline.steps import Step
from hlo_opt.pipeline.syntax import Call
from hlo_opt.rewrite.graph import Graph
from hlo_opt.weights.binding import Binding
from hlo_opt.weights.externalizing import externalize
from hlo_opt.weights.settings import Weights


def around(steps: Sequence[Step], weights: Weights, binding: Binding | None) -> list[Step]:
    steps = list(steps)
    if binding:
        # MLIR never frees a constant. After this native pass, only the folded ones reach it.
        place = int(bool(steps) and steps[0].name == "safe-cse")
        steps.insert(place, _step("bind-weights", binding))
    if weights.externalize_weights:
        steps.append(_step("externalize-weights", lambda g: externalize(g, weights.are_parameters)))
    return steps


def _step(name: str, edit: Callable[[Graph], None]) -> Step:
    def run(graph: Graph) -> None:
        edit(graph)

    return Step(Call(name), Pass(name, "graph", run, edits_signature=True))
