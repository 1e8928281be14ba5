"""Count what `raise` finds before and after `optimize`, check the values, and time both passes."""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click
from measure import Failure, run

HLO_OPT = [sys.executable, "-m", "hlo_opt", "--isolated"]
PIPELINES = "raise", "legalize,optimize,raise"


def seconds(source: Path, pipeline: str, timeout: int) -> float:
    return run([*HLO_OPT, source, "-p", pipeline], timeout).cpu_seconds


def raised(source: Path, pipeline: str, timeout: int) -> str:
    """Raises Failure unless the output agrees with the input."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out.mlir")
        run([*HLO_OPT, source, "-p", pipeline, "--check-equivalence", "-o", output], timeout)
        counts = Counter(re.findall(r'composite "hlo_opt\.(\w+)"', output.read_text("utf-8")))
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items())) or "nothing"


@click.command(context_settings={"show_default": True})
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=7, type=click.IntRange(min=1), help="The least time counts.")
@click.option("--timeout", default=600, type=click.IntRange(min=1), help="Seconds for a check.")
def main(sources: tuple[Path, ...], runs: int, timeout: int) -> None:
    """Print a table for the programs. Times are the whole command's, of the CPU."""
    print("| Program | Raised | After `legalize,optimize` | `raise`, s | `optimize`, s |")
    print("|---|---|---|--:|--:|")
    for source in sources:
        try:
            before, after = (raised(source, p, timeout) for p in PIPELINES)
        except Failure as failure:
            raise click.ClickException(f"{source}: {failure}") from None
        turns = [[seconds(source, p, timeout) for p in ("raise", "optimize")] for _ in range(runs)]
        times = " | ".join(f"{min(column):.2f}" for column in zip(*turns, strict=True))
        after = "the same" if after == before else after
        print(f"| `{source.stem}` | {before} | {after} | {times} |", flush=True)


if __name__ == "__main__":
    main()
