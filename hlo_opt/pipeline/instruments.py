"""What can be watched while a pipeline runs: the IR, the time, and the firings of rules."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from jaxlib.mlir import ir

from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step


@dataclass
class IrPrinter:
    render: Callable[[ir.Module], str]
    write: Callable[[str], None]
    before_all: bool
    after_all: bool
    only_changes: bool

    @contextmanager
    def around(self, step: Step, runner: Runner) -> Iterator[None]:
        before = self.render(runner.module()) if self.before_all or self.only_changes else None
        if self.before_all:
            self.write(f"// -----// IR Dump Before {step.name} //----- //\n{before}\n")
        yield
        if self.after_all or self.only_changes:
            after = self.render(runner.module())
            if not self.only_changes or after != before:
                self.write(f"// -----// IR Dump After {step.name} //----- //\n{after}\n")


class Timer:
    def __init__(self) -> None:
        self.seconds: list[tuple[str, float]] = []

    @contextmanager
    def time(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.seconds.append((name, time.perf_counter() - start))

    @contextmanager
    def around(self, step: Step, runner: Runner) -> Iterator[None]:
        with self.time(step.name):
            yield

    def report(self) -> str:
        total = sum(seconds for _, seconds in self.seconds)
        rows = [
            f"  {seconds:8.4f} ({100 * seconds / total:5.1f}%)  {name}"
            for name, seconds in [*self.seconds, ("Total", total)]
        ]
        head = [
            f"  Total Execution Time: {total:.4f} seconds",
            "",
            "  ----Wall Time----  ----Name----",
        ]
        return _report("Execution time report", head + rows)


class Statistics:
    def __init__(self) -> None:
        self.firings: list[tuple[str, Counter[str]]] = []

    @contextmanager
    def around(self, step: Step, runner: Runner) -> Iterator[None]:
        before = runner.rewriting.counts.copy()
        yield
        self.firings.append((step.name, runner.rewriting.counts - before))

    def report(self) -> str:
        rows = []
        for name, counts in self.firings:
            rows += [name, *(f"  (S) {count} {rule}" for rule, count in counts.most_common())]
        return _report("Pass statistics report", rows)


def _report(title: str, rows: list[str]) -> str:
    rule = f"==={'-' * 73}==="
    return "\n".join([rule, f"... {title} ...".center(len(rule)).rstrip(), rule, *rows, ""])
