"""Counts false alarms: right pipelines on real programs, checked with several seeds."""

import sys
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

import click
from mutants import RememberingWorker

from hlo_opt import FastMath, HloError
from hlo_opt.check.equivalence import Checker, compiler_for
from hlo_opt.check.explain import explain
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import Outcome
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.source import Source
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import resolve
from hlo_opt.rewrite.firing import Rewriting

PIPELINES = {
    "optimize": ("optimize", FastMath.EXACT),
    "fast-math": ("optimize", ~FastMath.EXACT),
    "xla": ("precompile{target=xla}", FastMath.EXACT),
    "iree": ("precompile{target=iree}", FastMath.EXACT),
}


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seeds", default=5, help="How many to try.")
@click.option("--only", multiple=True, default=["*"], metavar="GLOB", help="Take these programs.")
@click.option(
    "--pipeline", "names", multiple=True, default=[*PIPELINES], type=click.Choice(PIPELINES)
)
def main(folder: Path, seeds: int, only: list[str], names: list[str]) -> None:
    """Check each program of FOLDER as --check-equivalence does. Exits with 1 unless all agree."""
    outcomes = Counter[str]()
    for path in sorted(p for p in folder.glob("*.mlir*") if any(fnmatch(p.name, g) for g in only)):
        with RememberingWorker() as worker:
            for name in names:
                steps, fast_math = resolve(PIPELINES[name][0]), PIPELINES[name][1]
                with new_context(), listening(lambda diagnostic: None):
                    module = reading.read(Source.of(str(path), path.read_bytes()))
                    before = Program.of(module)
                    try:
                        Runner(module, Rewriting(fast_math)).run(steps)
                    except HloError as error:
                        click.echo(f"{path.name}, {name}: not transformed: {str(error)[:100]}")
                        continue
                    after = Program.of(module)
                for seed in range(seeds):
                    settings = Settings(seed=seed, fast_math=fast_math)
                    verdict = Checker(before, settings, worker).check(
                        after, compiler_for(steps, settings)
                    )
                    outcomes[verdict.outcome.name] += 1
                    if verdict.outcome is not Outcome.AGREE or not seed:
                        for said in (d for finding in verdict.findings for d in explain(finding)):
                            click.echo(f"{path.name}, {name}, seed {seed}: {said.message}")
    click.echo(", ".join(f"{count} {outcome.lower()}" for outcome, count in outcomes.items()))
    sys.exit(outcomes.keys() != {Outcome.AGREE.name})


if __name__ == "__main__":
    main()
