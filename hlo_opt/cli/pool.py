"""Works on many inputs in forked workers, so that a crash costs only its own input."""

import gc
import multiprocessing
import os
import signal
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import NamedTuple

from hlo_opt.check.process import end_with_parent
from hlo_opt.cli import STOPS, files
from hlo_opt.cli.files import Route
from hlo_opt.cli.work import Work
from hlo_opt.ir.writing import temporary_for
from hlo_opt.jobs.report import Report
from hlo_opt.support import limits


class Finished(NamedTuple):
    report: Report | None
    exit_code: int
    """The worker's exit code, if there is no report."""
    out: bytes
    err: bytes


class _Worker:
    def __init__(self, work: Work, routes: Sequence[Route]) -> None:
        # With one input there is no order to keep, so the worker prints directly.
        self.logs = [tempfile.TemporaryFile() for _ in range(2 * (len(routes) > 1))]  # noqa: SIM115
        self.connection, theirs = multiprocessing.Pipe()
        self.index = -1
        self.code: int | None = None
        self.pid = os.fork()
        if self.pid == 0:
            try:
                self.connection.close()
                self._serve(theirs, work, routes)
            finally:
                os._exit(1)
        theirs.close()

    def _serve(self, connection: Connection, work: Work, routes: Sequence[Route]) -> None:
        end_with_parent()
        limits.enable()
        if work.check_equivalence:
            os.setsid()  # A check starts processes that start others; they all end as one group.
        for stop in STOPS:  # The parent decides what these mean.
            signal.signal(stop, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        gc.freeze()
        for descriptor, log in enumerate(self.logs, 1):
            os.dup2(log.fileno(), descriptor)
        while True:
            report = work.do(routes[connection.recv()])
            sys.stderr.flush()
            connection.send(report)
            if len(routes) > 1:
                gc.collect()  # Nodes form cycles that hold their module, and the collector is off.

    def start(self, index: int) -> None:
        self.index = index
        self.connection.send(index)

    def finish(self) -> Finished:
        report = None
        try:
            report = self.connection.recv()
        except (EOFError, OSError):
            self._end()
        said = []
        for log in self.logs:
            os.lseek(log.fileno(), 0, os.SEEK_SET)
            said.append(log.raw.readall())  # type: ignore[attr-defined]
            os.lseek(log.fileno(), 0, os.SEEK_SET)
            os.ftruncate(log.fileno(), 0)
        return Finished(report, self.code or 0, *(said or [b"", b""]))

    def _end(self) -> None:
        with _blocking(STOPS):
            for kill in (os.kill, os.killpg):
                with suppress(ProcessLookupError, PermissionError):
                    kill(self.pid, signal.SIGKILL)
            self.code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def stop(self, routes: Sequence[Route]) -> None:
        if self.code is None:
            self._end()
        self.connection.close()
        for log in self.logs:
            log.close()
        if (output := routes[self.index].output) not in (None, files.STANDARD):
            with suppress(OSError, RuntimeError):
                temporary_for(output, self.pid).unlink()


@contextmanager
def _blocking(signals: Sequence[int]) -> Iterator[None]:
    """Blocks the signals until the context exits."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def in_workers(work: Work, routes: Sequence[Route], jobs: int) -> Generator[Finished, None, None]:
    """Yields the result of each input, in input order."""
    waiting, finished, turn = deque(range(len(routes))), {}, 0
    workers: dict[object, _Worker] = {}
    with _blocking([signal.SIGPIPE]):  # A closed pipe ends the command, but the workers first.
        try:
            while turn < len(routes):
                while waiting and len(workers) < jobs:
                    with _blocking(STOPS):
                        worker = _Worker(work, routes)
                        workers[worker.connection] = worker
                    worker.start(waiting.popleft())
                for connection in wait([worker.connection for worker in workers.values()]):
                    worker = workers[connection]
                    finished[worker.index] = worker.finish()
                    if worker.code is None and waiting:
                        worker.start(waiting.popleft())
                    else:
                        worker.stop(routes)
                        del workers[connection]
                while turn in finished:
                    yield finished.pop(turn)
                    turn += 1
        finally:
            with _blocking(STOPS):
                for worker in workers.values():
                    worker.stop(routes)
