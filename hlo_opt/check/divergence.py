"""Finds the first op at which the intermediate values of two programs diverge.

Values are matched by content, so a rewritten program can be traced too. The suspects are the
unmatched values that lead to the differing result. The answer is the earliest pair of suspects
with the same matched inputs, provided that they differ much more than those inputs do.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from hlo_opt.check import compare
from hlo_opt.check.custom_calls import define
from hlo_opt.check.engines import COMPILE_TIME, Executable
from hlo_opt.check.equivalence import Checker
from hlo_opt.check.intermediates import Intermediate, Survey, expose, survey
from hlo_opt.check.prepare import prepare
from hlo_opt.check.program import Program
from hlo_opt.check.settings import SAVED
from hlo_opt.check.sketches import UNRELATED, Sketch, distances, sketch
from hlo_opt.check.verdict import Finding
from hlo_opt.check.worker import CannotCheck, T, TimedOut
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import INPUT, Diagnostic, Position
from hlo_opt.ops import ELEMENTWISE_OPS

MAX_VALUES = 10_000
BATCH = 1 << 25
"""The most elements that one run returns."""
MAX_BATCHES = 24
TIME_FACTOR = 4
"""The search's time limit, as a multiple of the time limit of one run."""
MAX_SUSPECTS = 40
RANK_PENALTY = 8
"""A pair of suspects that shares only some inputs is ranked this many places later."""
MIN_RATIO = 4
"""A pair must be this many times further apart than any matched values."""


class Divergence(NamedTuple):
    before: Intermediate
    after: Intermediate
    distance: float


