"""Compiles programs in a child process, and times them in turns."""

import gc
import math
import time
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from hlo_opt.check.compilers import Compiled, Compiler
from hlo_opt.check.engines import COMPILE_TIME, compile_with
from hlo_opt.check.worker import TimedOut, Worker
from hlo_opt.ir.constants import Array

LEAST_RUNS, MOST_RUNS = 7, 2000

_loaded: list[Compiled] = []
"""In the worker, the programs of the next race."""


class Timing(NamedTuple):
    seconds: float
    """The median, without the drift that all the programs of a race share."""
    least: float
    spread: float
    """Half the distance between the quartiles, as a share of the median."""
    runs: int


def timings(rounds: Sequence[Sequence[float]]) -> list[Timing]:
    """A busy machine slows a whole round, so each time is first taken relative to its round."""
    times = np.array(rounds)
    pace = np.exp(np.log(times).mean(1, keepdims=True))
    seconds = np.median(times / pace, 0) * np.median(pace)
    low, middle, high = np.quantile(times, [0.25, 0.5, 0.75], 0)
    columns = np.stack([seconds, times.min(0), (high - low) / 2 / middle], 1)
    return [Timing(*row, runs=len(rounds)) for row in columns.tolist()]  # type: ignore[misc]


class Stopwatch:
    """A step raises CannotCheck if it fails, and TimedOut if it is not done by the `deadline`."""

    def __init__(self, compiler: Compiler, timeout: float) -> None:
        self.compiler, self.timeout, self.deadline = compiler, timeout, math.inf
        self._worker = Worker(is_frugal=False)
        self.helper = Worker()
        """For preparing programs, which may start XLA with all the cores."""

    def clear(self) -> None:
        if self._worker.is_running:
            self._worker.call(self.timeout, _clear)

    def add(self, bytecode: bytes, compiler: Compiler | None = None) -> float:
        """Enters a program for the next race, and gives the seconds that compiling it took."""
        return self._worker.call(
            self.limit(COMPILE_TIME), _add, compiler or self.compiler, bytecode
        )

    def results(self, inputs: Sequence[Array]) -> list[Array]:
        """Those of the program that was added last."""
        return self._worker.call(self.limit(1), _results, inputs)

    def race(self, inputs: Sequence[Sequence[Array]], seconds: float) -> list[Timing]:
        """Runs each program on its inputs, in turns, for about this long."""
        limit = self.limit(len(inputs) * (LEAST_RUNS + 1), seconds)
        return self._worker.call(limit, _race, inputs, seconds)

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= self.deadline

    def limit(self, runs: int, more: float = 0) -> float:
        """The seconds that a step may take."""
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimedOut("the time is up")
        return min(self.timeout * runs + more, left)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._worker.close()
        self.helper.close()


def _clear() -> None:
    _loaded.clear()


def _add(compiler: Compiler, bytecode: bytes) -> float:
    if not _loaded and compiler.name == "xla":  # Its first use starts it up.
        compile_with(compiler, b"func.func @main() { return }", is_timed=True)
    start = time.perf_counter()
    _loaded.append(compile_with(compiler, bytecode, is_timed=True))
    return time.perf_counter() - start


def _results(inputs: Sequence[Array]) -> list[Array]:
    return _loaded[-1](inputs)


def _race(inputs: Sequence[Sequence[Array]], seconds: float) -> list[Timing]:
    entries = list(zip(_loaded, inputs, strict=True))
    for program, arrays in entries:  # The first run fills caches, and may finish compiling.
        _time(program, arrays)
    rounds, end = list[list[float]](), time.perf_counter() + seconds
    while len(rounds) < LEAST_RUNS or (len(rounds) < MOST_RUNS and time.perf_counter() < end):
        rounds.append([_time(program, arrays) for program, arrays in entries])
    return timings(rounds)


def _time(program: Compiled, inputs: Sequence[Array]) -> float:
    gc.collect(0)
    arguments = program.upload(inputs)  # Anew for each run, which may use them up.
    start = time.perf_counter()
    results = program.run(arguments)
    seconds = time.perf_counter() - start
    del results
    return seconds
