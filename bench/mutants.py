"""Measures the strength of the equivalence check: the share of planted faults that it catches."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import click
import numpy as np
from jaxlib.mlir import ir
from planted_faults import FAULTS

from hlo_opt import Array, FastMath, InputShapes, element_type
from hlo_opt.check import compare
from hlo_opt.check.engines import Executable, Side
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.inputs import Inputs
from hlo_opt.check.prepare import prepare
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import Outcome
from hlo_opt.check.widening import widened
from hlo_opt.check.worker import CannotCheck, Worker
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context, walk
from hlo_opt.ir.source import Source

CAUGHT, NOTHING, UNCHECKED = "caught", "changes nothing", "unchecked"
HIDDEN, MISSED = "missed, within rounding", "missed"
F64_ROUNDING = 1e-12
GOOD_INPUTS = 3
SECONDS = 60.0
SIZES = InputShapes.parse(["6"])


class Mutant(NamedTuple):
    program: str
    dtype: str
    kind: str
    detail: str
    outcome: str
    effect: float | None = None
    """If it is not caught, how far it moves a result in f64, relative to the result's norm."""


class RememberingWorker(Worker):
    """Prepares and edits the original once, however many mutants it is compared with."""

    def __init__(self) -> None:
        super().__init__()
        self.answers: dict[Any, Any] = {}

    def call(self, seconds: float, function: Callable[..., Any], *arguments: Any) -> Any:
        if not arguments or not isinstance(arguments[0], bytes):
            return super().call(seconds, function, *arguments)
        key = function, arguments[0], repr(arguments[1:])
        if key not in self.answers:
            self.answers[key] = super().call(seconds, function, *arguments)
        self.answers[key] = answer = self.answers.pop(key)
        if len(self.answers) > 32:
            del self.answers[next(iter(self.answers))]
        return answer


def mutated(original: Program, random: Random) -> Iterator[tuple[str, str, Program]]:
    """Each kind takes its turn, while it has a place left."""
    with new_context():
        module = ir.Module.parse(original.bytecode)
        ops = walk(module)
        sites = {k: [i for i, op in enumerate(ops) if f.suits(op)] for k, f in FAULTS.items()}
    seen, failures = {original.bytecode}, Counter[str]()
    for kind in cycle(random.sample([*FAULTS], len(FAULTS))):
        if all(failures[k] > 20 or not sites[k] for k in FAULTS):
            return
        while sites[kind] and failures[kind] <= 20:
            with new_context():
                module = ir.Module.parse(original.bytecode)
                op = walk(module)[site := random.choice(sites[kind])]
                detail = f"op {site}: {FAULTS[kind].plant(op, random)}"
                try:
                    module.operation.verify()
                    mutant = Program.of(module)
                except ir.MLIRError:
                    mutant = original
            if mutant.bytecode not in seen:
                seen.add(mutant.bytecode)
                yield kind, detail, mutant
                break
            failures[kind] += 1


def effect(original: Program, mutant: Program, worker: Worker, seed: int) -> tuple[float, bool]:
    """How far the fault moves a result in f64, and whether any moves further than by rounding.

    The inputs are model-like, and others than the check's.
    """
    name = next(iter(original.functions))
    types = SIZES.apply(original.functions[name])

    def sides(side: str, program: Program) -> tuple[Side, Side]:
        prepared = worker.call(SECONDS, prepare, program.bytecode, name, types)
        plain = Executable(worker, side, "xla", prepared, SECONDS)
        return plain, widened(plain, f"{side} in f64", element_type("f64")) or plain

    (plain, old), (_, new) = sides("before", original), sides("after", mutant)
    inputs = Inputs(plain.program.arguments, plain.program.profile, seed + 1000, FastMath.EXACT)
    largest, is_visible = 0.0, False
    for _ in range(GOOD_INPUTS):
        arrays = inputs.model_like().arrays
        for rounded, a, b in zip(*(side.run(arrays) for side in (plain, old, new)), strict=True):
            largest = max(largest, change := distance(a, b))
            is_visible |= change > max(distance(a, rounded), F64_ROUNDING)
    return largest, is_visible


def distance(a: Array, b: Array) -> float:
    a, b = compare.widen(a), compare.widen(b)
    gap = float(np.linalg.norm(compare.errors(a, b)))
    return gap and gap / max(float(np.linalg.norm(compare.magnitudes(a))), gap)


def judged(path: Path, count: int, seed: int, worker: Worker) -> Iterator[Mutant]:
    with new_context():
        module = reading.read(Source.of(str(path), path.read_bytes()))
        types = {str(r.type) for op in walk(module) for r in op.results}
        original = Program.of(module)
    dtype = next((name for name in ("bf16", "f16") if any(name in t for t in types)), "f32")
    checker = Checker(original, Settings(seed=seed), worker)
    for kind, detail, mutant in islice(mutated(original, Random(f"{seed} {path.name}")), count):
        row = Mutant(path.name, dtype, kind, detail, CAUGHT)
        if (outcome := checker.check(mutant).outcome) is not Outcome.DIFFER:
            try:
                change, is_visible = effect(original, mutant, worker, seed)
            except CannotCheck:
                change, is_visible = 1.0, True
            missed = UNCHECKED if outcome is Outcome.UNCHECKED else MISSED if is_visible else HIDDEN
            row = row._replace(outcome=missed if change > F64_ROUNDING else NOTHING, effect=change)
        yield row


def table(rows: list[Mutant]) -> Iterator[str]:
    outcomes = CAUGHT, HIDDEN, MISSED, UNCHECKED, NOTHING
    yield f"| Type | Fault | Share caught | {' | '.join(outcomes).capitalize()} |"
    yield f"|---|---|{'--:|' * (len(outcomes) + 1)}"
    for dtype in sorted({row.dtype for row in rows}, reverse=True):
        for kind in (*FAULTS, "all"):
            counts = Counter(
                r.outcome for r in rows if r.dtype == dtype and kind in (r.kind, "all")
            )
            if total := counts.total() - counts[NOTHING]:
                cells = " | ".join(str(counts[outcome]) for outcome in outcomes)
                yield f"| {dtype} | {kind} | {counts[CAUGHT] / total:.1%} | {cells} |"


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--mutants", default=72, help="How many to make of each program.")
@click.option("--only", multiple=True, metavar="GLOB", help="Take only these programs.")
@click.option("--skip", multiple=True, metavar="GLOB", help="Leave out these programs.")
@click.option("--seed", default=0, help="For the faults and the inputs.")
@click.option(
    "--log", type=click.File("a"), help="Add a line of JSON for each mutant to this file."
)
def main(
    folder: Path, mutants: int, only: list[str], skip: list[str], seed: int, log: Any | None
) -> None:
    """Plant one fault at a time in each program of FOLDER, and check it as hlo-equiv does.

    A mutant that is not caught is left out only if it changes nothing in f64.
    """
    rows = []
    for path in sorted(folder.glob("*.mlir*")):
        if any(fnmatch(path.name, g) for g in only or ["*"]) > any(
            fnmatch(path.name, g) for g in skip
        ):
            with RememberingWorker() as worker:
                for row in judged(path, mutants, seed, worker):
                    rows.append(row)
                    if log:
                        print(json.dumps(row._asdict()), file=log, flush=True)
                    if row.outcome not in (CAUGHT, NOTHING):
                        click.echo(f"{': '.join(row[:5])}, effect {row.effect:.1e}")
    click.echo("\n".join(table(rows)))


if __name__ == "__main__":
    main()
