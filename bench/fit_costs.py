"""Time the forms of sample ops on a target's compiler, and fit the target's cost model to that."""

import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import click
import numpy as np
import op_samples
from scipy.optimize import nnls

from hlo_opt.check.compilers import Compiler
from hlo_opt.pipeline.steps import Step, resolve
from hlo_opt.speed.cache import Cache
from hlo_opt.speed.dry_runs import deciding, dry_run
from hlo_opt.speed.probes import Probe
from hlo_opt.speed.stopwatch import Stopwatch
from hlo_opt.targets.preferences import AS_IS, Choice, Costs, predict

TIMEOUT = 30
DRIFT = 1.5
"""A larger error of the model for an op as it is comes from the op, and not from the machine."""
LEAST_SHARE = 0.02
"""A term that is never this much of a time is left out."""


class Measured(NamedTuple):
    op: str
    terms: Mapping[str, float]
    nanoseconds: dict[str, float]
    """By form."""
    program: bytes


def first_choice(program: bytes, step: Step) -> tuple[str, Choice, Probe] | None:
    found = []

    def note(choice: Choice) -> str:
        found.append((choice.op.op.removeprefix("stablehlo."), choice, Probe.of(choice)))
        return AS_IS

    dry_run(program, [deciding(step, note)])
    return found[0] if found else None


def measure(program: bytes, step: Step, cache: Cache, stopwatch: Stopwatch) -> Measured | None:
    if not (found := first_choice(program, step)):
        return None
    op, choice, probe = found
    if not cache.choice("ops", probe.key):
        times = probe.measure(step, lambda other: other.guess, stopwatch)
        cache.record("ops", probe.key, AS_IS, times)
    nanoseconds = {form: 1e3 * t for form, t in cache.microseconds(probe.key).items()}
    return Measured(op, choice.terms, nanoseconds, program) if nanoseconds else None


def fit(rows: list[tuple[Mapping[str, float], float]], overhead: float) -> dict[str, float]:
    """Least squares on the relative error, with no cost below zero. Any call has the `overhead`."""
    names = sorted({name for terms, _ in rows for name, amount in terms.items() if amount})
    shares = np.array([[terms.get(name, 0) / time for name in names] for terms, time in rows])
    scale = shares.max(0)
    weights = nnls(shares / scale, [1 - overhead / time for _, time in rows])[0]
    pairs = zip(names, weights, scale, strict=True)
    return {name: float(f"{w / s:.3g}") for name, w, s in pairs if w > LEAST_SHARE}


def fitted(samples: list[Measured], prefers: Mapping[str, bool], overhead: float) -> Costs:
    """The machine's pace drifts from op to op, so a form is fitted to its ratio to the op as is."""
    own, others = defaultdict(list), defaultdict(list)
    for sample in samples:
        own[sample.op].append((sample.terms, sample.nanoseconds[AS_IS]))
    costs = {op: fit(rows, overhead) for op, rows in own.items()}
    for sample in samples:
        pace = (overhead + predict(costs, sample.op, sample.terms)) / sample.nanoseconds[AS_IS]
        for form, time in sample.nanoseconds.items():
            if prefers[form]:
                others[form].append((sample.terms, time * np.clip(pace, 1 / DRIFT, DRIFT)))
    return costs | {form: fit(rows, overhead) for form, rows in others.items()}


def judge(kind: str, samples: list[Measured], step: Step) -> str:
    gains, best = [], []
    for sample in samples:
        found = first_choice(sample.program, step)
        assert found
        times = sample.nanoseconds
        gains.append(times[AS_IS] / times[found[1].guess])
        best.append(times[AS_IS] / min(times.values()))
    return (
        f"# {kind}: {len(samples)} ops, {geometric_mean(gains):.2f} times faster where the best "
        f"forms give {geometric_mean(best):.2f}; the worst choice gives {min(gains):.2f}"
    )


@click.command()
@click.argument("target")
@click.option("--times", type=Path, help="Keep the measurements in this file, and reuse them.")
def main(target: str, times: Path | None) -> None:
    """Print the [costs] of TARGET, a name or a FILE.toml, for the forms that it prefers.

    Comments on standard error say how well they choose. Run nothing else meanwhile.
    """
    [step] = resolve(f'choose-forms{{target="{target}"}}')
    compiler = Compiler.named((own := step.arguments["target"]).engine, {own.engine: own.flags})
    cache, overhead, own.costs = Cache(times, compiler), math.inf, {}
    with Stopwatch(compiler, TIMEOUT) as stopwatch:
        for kinds in (op_samples.KERNELS, op_samples.ALGORITHMS):
            samples: dict[str, list[Measured]] = {}
            for kind, count in kinds.items():
                programs = (op_samples.program(kind, seed) for seed in range(count))
                found = (measure(program, step, cache, stopwatch) for program in programs)
                samples[kind.__name__] = list(filter(None, found))
            rows = [each for group in samples.values() for each in group]
            overhead = min(overhead, *(each.nanoseconds[AS_IS] for each in rows))
            own.costs |= fitted(rows, own.prefers, overhead)
            for name, group in samples.items():
                click.echo(judge(name, group, step), err=True)
    for name, costs in own.costs.items():
        print(f"\n[costs.{name}]", *(f"{term} = {cost}" for term, cost in costs.items()), sep="\n")


if __name__ == "__main__":
    main()
