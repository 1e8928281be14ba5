"""The tests that say whether a program is interesting. Each gives the reason if it is not."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from jaxlib.mlir import ir

from hlo_opt.check.compilers import flags_of
from hlo_opt.check.engines import is_installed
from hlo_opt.check.equivalence import Checker, compiler_for
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import Outcome
from hlo_opt.check.worker import CannotCheck, TimedOut, Worker
from hlo_opt.ir.bindings import new_context
from hlo_opt.pipeline.plugins import load_file
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step, resolve
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.rewrite.rule import FastMath
from hlo_opt.support.usage import UsageError

T = TypeVar("T")
PLACEHOLDER = "{}"
TOO_SLOW = "the test ran out of time (see --timeout)"
MAX_LOG_BYTES = 64 << 20


def parse_command(text: str) -> list[str]:
    """The words of an executable's path or of a command line, with a place for the candidate."""
    try:
        words = [os.path.abspath(text)] if os.path.isfile(text) else shlex.split(text)
    except ValueError as error:
        raise UsageError(f"cannot split the command: {str(error).lower()}") from None
    if not words:
        raise UsageError("the command is empty")
    if shutil.which(words[0]) is None:
        if not os.path.isfile(words[0]):
            raise UsageError(f"there is no program '{words[0]}'")
        if not os.access(words[0], os.X_OK):
            raise UsageError(f"'{words[0]}' is not executable; use chmod +x, or name its shell")
        words[0] = os.path.abspath(words[0])
    return words if any(PLACEHOLDER in word for word in words) else [*words, PLACEHOLDER]


@dataclass(frozen=True)
class Command:
    """Interesting if it exits 0 or, given `error`, if its error output matches."""

    words: Sequence[str]
    seconds: float
    error: re.Pattern[str] | None = None

    def __call__(self, text: bytes) -> str | None:
        with tempfile.TemporaryDirectory(prefix="hlo-reduce-") as folder:
            path = Path(folder, "candidate.mlir")
            path.write_bytes(text)
            with tempfile.TemporaryFile() as log:
                code = self._run(path, log.fileno())
                log.seek(0)
                said = log.read(MAX_LOG_BYTES).decode(errors="replace")
        if code is None:
            return TOO_SLOW
        if self.error.search(said) if self.error else code == 0:
            return None
        ending = f"exited with {code}" if code >= 0 else f"was killed by signal {-code}"
        mismatch = ", and its error output does not match" if self.error else ""
        return f"the test {ending}{mismatch}\n{said[:500]}".rstrip()

    def _run(self, path: Path, log: int) -> int | None:
        try:
            process = subprocess.Popen(
                [word.replace(PLACEHOLDER, str(path)) for word in self.words],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                env=os.environ | {"TMPDIR": str(path.parent)},  # A killed test cannot clean up.
                start_new_session=True,
            )
        except OSError as error:
            hint = "; does it start with a valid #! line?"
            raise UsageError(f"cannot run {self.words[0]}: {error.strerror}{hint}") from None
        try:
            return process.wait(self.seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class TimedWorker(Worker):
    """All its calls share one deadline."""

    deadline = 0.0

    def call(self, seconds: float, function: Callable[..., T], *arguments: Any) -> T:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimedOut(TOO_SLOW)
        return super().call(min(seconds, left), function, *arguments)


@dataclass(frozen=True)
class ChangesResults:
    """Interesting if the pipeline changes the results. It runs in the worker, as it may hang."""

    pipeline: str
    plugins: tuple[Path, ...]
    settings: Settings
    worker: TimedWorker

    def __call__(self, text: bytes) -> str | None:
        settings, worker = self.settings, self.worker
        worker.deadline = time.monotonic() + settings.timeout
        try:
            before, after = worker.call(
                settings.timeout, _transform, text, self.pipeline, self.plugins, settings.fast_math
            )
        except CannotCheck as error:
            return f"the pipeline failed: {error}"
        steps = _steps(self.pipeline, self.plugins)
        compiler, settings = compiler_for(steps, settings), replace(settings, flags=flags_of(steps))
        compiler = compiler if compiler and is_installed(compiler) else None
        if before == after and not compiler:
            return "the pipeline does not change the program"
        with new_context(allow_unregistered=True):
            verdict = Checker(before, settings, worker).check(after, compiler)
        if verdict.outcome is Outcome.UNCHECKED:
            reason = next(f.reason for f in verdict.findings if f.outcome is Outcome.UNCHECKED)
            return f"the results cannot be compared: {reason}"
        return None if verdict.failure else "the pipeline does not change the results"


@cache
def _steps(pipeline: str, plugins: tuple[Path, ...]) -> list[Step]:
    for path in plugins:
        load_file(path)
    return resolve(pipeline)


def _transform(
    text: bytes, pipeline: str, plugins: tuple[Path, ...], fast_math: FastMath
) -> tuple[Program, Program]:
    steps = _steps(pipeline, plugins)
    with new_context(allow_unregistered=True):
        module = ir.Module.parse(text)
        before = Program.of(module)
        Runner(module, Rewriting(fast_math)).run(steps)
        return before, Program.of(module)
