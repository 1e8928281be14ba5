"""Checks every entry point of a program against another version of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from hlo_opt.check.compilers import Compiler, compiled_targets
from hlo_opt.check.custom_calls import define
from hlo_opt.check.engines import COMPILE_TIME, Executable, load
from hlo_opt.check.factorisations import align, has_freedom
from hlo_opt.check.prepare import Edit, Prepared, as_written, prepare
from hlo_opt.check.program import Program
from hlo_opt.check.saved_outputs import compare_with_saved, keep_results
from hlo_opt.check.settings import SAVED, Settings
from hlo_opt.check.similarity import trial_of
from hlo_opt.check.sizes import Sizes, candidates, known_types, unlike
from hlo_opt.check.verdict import Finding, Outcome, Verdict
from hlo_opt.check.worker import CannotCheck, Refused, T, TimedOut, Worker
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.types import Type
from hlo_opt.pipeline.steps import Step
from hlo_opt.support.wording import counted, gist

MAX_INTERPRETED_WORK = 600_000
MAX_INTERPRETED_SECONDS = 10.0
MAX_TENSOR_BYTES = 4 << 30
SHAPE_OPS = "shape, tensor and arith ops"
XLA_DEPARTS = "XLA gives the input other values than the interpreter does, and those are kept"
INPUT_DEPARTS = "the input program already departs from the saved outputs"
INPUT_AND_SAVED = {
    Outcome.DIFFER: INPUT_DEPARTS,
    Outcome.AGREE: "the input program agrees with the saved outputs",
    Outcome.UNCHECKED: "the input program could not be checked: ",
}


def compiler_for(steps: Sequence[Step], settings: Settings) -> str | None:
    """The engine of the last target in a pipeline that has one, unless the user chose engines."""
    targets = compiled_targets(steps)
    return targets[-1].engine if targets and not settings.engine else None


class Checker:
    def __init__(self, before: Program, settings: Settings, worker: Worker) -> None:
        self.original, self.settings, self.worker = before, settings, worker
        self.before, self._defined = define(before)

    def check(self, after: Program, compiler: str | None = None) -> Verdict:
        """If `compiler` names a target's engine, the program after is also run on that engine."""
        functions = list(self.before.functions)
        if not functions:
            return Verdict([Finding("", Outcome.UNCHECKED, "the program has no function")])
        if stray := self.settings.given.arrays.keys() - {None, *functions}:
            problem = f"there are inputs for @{stray.pop()}, which is no entry point"
            raise HloError(f"{self.settings.given.origin}: {problem}")
        after, defined = define(after)
        findings = [
            self._check_function(name, version, compiler)
            for name in functions
            for version in after.versions_of(name)
        ]
        if targets := ", ".join(f"@{target}" for target in sorted({*self._defined, *defined})):
            note = f"the lowering of {targets} is its definition here, not checked"
            findings[0].notes.append(note)
        if self.before.has_shape_ops:
            findings[0].notes.append(f"the lowering of {SHAPE_OPS} is their definition here")
        saved = [self._expect(f.function, after, f) for f in findings if self._expected(f.function)]
        for group, arrays in ((findings, self.settings.given), (saved, self.settings.expected)):
            for finding in group:
                finding.notes += filter(None, [arrays.notes.get(finding.function)])
        return Verdict(findings + saved)

    def still_fails(self, after: Program, failure: Finding) -> bool:
        """Tries only the function, the engines and the inputs of an earlier failure."""
        return any(self._fails(x, failure) for x in define(after)[0].versions_of(failure.function))

    def _fails(self, after: Program, failure: Finding) -> bool:
        name = failure.function
        if failure.outcome is Outcome.REFUSED:
            assert failure.engines
            refusal = self._refusal(name, after, failure.engines[1])
            return refusal is not None and gist(refusal.reason) == gist(failure.reason)
        if failure.engines and failure.engines[1] == SAVED:
            engines = failure.engines[0], failure.engines[0]
            return self._against_saved(name, after, "after", engines).outcome is Outcome.DIFFER
        return self._compare(name, after, failure, failure.on_target).outcome is Outcome.DIFFER

    def _check_function(self, name: str, after: Program, compiler: str | None) -> Finding:
        first = self._compare(name, after)
        if compiler is None or first.outcome is Outcome.DIFFER:
            return first
        if refusal := self._refusal(name, after, compiler):
            return refusal
        if first.outcome is Outcome.UNCHECKED or not first.engines:
            return first
        like = replace(first, engines=(first.engines[0], compiler))
        second = self._compare(name, after, like, on_target=True)
        if second.outcome is Outcome.DIFFER and second.engines == ("interpreter", "xla"):
            # The model's author validated XLA's results, so the output may keep them.
            third = self._compare(name, after, replace(first, engines=("xla", "xla")), True)
            if not self.still_fails(after, replace(second, engines=third.engines, on_target=True)):
                second = replace(third, notes=[*third.notes, XLA_DEPARTS])
        return replace(second, on_target=True, earlier=first)

    def _refusal(self, name: str, after: Program, compiler: str) -> Finding | None:
        with suppress(CannotCheck):  # Any other trouble comes up again in the comparison.
            try:
                bytecode = self._in_worker(as_written, after.bytecode, name)[0]
                self._in_worker(
                    load, "after", Compiler.named(compiler, self.settings.flags), bytecode
                )
            except Refused as error:
                refusal = Finding(name, Outcome.REFUSED, str(error), error.position)
                return replace(refusal, engines=(compiler, compiler), on_target=True)
        return None

    def _compare(
        self, name: str, after: Program, like: Finding | None = None, on_target: bool = False
    ) -> Finding:
        """Reuses the engines of `like`, and the inputs of its difference if it has one."""
        if name not in after.functions:
            return Finding(name, Outcome.DIFFER, "it is no longer an entry point")
        if change := _requantized(name, self.before, after):
            return Finding(name, Outcome.DIFFER, change)
        findings, tried = [], []
        try:
            for sizes, old in self.sized(name, after, like):
                findings.append(self._compare_at(name, sizes, old, after, like, on_target))
                tried.append(sizes.spell(self.before.functions[name]))
                if findings[-1].outcome is not Outcome.AGREE:
                    break
        except CannotCheck as error:
            return Finding(name, Outcome.UNCHECKED, str(error))
        return _at_sizes(findings, tried, not sizes.guess) if tried[0] else findings[0]

    def _compare_at(
        self,
        name: str,
        sizes: Sizes,
        old: Prepared,
        after: Program,
        like: Finding | None,
        on_target: bool,
    ) -> Finding:
        try:
            new = self._prepare_after(after, name, sizes, on_target)
            if (old.arguments, old.results) != (new.arguments, new.results):
                signatures = (f"{side.arguments} -> {side.results}" for side in (old, new))
                return Finding(name, Outcome.DIFFER, " became ".join(signatures))
            if max(old.profile.largest, new.profile.largest) > MAX_TENSOR_BYTES:
                raise CannotCheck(f"it holds a tensor of more than {MAX_TENSOR_BYTES >> 30} GiB")
            if missing := old.stand_ins ^ new.stand_ins:
                call = f"custom call @{min(missing)}"
                raise CannotCheck(f"no engine knows {call}, and only one side has it")
            if not old.results:
                raise CannotCheck("it has no result to compare")
            finding = self._run(name, old, new, like)
        except CannotCheck as error:
            return Finding(name, Outcome.UNCHECKED, str(error))
        if old.stand_ins:
            targets = ", ".join(f"@{target}" for target in sorted(old.stand_ins))
            finding.notes.insert(0, f"a made-up function stood in on both sides for {targets}")
        return finding

    def _run(self, name: str, old: Prepared, new: Prepared, like: Finding | None) -> Finding:
        def run(engines: tuple[str, str], seconds: float) -> Finding:
            before = Executable(self.worker, "before", engines[0], old, seconds)
            after = Executable(self.worker, "after", engines[1], new, seconds, self.settings.flags)
            trial = trial_of(name, before, after, self.settings)
            draws = trial.draws(self.given(name))
            return trial.run(iter([like.difference.draw]) if like and like.difference else draws)

        choices = [like.engines] if like and like.engines else self._engines(old, new)
        return self._try_engines(choices, run)

    def _try_engines(
        self, choices: Sequence[tuple[str, str]], run: Callable[[tuple[str, str], float], Finding]
    ) -> Finding:
        """`run` gets the engines, and the seconds that one run of a program may take."""
        errors = []
        for engines in choices:
            seconds = self.settings.timeout
            if engines[0] == "interpreter" and engines != choices[-1]:
                seconds = min(seconds, MAX_INTERPRETED_SECONDS)
            try:
                return run(engines, seconds)
            except CannotCheck as error:
                errors.append(str(error))
                if isinstance(error, TimedOut) and engines[0] != "interpreter":
                    break
        raise CannotCheck("; ".join(errors))

    def _expect(self, name: str, after: Program, compared: Finding) -> Finding:
        """Compares the program after with the saved outputs, on the engines of `compared`."""
        finding = self._against_saved(name, after, "after", compared.engines)
        if finding.difference:
            earlier = self._against_saved(name, self.before, "before", compared.engines)
            origin = self.settings.expected.origin
            finding.notes += [
                f"'before' is what the program after gives, and 'after' is what {origin} holds",
                INPUT_AND_SAVED[earlier.outcome] + earlier.reason,
            ]
        return finding

    def _against_saved(
        self, name: str, program: Program, side: str, engines: tuple[str, str] | None
    ) -> Finding:
        outputs = self._expected(name)
        is_partial = len(outputs) < len(self.before.tensors[name]["result"])
        edit = partial(keep_results, numbers=sorted(outputs)) if is_partial else None

        def run(engines: tuple[str, str], seconds: float) -> Finding:
            engine, flags = (
                (engines[1], self.settings.flags) if side == "after" else (engines[0], {})
            )
            executable = Executable(self.worker, side, engine, prepared, seconds, flags)
            return compare_with_saved(name, executable, self.given(name), outputs, self.settings)

        try:
            if name not in program.functions:
                raise CannotCheck("it is no longer an entry point")
            prepared = self._prepare(program, name, next(self.sized(name, program))[0], edit)
            counts = len(prepared.arguments), len(prepared.results)
            if counts != (len(self.given(name)), len(outputs)):
                raise CannotCheck("its signature has changed")
            choices = [engines] if engines else self._engines(prepared, prepared)
            return self._try_engines(choices, run)
        except CannotCheck as error:
            return Finding(name, Outcome.UNCHECKED, f"against the saved outputs, {error}")

    def _expected(self, name: str) -> dict[int, Array]:
        return self.settings.expected.of(name, list(self.before.functions))

    def _engines(self, old: Prepared, new: Prepared) -> list[tuple[str, str]]:
        if self.settings.engine:
            return [self.settings.engine]
        if old.profile.needs_xla or new.profile.needs_xla:
            return [("xla", "xla")]
        small = max(old.profile.work, new.profile.work) <= MAX_INTERPRETED_WORK
        return [(name, name) for name in ("interpreter", "xla")[:: 1 if small else -1]]

    def given(self, name: str) -> dict[int, Array]:
        given = self.settings.given.of(name, list(self.before.functions))
        types = self.before.tensors[name]["argument"]
        if max(given, default=-1) >= len(types):
            raise HloError(
                f"{self.settings.given.origin}: there is an input {max(given)}, "
                f"but @{name} has {counted(len(types), 'argument')}"
            )
        return given

    def _input_shapes(self, name: str, after: Program) -> InputShapes:
        shapes = self.settings.input_shape
        shapes = replace(shapes, by_argument=shapes.by_argument | after.fixed.get(name, {}))
        return shapes.resolve(self.before.assertions, self.before.functions[name])

    def _known_types(self, name: str, after: Program, like: Finding | None) -> list[Type]:
        arrays = self.given(name)
        if like and like.difference:
            arrays = dict(enumerate(like.difference.draw.arrays))
        declared, tensors = self.before.functions[name], self.before.tensors[name]["argument"]
        shapes = {
            index: arrays[i].shape
            for i, (index, _) in enumerate(tensors)
            if i in arrays and not (declared[index].is_static or declared[index].is_opaque)
        }
        return known_types(declared, after.functions[name], shapes, self._input_shapes(name, after))

    def sized(
        self, name: str, after: Program, like: Finding | None = None
    ) -> Iterator[tuple[Sizes, Prepared]]:
        """Prepares the program before at up to two sets of sizes that it accepts.

        A difference in `like` has inputs, and so fixes the sizes.
        """
        types, errors = self._known_types(name, after, like), []
        left = candidates(self.before.functions[name], types, self._input_shapes(name, after))
        lowered = set(filter(has_freedom, self.before.custom_calls - after.custom_calls))
        edit = partial(align, targets=lowered) if lowered else None

        def accepted(choices: Iterable[Sizes]) -> Iterator[tuple[Sizes, Prepared]]:
            for sizes in choices:
                try:
                    yield sizes, self._prepare(self.before, name, sizes, edit)
                except CannotCheck as error:
                    errors.append(error)

        if not (first := next(accepted(left), None)):
            hint = "; no sizes that were tried suit it, so give --input-shape" * (len(errors) > 1)
            raise CannotCheck(f"{errors[0]}{hint}")
        yield first
        yield from islice(accepted(unlike(first[0], left)), 1)

    def _prepare(
        self, program: Program, name: str, sizes: Sizes, edit: Edit | None = None
    ) -> Prepared:
        types = sizes.of(program.functions[name])
        return self._in_worker(prepare, program.bytecode, name, types, sizes.bind, edit)

    def _in_worker(self, function: Callable[..., T], *arguments: object) -> T:
        return self.worker.call(self.settings.timeout * COMPILE_TIME, function, *arguments)

    def _prepare_after(self, after: Program, name: str, sizes: Sizes, on_target: bool) -> Prepared:
        try:
            new = self._prepare(after, name, sizes)
            if not on_target:
                return new
            raw, takes_arrays = self._in_worker(as_written, after.bytecode, name, sizes.bind)
        except CannotCheck as error:
            raise CannotCheck(f"in the program after, {error}") from None
        return new._replace(bytecode=raw, is_packed=False) if takes_arrays else new