class Tracer:
    """Runs programs on a failure's inputs, for the values that the differing result depends on."""

    def __init__(self, checker: Checker, after: Program, failure: Finding) -> None:
        assert failure.difference
        self._worker, self._name, self._difference = (
            checker.worker,
            failure.function,
            failure.difference,
        )
        self._deadline = time.monotonic() + TIME_FACTOR * checker.settings.timeout
        self._sizes = next(checker.sized(self._name, after, failure))[0]

    def _seconds(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimedOut
        return left

    def trace(
        self, program: Program, engine: str, summarise: Callable[[Array], T]
    ) -> tuple[Survey, list[T]]:
        program, worker, result = define(program)[0], self._worker, self._difference.result
        types = self._sizes.of(program.functions[self._name])
        function = program.bytecode, self._name, types, self._sizes.bind
        found = worker.call(self._seconds(), survey, *function, result)
        batches, summaries = list(_batches(found.values)), list[T]()
        if len(found.values) > MAX_VALUES or len(batches) > MAX_BATCHES:
            raise CannotCheck("it computes too much")
        for numbers in batches:
            edit = partial(expose, result=result, numbers=numbers)
            prepared = worker.call(self._seconds(), prepare, *function, edit)
            side = Executable(worker, "trace", engine, prepared, self._seconds() / COMPILE_TIME)
            side.compile()
            side.seconds = self._seconds()
            summaries += map(summarise, side.run(self._difference.draw.arrays))
        return found, summaries


def find_divergence(
    checker: Checker, before: Program, after: Program, failure: Finding
) -> Divergence | None:
    """Traces the failure's inputs. None if the values cannot be matched within the limits."""
    difference, engines = failure.difference, failure.engines
    # A target's compiler may be at fault itself, and would compile an edited program otherwise.
    if not difference or not engines or failure.on_target or SAVED in engines:
        return None
    try:
        tracer = Tracer(checker, after, failure)
        old, new = (
            _Trace(*tracer.trace(side, engine, lambda array: sketch(compare.widen(array))))
            for side, engine in zip((before, after), engines, strict=True)
        )
    except (CannotCheck, MemoryError):
        return None
    tolerance = difference.mismatch.tolerance
    is_exact = set(engines) == {"interpreter"} and difference.type.dtype.real.is_float
    return _PairSearch(old, new, is_exact and not (tolerance.rtol or tolerance.atol)).run()


def describe_divergence(found: Divergence, after_name: str | None) -> Diagnostic:
    """`after_name` is the file of the program after. If None, its locations are in the input."""
    before, after = found.before, found.after
    here = f" ({_place('in the call at', before.call, None)})" if before.call else ""
    places = [_place("at" if after_name else "from", after.position, after_name)]
    places += [_place("in the call at", after.call, after_name)]
    there = f" ({', '.join(filter(None, places))})" if any(places) else ""
    gap = f"by {100 * found.distance:.3g}%" if found.distance > 1e-17 else "in their bits"
    message = (
        f"intermediate values first part here: this {before.op}{here} and the {after.op} of the "
        f"program after{there} differ {gap}"
    )
    return Diagnostic("note", message, before.position)


def _place(words: str, position: Position | None, name: str | None) -> str:
    if position is None:
        return ""
    file = name if position.file == INPUT else position.file
    return f"{words} {file}:{position.line}" if file else f"{words} line {position.line}"


def _batches(values: Sequence[Intermediate]) -> Iterator[range]:
    start = elements = 0
    for i, value in enumerate(values):
        if (elements := elements + value.type.size) > BATCH and i > start:
            yield range(start, i)
            start, elements = i, value.type.size
    if values:
        yield range(start, len(values))


class _Trace:
    """The values of one program, with their sketches."""

    def __init__(self, found: Survey, sketches: list[Sketch]) -> None:
        self.values, self.roots, self.sketches = found.values, found.roots, sketches
        groups = defaultdict(list)
        for each in sketches:
            groups[each.size].append(each)
        self._by_size = {
            size: (np.stack([s.sums for s in group]), np.array([s.checksum for s in group]))
            for size, group in groups.items()
        }
        self._nearest: dict[int, float] = {}

    def nearest(self, i: int, other: "_Trace") -> float:
        """The distance from a value to the nearest one of the other program."""
        if i not in self._nearest:
            group = other._by_size.get(self.sketches[i].size)
            found = distances(self.sketches[i], *group).in_any_order.min() if group else np.inf
            self._nearest[i] = float(found)
        return self._nearest[i]

    def suspects(self, other: "_Trace", noise: float) -> dict[int, frozenset[int]]:
        """The earliest suspects, each with the matched values that it is computed from.

        Earliest is furthest from the result, wherever an exporter has put the op.
        """
        depths = {i: 0 for i in self.roots if self.values[i].op}
        for i in reversed(range(len(self.values))):
            for operand in self.values[i].operands if i in depths else ():
                if self.values[operand].op and self.nearest(operand, other) > noise:
                    depths[operand] = max(depths.get(operand, 0), depths[i] + 1)
        inputs: dict[int, frozenset[int]] = {}
        for i in sorted(depths, key=lambda i: (-depths[i], i))[:MAX_SUSPECTS]:
            inputs[i] = frozenset(x for k in self.values[i].operands for x in inputs.get(k, [k]))
        return inputs


class _PairSearch:
    """Each `a` is the number of a value of the program before, and each `b` of the one after."""

    def __init__(self, old: _Trace, new: _Trace, is_exact: bool) -> None:
        self.old, self.new = old, new
        dtypes = {value.type.dtype for value in old.values + new.values}
        epsilons = [float(dtype.finfo.eps) for dtype in dtypes if dtype.real.is_float]
        self.noise = 0.0 if is_exact else math.sqrt(max(epsilons, default=0)) / 8
        """The distance up to which values match: at first, 1% in bf16 and 0.004% in f32."""
        self._gap = cache(self._measure)

    def run(self) -> Divergence | None:
        """Raises the noise threshold until the first diverging pair clearly exceeds it."""
        while self.noise < UNRELATED and (pair := self._first_pair()):
            in_order, distance = self._gap(*pair)
            if pair[0] in self.old.roots and pair[1] in self.new.roots:
                distance = in_order
            if self._is_clear(*pair, distance):
                a, b = self._trace_back(*pair)
                distance = distance if (a, b) == pair else self._gap(a, b)[0]
                if not self._only_magnifies(a, b):
                    return Divergence(self.old.values[a], self.new.values[b], distance)
            self.noise = 1.25 * max(distance, self.noise) or UNRELATED
        return None

    def _measure(self, a: int, b: int) -> tuple[float, float]:
        """The distance with the elements in order, and the distance in any order."""
        one, other = self.old.sketches[a], self.new.sketches[b]
        if one.size != other.size:
            return np.inf, np.inf
        found = distances(one, other.sums[None], [other.checksum])
        return float(found.in_order[0]), float(found.in_any_order[0])

    def _is_clear(self, a: int, b: int, distance: float) -> bool:
        """Whether rounding cannot explain the distance. A loop accumulates more rounding error."""
        is_loop = "stablehlo.while" in (self.old.values[a].op, self.new.values[b].op)
        return MIN_RATIO ** (1 + is_loop) * self.noise < distance < np.inf

    def _operand_gaps(self, a: int, b: int) -> dict[tuple[int, int], tuple[float, float]]:
        """The distances between operands, if the ops differ in nothing else; otherwise empty."""
        x, y = self.old.values[a], self.new.values[b]
        if (x.form, x.operand_types, len(x.operands)) != (y.form, y.operand_types, len(y.operands)):
            return {}
        return {pair: self._gap(*pair) for pair in zip(x.operands, y.operands, strict=True)}

    def _only_magnifies(self, a: int, b: int) -> bool:
        """Whether the same op merely amplifies the noise in its operands, as 1 / x does near 0."""
        worst = max((in_order for in_order, _ in self._operand_gaps(a, b).values()), default=0)
        return 0 < worst <= MIN_RATIO * self.noise

    def _first_pair(self) -> tuple[int, int] | None:
        """The suspects that correspond, and that come earliest in the two programs together."""
        ours = self.old.suspects(self.new, self.noise)
        theirs = self.new.suspects(self.old, self.noise)
        ranked = [
            (i + k + RANK_PENALTY * (share < 1), a, b)
            for (i, a), (k, b) in product(enumerate(ours), enumerate(theirs))
            if (share := self._share(a, ours[a], b, theirs[b]))
        ]
        return min(ranked)[1:] if ranked else None

    def _share(self, a: int, ours: Set[int], b: int, theirs: Set[int]) -> float:
        """The share of their matched inputs that two suspects have in common, if they correspond.

        For the same op, half is enough, as the fault may be a wrong or missing operand.
        """
        x, y = self.old.values[a], self.new.values[b]
        is_direct = ours == set(x.operands) and theirs == set(y.operands)
        is_replacement = is_direct and x.operand_types == y.operand_types
        if x.type.size != y.type.size or not (x.op == y.op or is_replacement):
            return 0
        same = [pair for pair in product(ours, theirs) if self._gap(*pair)[1] <= self.noise]
        shared = sum(len(set(side)) for side in zip(*same, strict=True))
        share = shared / (len(ours) + len(theirs)) if ours or theirs else 0.5
        return share if share >= (0.5 if x.op == y.op else 1) else 0

    def _trace_back(self, a: int, b: int) -> tuple[int, int]:
        """Moves up to the operands while the two ops are alike and their operands already differ.

        Such operands may have been matched falsely: to a permutation of them, or to a copy.
        """
        start = a
        while gaps := self._operand_gaps(a, b):
            x, y = self.old.values[a], self.new.values[b]
            # One program has an extra op here, or the two ops only have their operands swapped.
            others = [*product([a], y.operands), *product(x.operands, [b])]
            others += [pair for pair in product(x.operands, y.operands) if pair not in gaps]
            excused = [pair for pair in others if self._gap(*pair)[0] <= self.noise]
            # An element-wise op gives the same elements if all its operands are in another order.
            is_reordered = all(loose <= self.noise < strict for strict, loose in gaps.values())
            if excused or (a == start and x.op in ELEMENTWISE_OPS and is_reordered):
                break
            apart = [pair for pair, gap in gaps.items() if self._is_clear(*pair, gap[0])]
            apart = [(i, k) for i, k in apart if self.old.values[i].op and self.new.values[k].op]
            if not apart:
                break
            a, b = min(apart)
        return a, b
