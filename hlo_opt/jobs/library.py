"""`hlo_opt.optimize`: the tool as one call from Python."""

import io
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Protocol

from jaxlib.mlir import ir

from hlo_opt.check.settings import MIN_COSINE, Settings
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import Diagnostic, HloError, listening
from hlo_opt.ir.emitting import INPUT_SUFFIXES, Emission
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import PrintOptions, replacing, to_bytecode, to_text
from hlo_opt.jobs.job import Job, JobRun
from hlo_opt.jobs.options import parse_engines, parse_fast_math, resolve_steps
from hlo_opt.jobs.report import Message, Report
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.lineage import Lineage
from hlo_opt.rewrite.rule import FastMath
from hlo_opt.speed.settings import BUDGET, Measuring
from hlo_opt.support import limits
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError
from hlo_opt.weights.settings import Weights

if TYPE_CHECKING:
    import jax.export

    from hlo_opt.jobs.describing.description import Description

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
Checkpoint = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Result:
    """The program that `optimize` made, and its report."""

    bytecode: bytes
    report: Report
    _locations: bool
    _lineage: Lineage | None = None
    _export: Any = field(default=None, compare=False)
    """The `Exported` that was given, or its serialisation."""

    @cached_property
    def text(self) -> str:
        """The program as the command line would print it."""
        with new_context(allow_unregistered=True):
            module = ir.Module.parse(self.bytecode)
            return to_text(module, PrintOptions(locations=self._locations)).decode()

    @cached_property
    def parts(self) -> dict[str, str]:
        """For each part that `partition` made, by name, a module with that part as its `main`."""
        from hlo_opt.jobs.parts import parts_of  # Most runs need none of it.

        with _reporting(Report(self.report.input), []), new_context(allow_unregistered=True):
            return parts_of(ir.Module.parse(self.bytecode), PrintOptions(locations=self._locations))

    def module(self, context: ir.Context | None = None) -> ir.Module:
        """The program as a new module, in the given context or in one of its own."""
        if context is not None:
            return ir.Module.parse(self.bytecode, context)
        with new_context(allow_unregistered=True):
            return ir.Module.parse(self.bytecode)

    @cached_property
    def exported(self) -> "jax.export.Exported":
        """The `Exported` that was given, with this program in it."""
        if self._export is None:
            raise UsageError("only the result for a jax.export.Exported is one itself")
        from hlo_opt.jobs.exports import rebuilding, serialized  # They import JAX.

        def note(diagnostic: Diagnostic) -> None:
            self.report.diagnostics.append(Message(diagnostic.severity, diagnostic.message))

        given = self._export
        with _reporting(Report(self.report.input), []), new_context(True), listening(note):
            original = serialized.deserialized(given) if isinstance(given, bytes) else given
            return rebuilding.rebuilt(original, ir.Module.parse(self.bytecode), self._lineage)

    def call(self, /, *args: Any, **kwargs: Any) -> Any:
        """The same as `exported.call`."""
        return self.exported.call(*args, **kwargs)  # type: ignore[no-untyped-call]

    def serialize(self, vjp_order: int = 0) -> bytearray:
        """The same as `exported.serialize`."""
        return self.exported.serialize(vjp_order)

    def __reduce__(self) -> tuple[Any, ...]:
        export = self._export if isinstance(self._export, bytes) else None  # JAX's has no pickle.
        return Result, (self.bytecode, self.report, self._locations, self._lineage, export)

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
    describe: bool = False,
    bind_weights: Checkpoint | Sequence[Checkpoint] = (),
    weight_names: str | os.PathLike[str] | Mapping[str, str] | None = None,
    externalize_weights: str | os.PathLike[str] | None = None,
    min_cosine: float = MIN_COSINE,
    emit_parts: str | os.PathLike[str] | None = None,
) -> Result:
    """Runs a pipeline on a copy of `program`.

    That is a `str` of MLIR text, the bytes of a file, a `pathlib.Path`, an `ir.Module`, or what
    `jax.jit(f).lower(...)` or `jax.export` returns. The options are the command line's. With
    `isolate`, the work is done in a new process, so that a crash of jaxlib is an OptimizeError.
    Raises UsageError for a bad pipeline or option, and OptimizeError for anything else.
    """
    shapes, engines = InputShapes.parse([str(input_shape)]), parse_engines(engine)
    flags = parse_fast_math(fast_math if isinstance(fast_math, str) else "all" * fast_math)
    running = Settings(engines, input_shape=shapes, fast_math=flags, min_cosine=min_cosine)
    weights = _weights(bind_weights, weight_names, externalize_weights)
    checking = running if check_equivalence else None
    cache = None if tune_cache is None else Path(tune_cache)
    measuring = Measuring(benchmark, max_slowdown, tune, tune_budget, cache)
    firing_checks = Settings(input_shape=shapes) if check_firings else None
    request = _Request(
        pipeline, shapes, flags, checking, firing_checks, measuring, running, describe, weights
    )
    job, report = request.job(), Report(_name(program))
    with _reporting(report, []):
        source = _source(program, report.input)
    result = _run_isolated(request, source) if isolate else _run(job, source)
    if emit_parts is not None:
        from hlo_opt.jobs.parts import NO_PARTS, save_parts  # Most runs need none of it.

        if not result.parts:
            result.report.diagnostics.append(Message("warning", NO_PARTS))
        files = (
            program,
            cache,
            weights.weight_names,
            weights.externalize_weights,
            *weights.bind_weights,
        )
        with _reporting(report, []):
            spared = [Path(file) for file in files if isinstance(file, os.PathLike)]
            save_parts(result.parts, Path(emit_parts), spared)
    is_exported = hasattr(program, "mlir_module_serialized")
    return replace(result, _export=program if is_exported else source.export)


