"""Builds the observers of a pipeline: IR dumps, `--trace`, `--explain` and `--html`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from hlo_opt.cli import files
from hlo_opt.cli.messages import FORMATS, Show
from hlo_opt.ir.writing import to_text
from hlo_opt.jobs.job import JobRun, Watcher
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.rule import select_rules


@dataclass
class IrPrinter:
    run: JobRun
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
    when = [settings[f"mlir_print_ir_{w}"] for w in ("before_all", "after_all", "after_change")]
    if any(when):
        chosen.append(lambda run: nullcontext(IrPrinter(run, *when)))
    if settings["trace"] or settings["explain"]:
        show = FORMATS[settings["output_format"]]
        chosen += _about_rules(settings["trace"], settings["explain"], show)
    if settings["html"]:
        chosen.append(_page(settings["html"]))
    return chosen


def _page(path: Path) -> Watcher:
    from hlo_opt.authoring.page.recording import recording

    return partial(recording, save=partial(files.save, path, make_parents=True))


def _about_rules(traced: Sequence[str], explained: Sequence[str], show: Show) -> list[Watcher]:
    from hlo_opt.authoring.explain import explaining
    from hlo_opt.authoring.trace import tracing

    def watcher(watch: Callable[..., Any], subject: Any) -> Watcher:
        return lambda run: watch(subject, run, lambda said: show(said, run.source))

    load_installed()
    chosen = select_rules([name for name in traced if name != "all"])
    tracers = [watcher(tracing, None if "all" in traced else set(chosen))] if traced else []
    rules = [rule for name in explained for rule in select_rules([name])]
    return tracers + [watcher(explaining, rule) for rule in rules[::-1]]  # They report on exit.
