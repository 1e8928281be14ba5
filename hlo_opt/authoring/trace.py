"""`--trace`: each firing as a small diff."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from hlo_opt.ir.diagnostics import Diagnostic, diagnose
from hlo_opt.jobs.job import JobRun
from hlo_opt.rewrite.describe import as_diff, describe
from hlo_opt.rewrite.firing import Firing
from hlo_opt.rewrite.rule import Rule


@contextmanager
def tracing(
    rules: Collection[Rule] | None, run: JobRun, show: Callable[[Diagnostic], None]
) -> Iterator[None]:
    """Without `rules`, it traces all."""

    def observe(firing: Firing) -> None:
        rule = firing.rule
        if rules is None or rule in rules:
            diff = as_diff(*describe(firing))
            show(diagnose("remark", f"firing {firing.number}: {rule.name}\n{diff}", firing.root))

    run.rewriting.observers.append(observe)
    yield
