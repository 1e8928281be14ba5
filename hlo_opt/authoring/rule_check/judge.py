"""Compares a small program with its rewritten form. All of this runs in the worker."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.authoring.rule_check import values
from hlo_opt.check import interface, plain
from hlo_opt.check.analysis import analyse
from hlo_opt.check.engines import Executable
from hlo_opt.check.inputs import Draw
from hlo_opt.check.prepare import TESTED, Prepared
from hlo_opt.check.settings import Settings
from hlo_opt.check.trial import Trial
from hlo_opt.check.verdict import Difference
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import hlo, new_context, run_native, walk
from hlo_opt.ir.constants import Array, from_attribute, to_attribute
from hlo_opt.ir.types import type_from_mlir
from hlo_opt.rewrite.rule import FastMath

_LOWERING = (
    "func.func(chlo-legalize-to-stablehlo,stablehlo-legalize-deprecated-ops{fail-on-unused=false})"
)


@cache
def _context() -> ir.Context:
    with new_context() as context:
        return context


class _Interpreted(Executable):
    """Skips the contexts and messages that cost far more than running so small a program."""

    def __init__(self, side: str, text: str) -> None:
        self.side, self.engine = side, "interpreter"
        self.module = module = ir.Module.parse(text)
        function = module.body.operations[0].operation
        function.attributes["sym_name"] = ir.StringAttr.get(TESTED)
        plain.inline_constants(module)
        run_native(module, _LOWERING)
        for op in walk(module):
            plain.restate(op)
        arguments, results = interface.wrap(module, function)
        self.program = Prepared(b"", arguments, results, analyse(module), frozenset())
        self._dtypes = [
            interface.carrier(arguments[i].dtype)[0] for i in interface.places(arguments)
        ]

    def compile(self) -> None:
        pass

    def run(self, inputs: Sequence[Array]) -> list[Array]:
        packed = interface.pack(inputs, self.program.arguments)
        try:
            results = hlo.eval_module(self.module, list(map(to_attribute, packed, self._dtypes)))
        except ValueError as error:
            raise CannotCheck(str(error)) from None
        arrays = (from_attribute(result, type_from_mlir(result.type)) for result in results)
        return interface.unpack(arrays, self.program.results)


def judge(before: str, after: str, granted: FastMath, seed: int, rounds: int) -> Difference | None:
    if granted & values.REORDERING:  # One order may meet an infinity where another does not.
        granted |= FastMath.NNAN | FastMath.NINF
    with _context(), ir.Location.unknown():
        sides = _Interpreted("before", before), _Interpreted("after", after)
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
