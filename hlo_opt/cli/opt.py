"""The `hlo-opt` command."""

import os
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hlo_opt.cli import files, messages, options
from hlo_opt.cli.arguments import OptCommand, check_pass_flags
from hlo_opt.cli.job import Job
from hlo_opt.cli.listing import list_passes, list_rules
from hlo_opt.cli.options import PATH, flag
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import HloError, UsageError
from hlo_opt.ir.source import Source
from hlo_opt.pipeline import plugins
from hlo_opt.pipeline.steps import Step, resolve


def _output(ctx: click.Context, param: click.Parameter, text: str | None) -> Path | None:
    if text is not None and (not os.path.basename(text) or os.path.isdir(text)):
        raise click.BadParameter(f"'{text}' does not name a file; for a folder, use --output-dir")
    return None if text is None else Path(text)


@click.command(cls=OptCommand, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("paths", metavar="[FILE]...", nargs=-1, type=PATH)
@click.option("-o", "--output", callback=_output, metavar="FILE", help="Write here, not to stdout.")
@click.option("--output-dir", type=PATH, metavar="DIR", help="Write each input here, by its name.")
@click.option(
    "--pipeline",
    "--pass-pipeline",
    "-p",
    multiple=True,
    metavar="PASSES",
    help="Run 'a,b{opt=1 list=x,y}', or the same in MLIR's nested form.",
)
@options.fast_math
@click.option("--load-plugin", type=PATH, multiple=True, metavar="FILE.py", help="Load passes.")
@flag("--list-passes", "Show the pipelines and passes with their options, and exit.")
@flag("--list-rules", "Show the rules by family, with their equations and needs, and exit.")
@flag("--check-equivalence", "Run the program before and after, and blame any difference.")
@options.checking
@flag("--stats", "Report ops, estimated FLOPs and bytes, before and after.")
@flag("--emit-bytecode", "Write bytecode. An output named *.mlirbc implies it.")
@flag("--split-input-file", "Treat each part between '// -----' lines as an input.")
@flag("--verify-diagnostics", "Compare diagnostics with the input's expected-* comments.")
@flag("--allow-unregistered-dialect", "Accept ops of dialects that jaxlib lacks.")
@flag("--verify-each", "Verify after every pass, even between rule passes.")
@flag("--mlir-print-op-generic", "Print ops in generic form.")
@flag("--mlir-print-debuginfo", "Print locations even if the input had none.")
@flag("--mlir-print-ir-before-all", "Print the IR before each pass.")
@flag("--mlir-print-ir-after-all", "Print the IR after each pass.")
@flag("--mlir-print-ir-after-change", "Print the IR after each pass that changed it.")
@click.option(
    "--mlir-elide-elementsattrs-if-larger",
    type=click.IntRange(0),
    metavar="N",
    help="Leave out the values of constants with more than N elements.",
)
@flag("--mlir-timing", "Report the time that each pass took.")
@flag("--mlir-pass-statistics", "Report how often each rule fired.")
@click.option("--rewrite-limit", type=click.IntRange(0), metavar="N", help="Fire only N rewrites.")
@click.option("--mlir-disable-threading", is_flag=True, hidden=True, expose_value=False)
@flag("--debug", "Show the traceback of an error.")
@options.version
@click.pass_context
def command(
    ctx: click.Context,
    /,
    paths: tuple[Path, ...],
    output: Path | None,
    output_dir: Path | None,
    pipeline: tuple[str, ...],
    load_plugin: tuple[Path, ...],
    **settings: Any,
) -> None:
    """Read StableHLO, run a pipeline of passes on it, and print the result.

    FILE is MLIR text, bytecode or a VHLO artifact; none, or -, means standard input.
    Passes can also be given as flags, in order: --inline --canonicalize='top-down=false'.

    Exits 0 when done, 1 for bad input or a failed pass, 2 for bad usage, 3 if the results
    differ, and 4 if a check was asked for and could not be made.
    """
    stdout = sys.stdout
    ctx.with_resource(redirect_stdout(sys.stderr))  # What a plug-in prints must not join the IR.
    try:
        for path in load_plugin:
            plugins.load_file(path)
        for listing in (list_passes, list_rules):
            if settings.pop(listing.__name__):
                click.echo(listing(), stdout)
                return
        checking = options.CheckOptions.take_from(settings)
        job = Job(_steps(ctx, pipeline, str(checking.input_shape)), checking, **settings)
        sized = job.check_equivalence or any("input_shape" in s.arguments for s in job.steps)
        if str(checking.input_shape) and not sized:
            raise UsageError("no pass of this pipeline uses --input-shape; add refine-shapes")
        routes = files.plan(paths, output, output_dir)
        codes = [_process(job, route, output_dir is not None) for route in routes]
    except UsageError as error:
        if settings["debug"]:
            traceback.print_exc()
        raise click.UsageError(messages.printable(str(error))) from None
    ctx.exit(next(filter(None, codes), 0))


def _steps(ctx: click.Context, pipelines: tuple[str, ...], shapes: str) -> list[Step]:
    defaults = {"input-shape": shapes} if shapes else {}
    try:
        return [step for pipeline in pipelines for step in resolve(pipeline, defaults)]
    except UsageError:
        plugins.load_installed()
        with new_context():
            check_pass_flags(ctx)
        raise


def _process(job: Job, route: files.Route, make_parents: bool) -> int:
    if route.output.suffix == ".mlirbc":
        job = replace(job, emit_bytecode=True)
    if job.emit_bytecode and job.split_input_file:
        raise UsageError("bytecode holds one module, so --split-input-file needs text output")
    try:
        code, data = job.run(files.load(route.input))
        if not code or route.output == files.STANDARD:
            files.save(route.output, data, make_parents)
    except HloError as error:
        messages.show(error.diagnostics[0], Source(files.name_of(route.input), ""))
        return 1
    return code
