"""Compares a program with the outputs that the user saved from a framework."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from hlo_opt.check.engines import Side
from hlo_opt.check.interface import function_named, tensors_of
from hlo_opt.check.prepare import Edit, Prepared
from hlo_opt.check.settings import SAVED, Settings
from hlo_opt.check.similarity import trial_of
from hlo_opt.check.user_inputs import fit
from hlo_opt.check.verdict import Finding
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.constants import Array
from hlo_opt.rewrite.graph import Graph


@dataclass
class SavedOutputs:
    """A side of a trial that gives the same arrays whatever its inputs."""

    program: Prepared
    arrays: list[Array]
    side: str = "after"
    engine: str = SAVED

    def compile(self) -> None:
        """There is nothing to compile."""

    def run(self, inputs: Sequence[Array]) -> list[Array]:
        return self.arrays

    def variant(self, name: str, edit: Edit) -> None:
        """Arrays cannot be edited as a program can."""


def compare_with_saved(
    name: str, side: Side, inputs: dict[int, Array], outputs: dict[int, Array], settings: Settings
) -> Finding:
    """`side` gives just the results that `outputs` has, in the order of their numbers."""
    program, numbers, origin = side.program, sorted(outputs), settings.expected.origin
    if program.stand_ins:
        target = min(program.stand_ins)
        raise CannotCheck(f"no engine knows custom call @{target}, so {origin} cannot be matched")
    pairs = zip(numbers, program.results, strict=True)
    arrays = [fit(outputs[i], type, f"result {i} of {origin}", "result") for i, type in pairs]
    trial = trial_of(name, side, SavedOutputs(program, arrays), settings)
    finding = trial.run(islice(trial.draws(inputs), 1))
    if difference := finding.difference:
        finding.difference = replace(difference, result=numbers[difference.result])
    closeness = {numbers[i]: seen for i, seen in finding.closeness.items()}
    return replace(finding, blank=[numbers[i] for i in finding.blank], closeness=closeness)


def keep_results(graph: Graph, numbers: Sequence[int]) -> None:
    """Makes `main` give only these of its tensors."""
    main = function_named(graph, "main")
    tensors = list(tensors_of(main.body.results))
    graph.set_results(main, [tensors[i] for i in numbers])
