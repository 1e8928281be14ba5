"""Compares a small program with its rewritten form. All of this runs in the worker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check import interface, plain
from hlo_opt.check.engines import Edit, interpreter
from hlo_opt.check.firings.numbers import REORDERING, numbers
from hlo_opt.check.inputs import Draw
from hlo_opt.check.prepare import Bound, Prepared, prepare, prepare_module
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.trial import Trial
from hlo_opt.check.verdict import Finding, Outcome
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import DYNAMIC, Type
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.rewrite.rule import FastMath

MAX_WORK = 40_000
"""The most element-operations for the interpreter. One without arguments runs only once."""
MAX_CONSTANT_WORK = 600_000
MAX_TENSOR_BYTES = 1 << 30
WORK_BUDGET = 4_000
"""For further rounds of inputs."""
SIZES = ((3, 2), (3, 0), (4, 0), (8, 0), (1, 0))
"""For dynamic dimensions: the size of the first, and how much larger each next one is."""

Text = str | bytes


@cache
def _context() -> ir.Context:
    with new_context() as context:
        return context


class _InProcess:
    """A `Side` without the contexts and messages that cost far more than so small a program."""

    def __init__(self, side: str, engine: str, module: ir.Module, program: Prepared) -> None:
        self.side, self.engine, self.module, self.program = side, engine, module, program
        if engine == "interpreter":
            self._main = interpreter.runner(module)
        else:
            self._main = import_module(f"hlo_opt.check.engines.{engine}").load(to_bytecode(module))

    def compile(self) -> None:
        pass

    def run(self, inputs: Sequence[Array]) -> list[Array]:
        try:
            results = self._main(interface.pack(inputs, self.program.arguments))
        except ValueError as error:
            raise CannotCheck(str(error)) from None
        return interface.unpack(results, self.program.results)

    def variant(self, name: str, edit: Edit) -> "_InProcess | None":
        copy = ir.Module.parse(to_bytecode(self.module))
        return _InProcess(name, self.engine, copy, self.program) if edit(copy) else None


def judge(
    before: Text, after: Text, engine: str, settings: Settings, rounds: int, is_plain: bool = True
) -> Finding | None:
    """None if they are too large for the interpreter, or hold an op that it lacks.

    A plain program has static, unquantised types, and no call of any kind.
    """
    if settings.fast_math & REORDERING:  # One order may meet an infinity where another does not.
        settings = replace(settings, fast_math=settings.fast_math | FastMath.NNAN | FastMath.NINF)
    with _context(), ir.Location.unknown():
        old, new = map(_prepared, (before, after)) if is_plain else _made_plain(before, after)
        profiles = old[1].profile, new[1].profile
        work = max(profile.work for profile in profiles)
        is_large = work > (MAX_WORK if old[1].arguments else MAX_CONSTANT_WORK)
        if engine == "interpreter" and (is_large or any(p.needs_xla for p in profiles)):
            return None
        if max(profile.largest for profile in profiles) > MAX_TENSOR_BYTES:
            raise CannotCheck(f"it holds a tensor of more than {MAX_TENSOR_BYTES >> 30} GiB")
        sides = _InProcess("before", engine, *old), _InProcess("after", engine, *new)
        trial = Trial("main", *sides, settings)
        rounds = min(rounds, WORK_BUDGET // (work + 1) + 1)
        finding = trial.run(_promised(_draws(trial, settings, rounds), settings.fast_math))
        if finding.outcome is Outcome.UNCHECKED:  # The whole check goes on to other inputs.
            trial = Trial("main", *sides, settings)
            finding = trial.run(_promised(trial.draws({}), settings.fast_math))
        return finding


def _prepared(text: Text) -> tuple[ir.Module, Prepared]:
    module = ir.Module.parse(text)
    plain.inline_constants(module)
    return module, prepare_module(module)


def _made_plain(*texts: Text) -> list[tuple[ir.Module, Prepared]]:
    """With the first sizes that the program before accepts."""
    before, after = (Program.of(ir.Module.parse(text)) for text in texts)
    errors = []
    for types, bind in _sizes(before.functions["main"]):
        try:
            old = prepare(before.bytecode, "main", types, bind)
        except Exception as error:  # Each of jaxlib's steps has its own kind.
            errors.append(error)
            continue
        new = prepare(after.bytecode, "main", types, bind)
        if old.results != new.results:
            raise CannotCheck(f"its results, {old.results}, become {new.results}")
        return [(ir.Module.parse(side.bytecode), side) for side in (old, new)]
    raise errors[0]


def _sizes(types: Sequence[Type]) -> Iterator[tuple[list[Type], Bound]]:
    """Static versions of the types, and values for the scalars that may be sizes too."""
    scalars = [i for i, type in enumerate(types) if type.dtype.is_signed and not type.rank]
    tried = []
    for size, step in SIZES:
        sized = [
            t.with_shape(size + step * d if n == DYNAMIC else n for d, n in enumerate(t.shape))
            if DYNAMIC in t.shape
            else t
            for t in types
        ]
        for guess in ((sized, []), (sized, [(i, size) for i in scalars])):
            if guess not in tried:
                tried.append(guess)
                yield guess


def _promised(draws: Iterator[Draw], granted: FastMath) -> Iterator[Draw]:
    """Those on which the flags let a rule rely. None is a model's, so all are far-fetched."""
    for draw in draws:
        overflows = draw.only_exact and granted & (FastMath.NNAN | FastMath.NINF)
        # A type without infinities has NaN in their place.
        has_nan = FastMath.NNAN in granted and not all((x == x).all() for x in draw.arrays)
        if not overflows and not has_nan:
            yield draw._replace(is_far_fetched=True)


def _draws(trial: Trial, settings: Settings, rounds: int) -> Iterator[Draw]:
    inputs = trial.inputs
    for _ in range(rounds if inputs.types else 0):
        # The numbers that constants are made of, so that arguments meet them.
        arrays = []
        for index, type in enumerate(inputs.types):
            pool = numbers(type.dtype, settings.fast_math)
            pool = pool[pool != 0] if index in inputs.divisors else pool
            if index in inputs.loop_bounds:  # A loop might never end.
                pool = np.arange(4).astype(pool.dtype)
            arrays.append(np.asarray(inputs.random.choice(pool, type.shape), pool.dtype))
        yield Draw("special values", arrays)
    yield from inputs.usual(rounds)