def _requantized(name: str, before: Program, after: Program) -> str | None:
    """Reports changed quantisation parameters, which engines miss: they see only the integers."""
    for kind, tensors in before.tensors[name].items():
        for i, ((_, a), (_, b)) in enumerate(zip(tensors, after.tensors[name][kind], strict=False)):
            if a.dtype.is_quantized and b.dtype.is_quantized and a.dtype is not b.dtype:
                return f"{kind} {i} is quantised differently: {a} became {b}"
    return None


def _at_sizes(findings: Sequence[Finding], tried: Sequence[str], is_fixed: bool) -> Finding:
    """Merges the findings of a dynamic function. All but the last are agreements."""
    first, last = findings[0], findings[-1]
    if last.outcome is not Outcome.AGREE:
        notes = [f"the sizes were: {tried[-1]}", *(f"it agrees where {s}" for s in tried[:-1])]
        return replace(last, notes=notes + last.notes)
    if len(tried) == 1:
        fixed = "the flags, the inputs or the program after fix"
        why = fixed if is_fixed else "no other that was tried suits"
        note = f"one set of sizes was checked, as {why} it: {tried[0]}"
    else:
        note = f"two sets of sizes were checked: first {tried[0]}; then {tried[1]}"
    notes = [note, *dict.fromkeys(first.notes + last.notes)]
    worst = {i: x.worst(first.closeness.get(i, x)) for i, x in last.closeness.items()}
    draws = sum(finding.draws for finding in findings)
    return replace(first, draws=draws, closeness=first.closeness | worst, notes=notes)
