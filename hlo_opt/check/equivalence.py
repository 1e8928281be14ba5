"""Checks every entry point of a program against another version of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product, takewhile

from hlo_opt.check.custom_calls import define
from hlo_opt.check.engines import COMPILE_TIME, Executable, load
from hlo_opt.check.prepare import Bound, Prepared, as_written, prepare
from hlo_opt.check.program import Program
from hlo_opt.check.settings import Settings
from hlo_opt.check.trial import Trial
from hlo_opt.check.verdict import Finding, Outcome, Verdict
from hlo_opt.check.words import counted, gist
from hlo_opt.check.worker import CannotCheck, Refused, TimedOut, Worker
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.types import DYNAMIC, Type
from hlo_opt.pipeline.steps import Step
from hlo_opt.targets.target import Target

MAX_INTERPRETED_WORK = 600_000
MAX_INTERPRETED_SECONDS = 10.0
MAX_TENSOR_BYTES = 4 << 30
XLA_DEPARTS = "XLA gives the input other values than the interpreter does, and those are kept"
SIZES = (3, 4, 2, 8, 6, 5, 1, 12, 16, 7, 9, 10, 24, 32, 48, 64, 128, 256, 512, 1024)


def compiler_for(steps: Sequence[Step], settings: Settings) -> str | None:
    """The engine of the last target in a pipeline that has one, unless the user chose engines."""
    targets = [x for step in steps for x in step.arguments.values() if isinstance(x, Target)]
    engines = [target.engine for target in targets if target.engine]
    return engines[-1] if engines and not settings.engine else None


class Checker:
    def __init__(self, before: Program, settings: Settings, worker: Worker) -> None:
        self.original, self.settings, self.worker = before, settings, worker
        self.before, self._defined = define(before)

    def check(self, after: Program, compiler: str | None = None) -> Verdict:
        """With the engine of a target as `compiler`, the program after runs there too."""
        functions = list(self.before.functions)
        if not functions:
            return Verdict([Finding("", Outcome.UNCHECKED, "the program has no function")])
        if stray := self.settings.given.arrays.keys() - {None, *functions}:
            origin = self.settings.given.origin
            raise HloError(
                f"{origin}: there are inputs for @{stray.pop()}, which is no entry point"
            )
        after, defined = define(after)
        findings = [self._check_function(name, after, compiler) for name in functions]
        if targets := ", ".join(f"@{target}" for target in sorted({*self._defined, *defined})):
            findings[0].notes.append(
                f"the lowering of {targets} is its definition here, not checked"
            )
        return Verdict(findings)

    def still_fails(self, after: Program, failure: Finding) -> bool:
        """Tries only the function, the engines and the inputs of an earlier failure."""
        name, after = failure.function, define(after)[0]
        if failure.outcome is Outcome.REFUSED:
            assert failure.engines
            refusal = self._refusal(name, after, failure.engines[1])
            return refusal is not None and gist(refusal.reason) == gist(failure.reason)
        return self._compare(name, after, failure, failure.on_target).outcome is Outcome.DIFFER

    def _check_function(self, name: str, after: Program, compiler: str | None) -> Finding:
        first = self._compare(name, after)
        if compiler is None or first.outcome is Outcome.DIFFER:
            return first
        if refusal := self._refusal(name, after, compiler):
            return refusal
        if first.outcome is Outcome.UNCHECKED or not first.engines:
            return first
        second = self._compare(
            name, after, replace(first, engines=(first.engines[0], compiler)), True
        )
        if second.outcome is Outcome.DIFFER and second.engines == ("interpreter", "xla"):
            # A model's author has seen XLA's numbers, so those may stay.
            third = self._compare(name, after, replace(first, engines=("xla", "xla")), True)
            if not self.still_fails(after, replace(second, engines=third.engines, on_target=True)):
                second = replace(third, notes=[*third.notes, XLA_DEPARTS])
        return replace(second, on_target=True, earlier=first)

    def _refusal(self, name: str, after: Program, compiler: str) -> Finding | None:
        seconds, engines = self.settings.timeout * COMPILE_TIME, (compiler, compiler)
        with suppress(CannotCheck):  # Any other trouble comes up again in the comparison.
            try:
                bytecode = self.worker.call(seconds, as_written, after.bytecode, name)[0]
                self.worker.call(seconds, load, "after", compiler, bytecode)
            except Refused as error:
                return Finding(
                    name, Outcome.REFUSED, str(error), error.position, engines, on_target=True
                )
        return None

    def _compare(
        self, name: str, after: Program, like: Finding | None = None, on_target: bool = False
    ) -> Finding:
        """On the engines of `like`, and on the inputs of its difference if it has one."""
        if name not in after.functions:
            return Finding(name, Outcome.DIFFER, "it is no longer an entry point")
        try:
            old, new, notes = self._prepare(name, after, on_target)
            if (old.arguments, old.results) != (new.arguments, new.results):
                signatures = (f"{side.arguments} -> {side.results}" for side in (old, new))
                return Finding(name, Outcome.DIFFER, " became ".join(signatures))
            if max(old.profile.largest, new.profile.largest) > MAX_TENSOR_BYTES:
                raise CannotCheck(f"it holds a tensor of more than {MAX_TENSOR_BYTES >> 30} GiB")
            if missing := old.stand_ins ^ new.stand_ins:
                raise CannotCheck(
                    f"no engine knows custom call @{min(missing)}, and only one side has it"
                )
            if not old.results:
                raise CannotCheck("it has no result to compare")
            finding = self._run(name, old, new, like)
        except CannotCheck as error:
            return Finding(name, Outcome.UNCHECKED, str(error))
        if old.stand_ins:
            targets = ", ".join(f"@{target}" for target in sorted(old.stand_ins))
            notes.append(f"a made-up function stood in on both sides for {targets}")
        return replace(finding, notes=notes + finding.notes)

    def _run(self, name: str, old: Prepared, new: Prepared, like: Finding | None) -> Finding:
        settings, errors = self.settings, []
        choices = [like.engines] if like and like.engines else self._engines(old, new)
        for engines in choices:
            seconds = settings.timeout
            if engines[0] == "interpreter" and engines != choices[-1]:
                seconds = min(seconds, MAX_INTERPRETED_SECONDS)
            before = Executable(self.worker, "before", engines[0], old, seconds)
            trial = Trial(
                name, before, Executable(self.worker, "after", engines[1], new, seconds), settings
            )
            draws = trial.draws(self._given(name))
            try:
                return trial.run(
                    iter([like.difference.draw]) if like and like.difference else draws
                )
            except CannotCheck as error:
                errors.append(str(error))
                if isinstance(error, TimedOut) and engines[0] != "interpreter":
                    break
        raise CannotCheck("; ".join(errors))

    def _engines(self, old: Prepared, new: Prepared) -> list[tuple[str, str]]:
        if self.settings.engine:
            return [self.settings.engine]
        if old.profile.needs_xla or new.profile.needs_xla:
            return [("xla", "xla")]
        small = max(old.profile.work, new.profile.work) <= MAX_INTERPRETED_WORK
        return [(name, name) for name in ("interpreter", "xla")[:: 1 if small else -1]]

    def _given(self, name: str) -> dict[int, Array]:
        given = self.settings.given.of(name, list(self.before.functions))
        types = self.before.functions[name]
        if not any(type.is_opaque for type in types) and max(given, default=-1) >= len(types):
            raise HloError(
                f"{self.settings.given.origin}: there is an input {max(given)}, "
                f"but @{name} has {counted(len(types), 'argument')}"
            )
        return given

    def _prepare(
        self, name: str, after: Program, on_target: bool
    ) -> tuple[Prepared, Prepared, list[str]]:
        """Prepares both sides, with the first sizes that the program before accepts."""
        declared, types = self.before.functions[name], self._known_types(name, after)
        limit, errors = self.settings.timeout * COMPILE_TIME, []
        for sizes, bind in _sizes(declared, types, self.settings.input_shape):
            try:
                old = self.worker.call(limit, prepare, self.before.bytecode, name, sizes, bind)
            except CannotCheck as error:
                errors.append(error)
                continue
            theirs = after.functions[name]
            theirs = [
                s if s.may_equal(t) else t for s, t in zip(sizes, theirs, strict=False)
            ] + theirs[len(sizes) :]
            try:
                new = self.worker.call(limit, prepare, after.bytecode, name, theirs, bind)
                if on_target:
                    raw, takes_arrays = self.worker.call(
                        limit, as_written, after.bytecode, name, bind
                    )
                    new = new._replace(bytecode=raw, is_packed=False) if takes_arrays else new
            except CannotCheck as error:
                raise CannotCheck(f"in the program after, {error}") from None
            chosen = [f"arg{i} is {t}" for i, t in enumerate(sizes) if t is not declared[i]]
            return old, new, [f"dynamic shapes were fixed: {', '.join(chosen)}"] if chosen else []
        hint = "; no sizes that were tried suit it, so give --input-shape" * (len(errors) > 1)
        raise CannotCheck(f"{errors[0]}{hint}")

    def _known_types(self, name: str, after: Program) -> list[Type]:
        """The argument types, with every size that the user or the other side fixes."""
        types = self.before.functions[name]
        if all(type.is_static for type in types):
            return types
        known = {i: array.shape for i, array in self._given(name).items()}
        for i, (type, other) in enumerate(zip(types, after.functions[name], strict=False)):
            if other.is_static and type.may_equal(other):
                known[i] = other.shape
        return self.settings.input_shape.apply(InputShapes(known).apply(types))


def _sizes(
    declared: Sequence[Type], types: Sequence[Type], shapes: InputShapes
) -> Iterator[tuple[list[Type], Bound]]:
    """Static versions of the types to try, each with as few leading scalars as sizes as will do."""
    values = ((i, shapes.value_of(i, type)) for i, type in enumerate(types))
    given = [(i, value) for i, value in values if value is not None]
    leading = len([*takewhile(lambda type: not type.rank and type.dtype.is_signed, types)])
    holes = [axis for type in types for axis, n in enumerate(type.shape) if n == DYNAMIC]
    # Different sizes for different axes come first, as they show mixed-up dimensions.
    guesses = [tuple(3 + 2 * axis for axis in holes), *((n,) * len(holes) for n in SIZES)]
    guesses += islice(product((2, 3, 4, 6, 1), repeat=len(holes)), 125 if len(holes) < 4 else 0)
    for guess in dict.fromkeys(guesses):
        left = iter(guess)
        sized = [
            t if t.is_opaque else t.with_shape(next(left) if n == DYNAMIC else n for n in t.shape)
            for t in types
        ]
        yield sized, given
        pairs = (zip(a.shape, b.shape, strict=False) for a, b in zip(declared, sized, strict=True))
        sizes = {size for pair in pairs for extent, size in pair if extent == DYNAMIC}
        for count in range(leading) if len(sizes) == 1 else ():
            yield sized, [*given, *((i, min(sizes)) for i in range(count + 1))]