def describe(program: Program) -> "Description":
    """What `--describe` says of a program, which is any that `optimize` takes."""
    with _reporting(report := Report(_name(program)), []):
        source = _source(program, report.input)
    description = _run(Job([], describe=True), source, writes=False).report.description
    assert description is not None
    return description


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
    describe: bool
    weights: Weights

    def job(self) -> Job:
        measuring = self.measuring if self.measuring.tune or self.measuring.compares else None
        steps = resolve_steps([self.pipeline], self.shapes, not (self.checking or measuring))
        job = Job(steps, self.flags, checking=self.checking, measures=True, describe=self.describe)
        return replace(
            job,
            firing_checks=self.firing_checks,
            measuring=measuring,
            running=self.running,
            weights=self.weights,
        )


def _run(job: Job, source: Source, writes: bool = True) -> Result:
    report, said = Report(source.name), list[Diagnostic]()
    with ExitStack() as stack, _reporting(report, said):
        if job.checking or job.firing_checks:
            from hlo_opt.check.worker import Worker  # Most runs need none of it.

            # Use a private worker: another thread may be checking, and no process may stay.
            job = replace(job, worker=stack.enter_context(Worker()))
        run = JobRun(job, source, report, said.append)
        run.execute(Emission("bytecode") if writes else None, output := io.BytesIO())
        if (archive := job.weights.externalize_weights) and not run.exit_code:
            _save_weights(archive, run.rewriting.external)
    report.exit_code = run.exit_code
    if run.exit_code:
        raise {3: ResultsDiffer, 4: NotChecked}.get(run.exit_code, OptimizeError)(report, said)
    return Result(output.getvalue(), report, run.printing.locations, run.lineage)


def _weights(checkpoints: Any, names: Any, archive: Any) -> Weights:
    def path(given: Any) -> Any:
        return given if given is None or isinstance(given, Mapping) else Path(given)

    several = checkpoints if isinstance(checkpoints, list | tuple) else [checkpoints]
    return Weights([*map(path, several)], path(names), path(archive))


def _save_weights(path: Path, weights: Mapping[str, Array]) -> None:
    from hlo_opt.weights.archives import write_archive

    try:
        with TemporaryDirectory(prefix=".hlo-opt-", dir=path.parent) as folder:
            write_archive(held := Path(folder, path.name), weights)
            with held.open("rb") as file, replacing(path) as stream:
                shutil.copyfileobj(file, stream)
    except OSError as error:
        raise HloError(f"cannot write {path}: {error.strerror}") from None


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
