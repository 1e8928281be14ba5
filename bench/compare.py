"""Time hlo-opt and its peers as whole processes, side by side, on a folder of programs."""

import json
import re
import shlex
import sys
import tempfile
from pathlib import Path
from typing import TextIO

import click
from measure import Failure, run
from report import Result, Results, as_json, print_against_best_peer, print_means, print_program
from tools import BASELINE, OURS, Tool, all_tools, byte_compile, find_iree_opt, script

PIPELINE = (
    "legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,"
    "canonicalize-reduction,cse"
)

# Enzyme-JAX leaves its analyses behind as attributes that nothing else can parse.
ENZYME_ATTRIBUTE = re.compile(rb"#enzymexla\.guaranteed<\w+>")


def count(output: Path, timeout: float) -> tuple[int, int]:
    """Ops and elements written. An output that does not parse and verify is a Failure."""
    readable = output.with_suffix(".readable")
    try:
        with output.open("rb") as lines, readable.open("wb") as file:
            file.writelines(ENZYME_ATTRIBUTE.sub(b"unit", line) for line in lines)
        ops, written = run([*script("count.py"), readable], timeout).stdout.split()
    except (Failure, OSError) as error:
        raise Failure(f"unreadable output: {error}") from error
    return int(ops), int(written)


def compare(
    source: Path, tools: list[Tool], runs: int, flatten: bool, timeout: float
) -> dict[str, Result]:
    """Run the tools on one program in turns, so that a slow spell of the machine hits them all."""
    results = {tool.name: Result() for tool in tools}
    with tempfile.TemporaryDirectory() as scratch:
        if flatten:
            flat = Path(scratch, "flat.mlir")
            try:
                run([*script("flatten.py"), source, flat], timeout)
            except Failure as failure:
                return {name: Result("not run", f"flattening: {failure}") for name in results}
            source = flat
        for turn in range(runs):
            for index, tool in enumerate(tools):
                result, output = results[tool.name], Path(scratch, f"{index}.mlir")
                if result.status != "ok":
                    continue
                try:
                    result.runs.append(run(tool.invocation(source, output), timeout))
                    if turn == 0:
                        result.ops, result.written = count(output, timeout)
                except Failure as failure:
                    results[tool.name] = Result("failed", str(failure))
    return results


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("extra", nargs=-1, metavar="[-- HLO_OPT_ARGUMENTS...]")
@click.option("--pipeline", default=PIPELINE, help="hlo-opt's pipeline.")
@click.option("--runs", default=3, type=click.IntRange(min=1), help="Times are medians of these.")
@click.option("--only", default="*", metavar="GLOB", help="Take the files with matching names.")
@click.option("--flatten", is_flag=True, help="Inline composites and calls and lower CHLO first.")
@click.option("--enzyme-python", metavar="PATH", help="A Python with enzyme-ad, if not this one.")
@click.option("--iree-opt", metavar="PATH", help="By default this Python's, or else that on PATH.")
@click.option("--timeout", default=600, type=click.IntRange(min=1), help="Seconds for a process.")
@click.option("--json", "json_file", type=click.File("w", lazy=False), help="Write figures here.")
def main(
    folder: Path,
    extra: tuple[str, ...],
    pipeline: str,
    runs: int,
    only: str,
    flatten: bool,
    enzyme_python: str | None,
    iree_opt: str | None,
    timeout: int,
    json_file: TextIO | None,
) -> None:
    """Compare hlo-opt with its peers on each .mlir and .mlirbc file in FOLDER.

    Exits with 1 if hlo-opt or the baseline gave no result for some program.
    """
    sources = sorted(
        path
        for path in folder.iterdir()
        if path.suffix in (".mlir", ".mlirbc") and path.match(only)
    )
    if not sources:
        raise click.UsageError(f"no .mlir or .mlirbc file in {folder} matches {only!r}")

    byte_compile()
    tools = all_tools(
        [f"--pipeline={pipeline}", *extra],
        iree_opt or find_iree_opt(),
        enzyme_python or sys.executable,
    )
    # Probing also brings each tool's libraries into the page cache before it is timed.
    missing = {
        tool.name: Result("not installed", why) for tool in tools if (why := tool.why_missing())
    }
    installed = [tool for tool in tools if tool.name not in missing]

    results: Results = {}
    for source in sources:
        found = missing | compare(source, installed, runs, flatten, timeout)
        results[source.name] = {tool.name: found[tool.name] for tool in tools}
        print_program(source.name, results[source.name])
    print_means(results)
    print_against_best_peer(results)

    if json_file:
        commands = {tool.name: shlex.join(map(str, tool.command)) for tool in tools}
        json.dump(
            {"commands": commands, "flatten": flatten, **as_json(results)}, json_file, indent=2
        )
    if any(row[name].status != "ok" for row in results.values() for name in (BASELINE, OURS)):
        sys.exit(1)


if __name__ == "__main__":
    main()
