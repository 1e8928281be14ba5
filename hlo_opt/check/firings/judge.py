"""Compares a small program with its rewritten form. All of this runs in the worker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib import import_module

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check import engine_workarounds, interface
from hlo_opt.check.compare import widen
from hlo_opt.check.engines import interpreter
from hlo_opt.check.factorisations import align, has_freedom
from hlo_opt.check.firings import draws
from hlo_opt.check.inputs import Draw
from hlo_opt.check.prepare import Bound, Edit, Prepared, prepare, prepare_module
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.trial import Trial
from hlo_opt.check.verdict import Finding, Outcome
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import new_context, walk
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import DYNAMIC, Type
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.rule import FastMath

MAX_WORK = 40_000
"""The interpreter's limit in element-operations. A program without arguments gets more."""
MAX_CONSTANT_WORK = 600_000
MAX_TENSOR_BYTES = 1 << 30
WORK_BUDGET = 8_000
"""The element-operations to spend on further rounds of inputs."""
SIZES = ((3, 2), (3, 0), (4, 0), (8, 0), (1, 0))
"""For dynamic dimensions: the size of the first, and how much larger each next one is."""

Text = str | bytes


@cache
def _context() -> ir.Context:
    with new_context(allow_unregistered=True) as context:
        return context


class _InProcess:
    """A `Side` that avoids new contexts and IPC, which would cost more than running the program."""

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
        edit(copy := Graph(ir.Module.parse(to_bytecode(self.module))))
        return _InProcess(name, self.engine, copy.module, self.program) if copy.changes else None


def judge(
    before: Text, after: Text, engine: str, settings: Settings, rounds: int, is_plain: bool = True
) -> Finding | None:
    """Compares two programs. None if they are too large for the interpreter, or it lacks an op.

    A plain program has static, unquantised types, and no call of any kind.
    """
    if settings.fast_math & draws.REORDERING:  # One order may overflow where another does not.
        settings = replace(settings, fast_math=settings.fast_math | FastMath.NNAN | FastMath.NINF)
    with _context(), ir.Location.unknown():
        old, new = map(_prepared, (before, after)) if is_plain else _made_static(before, after)
        profiles = old[1].profile, new[1].profile
        work = max(profile.work for profile in profiles)
        is_large = work > (MAX_WORK if old[1].arguments else MAX_CONSTANT_WORK)
        if engine == "interpreter" and (is_large or any(p.needs_xla for p in profiles)):
            return None
        if max(profile.largest for profile in profiles) > MAX_TENSOR_BYTES:
            raise CannotCheck(f"it holds a tensor of more than {MAX_TENSOR_BYTES >> 30} GiB")
        sides = _InProcess("before", engine, *old), _InProcess("after", engine, *new)
        return _compare(sides, settings, min(rounds, WORK_BUDGET // (work + 1) + 1))


def _compare(sides: Sequence[_InProcess], settings: Settings, rounds: int) -> Finding:
    """Every result must be informative, or else identical on both sides and not always NaN."""
    before, after = sides
    trial, flags = Trial("main", before, after, settings), settings.fast_math
    if any(map(_needs_ordinary_values, walk(before.module))):
        tried = list(draws.well_conditioned(trial.inputs))
    else:
        finding = trial.run(draws.allowed(draws.usual(trial.inputs, flags, rounds), flags))
        if finding.difference or not (finding.blank or finding.outcome):
            return finding
        trial = Trial("main", before, after, settings)  # Its own draws go further for such results.
        tried = list(draws.allowed(trial.draws({}), flags))
    finding = trial.run(iter(tried))
    if finding.difference or not (finding.blank or finding.outcome):
        return finding
    doubted = range(len(before.program.results)) if finding.outcome else finding.blank
    if _are_identical(sides, tried, doubted):
        return replace(finding, outcome=Outcome.AGREE, reason="", blank=[])
    reason = "a result was NaN, or too unstable to compare, on every input"
    return replace(finding, outcome=Outcome.UNCHECKED, reason=reason)


def _are_identical(
    sides: Sequence[_InProcess], tried: Iterable[Draw], among: Sequence[int]
) -> bool:
    """Whether these results are always the same on both sides, and not always NaN."""
    unseen = set(among)
    for draw in tried:
        before, after = (side.run(draw.arrays) for side in sides)
        for i in among:
            old, new = (widen(results[i]) for results in (before, after))
            if not np.array_equal(old, new, equal_nan=True):
                return False
            if not old.size or (old == old).any():
                unseen.discard(i)
    return not unseen


def _needs_ordinary_values(op: ir.Operation) -> bool:
    """A singular matrix or a NaN key gives unspecified results. Round numbers cancel in an FFT."""
    if op.name == "stablehlo.custom_call":
        target = ir.StringAttr(op.attributes["call_target_name"]).value
        return target.startswith(("lapack_", "ApproxTopK"))
    return op.name in ("stablehlo.cholesky", "stablehlo.triangular_solve", "stablehlo.fft")


def _prepared(text: Text) -> tuple[ir.Module, Prepared]:
    graph = Graph(module := ir.Module.parse(text))
    engine_workarounds.inline_constants(graph)
    return module, prepare_module(graph)


def _made_static(*texts: Text) -> list[tuple[ir.Module, Prepared]]:
    """Prepares both programs with the first sizes that the program before accepts."""
    before, after = (Program.of(ir.Module.parse(text)) for text in texts)
    errors, lowered = [], set(filter(has_freedom, before.custom_calls - after.custom_calls))
    for types, bind in _sizes(before.functions["main"]):
        try:
            old = prepare(before.bytecode, "main", types, bind, partial(align, targets=lowered))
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
