"""`hlo_opt.optimize`: the tool as one call from Python."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import Diagnostic, HloError, UsageError
from hlo_opt.ir.emitting import Emission
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import PrintOptions, to_bytecode, to_text
from hlo_opt.jobs.job import Job, Run
from hlo_opt.jobs.options import CheckOptions, parse_engines, parse_fast_math
from hlo_opt.jobs.report import Message, Report
from hlo_opt.pipeline.steps import resolve


@dataclass(frozen=True)
class Result:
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

    def __str__(self) -> str:
        return "\n".join(
            ":".join(str(part) for part in (self.report.input, m.line, m.column) if part)
            + f": {m.text}"
            for m in self.report.diagnostics
            if m.severity == "error"
        )


class ResultsDiffer(OptimizeError):
    """The equivalence check found a difference."""


class NotChecked(OptimizeError):
    """The equivalence check was asked for, and could not be made."""


def optimize(
    program: str | bytes | os.PathLike[str] | ir.Module | Any,
    pipeline: str = "optimize",
    *,
    fast_math: bool | str = False,
    input_shape: str = "",
    check_equivalence: bool = False,
    engine: str = "auto",
) -> Result:
    """Runs a pipeline on a copy of `program`.

    That is MLIR text, the bytes of a file, a `pathlib.Path`, an `ir.Module`, or what
    `jax.jit(f).lower(...)` or `jax.export` returns. The options are the command line's.
    Raises UsageError for a bad pipeline or option, and OptimizeError for anything else.
    """
    shapes = InputShapes.parse([input_shape])
    job = Job(
        resolve(pipeline, {"input-shape": input_shape} if input_shape else {}),
        parse_fast_math(fast_math if isinstance(fast_math, str) else "all" * fast_math),
        checking=CheckOptions(parse_engines(engine), input_shape=shapes)
        if check_equivalence
        else None,
        measures=True,
    )
    said: list[Diagnostic] = []
    source = _source(program)
    run = Run(job, source, Report(source.name), said.append)
    bytecode = run.execute(Emission("bytecode"))
    run.report.exit_code = run.exit_code
    if run.exit_code:
        raise {3: ResultsDiffer, 4: NotChecked}.get(run.exit_code, OptimizeError)(run.report, said)
    return Result(bytecode, run.report, run.printing.locations)


def _source(program: Any) -> Source:
    if isinstance(program, str):
        if "\n" not in program and os.path.isfile(program):
            return _source(Path(program))
        return Source.of("<text>", program.encode(errors="replace"))
    if isinstance(program, bytes | bytearray | memoryview):
        return Source.of("<bytes>", bytes(program))
    if isinstance(program, os.PathLike):
        try:
            return Source.of(os.fspath(program), Path(program).read_bytes())
        except OSError as error:
            report, problem = (
                Report(os.fspath(program), exit_code=1),
                f"cannot read this file: {error.strerror}",
            )
            report.diagnostics.append(Message("error", problem))
            raise OptimizeError(report, [Diagnostic("error", problem)]) from None
    if isinstance(program, ir.Module):
        return Source("<module>", to_bytecode(program))
    if hasattr(program, "mlir_module_serialized"):
        return Source.of(f"<{program.fun_name}>", program.mlir_module_serialized)
    if hasattr(program, "compiler_ir"):
        return _source(program.compiler_ir("stablehlo"))
    raise UsageError(f"cannot optimise a {type(program).__name__}; see help(hlo_opt.optimize)")
