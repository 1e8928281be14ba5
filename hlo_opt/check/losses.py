"""Names the ops that lose most in a pass that changes values on purpose.

Each op gets a number as its location, which the pass hands on to what it makes of the op. An op's
loss is by how much the error of its result exceeds that of its operands.
"""

import math
import re
from collections.abc import Hashable, Iterator

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check import compare
from hlo_opt.check.divergence import Tracer
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.following import follow
from hlo_opt.check.intermediates import Intermediate
from hlo_opt.check.program import Program
from hlo_opt.check.similarity import without_masks
from hlo_opt.check.verdict import Finding
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import new_context, walk
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import Diagnostic, HloError, called_at, diagnose, listening
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.rewrite.graph import Graph

SHOWN = 3
SAMPLE = 1 << 14
_NUMBERED = "hlo_opt.op"


def greatest_losses(
    checker: Checker, given: Program, step: Step, failure: Finding
) -> Iterator[Diagnostic]:
    """`given` is what the pass got."""
    assert failure.engines
    try:
        before, after, places = _numbered(given, step)
        tracer = Tracer(checker, after, failure)
        (old, olds), (new, news) = (
            tracer.trace(side, failure.engines[0], _sample) for side in (before, after)
        )
    except (CannotCheck, HloError, MemoryError) as error:
        yield Diagnostic("note", f"the ops that lose most cannot be found: {error}")
        return
    heirs = {_key(x): y for x, y in zip(new.values, news, strict=True)}
    errors, losses = list[float](), list[tuple[float, float, int]]()
    for value, sample in zip(old.values, olds, strict=True):
        given_error = max((errors[i] for i in value.operands), default=0.0)
        heir = heirs.get(_key(value)) if value.position else None
        errors.append(given_error if heir is None else _error(sample, heir))
        if value.position and value.position.file == _NUMBERED and errors[-1] > given_error:
            losses.append((errors[-1] - given_error, given_error, value.position.line))
    losses.sort(key=lambda loss: (-loss[0], loss[2]))
    for rank, (loss, start, number) in enumerate(losses[:SHOWN]):
        how = f"the relative error grows from {start:.2g} to {start + loss:.2g}"
        place, most = places[number], ("most", "second most", "third most")[rank]
        how = "it makes a NaN or an infinity" if math.isinf(loss) else how
        yield Diagnostic("note", f"this {place.message} loses {most}: {how}", place.position)
    if losses and "keep" in (step.definition.options if step.definition else ()):
        yield Diagnostic("note", f"leave an op as it is with {step.name}{{keep=...}}")


def _key(value: Intermediate) -> Hashable:
    return value.position, value.type.shape, value.type.dtype.is_float


def _numbered(program: Program, step: Step) -> tuple[Program, Program, list[Diagnostic]]:
    with new_context(allow_unregistered=True), listening(lambda diagnostic: None):
        graph, places = Graph(ir.Module.parse(program.bytecode)), list[Diagnostic]()
        for _ in graph.functions:
            graph.inline(graph.nodes("func.call"))
        for op in walk(module := graph.module):
            name = re.match(r'loc\((?:callsite\()*("[^"]*")[ ()]', str(op.location))
            place = diagnose("note", "", op).position
            places.append(Diagnostic("note", op.name + (f" {name[1]}" if name else ""), place))
            op.location = called_at(ir.Location.file(_NUMBERED, len(places) - 1, 0), op.location)
        before = Program.of(module)
        Runner(module).run([step])
        return *follow(before, Program.of(module), Rewriting(), is_lossy=True), places


def _sample(array: Array) -> Array:
    """The same elements of any array of a size. A NaN or an infinity anywhere shows in the last."""
    flat = array.reshape(-1)
    chosen = np.random.default_rng(0).integers(flat.size, size=SAMPLE)
    sample = compare.widen(flat if flat.size <= SAMPLE else flat[chosen])
    return np.append(sample, [0 if compare.is_finite(array) else math.nan])


def _error(before: Array, after: Array) -> float:
    before, after = without_masks(before, after)
    if not np.isfinite(after[finite := np.isfinite(before)]).all():
        return math.inf
    gap, size = (float(np.linalg.norm(x)) for x in (after[finite] - before[finite], before[finite]))
    return gap / size if size else float(gap > 0)
