"""`hlo_opt.optimize`: the tool as one call from Python."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from jaxlib.mlir import ir

from hlo_opt.check.settings import Settings
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import Diagnostic, HloError, UsageError
from hlo_opt.ir.emitting import INPUT_SUFFIXES, Emission
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import PrintOptions, to_bytecode, to_text
from hlo_opt.jobs.job import Job, JobRun
from hlo_opt.jobs.options import parse_engines, parse_fast_math, resolve_steps
from hlo_opt.jobs.report import Message, Report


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
        with new_context():
            module = ir.Module.parse(self.bytecode)
            return to_text(module, PrintOptions(locations=self._locations)).decode()

    def module(self, context: ir.Context | None = None) -> ir.Module:
        """The program as a new module, in the given context or in one of its own."""
        if context is not None:
            return ir.Module.parse(self.bytecode, context)
        with new_context():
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
    """The equivalence check found a difference."""


class NotChecked(OptimizeError):
    """The equivalence check was asked for, and could not be made."""


def optimize(
    program: Program,
    pipeline: str = "optimize",
    *,
    fast_math: bool | str = False,
    input_shape: str | int = "",
    check_equivalence: bool = False,
    engine: str = "auto",
) -> Result:
    """Runs a pipeline on a copy of `program`.

    That is a `str` of MLIR text, the bytes of a file, a `pathlib.Path`, an `ir.Module`, or what
    `jax.jit(f).lower(...)` or `jax.export` returns. The options are the command line's.
    Raises UsageError for a bad pipeline or option, and OptimizeError for anything else.
    """
    shapes, engines = InputShapes.parse([str(input_shape)]), parse_engines(engine)
    flags = parse_fast_math(fast_math if isinstance(fast_math, str) else "all" * fast_math)
    steps = resolve_steps([pipeline], shapes, must_use=not check_equivalence)
    report, said = Report(_name(program)), list[Diagnostic]()
    with ExitStack() as stack:
        job = Job(steps, flags, measures=True)
        if check_equivalence:
            from hlo_opt.check.worker import Worker  # Most runs need none of it.

            # The call's own: another thread may be checking too, and no process is to stay.
            checking = Settings(engines, input_shape=shapes, fast_math=flags)
            job = replace(job, checking=checking, worker=stack.enter_context(Worker()))
        try:
            run = JobRun(job, _source(program, report.input), report, said.append)
            bytecode = run.execute(Emission("bytecode"))
        except UsageError:
            raise
        except Exception as error:
            report.exit_code = 1
            report.diagnostics.append(Message("error", problem := _explain(error)))
            raise OptimizeError(report, [*said, Diagnostic("error", problem)]) from error
    report.exit_code = run.exit_code
    if run.exit_code:
        raise {3: ResultsDiffer, 4: NotChecked}.get(run.exit_code, OptimizeError)(report, said)
    return Result(bytecode, report, run.printing.locations)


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
