"""Compares a program with the outputs that the user saved from a framework."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from jaxlib.mlir import ir

from hlo_opt.check.engines import Edit, Side
from hlo_opt.check.interface import member
from hlo_opt.check.prepare import Prepared, set_results
from hlo_opt.check.settings import SAVED, Settings
from hlo_opt.check.trial import Trial
from hlo_opt.check.user_inputs import fit
from hlo_opt.check.verdict import Finding
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import Value
from hlo_opt.ir.constants import Array
from hlo_opt.ir.symbols import symbol_tables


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
    trial = Trial(name, side, SavedOutputs(program, arrays), settings)
    finding = trial.run(islice(trial.draws(inputs), 1))
    if difference := finding.difference:
        finding.difference = replace(difference, result=numbers[difference.result])
    closeness = {numbers[i]: seen for i, seen in finding.closeness.items()}
    return replace(finding, blank=[numbers[i] for i in finding.blank], closeness=closeness)


def keep_results(module: ir.Module, numbers: Sequence[int]) -> None:
    """Makes `main` give only these of its tensors."""
    main = next(symbol_tables(module))["main"]
    *_, end = main.regions[0].blocks[0]
    with ir.InsertionPoint(end):
        tensors = [tensor for value in end.operands for tensor in _tensors(value)]
    set_results(main, [tensors[i] for i in numbers])


def _tensors(value: Value) -> list[Value]:
    if isinstance(value.type, ir.TupleType):
        places = range(value.type.num_types)
        return [tensor for place in places for tensor in _tensors(member(value, place))]
    return [value] if isinstance(value.type, ir.ShapedType) else []
