"""Tries a rule on many programs, steering towards those that take it somewhere new."""

import inspect
import re
import sys
from collections import Counter
from collections.abc import Callable, Hashable
from pathlib import Path
from random import Random
from types import FrameType
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.authoring.rule_check.choices import Tape, simpler, varied
from hlo_opt.authoring.rule_check.programs import ProgramMaker, makeable, verified
from hlo_opt.authoring.rule_check.recipes import Unfit
from hlo_opt.authoring.rule_check.report import NEVER_FIRED, CounterExample, Report
from hlo_opt.check.firings.judge import judge
from hlo_opt.check.settings import Settings
from hlo_opt.check.worker import CannotCheck, Worker
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import HloError, listening
from hlo_opt.pipeline.plugins import describe
from hlo_opt.rewrite.firing import Rewriting, RuleError, proposal
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.rule import Rule
from hlo_opt.support.registry import registry
from hlo_opt.support.wording import counted

TRIES_PER_EXAMPLE = 25
MIN_TRIES = 1000
"""Before a rule is said not to fire."""
MAX_UNCHECKED = 3
"""Or a tenth of the examples: each crash of the interpreter costs a new process."""
SHRINKING_ROUNDS = 6
SECONDS = 20.0
_LIBRARIES = (str(Path(__file__).parents[2] / "_")[:-1], sys.prefix, sys.base_prefix, "<")


def check_rule(rule: Rule, worker: Worker, seed: int, examples: int) -> Report:
    if rule.pattern is None:
        return Report(rule, obstacle="it has no pattern")
    if not makeable(rule.roots):
        return Report(rule, obstacle="programs cannot be made for its op")
    if (settings := default_settings(rule)) is None:
        return Report(rule, obstacle="it needs settings that only its pass can give")
    with new_context(), listening(lambda diagnostic: None):
        search = _Search(rule, settings, worker, seed)
        if found := search.run(examples):
            return Report(rule, counter_example=found)
    if not search.checked:
        unrun = "the interpreter ran none of the programs that it fired on"
        return Report(rule, obstacle=unrun if search.unchecked else NEVER_FIRED)
    programs, dtypes = counted(search.checked, "program"), " ".join(sorted(search.dtypes))
    unrun = f"; the interpreter could not run {search.unchecked} more" * bool(search.unchecked)
    return Report(rule, held_on=f"{programs}, with {dtypes}{unrun}")


def default_settings(rule: Rule) -> dict[str, Any] | None:
    """Those of the pass that is named after the rule's group. None if the rule needs others."""
    settings = (
        _defaults(registry().passes[rule.joins].function)
        if rule.joins and rule.joins in registry().passes
        else {}
    )
    settings = _defaults(rule.function) | settings
    is_known = settings.keys() >= set(rule.settings)
    return {name: settings[name] for name in rule.settings} if is_known else None


def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


