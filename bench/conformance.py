"""Count how many of StableHLO's test programs IREE accepts after `precompile`."""

import re
import sys
import tempfile
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import click
from conformance_cases import Case, load
from jaxlib.mlir import ir
from measure import Failure, run

from hlo_opt import HloError
from hlo_opt.check.engines.iree import FLAGS
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.program import Program
from hlo_opt.check.settings import RUNNERS, Settings
from hlo_opt.check.user_inputs import Given
from hlo_opt.check.verdict import Outcome
from hlo_opt.check.worker import Worker
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import listening
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step, resolve
from hlo_opt.support.registry import registry

# The script of the same name starts Python first, which takes longer than compiling does.
IREE_COMPILE = str(files("iree.compiler") / "_mlir_libs" / "iree-compile")
TIMEOUT = 60
SHOWN_NAMES = 3


def precompile(case: Case, steps: list[Step]) -> tuple[str, tuple[Program, Program] | None]:
    """The output and, if an expansion fired, the program before and after."""
    with new_context(), listening(lambda _: None):
        module = ir.Module.parse(case.text)
        before, runner = Program.of(module), Runner(module)
        runner.run(steps)
        is_touched = registry().expansions.keys() & runner.rewriting.counts
        return str(module), (before, Program.of(module)) if is_touched else None


def ask_iree(text: str) -> None:
    """Raises Failure if IREE refuses the program."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "input.mlir")
        source.write_text(text)
        run(
            [IREE_COMPILE, source, *FLAGS, "--compile-to=flow", "--mlir-disable-threading"], TIMEOUT
        )


def compare(case: Case, before: Program, after: Program, engine: str, worker: Worker) -> str:
    """Why the values are not known to be the same; empty if they are."""
    given = Given({"main": dict(enumerate(case.inputs))}, "its own inputs")
    settings = Settings(None if engine == "auto" else ("interpreter", engine), given=given)
    (finding,) = Checker(before, settings, worker).check(after).findings
    if finding.outcome is Outcome.AGREE:
        return ""
    return "differs" if finding.outcome is Outcome.DIFFER else f"unchecked: {finding.reason}"


def report(title: str, total: int, causes: dict[str, list[str]]) -> None:
    good = total - sum(map(len, causes.values()))
    click.echo(f"{title}: {good} of {total} ({good / max(total, 1):.1%})")
    for cause, names in sorted(causes.items(), key=lambda item: -len(item[1])):
        click.echo(f"{len(names):5}  {cause}\n       {', '.join(names[:SHOWN_NAMES])}")


def general(message: object) -> str:
    """A message without its types, so that like causes are counted together."""
    return re.sub(r"tensor<\S*>", "tensor", str(message).partition("\n")[0])


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", default="*", metavar="GLOB", help="Only the files whose names match.")
@click.option("--target", default="iree", show_default=True, help="The target of precompile.")
@click.option(
    "--engine",
    type=click.Choice(["auto", *RUNNERS]),
    default="auto",
    help="Runs the output on this engine, and the original on the interpreter.",
)
def main(folder: Path, only: str, target: str, engine: str) -> None:
    """Precompile each .mlir test program in FOLDER, and ask IREE whether it takes the output.

    Each that an expansion touched is also compared with its original, on its own inputs and on
    generated ones. Exits with 1 if any differs.
    """
    sources = sorted(path for path in folder.glob("*.mlir") if path.match(only))
    if not sources:
        raise click.UsageError(f"no .mlir file in {folder} matches {only!r}")
    load_installed()
    steps = resolve(f'precompile{{target="{target}"}}')
    refused: dict[str, list[str]] = defaultdict(list)
    doubtful: dict[str, list[str]] = defaultdict(list)
    touched = 0
    with Worker() as worker, click.progressbar(sources, file=sys.stderr) as paths:
        for path in paths:
            try:
                case = load(path)
                text, change = precompile(case, steps)
                if change:
                    touched += 1
                    if problem := compare(case, *change, engine, worker):
                        doubtful[general(problem)].append(path.stem)
                ask_iree(text)
            except (ValueError, HloError, Failure) as error:
                who = {Failure: "IREE", HloError: "hlo-opt"}.get(type(error), "not read")
                refused[f"{who}: {general(error)}"].append(path.stem)
    report("Accepted by IREE", len(sources), refused)
    report("Same values after an expansion", touched, doubtful)
    sys.exit("differs" in doubtful)


if __name__ == "__main__":
    main()
