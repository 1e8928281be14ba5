"""Runs the equivalence check for a command, and tells the user what it found."""

import os
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jaxlib.mlir import ir

from hlo_opt.check import given
from hlo_opt.check.blame import blame
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.explain import accuse, explain
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import Finding, Verdict
from hlo_opt.check.worker import Worker
from hlo_opt.cli import files, messages
from hlo_opt.cli.options import CheckOptions
from hlo_opt.ir.diagnostics import Diagnostic, HloError
from hlo_opt.ir.source import Source
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.rule import FastMath

WORKER = Worker()
"""One for all the inputs of a process, since starting XLA takes a second."""


class Check:
    """Remembers a program as it is now, to compare it with what it becomes."""

    def __init__(
        self, source: Source, module: ir.Module, options: CheckOptions, fast_math: FastMath
    ):
        self.source, self.options = source, options
        inputs = given.from_npz(options.inputs) if options.inputs else given.from_comments(source)
        settings = Settings(
            options.engine,
            options.seed,
            options.rtol,
            options.atol,
            options.timeout,
            inputs,
            options.input_shape,
            fast_math,
        )
        self.checker = Checker(Program.of(module), settings, WORKER)

    def against(
        self, after: ir.Module, steps: Sequence[Step] = (), limit: int | None = None
    ) -> Verdict:
        """On a difference, blames one of the `steps` that led to `after`."""
        verdict = self.checker.check(Program.of(after))
        for finding in verdict.findings:
            for diagnostic in explain(finding):
                messages.show(diagnostic, self.source)
        if failure := verdict.failure:
            self._save_inputs(failure)
            for diagnostic in accuse(blame(self.checker, steps, failure, limit)) if steps else ():
                messages.show(diagnostic, self.source)
        return verdict

    def _save_inputs(self, failure: Finding) -> None:
        if failure.difference is None or not failure.difference.draw.arrays:
            return
        try:
            path = self.options.save_inputs or _temporary_file()
            files.save(path, given.to_npz(failure.function, failure.difference.draw.arrays))
            said = Diagnostic(
                "note", f"the inputs are saved; replay with --inputs {shlex.quote(str(path))}"
            )
        except (HloError, OSError) as error:
            said = Diagnostic("warning", f"the inputs are not saved: {error}")
        messages.show(said, self.source)


def _temporary_file() -> Path:
    descriptor, name = tempfile.mkstemp(".npz", "hlo-inputs-")
    os.close(descriptor)
    return Path(name)
