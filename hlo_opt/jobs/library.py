"""`hlo_opt.optimize`: the tool as one call from Python."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from jaxlib.mlir import ir

from hlo_opt.check.settings import Settings
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import Diagnostic, HloError
from hlo_opt.ir.emitting import INPUT_SUFFIXES, Emission
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import PrintOptions, to_bytecode, to_text
from hlo_opt.jobs.job import Job, JobRun
from hlo_opt.jobs.options import parse_engines, parse_fast_math, resolve_steps
from hlo_opt.jobs.report import Message, Report
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.rule import FastMath
from hlo_opt.speed.settings import BUDGET, Measuring
from hlo_opt.support import limits
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError

_NO_TIMEOUT = 1e6
"""Seconds."""


class Lowered(Protocol):
    """What `jax.jit(f).lower(...)` returns."""

    def compiler_ir(self, dialect: str, /) -> Any: ...


class Exported(Protocol):
    """What `jax.export` returns."""

    @property
    def mlir_module_serialized(self) -> bytes: ...


Program = str | bytes | os.PathLike[str] | ir.Module | Lowered | Exported


@dataclass(frozen=True)
class Result:
    """The program that `optimize` made, and its report."""

    bytecode: bytes
    report: Report
    _locations: bool

    @cached_property
    def text(self) -> str:
        """The program as the command line would print it."""
        with new_context(allow_unregistered=True):
            module = ir.Module.parse(self.bytecode)
            return to_text(module, PrintOptions(locations=self._locations)).decode()

    def module(self, context: ir.Context | None = None) -> ir.Module:
        """The program as a new module, in the given context or in one of its own."""
        if context is not None:
            return ir.Module.parse(self.bytecode, context)
        with new_context(allow_unregistered=True):
            return ir.Module.parse(self.bytecode)

    def __repr__(self) -> str:
        return f"<hlo_opt.Result of {self.report.input}>"


class OptimizeError(HloError):
    """The input is bad, or a pass failed. `report` has the diagnostics, with their lines."""

    def __init__(self, report: Report, diagnostics: list[Diagnostic]) -> None:
        super().__init__(*diagnostics)
        self.report = report

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.report, self.diagnostics)

    def __str__(self) -> str:
        errors = [m for m in self.report.diagnostics if m.severity == "error"]
        return "\n".join(
            ":".join(str(part) for part in (self.report.input, m.line, m.column) if part)
            + f": {m.text}"
            for m in errors or self.report.diagnostics
        )


class ResultsDiffer(OptimizeError):
    """A check found a difference."""


class NotChecked(OptimizeError):
    """A check was asked for, and could not be made."""


def optimize(
    program: Program,
    pipeline: str = "optimize",
    *,
    fast_math: bool | str = False,
    input_shape: str | int = "",
    check_equivalence: bool = False,
    check_firings: bool = False,
    engine: str = "auto",
    isolate: bool = False,
    benchmark: bool = False,
    max_slowdown: float | None = None,
    tune: bool = False,
    tune_budget: float = BUDGET,
    tune_cache: str | os.PathLike[str] | None = None,
) -> Result:
    """Runs a pipeline on a copy of `program`.

    That is a `str` of MLIR text, the bytes of a file, a `pathlib.Path`, an `ir.Module`, or what
    `jax.jit(f).lower(...)` or `jax.export` returns. The options are the command line's. With
    `isolate`, the work is done in a new process, so that a crash of jaxlib is an OptimizeError.
    Raises UsageError for a bad pipeline or option, and OptimizeError for anything else.
    """
    shapes, engines = InputShapes.parse([str(input_shape)]), parse_engines(engine)
    flags = parse_fast_math(fast_math if isinstance(fast_math, str) else "all" * fast_math)
    running = Settings(engines, input_shape=shapes, fast_math=flags)
    checking = running if check_equivalence else None
    cache = None if tune_cache is None else Path(tune_cache)
    measuring = Measuring(benchmark, max_slowdown, tune, tune_budget, cache)
    firing_checks = Settings(input_shape=shapes) if check_firings else None
    request = _Request(pipeline, shapes, flags, checking, firing_checks, measuring, running)
    job, report = request.job(), Report(_name(program))
    with _reporting(report, []):
        source = _source(program, report.input)
    return _run_isolated(request, source) if isolate else _run(job, source)


@dataclass(frozen=True)
class _Request:
    """A picklable description of a job, which can be sent to another process."""

    pipeline: str
    shapes: InputShapes
    flags: FastMath
    checking: Settings | None
    firing_checks: Settings | None
    measuring: Measuring
    running: Settings

    def job(self) -> Job:
        measuring = self.measuring if self.measuring.tune or self.measuring.compares else None
        steps = resolve_steps([self.pipeline], self.shapes, not (self.checking or measuring))
        job = Job(steps, self.flags, checking=self.checking, measures=True)
        return replace(
            job, firing_checks=self.firing_checks, measuring=measuring, running=self.running
        )


def _run(job: Job, source: Source) -> Result:
    report, said = Report(source.name), list[Diagnostic]()
    with ExitStack() as stack, _reporting(report, said):
        if job.checking or job.firing_checks:
            from hlo_opt.check.worker import Worker  # Most runs need none of it.

            # Use a private worker: another thread may be checking, and no process may stay.
            job = replace(job, worker=stack.enter_context(Worker()))
        run = JobRun(job, source, report, said.append)
        bytecode = run.execute(Emission("bytecode"))
    report.exit_code = run.exit_code
    if run.exit_code:
        raise {3: ResultsDiffer, 4: NotChecked}.get(run.exit_code, OptimizeError)(report, said)
    return Result(bytecode, report, run.printing.locations)


def _run_isolated(request: _Request, source: Source) -> Result:
    """Runs the job in a new interpreter, as forking is unsafe once the caller has run XLA."""
    from hlo_opt.check.worker import CannotCheck, Worker

    load_installed()
    with Worker() as worker, _reporting(Report(source.name), []):
        try:
            outcome = worker.call(_NO_TIMEOUT, _serve, request, source, list(registry().rules))
        except CannotCheck as error:
            raise HloError(f"the process that worked on this input failed: {error}") from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _serve(request: _Request, source: Source, rules: list[str]) -> Result | Exception:
    """Runs in the child. `rules` are the names that are registered in the caller."""
    limits.enable()
    load_installed()
    why = "isolate=True sees only installed plug-ins"
    if missing := [name for name in rules if name not in registry().rules]:
        return UsageError(f"{why}, and rule '{missing[0]}' is in none")
    try:
        job = request.job()
    except UsageError as error:  # It resolved in the caller, so a plug-in is missing here.
        return UsageError(f"{why}: {error}")
    try:
        return _run(job, source)
    except (UsageError, OptimizeError) as error:
        return error


@contextmanager
def _reporting(report: Report, said: list[Diagnostic]) -> Iterator[None]:
    """Turns any exception but a UsageError into an OptimizeError."""
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        report.exit_code = 1
        report.diagnostics.append(Message("error", problem := _explain(error)))
        raise OptimizeError(report, [*said, Diagnostic("error", problem)]) from error


def _explain(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"cannot read this file: {error.strerror}"
    if isinstance(error, RecursionError):
        return "the program nests too deep for Python's limit; see sys.setrecursionlimit"
    return str(error) if isinstance(error, HloError) else f"{type(error).__name__}: {error}"


def _name(program: Any) -> str:
    return (
        os.fsdecode(program) if isinstance(program, os.PathLike) else f"<{type(program).__name__}>"
    )


def _is_path(text: str) -> bool:
    return "\n" not in text and (text.lower().endswith(INPUT_SUFFIXES) or os.path.exists(text))


def _source(program: Any, name: str) -> Source:
    if isinstance(program, os.PathLike):
        program = Path(name).read_bytes()
    elif isinstance(program, str) and _is_path(program):
        raise UsageError(f"a str is a program's text; for a file, give Path({program!r})")
    elif hasattr(program, "mlir_module_serialized"):
        program = program.mlir_module_serialized
    elif hasattr(program, "compiler_ir"):
        program = program.compiler_ir("stablehlo")

    if isinstance(program, ir.Module):
        program = to_bytecode(program)
    elif isinstance(program, str):
        program = program.encode(errors="surrogateescape")
    elif not isinstance(program, bytes | bytearray | memoryview):
        raise UsageError(f"cannot optimise a {type(program).__name__}; see help(hlo_opt.optimize)")
    return Source.of(name, bytes(program))
