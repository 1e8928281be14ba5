"""Compares a small program with its rewritten form. All of this runs in the worker."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.authoring.rule_check import values
from hlo_opt.check import interface, plain
from hlo_opt.check.engines import Edit, interpreter
from hlo_opt.check.inputs import Draw
from hlo_opt.check.prepare import Prepared, prepare_module
from hlo_opt.check.settings import Settings
from hlo_opt.check.trial import Trial
from hlo_opt.check.verdict import Difference
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.rewrite.rule import FastMath


@cache
def _context() -> ir.Context:
    with new_context() as context:
        return context


class _Interpreted:
    """A `Side` without the contexts and messages that cost far more than so small a program."""

    engine = "interpreter"

    def __init__(self, side: str, module: ir.Module, program: Prepared) -> None:
        self.side, self.module, self.program = side, module, program
        self._main = interpreter.runner(module)

    @staticmethod
    def of(side: str, text: str) -> "_Interpreted":
        module = ir.Module.parse(text)
        plain.inline_constants(module)
        return _Interpreted(side, module, prepare_module(module))

    def compile(self) -> None:
        pass

    def run(self, inputs: Sequence[Array]) -> list[Array]:
        try:
            results = self._main(interface.pack(inputs, self.program.arguments))
        except ValueError as error:
            raise CannotCheck(str(error)) from None
        return interface.unpack(results, self.program.results)

    def variant(self, name: str, edit: Edit) -> "_Interpreted | None":
        copy = ir.Module.parse(to_bytecode(self.module))
        return _Interpreted(name, copy, self.program) if edit(copy) else None


def judge(before: str, after: str, granted: FastMath, seed: int, rounds: int) -> Difference | None:
    if granted & values.REORDERING:  # One order may meet an infinity where another does not.
        granted |= FastMath.NNAN | FastMath.NINF
    with _context(), ir.Location.unknown():
        sides = _Interpreted.of("before", before), _Interpreted.of("after", after)
        trial = Trial("main", *sides, Settings(seed=seed, fast_math=granted))
        draws = (draw for draw in _draws(trial, granted, rounds) if _is_promised(draw, granted))
        return trial.run(draws).difference


def _is_promised(draw: Draw, granted: FastMath) -> bool:
    if draw.only_exact and granted & (FastMath.NNAN | FastMath.NINF):  # Extreme values overflow.
        return False
    # A type without infinities has NaN in their place.
    return FastMath.NNAN not in granted or all((x == x).all() for x in draw.arrays)


def _draws(trial: Trial, granted: FastMath, rounds: int) -> Iterator[Draw]:
    inputs = trial.inputs
    for _ in range(rounds if inputs.types else 0):
        # The numbers that constants are made of, so that arguments meet them.
        arrays = []
        for index, type in enumerate(inputs.types):
            pool = values.numbers(type.dtype, granted)
            pool = pool[pool != 0] if index in inputs.divisors else pool
            arrays.append(np.asarray(inputs.random.choice(pool, type.shape), pool.dtype))
        yield Draw("special values", arrays)
    yield from inputs.usual(rounds)
