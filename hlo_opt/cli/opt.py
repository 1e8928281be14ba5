"""The `hlo-opt` command.

The flags become a `Job`: what to do with any program. `batch` hands each input to `FileWork`,
which loads it, shows its messages and saves its output. In between, a `JobRun` reads the program,
runs the passes, applies the gates and the check, and prints it.
"""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hlo_opt.check.settings import Settings
from hlo_opt.cli import batch, files, messages, options, side_outputs, tables, watching
from hlo_opt.cli.arguments import OptCommand, load_plugins, naming_flags
from hlo_opt.cli.file_work import FileWork
from hlo_opt.cli.listing import list_passes, list_rules
from hlo_opt.cli.options import take
from hlo_opt.ir import emitting
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.writing import PrintOptions, descriptor_of
from hlo_opt.jobs.gates import Gates
from hlo_opt.jobs.job import Job
from hlo_opt.jobs.options import resolve_steps
from hlo_opt.jobs.report import Report, to_document
from hlo_opt.pipeline import passes
from hlo_opt.speed.settings import Measuring
from hlo_opt.support.usage import UsageError
from hlo_opt.weights.settings import Weights

USED_IN_MEASURING = ("--engine", "--seed", "--timeout", "--inputs", "--input-shape")
EXAMPLES = """\
  hlo-opt model.mlir --pipeline='precompile{target=iree}' --check-equivalence -o out.mlir
  hlo-opt model.mlir --pipeline='precompile{target=iree}' --tune --benchmark -o out.mlir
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
    load_plugins(ctx, settings["load_plugin"])
    for listing in (list_passes, list_rules):
        if settings[listing.__name__]:
            click.echo(listing(), stdout)
            return 0

    work = _file_work(_job(ctx, settings), settings)
    destination = settings["output"], settings["output_dir"], settings["in_place"]
    only_describes = work.job.describe and not any(destination)
    routes = files.plan(paths, *destination, not (work.job.must_not_change or only_describes))
    _check_records(settings, routes)
    side_outputs.check(settings, routes, config := ctx.meta.get("settings_file"))
    if work.job.emit_parts:
        work = replace(work, spared=side_outputs.all_files(settings, routes, config))
    # Decided here, since a worker's messages reach the terminal through a file.
    ctx.color = os.isatty(2) and not os.environ.get("NO_COLOR")
    # A debugger, and a plug-in's own files and exit handlers, need the main process.
    here = len(routes) == 1 and (settings["debug"] or settings["load_plugin"])
    jobs = 1 if work.job.measuring else settings["jobs"]  # Two at once would disturb the times.
    reports = _work_through(work, routes, jobs, isolate=bool(ctx.obj) and not here)
    _record(reports, settings)
    return min((report.exit_code for report in reports if report.exit_code), default=0)


passes.FLAGS.update(["--help"], *(option.opts for option in command.params))


def _work_through(
    work: FileWork, routes: Sequence[files.Route], jobs: int, isolate: bool
) -> list[Report]:
    if (archive := work.job.weights.externalize_weights) is None or routes[0].output is None:
        return batch.work_through(work, routes, jobs, isolate)
    from hlo_opt.cli.delivery import delivering  # Most runs need none of it.

    with delivering(archive, routes) as delivery:
        reports = batch.work_through(replace(work, delivery=delivery), routes, jobs, isolate)
        try:
            if not any(report.exit_code for report in reports):
                delivery.complete(reports)
            elif routes[1:]:
                messages.say(f"hlo-opt: nothing is written, as all the inputs share {archive}")
        except HloError as error:
            reports = [work.fail(report, str(error)) for report in reports]
    return reports


def _check_records(settings: dict[str, Any], routes: Sequence[files.Route]) -> None:
    """Validates the options that write files besides the programs."""
    if settings["check_equivalence"] and settings["save_inputs"] and len(routes) > 1:
        raise UsageError("--save-inputs names one file, so it takes one input")
    if settings["html"] and (len(routes) > 1 or settings["split_input_file"]):
        raise UsageError("--html shows one program; give one input, without --split-input-file")
    if settings["emit_parts"] and (len(routes) > 1 or settings["split_input_file"]):
        raise UsageError("--emit-parts takes one input, without --split-input-file")
    if settings["emit_parts"] == files.STANDARD:
        raise UsageError("--emit-parts needs a folder, and cannot write to standard output")


def _job(ctx: click.Context, settings: dict[str, Any]) -> Job:
    checking = take(Settings, settings) if settings["check_equivalence"] else None
    # A settings file may hold what only some runs use, but a flag is meant for this one.
    unused = [] if checking else [o.opts[0] for o in options.CHECKING if _is_flag(ctx, o)]
    if settings["check_firings"]:
        unused = [flag for flag in unused if flag not in ("--seed", "--timeout")]
    if measuring := _measuring(ctx, settings):
        unused = [flag for flag in unused if flag not in USED_IN_MEASURING]
    with naming_flags(ctx):
        must_use = "--input-shape" in unused
        steps = resolve_steps(settings["pipeline"], settings["input_shape"], must_use)
    for flag in unused:
        if flag != "--input-shape":
            messages.say(f"hlo-opt: warning: {flag} does nothing without --check-equivalence")
    if checking and _is_flag(ctx, options.MIN_COSINE) and not any(s.is_lossy for s in steps):
        lossy = "a pass that changes values on purpose, such as convert-precision"
        messages.say(f"hlo-opt: warning: --min-cosine does nothing without {lossy}")
    must_not_change = settings["check"] or settings["diff"]
    if must_not_change and not steps:
        flag = "--diff" if settings["diff"] else "--check"
        _warn_of_useless_gate(f"{flag} has no pipeline, so it finds no change", settings)
    if "" in settings["forbid"]:
        _warn_of_useless_gate("--forbid has a list with no name in it", settings)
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
        weights=take(Weights, settings),
        checking=checking,
        measuring=measuring,
        running=take(Settings, settings),
        firing_checks=take(Settings, settings) if settings["check_firings"] else None,
        measures=any(settings[name] for name in ("stats", "report", "summary")),
        compares=must_not_change or settings["in_place"],
        must_not_change=must_not_change,
        emit_parts=None if must_not_change else settings["emit_parts"],
        watchers=watching.watchers(settings),
    )


def _measuring(ctx: click.Context, settings: dict[str, Any]) -> Measuring | None:
    measuring = take(Measuring, settings)
    for option in options.SPEED:
        if option.opts[0].startswith("--tune-") and _is_flag(ctx, option) and not measuring.tune:
            messages.say(f"hlo-opt: warning: {option.opts[0]} does nothing without --tune")
    if not measuring.tune:
        return measuring if measuring.compares else None
    # A child's messages are held until it is done, but progress must show at once.
    terminal = ctx.with_resource(open(os.dup(2), "w", errors="backslashreplace"))  # noqa: SIM115
    return replace(
        measuring,
        progress=lambda line: click.echo(messages.printable(f"hlo-opt: {line}"), terminal),
    )


def _warn_of_useless_gate(problem: str, settings: dict[str, Any]) -> None:
    if settings["warnings_as_errors"]:
        raise HloError(problem)
    messages.say(f"hlo-opt: warning: {problem}")


def _is_flag(ctx: click.Context, option: click.Option) -> bool:
    return ctx.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE


def _file_work(job: Job, settings: dict[str, Any]) -> FileWork:
    if settings["in_place"] and job.printing.elide_above is not None:
        raise UsageError("--in-place would lose the constants that are left out")
    emit = "bytecode" if settings["emit_bytecode"] else settings["emit"]
    emitting.check_request(emit, settings["target_version"])
    show = messages.FORMATS[settings["output_format"]]
    taken = [settings[name] for name in ("output", *side_outputs.OPTIONS) if settings[name]]
    is_taken = any(path == files.STANDARD or descriptor_of(path) == files.STDOUT for path in taken)
    return take(FileWork, settings, job=job, emit=emit, show=show, is_stdout_taken=is_taken)


def _record(reports: list[Report], settings: dict[str, Any]) -> None:
    if path := settings["report"]:
        document = to_document(reports, ",".join(settings["pipeline"]))
        text = json.dumps(document, indent=2).replace("##", r"#\u0023")  # Safe to print in a log.
        files.save(path, f"{text}\n".encode(), make_parents=True)
    if path := settings["summary"]:
        files.save(path, tables.summary(reports).encode(), make_parents=True)
    if len(reports) > 1 and (failed := sum(bool(report.exit_code) for report in reports)):
        click.echo(f"hlo-opt: {failed} of {len(reports)} inputs failed", err=True)
