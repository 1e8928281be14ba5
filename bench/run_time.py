"""Measure how much faster the programs of a folder run on a compiler after `precompile`."""

from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

import click

import hlo_opt
from hlo_opt.check.compilers import Compiler
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.emitting import INPUT_SUFFIXES
from hlo_opt.jobs.measuring import LEGALIZING
from hlo_opt.pipeline.steps import resolve
from hlo_opt.speed.benchmark import Race
from hlo_opt.speed.stopwatch import Stopwatch

EXPORTED = "as exported"
O3 = ["--iree-opt-level=O3", "--iree-opt-data-tiling=true"]
SECONDS_A_VERSION, TIMEOUT = 4, 60

Version = tuple[Program, Compiler | None]


def versions(
    source: Path, target: str, tune: bool, peers: bool, check: bool
) -> tuple[dict[str, Version], str]:
    """Each with the compiler that it needs, if not the target's own; and a note on the tuning."""

    def made(pipeline: str, tune: bool = False) -> Program:
        checks = check and bool(pipeline)
        result = hlo_opt.optimize(source, pipeline, tune=tune, check_equivalence=checks)
        seconds.extend(stage.seconds for stage in result.report.stages if stage.name == "tune")
        return Program.read(result.bytecode)

    seconds: list[float] = []
    pipeline = f"precompile{{target={target}}}"
    found: dict[str, Version] = {EXPORTED: (made(""), None), "precompile": (made(pipeline), None)}
    if tune:
        found["tuned"] = made(pipeline, tune=True), None
    if peers and target == "iree":
        found["O3 as exported"] = found[EXPORTED][0], Compiler("iree", O3)
        found["O3 after precompile"] = found["precompile"][0], Compiler("iree", O3)
    if peers and (onnx := source.with_suffix(".onnx")).exists():
        import onnx_engine

        flags = {onnx_engine.NAME: [str(onnx)]}
        found["ONNX Runtime"] = found[EXPORTED][0], Compiler.named(onnx_engine.NAME, flags)
    return found, "".join(f", tuned in {s:.0f} s" for s in seconds)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--target", required=True, type=click.Choice(["iree", "xla"]))
@click.option("--only", default=["*"], multiple=True, metavar="GLOB", help="The files to take.")
@click.option("--tune", is_flag=True, help="Also tune each program.")
@click.option("--check", is_flag=True, help="Also check each output's values on the target.")
@click.option("--peers", is_flag=True, help="Add IREE at O3 with data tiling, and NAME.onnx.")
def main(folder: Path, target: str, only: list[str], tune: bool, check: bool, peers: bool) -> None:
    """Run the versions of each program in FOLDER in turns, on one core, and compare their times.

    A program that the compiler refuses as it was exported is only legalised.
    """
    sources = {path for glob in only for path in folder.glob(glob) if path.suffix in INPUT_SUFFIXES}
    legalizing, speedups = resolve(LEGALIZING.format(target)), defaultdict[str, list[float]](list)
    for source in sorted(sources):
        failed = {}
        try:
            found, note = versions(source, target, tune, peers, check)
            with Stopwatch(Compiler(target), TIMEOUT) as stopwatch:
                race = Race(
                    "main", found[EXPORTED][0], found["precompile"][0], Settings(), stopwatch
                )
                for name, (program, compiler) in found.items():
                    try:
                        race.add(program, legalizing if EXPORTED in name else (), compiler)
                    except CannotCheck as error:
                        failed[name] = str(error)
                sides = race.run(SECONDS_A_VERSION * len(found))
        except (CannotCheck, hlo_opt.OptimizeError) as error:
            print(f"{source.name}: {error}", flush=True)
            continue
        print(f"{source.name}{note}")
        for name, side in zip([name for name in found if name not in failed], sides, strict=True):
            speedup = sides[0].run.seconds / side.run.seconds
            speedups[name] += [speedup] * (EXPORTED not in failed)
            print(
                f"  {name:20} {side.run.seconds * 1e3:9.2f} ms ± {side.run.spread:3.0%} "
                f"{speedup:6.2f}x   compile {side.compile_seconds:5.1f} s"
                + ", legalised"
                * side.is_legalized
            )
        print("".join(f"  {n:20} {why[:100]}\n" for n, why in failed.items()), end="", flush=True)
    if not speedups[EXPORTED]:
        raise click.ClickException("no program could be measured")
    for name, ratios in speedups.items():
        if name != EXPORTED and ratios:
            mean = f"geometric mean of {len(ratios)}: {geometric_mean(ratios):.2f}x"
            print(f"{name:22} {mean}, least {min(ratios):.2f}x")


if __name__ == "__main__":
    main()
