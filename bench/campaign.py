"""The differential campaign: small programs through a pipeline, and then a real compiler."""

import re
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import click
from differential import AGREES, FAILS, WRONG, Judge, Result

from hlo_opt import HloError
from hlo_opt.authoring.reducer.search import Reduction
from hlo_opt.ir.source import Source
from hlo_opt.support.wording import gist

sys.path.append(str(Path(__file__).parents[1] / "test"))
from generator.strategy import build

ALREADY = "the input fails there too"
JAX_EVERY = 10
"""One program in this many is exported from JAX; the others are generated."""


def program(seed: int, families: Sequence[str] = (), moves: int = 2) -> str:
    random = Random(seed)
    if (seed % JAX_EVERY == 0 and not families) or "jax" in families:
        from jax_functions import exported

        return exported(seed)
    steps = [random.getrandbits(64) for _ in range(random.randint(1, moves))]
    limits = {"whole_bytes": random.random() < 0.9, "commutative": True}
    text: str = build(seed, steps, tuple(families), **limits).text
    if re.search("batch_norm|einsum|IRFFT", text):  # Their reference is XLA, with its faults.
        text = build(seed, steps, ("algorithms", "shapes"), **limits).text
    return text


def judged(judge: Judge, texts: Sequence[str], pipeline: str) -> Iterator[Result]:
    """A pipeline with no target answers only for programs that the compiler got right before."""
    for text, result in zip(texts, judge.results(texts, pipeline), strict=True):
        is_excused = (
            result.outcome in (WRONG, FAILS)
            and "target=" not in pipeline
            and judge.results([text], "")[0].outcome != AGREES
        )
        yield Result(ALREADY) if is_excused else result


def shrunk(judge: Judge, text: str, pipeline: str, failure: Result, seconds: float) -> str:
    deadline = time.monotonic() + seconds

    def objection(candidate: bytes) -> str | None:
        if time.monotonic() > deadline or b"@main(" not in candidate:
            return "it is not tried"
        [result] = judged(judge, [candidate.decode()], pipeline)
        is_alike = result.outcome == WRONG or gist(result.detail) == gist(failure.detail)
        return None if result.outcome == failure.outcome and is_alike else "it does not fail so"

    with suppress(HloError):
        reduction = Reduction(Source.of("-", text.encode()), objection)
        reduction.run()
        return reduction.best.text.decode()
    return text


@click.command(context_settings={"show_default": True})
@click.option("--target", required=True, type=click.Choice(["iree", "xla"]))
@click.option("--programs", default=1000, help="How many to try.")
@click.option("--seed", default=0, help="That of the first program; the others follow it.")
@click.option("--pipeline", help="By default, precompile for the target.")
@click.option("--families", default="", help="Only these of test/generator/families, or jax.")
@click.option("--moves", default=2, help="The most moves, of a few ops each, in one program.")
@click.option("--batch", default=20, help="Programs in one module.")
@click.option("--shrink", default=60.0, help="The most seconds for shrinking one failure.")
@click.option("--output-dir", type=Path, default="build/failures", help="Where failures go.")
def main(
    target: str,
    programs: int,
    seed: int,
    pipeline: str | None,
    families: str,
    moves: int,
    batch: int,
    shrink: float,
    output_dir: Path,
) -> None:
    """Compare each output, on the target's compiler, with its input on the reference interpreter.

    Exits with 1 if any gives a wrong value, or passes the pipeline and then fails on the compiler.
    """
    pipeline = f"precompile{{target={target}}}" if pipeline is None else pipeline
    outcomes, reasons, start = Counter[str](), Counter[str](), time.monotonic()
    with closing(Judge(target)) as judge, suppress(KeyboardInterrupt):
        for first in range(seed, seed + programs, batch):
            seeds = range(first, min(first + batch, seed + programs))
            texts = [program(n, families.replace(",", " ").split(), moves) for n in seeds]
            for n, text, result in zip(seeds, texts, judged(judge, texts, pipeline), strict=True):
                outcomes[result.outcome + ", given sizes" * result.needed_sizes] += 1
                if result.outcome in (WRONG, FAILS):
                    path = output_dir / f"{target}-{n}.mlir"
                    header = f"{pipeline}: {result.outcome}: {result.detail}".splitlines()
                    text = shrunk(judge, text, pipeline, result, shrink) if shrink else text
                    output_dir.mkdir(parents=True, exist_ok=True)
                    path.write_text("".join(f"// {line}\n" for line in header) + text)
                    click.echo(f"{path}: {result.outcome}: {gist(result.detail)}")
                elif result.outcome not in (AGREES, ALREADY):
                    reasons[f"{result.outcome}: {gist(result.detail)}"] += 1
    click.echo(f"{outcomes.total()} programs in {time.monotonic() - start:.0f} s")
    for text, count in (*outcomes.most_common(), *reasons.most_common(12)):
        click.echo(f"{count:8} {text}")
    sys.exit(any(outcome.startswith((WRONG, FAILS)) for outcome in outcomes))


if __name__ == "__main__":
    main()
