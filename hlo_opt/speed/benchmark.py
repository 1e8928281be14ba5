"""Times versions of a program's entry point beside each other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hlo_opt.check.compilers import Compiler
from hlo_opt.check.engines import COMPILE_TIME
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.inputs import Inputs
from hlo_opt.check.interface import pack
from hlo_opt.check.prepare import as_written, prepare
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.worker import CannotCheck, Refused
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
            "least_seconds": self.run.least,
            "spread": self.run.spread,
            "runs": self.run.runs,
            "legalized": self.is_legalized,
        }


class Race:
    """Versions of one function, on the inputs and at the sizes that suit `first` and `last`."""

    def __init__(
        self, name: str, first: Program, last: Program, settings: Settings, stopwatch: Stopwatch
    ) -> None:
        if name not in last.functions:
            raise CannotCheck("it is no longer an entry point")
        self.name, self.stopwatch = name, stopwatch
        checker = Checker(first, settings, stopwatch.helper)
        self._sizes, prepared = next(checker.sized(name, last))
        self._types = self._sizes.of(first.functions[name])
        inputs = Inputs(prepared.arguments, prepared.profile, settings.seed, settings.fast_math)
        self._arrays = [
            *(dict(enumerate(inputs.model_like().arrays)) | checker.given(name)).values()
        ]
        self._added: list[tuple[float, Sequence[Array], bool]] = []
        stopwatch.clear()

    def add(
        self, program: Program, legalizing: Sequence[Step] = (), compiler: Compiler | None = None
    ) -> None:
        """If the compiler refuses the program, it gets what the `legalizing` passes make of it."""
        types = program.functions[self.name]
        if len(types) != len(self._types) or self._sizes.of(types) != self._types:
            raise CannotCheck("its arguments have changed")
        try:
            self._added.append((*self._compile(program.bytecode, compiler), False))
        except Refused as refusal:
            if not legalizing:
                raise
            try:
                legal = dry_run(program.bytecode, legalizing)
            except HloError:
                raise refusal from None
            self._added.append((*self._compile(legal, compiler), True))

    def _compile(self, bytecode: bytes, compiler: Compiler | None) -> tuple[float, Sequence[Array]]:
        """The seconds that it took, and the inputs as that program takes them."""
        watch, bind = self.stopwatch, self._sizes.bind
        limit = watch.limit(COMPILE_TIME)
        raw, takes_arrays = watch.helper.call(limit, as_written, bytecode, self.name, bind)
        if takes_arrays:
            return watch.add(raw, compiler), self._arrays
        wrapped = watch.helper.call(limit, prepare, bytecode, self.name, self._types, bind)
        return watch.add(wrapped.bytecode, compiler), pack(self._arrays, wrapped.arguments)

    def run(self, seconds: float = SECONDS) -> list[Side]:
        runs = self.stopwatch.race([inputs for _, inputs, _ in self._added], seconds)
        return [
            Side(took, run, legal) for (took, _, legal), run in zip(self._added, runs, strict=True)
        ]
