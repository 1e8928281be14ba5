"""`--explain`: what a rule is, and what stopped it on the ops that came nearest."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.authoring.conditions import source_of, traced
from hlo_opt.authoring.mismatch import mismatch
from hlo_opt.ir.diagnostics import Diagnostic, HloError, diagnose, listening
from hlo_opt.jobs.job import JobRun
from hlo_opt.jobs.options import spell_fast_math
from hlo_opt.rewrite import annotations
from hlo_opt.rewrite.firing import Rewriting, RuleError, checked_values
from hlo_opt.rewrite.function import would_nest
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, record
from hlo_opt.rewrite.pattern import Match
from hlo_opt.rewrite.rule import Decline, Rule
from hlo_opt.support.registry import registry
from hlo_opt.support.wording import counted

SHOWN = 5


class Verdict(NamedTuple):
    nearness: tuple[int, int]
    diagnostic: Diagnostic


@contextmanager
def explaining(rule: Rule, run: JobRun, show: Callable[[Diagnostic], None]) -> Iterator[None]:
    """Looks at the result of the pipeline, and at the input for ops that are gone by then."""
    original = run.module.operation.clone(ip=False)
    declined: dict[str, Verdict] = {}

    def hear(its_rule: Rule, node: Node, decline: Decline) -> None:
        if its_rule is rule:
            note = diagnose("note", f"{node.op}: {decline}", node)
            declined[str(node.location)] = Verdict((1, decline.nearness), note)

    run.rewriting.decline_observers.append(hear)
    yield
    verdicts = _judge(rule, run.module, run.rewriting, "")
    count = run.rewriting.counts[rule.name]
    if not count:
        holder = ir.Module.create()
        holder.body.append(original)
        verdicts = _judge(rule, holder, run.rewriting, "in the input, ") | verdicts
    verdicts |= declined  # Other rules may have changed those ops since.

    source = "".join(f"\n    {line}" for line in source_of(rule.function).splitlines())
    head = f"rule '{rule.name}' fired {counted(count, 'time')}: {rule.equation}".rstrip(": ")
    show(Diagnostic("remark", f"{head}\n  {rule.defined_at}{source}"))
    for verdict in sorted(verdicts.values(), key=lambda v: v.nearness, reverse=True)[:SHOWN]:
        show(verdict.diagnostic)
    if len(verdicts) > SHOWN:
        show(Diagnostic("note", f"{len(verdicts) - SHOWN} more ops come no nearer"))
    if rule.pattern is None:
        show(Diagnostic("note", "it looks at the whole program, so no single op stopped it"))
    elif not verdicts and not count:
        roots = ", ".join(sorted(rule.roots)[:6])
        show(Diagnostic("note", f"the program has no op that it starts from ({roots})"))


def _judge(rule: Rule, module: ir.Module, run: Rewriting, prefix: str) -> dict[str, Verdict]:
    verdicts: dict[str, Verdict] = {}
    with listening(lambda diagnostic: None):
        for node in Graph(module).nodes():
            if node.op in rule.roots:
                nearness, reason = max(_attempts(rule, node, run))
                verdict = Verdict(nearness, diagnose("note", f"{prefix}{node.op}: {reason}", node))
                place = str(node.location)
                if place not in verdicts or verdicts[place].nearness < nearness:
                    verdicts[place] = verdict
    return verdicts


def _attempts(rule: Rule, node: Node, run: Rewriting) -> Iterator[tuple[tuple[int, int], str]]:
    """How near the rule came in each way of matching, and what stopped it."""
    assert rule.pattern
    matched, reasons = mismatch(rule.pattern, node, rule.refused)
    if rule.on is not None and not rule.on(node.dtype):
        reasons.append(f"the rule's `on` leaves out {node.dtype}")
    why = "; ".join(reasons[:3]) or "the op is not one that the rule is for"
    yield (0, 2 * matched - len(reasons)), why
    for match in () if reasons else rule.matches(node, run.applied.get(rule.name, ({}, None))[0]):
        yield _outcome(rule, node, match, run)


def _outcome(rule: Rule, node: Node, match: Match, run: Rewriting) -> tuple[tuple[int, int], str]:
    try:
        if reason := _declined(rule, node, match, run):
            return (1, 0), f"the pattern matches, but {reason}"
    except Decline as decline:
        return (1, decline.nearness), str(decline)
    if missing := rule.needs & ~run.fast_math:
        return (2, 0), f"it would fire with --fast-math={spell_fast_math(missing)}"
    if rule.name not in run.applied:
        hint = f"; `{rule.joins}` does" if rule.joins in registry().passes else ""
        return (2, 0), f"it would fire, but no pass of this pipeline runs it{hint}"
    if run.fired == run.limit:
        return (2, 0), "it would fire, but --rewrite-limit was reached"
    return (2, 0), "it would fire, but the op was different, or gone, when the rule had its turn"


def _declined(rule: Rule, node: Node, match: Match, run: Rewriting) -> str | None:
    settings, allows = run.applied.get(rule.name, ({}, None))
    if not settings.keys() >= set(rule.settings):  # Only the pass that runs it knows them.
        return None
    arguments = list(map(match.get, rule.variables))
    keywords = {name: settings[name] for name in rule.settings}
    try:
        (replacement, fresh), condition = traced(
            rule.function, lambda: record(lambda: rule.function(*arguments, **keywords))
        )
        if replacement is None:
            return condition
        values = checked_values(rule, node, replacement, fresh)
    except Decline:
        raise
    except (HloError, RuleError) as error:
        return str(error)
    except Exception as error:
        return f"the rule raises {type(error).__name__}: {error}"
    if values is None:
        return "the replacement is the op itself, or its type knows other extents"
    if any(would_nest(op, node) for op in fresh):
        raise Decline("it is in the function that the rule has made", -1)
    if allows and (refused := next((new for new in fresh if not allows(new)), None)):
        why = (inspect.getdoc(allows) or "").partition("\n")[0]
        return f"its pass does not allow the {refused.op} that it would make. {why}".rstrip(". ")
    if lost := annotations.carry(rule, node, values, fresh):
        return f"the attribute {lost} cannot be carried over"
    return None
