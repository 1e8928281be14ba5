"""Runs a pipeline on programs, and compares each output on a compiler with its input's meaning."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from itertools import accumulate
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt import Array, HloError, InputShapes
from hlo_opt.check import user_inputs
from hlo_opt.check.compilers import Runnable
from hlo_opt.check.engines import Executable
from hlo_opt.check.explain import explain
from hlo_opt.check.prepare import Edit, Prepared, prepare
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.trial import Trial
from hlo_opt.check.verdict import BLANK, Outcome
from hlo_opt.check.worker import CannotCheck, Refused, Worker
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.source import Source
from hlo_opt.jobs.options import resolve_steps
from hlo_opt.pipeline.runner import Runner

AGREES, REFUSED, UNJUDGED = "agrees", "refused by hlo-opt", "compiles, but is not judged"
WRONG, FAILS = "wrong value", "fails on the compiler"
SIZES = InputShapes.parse(["3"])
SECONDS = 120
RUN_SECONDS = 10
"""The reducer may make a loop that never ends."""

_steps = cache(lambda pipeline, sizes: resolve_steps([pipeline], InputShapes.parse([sizes]), False))
_functions: dict[str, Runnable] = {}


class Result(NamedTuple):
    outcome: str
    detail: str = ""
    needed_sizes: bool = False
    """Whether it was refused until it was given the `--input-shape` that the message asks for."""


def _load(engine: str, texts: Sequence[str]) -> None:
    """In the worker. IREE takes all in one module, which saves nearly half of the time."""
    compiler = import_module(f"hlo_opt.check.engines.{engine}")
    _functions.clear()
    if len(texts) == 1:
        _functions["main_0"] = compiler.load(texts[0].encode())
    else:
        parts = (re.sub(r"@(\w+)", rf"@\1_{i}", text) for i, text in enumerate(texts))
        _functions.update(compiler.load_all("".join(parts).encode()))


def _run(number: int, inputs: Sequence[Array]) -> list[Array]:
    return list(_functions[f"main_{number}"](inputs))


@dataclass
class _Compiled:
    """One function of the module that the worker has loaded, as a side of a trial."""

    worker: Worker
    engine: str
    number: int
    program: Prepared
    side: str = "after"

    def compile(self) -> None:
        pass

    def run(self, inputs: Sequence[Array]) -> list[Array]:
        return self.worker.call(RUN_SECONDS, _run, self.number, inputs)

    def variant(self, name: str, edit: Edit) -> None:
        return None


@dataclass
class Judge:
    """The reference and the compiler each have a process, since either may crash."""

    engine: str
    reference: Worker = field(default_factory=Worker)
    compiler: Worker = field(default_factory=Worker)

    def close(self) -> None:
        self.reference.close()
        self.compiler.close()

    def results(self, texts: Sequence[str], pipeline: str) -> list[Result]:
        outputs, results, sized = {}, {}, set()
        for number, text in enumerate(texts):
            try:
                try:
                    outputs[number] = _transform(text, pipeline, "")
                except HloError as error:
                    if "--input-shape" not in str(error) or "?" not in text:
                        raise
                    outputs[number] = _transform(text, pipeline, str(SIZES))
                    sized.add(number)
            except HloError as error:
                is_refusal = "does not take" in str(error)
                results[number] = Result(REFUSED if is_refusal else FAILS, str(error))
        for batch in [[*outputs]] if self.engine == "iree" else [[n] for n in outputs]:
            results.update(self._run(batch, texts, outputs))
        return [results[n]._replace(needed_sizes=n in sized) for n in range(len(texts))]

    def _run(
        self, batch: list[int], texts: Sequence[str], outputs: dict[int, str]
    ) -> Iterator[tuple[int, Result]]:
        """A batch that fails is split, at the program that the compiler names if it names one."""
        if not batch:
            return
        try:
            self.compiler.call(SECONDS, _load, self.engine, [outputs[n] for n in batch])
        except CannotCheck as error:
            if len(batch) == 1:
                yield batch[0], Result(FAILS, str(error))
                return
            part = batch[: len(batch) // 2]
            if isinstance(error, Refused) and error.position:
                ends = list(accumulate(outputs[n].count("\n") for n in batch))
                part = batch[bisect_left(ends, error.position.line) :][:1] or part
            yield from self._run(part, texts, outputs)
            yield from self._run([n for n in batch if n not in part], texts, outputs)
            return
        for place, number in enumerate(batch):
            yield number, self._compare(texts[number], place)
            if not self.compiler.is_running:
                yield from self._run(batch[place + 1 :], texts, outputs)
                return

    def _compare(self, text: str, place: int) -> Result:
        with new_context():
            program = Program.of(ir.Module.parse(text))
            lines = user_inputs.from_comments(Source.of("-", text.encode()))
        settings = Settings(given=replace(lines, only=True))
        try:
            types = SIZES.apply(program.functions["main"])
            old = self.reference.call(SECONDS, prepare, program.bytecode, "main", types)
            engine = "xla" if old.profile.needs_xla else "interpreter"
            trial = Trial(
                "main",
                Executable(self.reference, "before", engine, old, RUN_SECONDS),
                _Compiled(self.compiler, self.engine, place, old),
                settings,
            )
            finding = trial.run(trial.draws(settings.given.of("main", ["main"])))
        except CannotCheck as error:
            return Result(FAILS if "the program after" in str(error) else UNJUDGED, str(error))
        if finding.outcome is Outcome.DIFFER:
            return Result(WRONG, next(explain(finding)).message)
        # A result that is zero whatever the input shows nothing of a model, but was compared.
        is_compared = finding.outcome is Outcome.AGREE or BLANK in finding.reason
        return Result(AGREES) if is_compared else Result(UNJUDGED, finding.reason)


def _transform(text: str, pipeline: str, sizes: str) -> str:
    """The output's functions, without a module around them."""
    with new_context(), listening(lambda diagnostic: None):
        module = ir.Module.parse(text)
        Runner(module).run(_steps(pipeline, sizes))
        return "".join(f"{op}\n" for op in module.body)
