"""A child process for work that may crash or never end."""

import faulthandler
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import IO, Any, Self, TypeVar

import numpy as np

from hlo_opt.check.process import end_with_parent
from hlo_opt.ir.diagnostics import Position

T = TypeVar("T")
ALIGNMENT = 64
"""XLA uses an array in place if its address is a multiple of this, and otherwise copies it."""
LARGE_BLOCK = 1 << 20
"""glibc gives blocks of this size back when they are freed. By default it keeps far larger."""
KILLED = 9
"""The signal with which the kernel ends a process when memory runs out."""
_NO_MEMORY = "MemoryError|bad_alloc|RESOURCE_EXHAUSTED|[Oo]ut of memory|Cannot allocate memory"


class CannotCheck(Exception):
    """No comparison can be made. The message says why."""


class TimedOut(CannotCheck):
    pass


class OutOfMemory(CannotCheck):
    def __init__(self, message: str = "there is not enough memory") -> None:
        super().__init__(message)


class Refused(CannotCheck):
    """A compiler does not take a program. `position` is where the op that it names came from."""

    position: Position | None = None

    @staticmethod
    def of(log: str) -> "Refused":
        """Makes the error from the compiler's log."""
        said = re.search(r"(?:error: |Assertion |LLVM ERROR: )(.*)", log)
        has_crashed = "backtrace" in log or not log.strip()
        refused = Refused(_brief(said[1] if said else "it crashed" if has_crashed else log))
        if place := re.search(r"([^\s<>]+):(\d+):(\d+): error: ", log):
            refused.position = Position(place[1], int(place[2]), int(place[3]))
        return refused


class Worker:
    """Starts its process when first called, and again after each crash."""

    def __init__(self, is_frugal: bool = True) -> None:
        """A frugal worker gives memory back at once, which would slow down a timed program."""
        self._environment = {"MALLOC_MMAP_THRESHOLD_": str(LARGE_BLOCK)} if is_frugal else {}
        self._process: subprocess.Popen[bytes] | None = None
        self._log: IO[bytes]
        self.starts = 0

    def call(self, seconds: float, function: Callable[..., T], *arguments: Any) -> T:
        process = self._process or self._start()
        assert process.stdin and process.stdout
        logged = self._log.seek(0, os.SEEK_END)
        try:
            _send((seconds, function, arguments), process.stdin)
            succeeded, answer = _receive(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise self._crash_error(seconds, logged) from None
        except BaseException:
            self.close()
            raise
        if not succeeded:
            raise answer
        return answer  # type: ignore[no-any-return]

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def _start(self) -> "subprocess.Popen[bytes]":
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115 - It lives as long as the process.
        code = f"import sys; sys.path[:] = {sys.path!a}; import {__name__} as w; w.serve()"
        self._process = process = subprocess.Popen(
            [sys.executable, "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**self._environment, **os.environ},
        )
        self.starts += 1
        assert process.stdout
        if not process.stdout.read(1):
            raise self._crash_error(0, 0)
        return process

    def _crash_error(self, seconds: float, logged: int) -> CannotCheck:
        assert self._process
        code = self._process.wait()
        self._log.seek(logged)
        log = self._log.read().decode(errors="replace")
        self.close()
        if "Timeout (" in log:
            return TimedOut(f"it did not finish in {seconds:g} s (see --timeout)")
        if code == -KILLED or re.search(_NO_MEMORY, log):
            return OutOfMemory()
        how = signal.Signals(-code).name if code < 0 else f"exit code {code}"
        last = log.strip().rpartition("\n")[2]
        return CannotCheck(f"it crashed ({how}){': ' if last else ''}{_brief(last)}")

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.communicate()
            self._log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C means.
    end_with_parent()
    sys.setrecursionlimit(20_000)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    answers.write(b"!")
    answers.flush()
    while True:
        _send(_answer(), answers)


def _answer() -> tuple[bool, Any]:
    """Does one call, whose arguments are freed before the answer is sent."""
    try:
        seconds, function, arguments = _receive(sys.stdin.buffer)
    except EOFError:
        os._exit(0)
    # The watchdog needs no interpreter lock, and works even if the parent is gone.
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        return True, function(*arguments)
    except Exception as error:
        if isinstance(error, MemoryError) or re.search(_NO_MEMORY, str(error)):
            return False, OutOfMemory()
        if isinstance(error, Refused):
            return False, error
        return False, CannotCheck(_brief(str(error) or type(error).__name__))
    finally:
        faulthandler.cancel_dump_traceback_later()


def _send(message: object, stream: IO[bytes]) -> None:
    """Arrays go out of band, so that neither process holds a second copy of them."""
    buffers: list[pickle.PickleBuffer] = []
    head = pickle.dumps(message, 5, buffer_callback=buffers.append)
    pickle.dump((head, [buffer.raw().nbytes for buffer in buffers]), stream)
    stream.writelines(buffer.raw() for buffer in buffers)
    stream.flush()


def _receive(stream: Any) -> Any:
    head, sizes = pickle.load(stream)
    buffers = []
    for size in sizes:
        room = np.empty(size + ALIGNMENT, np.uint8)
        buffers.append(room[-room.ctypes.data % ALIGNMENT :][:size])
        if stream.readinto(buffers[-1]) < size:
            raise EOFError
    return pickle.loads(head, buffers=buffers)


def _brief(message: str) -> str:
    text = " ".join(message.strip().split("\n")[:3])
    return text if len(text) < 400 else f"{text[:400]}..."
