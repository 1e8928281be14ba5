"""Run one whole process and measure it."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

# Starting BLAS threads is half of NumPy's import time, and no tool here has a use for them.
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Failure(Exception):
    """A process gave no result. The message is one line that says why."""


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    stdout: str


def run(command: Command, timeout: float) -> Run:
    """Run a command to a successful end, or raise Failure.

    On Linux a child's peak memory is never below that of the process that started it, so the
    caller must stay small: it leaves all work on IR to other processes.
    """
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=ENVIRONMENT
            )
        except OSError as error:
            raise Failure(f"cannot start {command[0]}: {error.strerror}") from error
        # Not process.kill, which polls first and could take the exit status away from wait4.
        timer = threading.Timer(timeout, os.kill, (process.pid, signal.SIGKILL))
        timer.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        finally:
            timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)

        stdout.seek(0)
        stderr.seek(0)
        if seconds >= timeout:
            raise Failure(f"no result after {timeout:g} s")
        if process.returncode:
            raise Failure(explain(process.returncode, stderr.read().decode(errors="replace")))
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Run(seconds, cpu_seconds, usage.ru_maxrss * MAXRSS_UNIT, stdout.read().decode())


def explain(code: int, stderr: str) -> str:
    """How a process ended, with its first diagnostic or else its last line."""
    ending = f"exit {code}" if code > 0 else f"signal {-code}"
    lines = stderr.strip().splitlines() or ["no message"]
    diagnostics = [line[line.index("error: ") :] for line in lines if "error: " in line]
    return f"{ending}: {(diagnostics[0] if diagnostics else lines[-1])[:200].strip()}"
