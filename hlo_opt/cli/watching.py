"""What the command line can watch while a pipeline runs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import click

from hlo_opt.ir.writing import to_text
from hlo_opt.jobs.job import Run, Watcher
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step


@dataclass
class IrPrinter:
    run: Run
    before_all: bool
    after_all: bool
    only_changes: bool

    @contextmanager
    def around(self, step: Step, runner: Runner) -> Iterator[None]:
        def render() -> str:
            return to_text(runner.module(), self.run.printing, self.run.name).decode()

        before = render() if self.before_all or self.only_changes else None
        if self.before_all:
            click.echo(f"// -----// IR Dump Before {step.name} //----- //\n{before}", err=True)
        yield
        if (self.after_all or self.only_changes) and (
            (after := render()) != before or not self.only_changes
        ):
            click.echo(f"// -----// IR Dump After {step.name} //----- //\n{after}", err=True)


def watchers(settings: Mapping[str, Any]) -> list[Watcher]:
    chosen: list[Watcher] = []
    if any(
        when := [
            settings[f"mlir_print_ir_{w}"] for w in ("before_all", "after_all", "after_change")
        ]
    ):
        chosen.append(lambda run: nullcontext(IrPrinter(run, *when)))
    return chosen