class _Search:
    def __init__(self, rule: Rule, settings: dict[str, Any], worker: Worker, seed: int) -> None:
        self.rule, self.dtypes = rule, set[str]()
        self.checked = self.unchecked = 0
        """Of the programs that it fired on, those that the interpreter ran, and the others."""
        self.worker, self.seed = worker, seed
        self.random = Random(f"{seed} {self.rule.name}")
        self.source = self.rule.defined_at.rpartition(":")[0]
        self.steps: set[Hashable] = set()
        """The steps from line to line that the rule took on the last program."""
        self.settings = settings

    def run(self, examples: int) -> CounterExample | None:
        random = self.random
        known: set[Hashable] = set()
        seen: set[str] = set()
        outlines: Counter[str] = Counter()
        near: list[Tape] = []
        firing: list[Tape] = []
        for tries in range(max(examples * TRIES_PER_EXAMPLE, MIN_TRIES)):
            if self.checked >= examples or self.unchecked >= max(MAX_UNCHECKED, examples // 10):
                break
            if self.checked and tries > examples * TRIES_PER_EXAMPLE:
                break
            parents = random.choice([[], near, near[-2:], *[firing] * (2 if firing else 0)])
            start = varied(random.choice(parents), random) if parents else {}
            maker = ProgramMaker(self.rule, start, random)
            try:
                function = maker.function()
                module = verified(function) if self._may_fire(function) else None
            except Unfit:
                continue
            dtypes = {type.dtype.name for type in maker.types}
            is_new = not self.steps <= known
            known |= self.steps
            near += [maker.tape] * is_new
            if module is None or (text := str(module)) in seen:
                continue
            seen.add(text)
            # Simple programs fire most easily, and would crowd out the others.
            outlines[outline := re.sub(r"tensor<[\w<>]*>", "", text)] += 1
            if is_new or not dtypes <= self.dtypes or outlines[outline] == 1:
                firing.append(maker.tape)
            elif random.randrange(outlines[outline]) > 1:
                continue
            try:
                found = self._try(module, 1 if maker.types[0].size > 4 else 2)
            except Unfit:
                continue
            except CannotCheck:
                self.unchecked += 1
                continue
            self.checked += 1
            self.dtypes |= dtypes
            if found:
                return self._shrunk(maker.tape, found, _cost(function, maker.tape))
        return None

    def _may_fire(self, function: Node) -> bool:
        """Asks the rule without changing the nodes, which is much cheaper than making a module."""
        rule, settings, steps, last = self.rule, self.settings, self.steps, 0
        steps.clear()

        def on_line(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal last
            steps.add((frame.f_code, last, last := frame.f_lineno, argument is True))
            return on_line

        def on_call(frame: FrameType, event: str, argument: Any) -> Any:
            file = frame.f_code.co_filename
            return on_line if file.startswith(folder) or not file.startswith(_LIBRARIES) else None

        folder, outer = str(Path(self.source).parent), sys.gettrace()
        sys.settrace(on_call)
        try:
            ops = (op for op in function.subtree() if rule.on is None or rule.on(op.dtype))
            matches = (match for op in ops for match in rule.matches(op, settings))
            return any(proposal(rule, match, settings)[0] is not None for match in matches)
        except Exception:  # The driver will say what is wrong.
            return True
        finally:
            sys.settrace(outer)

    def _try(self, module: ir.Module, rounds: int) -> CounterExample | None:
        before, rule = str(module), self.rule
        # Whoever applies a lowering decides where, and so when it ends.
        graph = Graph(module, Rewriting(rule.needs, limit=1 if rule.is_lowering else None))
        try:
            if not graph.apply([rule], **self.settings):
                raise Unfit
            graph.write_back()
            module.operation.verify()
        except HloError:  # The rule has refused the input, as it may.
            raise Unfit from None
        except RuleError as error:
            cause = f": {describe(error.__cause__)}" if error.__cause__ else ""
            problem = str(error).replace(f"rule '{rule.name}'", "it")
            return CounterExample(before, "", problem + cause)
        except ir.MLIRError as error:
            return CounterExample(
                before, "", f"its result is invalid: {error.error_diagnostics[0].message}"
            )
        after = str(module)
        settings = Settings(seed=self.seed, fast_math=rule.needs)
        finding = self.worker.call(SECONDS, judge, before, after, "interpreter", settings, rounds)
        if finding is None:
            raise CannotCheck("the interpreter lacks an op")
        return CounterExample(before, after, finding.difference) if finding.difference else None

    def _shrunk(self, tape: Tape, found: CounterExample, cost: tuple[int, ...]) -> CounterExample:
        tried = {found.before: found}
        passed: set[str] = set()
        while True:
            start = cost
            for key in list(tape):
                for candidate in simpler(tape, key):
                    maker = ProgramMaker(self.rule, candidate, None)
                    try:
                        function = maker.function()
                        if (smaller := _cost(function, maker.tape)) >= cost:
                            continue
                        module = verified(function)
                        if (text := str(module)) in passed:
                            continue
                        passed.add(text)
                        again = tried.get(text) or self._try(module, SHRINKING_ROUNDS)
                    except (Unfit, CannotCheck):
                        continue
                    if again:
                        passed.remove(text)
                        tape, found, cost, tried[text] = maker.tape, again, smaller, again
                        break
            if cost == start:
                return found


def _cost(function: Node, tape: Tape) -> tuple[int, ...]:
    nodes = [*function.subtree(), *function.regions[0].arguments]
    elements = sum(max(value.size, 1) + value.rank for node in nodes for value in node.results)
    return len(nodes) - len(function.regions[0].arguments), elements, sum(tape.values())
