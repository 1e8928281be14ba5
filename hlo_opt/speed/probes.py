"""One op as a program of its own, on which its forms are checked and timed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import ml_dtypes
import numpy as np

from hlo_opt.check.worker import CannotCheck, Refused, TimedOut
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.types import Type
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.pipeline.steps import Step, resolve
from hlo_opt.rewrite.node import Node, region
from hlo_opt.rewrite.writeback import to_module
from hlo_opt.speed.dry_runs import deciding, dry_run
from hlo_opt.speed.stopwatch import Stopwatch
from hlo_opt.targets.preferences import AS_IS, Choice

SECONDS_A_FORM = 0.04
ROUNDINGS = 4
"""By how many roundings of the largest result two forms may differ."""
SUMMING = 256 * 2.0**-23
"""And by what share of it, since they add in different orders."""


class Probe(NamedTuple):
    key: str
    candidates: Sequence[str]
    guess: str
    bytecode: bytes
    arguments: Sequence[Type]

    @staticmethod
    def of(choice: Choice) -> "Probe":
        """Constants stay what they are, and the other operands become arguments."""
        op = choice.op
        types = [x.type for x in op.operands if x.value is None]

        def main(*arguments: Node) -> list[Node]:
            given = iter(arguments)
            new = op.rebuild(
                [next(given) if x.value is None else x.rebuild([]) for x in op.operands]
            )
            # In a model an elementwise op follows, and a compiler fuses a form's last view into it.
            return [result + result for result in new.results]

        body = region(types, main)
        body.nodes[-1].op = "func.return"
        bytecode = to_bytecode(to_module(body))
        return Probe(choice.key, choice.candidates, choice.guess, bytecode, types)

    def written(self, form: str, step: Step, others: Callable[[Choice], str]) -> bytes:
        """The op in one form. `others` chooses for the ops that this makes."""
        forced = deciding(step, lambda c: form if c.key == self.key else others(c))
        expand = resolve(f"expand{{target={step.arguments['target']}}}")
        return dry_run(self.bytecode, [forced, *expand])

    def measure(
        self, step: Step, others: Callable[[Choice], str], stopwatch: Stopwatch
    ) -> dict[str, float | str]:
        """For each form, its seconds, or why it has none. Raises TimedOut."""
        random = np.random.default_rng(0)
        inputs = [_random(type, random) for type in self.arguments]
        failed: dict[str, str] = {}
        loaded: list[str] = []
        wanted: list[Array] = []
        stopwatch.clear()
        pending = [AS_IS, *self.candidates]
        while pending:
            form = pending.pop(0)
            try:
                stopwatch.add(self.written(form, step, others))
                results = stopwatch.results(inputs)
                wanted = wanted or results
                if not all(map(_is_close, results, wanted)):
                    raise CannotCheck("its values differ")
                loaded.append(form)
            except (CannotCheck, HloError) as error:
                if isinstance(error, TimedOut) and stopwatch.is_late:
                    raise
                failed[form] = str(error)
                if form == AS_IS:  # Nothing tells which values are right.
                    return dict(failed)
                if not isinstance(
                    error, Refused | HloError
                ):  # The worker may have lost the others.
                    stopwatch.clear()
                    pending, loaded = [*loaded, *pending], []
        timings = stopwatch.race([inputs] * len(loaded), SECONDS_A_FORM * len(loaded))
        return {form: t.seconds for form, t in zip(loaded, timings, strict=True)} | failed


def _random(type: Type, random: np.random.Generator) -> Array:
    values = random.standard_normal(type.shape, np.float32)
    return np.asarray(values if type.dtype.is_float else abs(2 * values)).astype(type.dtype.numpy)


def _is_close(result: Array, wanted: Array) -> bool:
    if result.shape != wanted.shape or wanted.dtype.kind in "biu":
        return np.array_equal(result, wanted)
    share = ROUNDINGS * float(ml_dtypes.finfo(wanted.dtype).eps) + SUMMING  # type: ignore[no-untyped-call]
    result, wanted = result.astype(np.complex128), wanted.astype(np.complex128)
    largest = abs(wanted[np.isfinite(wanted)]).max(initial=0)
    return np.allclose(result, wanted, rtol=0, atol=share * largest, equal_nan=True)
