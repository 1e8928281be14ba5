"""Partition models for a target, check each part by itself, and compare with the originals."""

import json
import sys
import tempfile
from pathlib import Path

import click
from measure import Failure, run
from tools import script

HLO_OPT = [sys.executable, "-m", "hlo_opt", "--isolated"]
ACCELERATOR = Path(__file__).parents[1] / "examples" / "accelerator.toml"
MODELS = "*gpt2*_fwd.mlir", "*llama*_fwd.mlir", "*resnet50*_fwd.mlir"
LEAST_SHARE = 0.99


def measure(source: Path, target: Path, scratch: Path, timeout: int) -> tuple[float, list[str]]:
    """The share of FLOPs in parts, and the other columns. Raises Failure if any check fails."""
    narrow, folder, report = scratch / "bf16.mlir", scratch / "parts", scratch / "report.json"
    convert, partition = (
        f'--pipeline={name}target="{target}"}}'
        for name in ("convert-precision{to=bf16 ", "partition{")
    )
    checked = "--check-equivalence", "-o", scratch / "out.mlir"
    run([*HLO_OPT, source, convert, "-o", narrow], timeout)
    run([*HLO_OPT, narrow, partition, *checked], timeout)
    outputs = "--emit-parts", folder, "--report", report
    run([*HLO_OPT, source, convert, partition, *checked, *outputs], timeout)
    for part in sorted(folder.glob("*.mlir")):
        run([*HLO_OPT, part, f'--pipeline=check-target{{target="{target}"}}'], timeout)
        run([*script("compile_raw.py"), "xla", part], timeout)
    (entry,) = json.loads(report.read_text())["inputs"]
    (found,), (function,) = entry["partitions"], entry["check"]["functions"]
    cosine = min(result["cosine_similarity"] for result in function["results"])
    cuts = dict.fromkeys(cut["op"].removeprefix("stablehlo.") for cut in found["cuts"])
    columns = [str(len(found["parts"])), f"{cosine:.5f}", ", ".join(cuts) or "none"]
    return found["flops"] / max(found["total_flops"], 1), columns


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--target", default=ACCELERATOR, type=click.Path(exists=True, path_type=Path))
@click.option("--only", multiple=True, default=MODELS, metavar="GLOB", help="The files to take.")
@click.option("--timeout", default=300, type=click.IntRange(min=1), help="Seconds for a process.")
def main(folder: Path, target: Path, only: tuple[str, ...], timeout: int) -> None:
    """Convert the models in FOLDER to bf16, partition them, and print a table.

    Each part must pass check-target and compile on XLA. The whole must agree with the bf16 model,
    and be similar to the original. Exits with 1 otherwise, or if under 99% of FLOPs are in parts.
    """
    sources = [path for pattern in only for path in sorted(folder.glob(pattern))]
    if not sources:
        raise click.UsageError(f"no file in {folder} matches {', '.join(only)}")
    print("| Model | FLOPs in parts | Parts | Cosine similarity | Cuts |\n|---|--:|--:|--:|---|")
    passed = 0
    for source in sources:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                share, columns = measure(source, target, Path(scratch), timeout)
            except Failure as failure:
                share, columns = 0, [f"failed: {failure}"]
        passed += share >= LEAST_SHARE
        print(f"| `{source.stem}` | {share:.3%} | {' | '.join(columns)} |", flush=True)
    sys.exit(passed < len(sources))


if __name__ == "__main__":
    main()
