"""Runs the equivalence check on a job's program, and tells the user what it found."""

import os
import shlex
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.check import user_inputs
from hlo_opt.check.array_matching import from_file
from hlo_opt.check.blame import blame
from hlo_opt.check.divergence import describe_divergence, find_divergence
from hlo_opt.check.engines import is_installed
from hlo_opt.check.equivalence import INPUT_DEPARTS, Checker, compiler_for
from hlo_opt.check.explain import explain, explain_blame
from hlo_opt.check.following import follow
from hlo_opt.check.losses import greatest_losses
from hlo_opt.check.program import Program
from hlo_opt.check.settings import INSTALL, Settings, title_of
from hlo_opt.check.signature_names import slots
from hlo_opt.check.verdict import Finding, Verdict
from hlo_opt.check.worker import Worker
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import Diagnostic, HloError
from hlo_opt.ir.source import Source
from hlo_opt.ir.writing import write_file
from hlo_opt.jobs.options import partitioned_for
from hlo_opt.pipeline.steps import Step, edits_signature
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.support.usage import UsageError

WORKER = Worker()
"""Shared by all the inputs of a process, since starting XLA takes a second."""


class Check:
    """Remembers a program as it is now, to compare it with what it becomes."""

    def __init__(
        self,
        source: Source,
        module: ir.Module,
        settings: Settings,
        worker: Worker | None = None,
        steps: Sequence[Step] = (),
    ):
        """`steps` are those that are to change it."""
        self._source = source if source.text else Source(source.name, b"")  # It has no lines.
        self._is_edited = edits_signature(steps)  # Then the inputs are for a signature yet unknown.
        settings = settings if self._is_edited else with_arrays(settings, source, module)
        self._original = Program.of(module)
        self.checker = Checker(self._original, settings, worker or WORKER)
        self.summary: dict[str, Any] = {}
        """The last verdict, for a report."""

    def against(
        self,
        after: ir.Module,
        tell: Callable[[Diagnostic], None],
        steps: Sequence[Step] = (),
        run: Rewriting | None = None,
        source: Source | None = None,
    ) -> int:
        """Gives the exit code. On a difference, blames one of the `steps` that led to `after`.

        `source` is the file of `after`, if it has one.
        """
        settings, run = self.checker.settings, run or Rewriting()
        partial = {target.name for target in partitioned_for(steps)}  # They lack the host's ops.
        whole = [s for s in steps if getattr(s.arguments.get("target"), "name", "") not in partial]
        compiler = compiler_for(whole, settings)
        is_missing = compiler is not None and not is_installed(compiler)
        is_lossy = settings.min_cosine is not None
        before, program = follow(self._original, Program.of(after), run, is_lossy)
        if self._is_edited:
            settings = with_followed_arrays(settings, self._source, before, run)
            self.checker = Checker(before, settings, self.checker.worker)
        verdict = self.checker.check(program, None if is_missing else compiler)
        self.summary = _summary(verdict)
        for finding in verdict.findings:
            for diagnostic in explain(finding):
                tell(diagnostic)
        if compiler and is_missing:
            name = title_of(compiler)
            unchecked = f"whether {name} compiles the output and gives these results is not checked"
            tell(Diagnostic("remark", f"{unchecked}, as it is not installed; {INSTALL}"))
        if failure := verdict.failure:
            said = [*self._locate(failure, program, source), *self._save_inputs(failure)]
            if steps and INPUT_DEPARTS not in failure.notes:
                culprit = blame(self.checker, self._original, steps, failure, run.limit)
                self.summary["blame"] = culprit and {
                    "pass": culprit.name,
                    "rule": culprit.firing and culprit.firing.rule,
                }
                said += explain_blame(culprit, failure)
                if culprit and culprit.given and culprit.step is not None and failure.difference:
                    said += greatest_losses(
                        self.checker, culprit.given, steps[culprit.step], failure
                    )
            for diagnostic in said:
                tell(diagnostic)
        return int(verdict.outcome)

    def _locate(
        self, failure: Finding, after: Program, source: Source | None
    ) -> Iterator[Diagnostic]:
        if failure.difference is None or failure.min_cosine is not None:
            return
        before = _with_lines(self.checker.original, None if self._is_edited else self._source)
        after = _with_lines(after, source)
        if found := find_divergence(self.checker, before, after, failure):
            yield describe_divergence(found, source.name if source and source.text else None)

    def _save_inputs(self, failure: Finding) -> Iterator[Diagnostic]:
        if failure.difference is None or not failure.difference.draw.arrays:
            return
        path = self.checker.settings.save_inputs
        try:
            path = path or _temporary_file()
            write_file(path, user_inputs.to_npz(failure.function, failure.difference.draw.arrays))
        except OSError as error:
            problem = f"cannot write {path or 'a temporary file'}: {error.strerror}"
            yield Diagnostic("warning", f"the inputs are not saved: {problem}")
        else:
            replay = f"--inputs {shlex.quote(str(path))}"
            yield Diagnostic("note", f"the inputs are saved; replay with {replay}")


