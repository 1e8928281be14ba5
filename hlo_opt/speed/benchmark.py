"""Times each entry point of a program before and after, on one compiler."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from hlo_opt.check.engines import COMPILE_TIME
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.inputs import Inputs
from hlo_opt.check.interface import pack
from hlo_opt.check.prepare import as_written, prepare
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.sizes import Sizes
from hlo_opt.check.worker import CannotCheck, Refused, Worker
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.pipeline.steps import Step
from hlo_opt.speed.dry_runs import dry_run
from hlo_opt.speed.stopwatch import Stopwatch, Timing

SECONDS = 3.0
"""How long the two programs run in turns."""


class Side(NamedTuple):
    compile_seconds: float
    run: Timing
    is_legalized: bool
    """Whether the compiler refused the program, and got it legalised instead."""

    def to_json(self) -> dict[str, Any]:
        return {
            "compile_seconds": self.compile_seconds,
            "run_seconds": self.run.seconds,
            "median_seconds": self.run.median,
            "spread": self.run.spread,
            "runs": self.run.runs,
            "legalized": self.is_legalized,
        }


class Entry(NamedTuple):
    """A program, with the passes that it may go through if the compiler refuses it."""

    program: Program
    legalizing: Sequence[Step] = ()


def compare(
    name: str,
    entries: Sequence[Entry],
    settings: Settings,
    stopwatch: Stopwatch,
    seconds: float = SECONDS,
) -> list[Side]:
    """Times one function of each program, on the inputs and at the sizes of the first."""
    if not all(name in entry.program.functions for entry in entries):
        raise CannotCheck("it is no longer an entry point")
    with Worker() as worker:
        checker = Checker(entries[0].program, settings, worker)
        sizes, first = next(checker.sized(name, entries[-1].program))
        draw = Inputs(first.arguments, first.profile, settings.seed, settings.fast_math)
        arrays = list((dict(enumerate(draw.model_like().arrays)) | checker.given(name)).values())
        del checker, draw

        def add(program: Program, bytecode: bytes) -> tuple[float, Sequence[Array]]:
            limit = stopwatch.limit(COMPILE_TIME)
            raw, takes_arrays = worker.call(limit, as_written, bytecode, name, sizes.bind)
            if takes_arrays:
                return stopwatch.add(raw), arrays
            types = sizes.of(program.functions[name])
            wrapped = worker.call(limit, prepare, bytecode, name, types, sizes.bind)
            return stopwatch.add(wrapped.bytecode), pack(arrays, wrapped.arguments)

        stopwatch.clear()
        added = []
        for program, legalizing in entries:
            _check_signature(name, entries[0].program, program, sizes)
            try:
                added.append((*add(program, program.bytecode), False))
            except Refused as refusal:
                legal = None
                with suppress(HloError):
                    legal = dry_run(program.bytecode, legalizing) if legalizing else None
                if legal is None:
                    raise refusal from None
                added.append((*add(program, legal), True))
    timings = stopwatch.race([inputs for _, inputs, _ in added], seconds)
    return [Side(took, run, legal) for (took, _, legal), run in zip(added, timings, strict=True)]


def _check_signature(name: str, first: Program, other: Program, sizes: Sizes) -> None:
    if len(first.functions[name]) != len(other.functions[name]) or (
        sizes.of(first.functions[name]) != sizes.of(other.functions[name])
    ):
        raise CannotCheck("its arguments have changed")
