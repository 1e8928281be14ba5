"""Count how many of StableHLO's test programs fold to constants alone, and check their values."""

import sys
from collections import defaultdict
from pathlib import Path

import click
from conformance import general, report
from jaxlib.mlir import ir

from hlo_opt import CONSTANT_OPS, HloError
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import Outcome
from hlo_opt.check.worker import Worker
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.symbols import symbol_tables
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step, resolve


def return_checked_values(module: ir.Module) -> ir.Operation:
    """Makes `@main` return the operands of its `@check` calls instead, and gives it."""
    main = next(symbol_tables(module)).get("main")
    if main is None:
        raise ValueError("it has no @main")
    block = main.regions[0].blocks[0]
    *ops, last = (op.operation for op in block.operations)
    calls = [op for op in ops if op.name == "stablehlo.custom_call"]
    checks = [op for op in calls if str(op.attributes["call_target_name"]).startswith('"check.')]
    if not checks or len(block.arguments):
        raise ValueError("@main must take no arguments, and check values")
    values = [value for op in checks for value in op.operands]
    ir.Operation.create("func.return", operands=values, ip=ir.InsertionPoint(last))
    for op in (last, *checks):
        op.erase()
    signature = ir.FunctionType.get([], [value.type for value in values])
    main.attributes["function_type"] = ir.TypeAttr.get(signature)
    if "res_attrs" in main.attributes:
        del main.attributes["res_attrs"]
    return main


def fold(path: Path, steps: list[Step]) -> tuple[str, Program, Program]:
    """The first op that is left besides constants, if any, and the program before and after."""
    with new_context(), ir.Location.unknown(), listening(lambda _: None):
        module = ir.Module.parse(path.read_text())
        return_checked_values(module)
        before, runner = Program.of(module), Runner(module)
        runner.run(steps)
        module = runner.module()
        *ops, _ = next(symbol_tables(module))["main"].regions[0].blocks[0].operations
        left = (op.operation.name for op in ops if op.operation.name not in CONSTANT_OPS)
        return next(left, ""), before, Program.of(module)


def compare(before: Program, after: Program, worker: Worker) -> str:
    """Why the values are not known to be the interpreter's; empty if they are."""
    settings = Settings(("interpreter", "interpreter"))
    (finding,) = Checker(before, settings, worker).check(after).findings
    if finding.outcome is Outcome.UNCHECKED:
        return f"unchecked: {finding.reason}"
    return "" if finding.outcome is Outcome.AGREE else "differs"


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", default="*", metavar="GLOB", help="Only the files whose names match.")
@click.option("--pipeline", default="legalize,optimize", show_default=True)
def main(folder: Path, only: str, pipeline: str) -> None:
    """Run a pipeline on each .mlir test program in FOLDER, with its checked values as results.

    The reference interpreter runs each before and after. Exits with 1 if any value differs.
    """
    sources = sorted(path for path in folder.glob("*.mlir") if path.match(only))
    if not sources:
        raise click.UsageError(f"no .mlir file in {folder} matches {only!r}")
    load_installed()
    steps = resolve(pipeline)
    unfolded: dict[str, list[str]] = defaultdict(list)
    doubtful: dict[str, list[str]] = defaultdict(list)
    with Worker() as worker, click.progressbar(sources, file=sys.stderr) as paths:
        for path in paths:
            try:
                left, before, after = fold(path, steps)
            except (ValueError, HloError, ir.MLIRError) as error:
                for causes in (unfolded, doubtful):
                    causes[f"failed: {general(error)}"].append(path.stem)
                continue
            if left:
                unfolded[f"stops at {left}"].append(path.stem)
            if problem := compare(before, after, worker):
                doubtful[general(problem)].append(path.stem)
    report("Folded to constants alone", len(sources), unfolded)
    report("Same values as the interpreter", len(sources), doubtful)
    sys.exit("differs" in doubtful)


if __name__ == "__main__":
    main()
