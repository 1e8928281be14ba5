"""Writes reference.md, beside this file, from the registry: `python docs/generate_reference.py`."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from hlo_opt.cli.listing import default_of, needs_of
from hlo_opt.pipeline.native import NATIVE_PASSES
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.registry import PASSES, Pass
from hlo_opt.rewrite.rule import RULES
from hlo_opt.targets.custom_calls import LOWERINGS
from hlo_opt.targets.forms import EXPANSIONS, FORMS

DOCS = Path(__file__).parent
BUILT_IN = ("hlo_opt", "hlo_opt_passes")


def reference() -> str:
    load_installed()
    sections = {
        "Commands": _commands(),
        "Pipelines": _passes(pipelines=True),
        "Passes": _passes(pipelines=False),
        "Native passes": _natives(),
        "Rules": _rules(),
        "Forms": _forms(),
        "Custom calls": _custom_calls(),
    }
    paragraphs = [
        "# Reference",
        "`python docs/generate_reference.py` writes this page from the code; do not edit it.",
        ", ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in sections),
    ]
    for title, section in sections.items():
        paragraphs += [f"## {title}", *section]
    return "\n\n".join(paragraphs) + "\n"


def _commands() -> Iterator[str]:
    project = tomllib.loads((DOCS.parent / "pyproject.toml").read_text(encoding="utf-8"))
    for name, entry in project["project"]["scripts"].items():
        command = import_module(entry.replace(":hlo_", ".")).command
        usage = " ".join(command.collect_usage_pieces(click.Context(command)))
        yield f"### {name}"
        yield f"```\n{name} {usage}\n```"
        yield re.sub(r"(?m)^ +", "", command.help).strip()
        for title, group in command.groups.items():
            yield _table([title, "Does"], [_flag(option) for option in group if not option.hidden])


def _flag(option: click.Option) -> list[str]:
    value = option.metavar or ""
    value = f" {value}" if value and not value.startswith("[") else value
    return [_code(", ".join(option.opts) + value), _text(option.help or "")]


def _passes(pipelines: bool) -> Iterator[str]:
    rows = []
    for name, entry in sorted(PASSES.items()):
        if name == entry.name and _is_ours(entry) and (entry.kind == "pipeline") == pipelines:
            aliases = f" Also named {_codes(entry.aliases)}." * bool(entry.aliases)
            rows.append([_code(name), _text(entry.summary) + aliases, _options(entry)])
    yield _table(["Name", "Does", "Options"], rows)


def _options(entry: Pass) -> str:
    return "<br>".join(
        f"{_code(f'{o.name}=<{o.type_name}>')} {_text(f'{o.help} {default_of(o)}'.strip())}".strip()
        for o in entry.options.values()
    )


def _natives() -> Iterator[str]:
    yield "These come with jaxlib. Any other that it has works too."
    yield _table(["Name", "Does"], [[_code(n), _text(text)] for n, text in NATIVE_PASSES.items()])


def _rules() -> Iterator[str]:
    yield "A rule with no pass beside it is run by a lowering pass, or one named after it."
    rules = sorted(filter(_is_ours, RULES.values()), key=lambda rule: rule.family)
    for family, members in groupby(rules, lambda rule: rule.family):
        yield f"### {family}"
        yield _table(
            ["Rule", "Equation", "Pass", "Needs `--fast-math`"],
            [[_code(r.name), _code(r.equation), _code(r.joins), needs_of(r)] for r in members],
        )


def _forms() -> Iterator[str]:
    yield "A [target](targets.md) may lack any of these."
    expansions = [found for found in EXPANSIONS.values() if _is_ours(found.rule)]
    folder = import_module("hlo_opt_passes").__path__[0]
    rows = [
        [_code(n), _text(f.description), _codes(e.rule.name for e in expansions if e.form is f)]
        for n, f in sorted(FORMS.items())
        if f.defined_at.startswith(folder)
    ]
    yield _table(["Form", "Is", "Removed by"], rows)


def _custom_calls() -> Iterator[str]:
    yield "[Custom calls](custom-calls.md) describes their operands and settings."
    rows = [
        [_code(name), _code(rule.name), _code(rule.equation)]
        for name, rule in sorted(LOWERINGS.items())
        if _is_ours(rule)
    ]
    yield _table(["Target", "Rule", "Equation"], rows)


def _is_ours(entry: Any) -> bool:
    return entry.function.__module__.partition(".")[0] in BUILT_IN


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def _text(text: str) -> str:
    return re.sub(r"`[^`]*`|([*<])", lambda found: "\\" * bool(found[1]) + found[0], text)


def _code(text: str | None) -> str:
    return f"`{text.replace('`', '')}`" if text else ""


def _codes(names: Iterable[str]) -> str:
    return ", ".join(map(_code, names))


if __name__ == "__main__":
    (DOCS / "reference.md").write_text(reference(), encoding="utf-8", newline="\n")