def with_followed_arrays(
    settings: Settings, source: Source, before: Program, run: Rewriting
) -> Settings:
    """As `with_arrays`, for what `follow` has made of the input."""
    bound = {lineage.name: set(lineage.bound) for lineage in run.lineages.values()}
    with new_context(allow_unregistered=True):
        return with_arrays(settings, source, ir.Module.parse(before.bytecode), bound)


def with_arrays(
    settings: Settings, source: Source, module: ir.Module, bound: Mapping[str, Set[int]] = {}
) -> Settings:
    """Reads the inputs and the outputs that the user gave.

    The module has lost the `bound` arguments. The others also go by the numbers that they had.
    """
    arguments = (
        slots(module, source, "argument") if settings.inputs or settings.expect or bound else {}
    )
    numbers = {
        name: [i for i in range(len(own) + len(bound[name])) if i not in bound[name]]
        for name, own in arguments.items()
        if bound.get(name)
    }
    if settings.inputs:
        for name, old in numbers.items():
            for slot, number in zip(arguments[name], old, strict=False):
                slot.names.extend([f"arg{number}"] * (old[-1] >= len(old)))
        given = from_file(settings.inputs, arguments, "argument")
    else:
        given = user_inputs.from_comments(source)
        for name, old in numbers.items():
            arrays = given.of(name, list(arguments))
            given.arrays[name] = {new: arrays[i] for new, i in enumerate(old) if i in arrays}
            given.arrays[None] = {}
    if not settings.expect:
        return replace(settings, given=given)
    expected = from_file(settings.expect, slots(module, source, "result"), "result")
    for name in filter(None, expected.arrays):
        known = given.of(name, list(arguments))
        if missing := [i for i in range(len(arguments[name])) if i not in known]:
            more = f" and {len(missing) - 1} more" * (len(missing) > 1)
            raise UsageError(
                f"--expect needs the inputs that gave those outputs, but @{name} has none for "
                f"arg{missing[0]}{more}; give every argument with --inputs"
            )
    return replace(settings, given=given, expected=expected)


def _with_lines(program: Program, source: Source | None) -> Program:
    """The program with its ops located in its own file, rather than in those it was made from."""
    if source and source.text and source.has_locations():
        with new_context(allow_unregistered=True), suppress(HloError):  # loc() may be a value.
            return Program.of(reading.read(source.without_locations()))
    return program


def _temporary_file() -> Path:
    descriptor, name = tempfile.mkstemp(".npz", "hlo-inputs-")
    os.close(descriptor)
    return Path(name)


def _summary(verdict: Verdict) -> dict[str, Any]:
    functions = [
        {
            "name": finding.function,
            "verdict": finding.outcome.name.lower(),
            "engines": list(finding.engines or ()),
            "reason": finding.reason or None,
            "min_cosine": finding.min_cosine,
            "unchecked_results": finding.blank,
            "results": [
                {"index": index, **seen.to_json()}
                for index, seen in sorted(finding.closeness.items())
            ],
        }
        for finding in verdict.findings
    ]
    return {"verdict": verdict.outcome.name.lower(), "functions": functions, "blame": None}
