"""Measure what optimising does to a compiler's own compile time and run time."""

import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import click
from measure import Failure, run
from tools import script

PLAIN = "legalize{{target={0}}},drop-shardings{{target={0}}},expand{{target={0}}}"
OPTIMISED = "precompile{{target={0}}}"


def times(source: Path, pipeline: str, target: str, timeout: int) -> list[float]:
    sizes = ["--input-shape=4"] if b"tensor<?" in source.read_bytes() else []
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out.mlir")
        arguments = [f"--pipeline={pipeline.format(target)}", *sizes, "-o", str(output)]
        run([sys.executable, "-m", "hlo_opt", source, *arguments], timeout)
        printed = run([*script("time_compiler.py"), target, output], timeout).stdout
    return [float(word) for word in printed.split()]


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--target", required=True, type=click.Choice(["iree", "xla"]))
@click.option("--only", default=["*"], multiple=True, metavar="GLOB", help="The files to take.")
@click.option("--timeout", default=900, type=click.IntRange(min=1), help="Seconds for a process.")
def main(folder: Path, target: str, only: list[str], timeout: int) -> None:
    """Compare each program in FOLDER, only made acceptable, with the same after `precompile`.

    Times are CPU seconds; that of a run is the best of several.
    """
    ratios = []
    for source in sorted({p for glob in only for p in folder.glob(glob) if ".mlir" in p.suffix}):
        try:
            plain, optimised = (times(source, p, target, timeout) for p in (PLAIN, OPTIMISED))
        except Failure as failure:
            print(f"{source.name:40} {failure}", flush=True)
            continue
        ratios.append([after / before for before, after in zip(plain, optimised, strict=True)])
        print(
            f"{source.name:40} compile {plain[0]:6.2f} s x {ratios[-1][0]:.2f}"
            f"   run {1000 * plain[1]:8.2f} ms x {ratios[-1][1]:.2f}",
            flush=True,
        )
    if not ratios:
        raise click.ClickException("no program could be measured")
    compiling, running = map(geometric_mean, zip(*ratios, strict=True))
    print(f"geometric mean of {len(ratios)}: compile x {compiling:.2f}, run x {running:.2f}")


if __name__ == "__main__":
    main()
