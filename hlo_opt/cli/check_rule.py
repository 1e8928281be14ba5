"""The `hlo-check-rule` command."""

import gc
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import click

from hlo_opt.authoring.rule_check.lit import fault_of, lit_test
from hlo_opt.authoring.rule_check.search import Report, check_rule
from hlo_opt.check.verdict import Outcome
from hlo_opt.check.words import counted
from hlo_opt.check.worker import Worker
from hlo_opt.cli import options
from hlo_opt.cli.arguments import OptCommand
from hlo_opt.cli.messages import say
from hlo_opt.ir.diagnostics import UsageError
from hlo_opt.jobs.options import select_rules
from hlo_opt.pipeline import plugins
from hlo_opt.rewrite.rule import RULES, Rule

EXAMPLES = """\
  hlo-check-rule --load-plugin my_rules.py > counter_example.mlir
  hlo-check-rule merge-transposes slices --examples 2000 --seed 1
"""

# fmt: off
OPTIONS = [
    options.option("--load-plugin", "files", type=options.PATH, multiple=True, metavar="FILE.py",
                   help="Load a plug-in. With no names, check its rules."),
    options.flag("--all", "everything", help="Check every rule, and list those that cannot be."),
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
    examples: int,
    seed: int,
    debug: bool,
) -> int:
    """Look for a program on which a rule is wrong, among many made from its own pattern.

    Each rule is applied alone, with the fast-math flags that it needs, and the reference
    interpreter compares the results. The smallest counter-example is printed as a lit test.

    Exits 0 if none is found, 3 if one is, 4 if a rule never fired (except under --all) and 2 for
    bad usage.
    """
    rules = _chosen(names, files, everything)
    gc.enable()  # Here nodes are made by the million, and do not live until the end.
    wrong, obstacles = 0, defaultdict(list)
    with Worker() as worker:
        for rule in rules:
            report = check_rule(rule, worker, seed, examples)
            if example := report.counter_example:
                say(f"{rule.defined_at}: error: rule '{rule.name}' is wrong: {fault_of(example)}")
                click.echo(
                    "\n// -----\n\n" * bool(wrong) + lit_test(rule, example, files), nl=False
                )
                wrong += 1
            elif report.obstacle:
                obstacles[report.obstacle].append(rule.name)
            else:
                say(_summary(report))
    for obstacle, unchecked in obstacles.items():
        listing = f"not checked, as {obstacle}: {', '.join(unchecked)}"
        say(textwrap.fill(listing, 100, subsequent_indent="  ", break_on_hyphens=False))
    missed = sum(map(len, obstacles.values()))
    if len(rules) > 1:
        say(f"{wrong} wrong, {len(rules) - wrong - missed} held, {missed} not checked")
    if wrong:
        return Outcome.DIFFER
    return Outcome.UNCHECKED if missed and not everything else Outcome.AGREE


def _chosen(names: Sequence[str], files: Sequence[Path], everything: bool) -> list[Rule]:
    for name in names:
        if name.endswith(".py"):
            raise UsageError(f"to check the rules of a file, write --load-plugin {name}")
    plugins.load_installed()
    installed = set(RULES.values())
    for path in files:
        plugins.load_file(path)
    named = select_rules(names)
    if everything or named:
        return list(RULES.values()) if everything else named
    if not files:
        raise UsageError("name a rule or a family, or give --load-plugin or --all")
    if not (loaded := [rule for rule in RULES.values() if rule not in installed]):
        raise UsageError(f"there is no rule in {', '.join(map(str, files))}")
    return loaded


def _summary(report: Report) -> str:
    programs = counted(report.checked, "program")
    unrun = f"; the interpreter could not run {report.unchecked} more" * bool(report.unchecked)
    return f"{report.rule.name}: held on {programs}, with {' '.join(sorted(report.dtypes))}{unrun}"
