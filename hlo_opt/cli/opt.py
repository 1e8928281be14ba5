"""The `hlo-opt` command."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hlo_opt.cli import batch, files, messages, options, tables, watching
from hlo_opt.cli.arguments import OptCommand, check_pass_flags
from hlo_opt.cli.listing import list_passes, list_rules
from hlo_opt.cli.options import take
from hlo_opt.cli.task import Task
from hlo_opt.ir import emitting
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import UsageError
from hlo_opt.ir.writing import PrintOptions
from hlo_opt.jobs.gates import Gates
from hlo_opt.jobs.job import Job
from hlo_opt.jobs.options import CheckOptions
from hlo_opt.jobs.report import Report, to_document
from hlo_opt.pipeline import plugins, registry
from hlo_opt.pipeline.steps import Step, resolve

EXAMPLES = """\
  hlo-opt model.mlir --pipeline='precompile{target=iree}' --check-equivalence -o out.mlir
  hlo-opt model.mlir --optimize --stats -o out.mlirbc
  hlo-opt models/ --pipeline=precompile --output-dir build -j auto --report report.json
"""


@click.command(cls=OptCommand, groups=options.HLO_OPT, examples=EXAMPLES)
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=options.PATH)
@click.pass_context
def command(ctx: click.Context, /, paths: tuple[Path, ...], **settings: Any) -> int:
    """Read StableHLO, run a pipeline of passes on it, and print the result.

    FILE is a program or a folder of them; none, or -, means standard input.
    Passes can also be given as flags, in order: --inline --canonicalize='top-down=false'.

    Exits 0 when done, 1 for bad input or a failed pass or gate, 2 for bad usage, 3 if the results
    differ, and 4 if a check was asked for and could not be made.
    """
    stdout = sys.stdout
    ctx.with_resource(redirect_stdout(sys.stderr))  # What a plug-in prints must not join the IR.
    for path in settings["load_plugin"]:
        plugins.load_file(path)
    for listing in (list_passes, list_rules):
        if settings[listing.__name__]:
            click.echo(listing(), stdout)
            return 0

    task = _task(_job(ctx, settings), settings)
    destination = settings["output"], settings["output_dir"], settings["in_place"]
    routes = files.plan(paths, *destination, writes=not task.job.must_not_change)
    _check_records(settings, routes)
    # Decided here, since a worker's messages reach the terminal through a file.
    ctx.color = os.isatty(2) and not os.environ.get("NO_COLOR")
    # A debugger, and a plug-in's own files and exit handlers, want this very process.
    here = len(routes) == 1 and (settings["debug"] or settings["load_plugin"])
    reports = batch.run(task, routes, settings["jobs"], isolate=bool(ctx.obj) and not here)
    _record(reports, settings)
    return min((report.exit_code for report in reports if report.exit_code), default=0)


registry.FLAGS.update(["--help"], *(option.opts for option in command.params))


def _check_records(settings: dict[str, Any], routes: Sequence[files.Route]) -> None:
    """The files that are written besides the programs."""
    files.check_unused([settings[n] for n in ("report", "summary", "html") if settings[n]], routes)
    if settings["check_equivalence"] and settings["save_inputs"] and len(routes) > 1:
        raise UsageError("--save-inputs names one file, so it takes one input")
    if settings["html"] and (len(routes) > 1 or settings["split_input_file"]):
        raise UsageError("--html shows one program; give one input, without --split-input-file")


def _job(ctx: click.Context, settings: dict[str, Any]) -> Job:
    shapes = str(settings["input_shape"])
    steps = _steps(ctx, settings["pipeline"], shapes)
    checking = take(CheckOptions, settings) if settings["check_equivalence"] else None
    is_used = checking or any("input_shape" in step.arguments for step in steps)
    if not is_used and ctx.get_parameter_source("input_shape") is ParameterSource.COMMANDLINE:
        raise UsageError("no pass of this pipeline uses --input-shape; add refine-shapes")
    must_not_change = settings["check"] or settings["diff"]
    return take(
        Job,
        settings,
        steps=steps,
        printing=PrintOptions(
            settings["mlir_print_op_generic"],
            settings["mlir_print_debuginfo"],
            settings["mlir_elide_elementsattrs_if_larger"],
        ),
        gates=take(Gates, settings),
        checking=checking,
        measures=any(settings[name] for name in ("stats", "report", "summary")),
        compares=must_not_change or settings["in_place"],
        must_not_change=must_not_change,
        watchers=watching.watchers(settings),
    )


def _steps(ctx: click.Context, pipelines: Sequence[str], shapes: str) -> list[Step]:
    defaults = {"input-shape": shapes} if shapes else {}
    try:
        return [step for pipeline in pipelines for step in resolve(pipeline, defaults)]
    except UsageError:
        plugins.load_installed()
        with new_context():
            check_pass_flags(ctx)
        raise


def _task(job: Job, settings: dict[str, Any]) -> Task:
    if settings["in_place"] and job.printing.elide_above is not None:
        raise UsageError("--in-place would lose the constants that are left out")
    emit = "bytecode" if settings["emit_bytecode"] else settings["emit"]
    emit = emitting.requested(emit, settings["target_version"])
    return take(
        Task, settings, job=job, emit=emit, show=messages.FORMATS[settings["output_format"]]
    )


def _record(reports: list[Report], settings: dict[str, Any]) -> None:
    if path := settings["report"]:
        document = to_document(reports, ",".join(settings["pipeline"]))
        text = json.dumps(document, indent=2).replace("##", r"#\u0023")  # Safe to print in a log.
        files.save(path, f"{text}\n".encode(), make_parents=True)
    if path := settings["summary"]:
        files.save(path, tables.summary(reports).encode(), make_parents=True)
    if len(reports) > 1 and (failed := sum(bool(report.exit_code) for report in reports)):
        click.echo(f"hlo-opt: {failed} of {len(reports)} inputs failed", err=True)
