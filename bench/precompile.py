"""Precompile each program in a folder, give it to the real compiler, and compare the results."""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click
from measure import Command, Failure, run
from tools import script

HLO_OPT = [sys.executable, "-m", "hlo_opt"]
HLO_EQUIV = Path(sys.executable).with_name("hlo-equiv")


def stages(source: Path, output: Path, target: str, input_shape: str) -> dict[str, Command]:
    """The commands to run in turn, each under the name of what its success shows."""
    sizes = [f"--input-shape={input_shape}"] if b"tensor<?" in source.read_bytes() else []
    pipeline = f"--pipeline=precompile{{target={target}}}"
    return {
        "precompiled": [*HLO_OPT, source, pipeline, *sizes, "-o", output],
        # The check adapts programs to its engines, so it cannot show that one is accepted.
        "accepted": [*script("compile_raw.py"), target, output],
        "agrees": [HLO_EQUIV, source, output, f"--engine=xla,{target}", *sizes],
    }


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--target", required=True, type=click.Choice(["iree", "xla"]))
@click.option("--only", default="*", metavar="GLOB", help="Take the files with matching names.")
@click.option("--accept-only", metavar="GLOB", help="Do not run the files with matching names.")
@click.option("--input-shape", default="4", metavar="SIZES", help="For programs that are dynamic.")
@click.option("--timeout", default=900, type=click.IntRange(min=1), help="Seconds for a process.")
def main(
    folder: Path, target: str, only: str, accept_only: str | None, input_shape: str, timeout: int
) -> None:
    """Fit each .mlir and .mlirbc file in FOLDER to a target, and compare with XLA on the original.

    Exits with 1 if any program is refused, or its results differ or cannot be compared.
    """
    sources = sorted(p for p in folder.glob(only) if p.suffix in (".mlir", ".mlirbc"))
    if not sources:
        raise click.UsageError(f"no .mlir or .mlirbc file in {folder} matches {only!r}")
    outcomes: Counter[str] = Counter()
    for source in sources:
        start, outcome, why = time.perf_counter(), "", ""
        with tempfile.TemporaryDirectory() as scratch:
            commands = stages(source, Path(scratch, "out.mlir"), target, input_shape)
            if accept_only and source.match(accept_only):
                del commands["agrees"]
            try:
                for outcome in commands:
                    run(commands[outcome], timeout)
            except Failure as failure:
                outcome, why = f"failed before '{outcome}'", f": {failure}"
        outcomes[outcome] += 1
        print(f"{source.name:40} {time.perf_counter() - start:5.0f} s  {outcome}{why}", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    sys.exit(not outcomes.keys() <= {"accepted", "agrees"})


if __name__ == "__main__":
    main()
