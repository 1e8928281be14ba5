"""The `hlo-check-rule` command."""

import gc
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from hlo_opt.authoring.rule_check.lit import fault_of, lit_test
from hlo_opt.authoring.rule_check.models import ModelCheck
from hlo_opt.authoring.rule_check.report import Report
from hlo_opt.authoring.rule_check.search import check_rule
from hlo_opt.check.verdict import Outcome
from hlo_opt.check.worker import Worker
from hlo_opt.cli import options
from hlo_opt.cli.arguments import OptCommand
from hlo_opt.cli.files import opened
from hlo_opt.cli.messages import say
from hlo_opt.pipeline import plugins
from hlo_opt.pipeline.steps import resolve
from hlo_opt.rewrite.rule import Rule, all_rules, select_rules
from hlo_opt.support.usage import UsageError

EXAMPLES = """\
  hlo-check-rule --load-plugin my_rules.py > counter_example.mlir
  hlo-check-rule merge-transposes slices --examples 2000 --seed 1
  hlo-check-rule loops choose-layouts --from model.mlir
"""

# fmt: off
OPTIONS = [
    options.option("--load-plugin", "files", type=options.PATH, multiple=True, metavar="FILE.py",
                   help="Load a plug-in. With no names, check its rules."),
    options.flag("--all", "everything", help="Check every rule, and list those that cannot be."),
    options.option("--from", "models", type=options.PATH, multiple=True, metavar="MODEL",
                   help="Check the rules on their firings in this program, not on made-up ones."),
    options.option("--pipeline", metavar="PASSES",
                   help="What to run on each MODEL (default: optimize)."),
    options.option("--examples", type=click.IntRange(1), default=200, metavar="N",
                   help="How many programs to check each rule on, at most (default: 200)."),
    options.option("--seed", type=options.COUNT, default=0, metavar="N",
                   help="The seed of the programs and their inputs."),
]
# fmt: on


@click.command(
    cls=OptCommand, groups={"Checking": OPTIONS, "General": options.GENERAL}, examples=EXAMPLES
)
@click.argument("names", nargs=-1, metavar="[RULE_OR_FAMILY]...")
def command(
    names: Sequence[str],
    files: Sequence[Path],
    everything: bool,
    models: Sequence[Path],
    pipeline: str | None,
    examples: int,
    seed: int,
    debug: bool,
) -> int:
    """Look for a program on which a rule is wrong, among many made from its own pattern.

    Each rule is applied alone, with the fast-math flags that it needs, and the reference
    interpreter compares the results. The smallest counter-example is printed as a lit test.
    With --from, each firing in a real program is checked instead, on the ops that it matched.

    Exits 0 if none is found, 3 if one is, 4 if a rule was not checked (except under --all), 1 for
    a bad MODEL and 2 for bad usage.
    """
    rules = _chosen(names, files, everything)
    if pipeline is not None and not models:
        raise UsageError("--pipeline says what to run on a model, so it needs --from")
    gc.enable()  # Here nodes are made by the million, and do not live until the end.
    wrong, held, obstacles = 0, 0, defaultdict(list)
    with Worker() as worker:
        reports: Iterable[Report] = (check_rule(rule, worker, seed, examples) for rule in rules)
        if models:
            steps = resolve("optimize" if pipeline is None else pipeline)
            reports = _on_models(models, ModelCheck(rules, steps, worker, seed), debug)
        for report in reports:
            rule = report.rule
            if example := report.counter_example:
                say(f"{rule.defined_at}: error: rule '{rule.name}' is wrong: {fault_of(example)}")
                test = lit_test(rule, example, files, pipeline or "")
                click.echo("\n// -----\n\n" * bool(wrong) + test, nl=False)
                wrong += 1
            elif report.obstacle:
                obstacles[report.obstacle].append(rule.name)
            else:
                say(f"{rule.name}: held on {report.held_on}")
                held += 1
    for obstacle, unchecked in obstacles.items():
        listing = f"not checked, as {obstacle}: {', '.join(unchecked)}"
        say(textwrap.fill(listing, 100, subsequent_indent="  ", break_on_hyphens=False))
    missed = sum(map(len, obstacles.values()))
    if len(rules) > 1:
        say(f"{wrong} wrong, {held} held, {missed} not checked")
    if wrong:
        return Outcome.DIFFER
    return Outcome.UNCHECKED if missed and not everything else Outcome.AGREE


def _chosen(names: Sequence[str], files: Sequence[Path], everything: bool) -> list[Rule]:
    for name in names:
        if name.endswith(".py"):
            raise UsageError(f"to check the rules of a file, write --load-plugin {name}")
    plugins.load_installed()
    installed = set(all_rules())
    for path in files:
        plugins.load_file(path)
    named = select_rules(names)
    if everything or named:
        return list(all_rules()) if everything else named
    if not files:
        raise UsageError("name a rule or a family, or give --load-plugin or --all")
    if not (loaded := [rule for rule in all_rules() if rule not in installed]):
        raise UsageError(f"there is no rule in {', '.join(map(str, files))}")
    return loaded


def _on_models(models: Sequence[Path], check: ModelCheck, debug: bool) -> list[Report]:
    for path in models:
        with opened(path, debug) as source:
            check.add(source)
    return check.reports()
