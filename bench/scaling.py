"""Measure how time and memory grow when a program grows tenfold, on plain and hostile shapes."""

import sys
import tempfile
from pathlib import Path

import click
from measure import Failure, Run, run
from shapes import SHAPES
from tools import byte_compile, script

GOAL = 12


def best_runs(name: str, pipeline: str, runs: int, timeout: int) -> list[Run]:
    """At a count of one, which is mostly start-up, at the shape's own count, and at ten times."""
    with tempfile.TemporaryDirectory() as scratch:
        commands = []
        for count in (1, SHAPES[name][1], 10 * SHAPES[name][1]):
            source, output = Path(scratch, f"{count}.mlir"), Path(scratch, "out.mlir")
            run([*script("shapes.py"), name, str(count), source], timeout)
            arguments = [str(source), f"--pipeline={pipeline}", "-o", str(output)]
            commands.append([sys.executable, "-m", "hlo_opt", "--isolated", *arguments])
        turns = [[run(command, timeout) for command in commands] for _ in range(runs)]
    return [min(each, key=lambda done: done.seconds) for each in zip(*turns, strict=True)]


@click.command(context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(list(SHAPES)))
@click.option("--pipeline", default="optimize")
@click.option("--runs", default=1, type=click.IntRange(min=1), help="The best of these counts.")
@click.option("--timeout", default=600, type=click.IntRange(min=1), help="Seconds for a process.")
def main(names: tuple[str, ...], pipeline: str, runs: int, timeout: int) -> None:
    """Run a pipeline on each named shape, or on all. Exits with 1 if one grows over 12 times."""
    byte_compile()
    holds = True
    for name in names or SHAPES:
        try:
            least, small, large = best_runs(name, pipeline, runs, timeout)
        except Failure as failure:
            print(f"{name:14} {failure}", flush=True)
            holds = False
            continue
        time, memory = large.seconds / small.seconds, large.peak_bytes / small.peak_bytes
        net = (large.seconds - least.seconds) / (small.seconds - least.seconds)
        holds &= max(time, memory) <= GOAL
        print(
            f"{name:14} {small.seconds:6.2f} s x {time:4.1f} (x {net:4.1f} without start-up)"
            f"   {small.peak_bytes / 2**20:5.0f} MiB x {memory:4.1f}",
            flush=True,
        )
    sys.exit(not holds)


if __name__ == "__main__":
    main()
