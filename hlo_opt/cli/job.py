"""What hlo-opt does with one input: read it, run the pipeline, and give the output."""

import traceback
from dataclasses import dataclass

import click
from jaxlib.mlir import ir

from hlo_opt.cli import expected, messages
from hlo_opt.cli.options import CheckOptions
from hlo_opt.cost.measure import measure
from hlo_opt.ir import reading, writing
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import INPUT, Diagnostic, HloError, listening
from hlo_opt.ir.source import SPLIT_MARKER, Source
from hlo_opt.pipeline import plugins
from hlo_opt.pipeline.instruments import IrPrinter, Statistics, Timer
from hlo_opt.pipeline.runner import Instrument, Runner
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.driver import Rewriting
from hlo_opt.rewrite.rule import FastMath


@dataclass(frozen=True)
class Job:
    """The settings of a run. Each has the name of its command-line option."""

    steps: list[Step]
    checking: CheckOptions
    check_equivalence: bool
    stats: bool
    fast_math: FastMath
    rewrite_limit: int | None
    emit_bytecode: bool
    split_input_file: bool
    verify_diagnostics: bool
    allow_unregistered_dialect: bool
    verify_each: bool
    mlir_print_op_generic: bool
    mlir_print_debuginfo: bool
    mlir_print_ir_before_all: bool
    mlir_print_ir_after_all: bool
    mlir_print_ir_after_change: bool
    mlir_elide_elementsattrs_if_larger: int | None
    mlir_timing: bool
    mlir_pass_statistics: bool
    debug: bool

    def run(self, source: Source) -> tuple[int, bytes]:
        """Gives the exit code, and the output of the parts of the input that succeeded."""
        if not source.content or source.content.isspace():  # As a failed export leaves it.
            messages.show(Diagnostic("warning", "the input is empty"), source)
        code, outputs = 0, []
        for part in source.split() if self.split_input_file else [source]:
            part_code, output = self._run_part(part)
            code = code or part_code
            outputs.append(output)
        return code, f"{SPLIT_MARKER}\n".encode().join(outputs)

    def _run_part(self, source: Source) -> tuple[int, bytes]:
        held: list[Diagnostic] = []

        def report(diagnostic: Diagnostic) -> None:
            held.append(diagnostic)
            if not self.verify_diagnostics:
                messages.show(diagnostic, source)

        code, output = 0, b""
        with new_context(self.allow_unregistered_dialect), listening(report):
            try:
                code, output = self._transform(source)
            except HloError as error:
                if self.debug:
                    traceback.print_exc()
                for diagnostic in error.diagnostics:
                    report(diagnostic)
        if not self.verify_diagnostics:
            return (1, b"") if any(d.severity == "error" for d in held) else (code, output)
        problems = expected.mismatches(source, held)
        for problem in problems:
            messages.show(problem, source)
        return 1 if problems else code, output

    def _transform(self, source: Source) -> tuple[int, bytes]:
        timer, statistics = Timer(), Statistics()
        with timer.time("Parser"):
            module = reading.read(source)
            printing = writing.PrintOptions(
                self.mlir_print_op_generic,
                self.mlir_print_debuginfo or reading.has_locations(source, module),
                self.mlir_elide_elementsattrs_if_larger,
            )

        name = source.name if source.text else INPUT  # Bytecode has no lines to point at.

        def render(module: ir.Module) -> str:
            return writing.to_text(module, printing, name).decode()

        printer = IrPrinter(
            render,
            lambda text: click.echo(text, err=True, nl=False),
            self.mlir_print_ir_before_all,
            self.mlir_print_ir_after_all,
            self.mlir_print_ir_after_change,
        )
        instruments: list[Instrument] = [printer, timer, statistics]
        rewriting = Rewriting(self.fast_math, self.rewrite_limit)
        runner = Runner(module, rewriting, instruments, self.verify_each)
        code, before = 0, None
        if self.stats:
            plugins.load_installed()  # For their lowerings, even with no pipeline.
            before = measure(module)
        if self.check_equivalence:
            from hlo_opt.cli.checking import Check  # Most runs need none of it.

            check = Check(source, module, self.checking, self.fast_math)
            runner.run(self.steps)
            with timer.time("Equivalence check"):
                code = check.against(module, self.steps, self.rewrite_limit).outcome
        else:
            runner.run(self.steps)

        with timer.time("Output"):
            if code:
                output = b""
            elif self.emit_bytecode:
                output = writing.to_bytecode(module, printing.locations)
            else:
                output = writing.to_text(module, printing, name)
        if before is not None:
            from hlo_opt.cli import stats  # Importing rich takes time.

            stats.show(source.name, before, measure(module))
        if self.mlir_pass_statistics:
            click.echo(statistics.report(), err=True)
        if self.mlir_timing:
            click.echo(timer.report(), err=True)
        return code, output
