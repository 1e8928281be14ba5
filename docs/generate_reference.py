"""Writes reference.md, beside this file, from the code; and on request, the promise list."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import click
import interface

from hlo_opt.cli.listing import default_of
from hlo_opt.jobs.options import spell_fast_math
from hlo_opt.jobs.report import EXIT_CODES
from hlo_opt.pipeline.native import NATIVE_PASSES
from hlo_opt.pipeline.passes import Pass
from hlo_opt.rewrite.opdef import OpDef
from hlo_opt.support.registry import registry

REFERENCE = interface.ROOT / "docs/reference.md"
PROMISES = interface.ROOT / "test/unit/stored/promises.txt"

PREFACE = """\
The names, parameters, exit codes and file formats on this page are promised: later releases add to
them, and take none away. Native passes are jaxlib's to keep. Not promised are any other name in
`hlo_opt` or `hlo_opt_passes`, the wording of messages, the passes that make up a pipeline, and the
exact ops that it gives. `python docs/generate_reference.py` writes this page; do not edit it."""

FILES = {
    "report": ("[Report](ci.md#reports)", "JSON, from `--report`"),
    "settings": ("[Settings](ci.md#settings)", "TOML, in `hlo-opt.toml` or `pyproject.toml`"),
    "target": ("[Target](targets.md#the-file)", "TOML, for `target=FILE.toml`"),
    "tuning": ("[Tuning cache](speed.md#the-cache)", "JSON, for `--tune-cache`"),
    "inputs": (
        "[Inputs](checking.md#your-own-inputs)",
        "NumPy's `.npz`, as `--save-inputs` writes, `.npy` or `.safetensors`",
    ),
    "weights": ("[Weights](weights.md#externalising)", "safetensors, or IREE's parameter archive"),
    "weight-names": ("[Names of weights](weights.md#binding)", "TOML"),
    "program": ("[Program](usage.md#formats)", "MLIR, VHLO or HLO"),
}


def reference() -> str:
    sections = {
        "Commands": _commands(),
        "Exit codes": _exit_codes(),
        "File formats": _file_formats(),
        "Python API": _python(),
        "Pipelines": _passes(pipelines=True),
        "Passes": _passes(pipelines=False),
        "Native passes": _natives(),
        "Rules": _rules(),
        "Forms": _forms(),
        "Custom calls": _custom_calls(),
    }
    links = ", ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in sections)
    paragraphs = ["# Reference", PREFACE, links]
    for title, section in sections.items():
        paragraphs += [f"## {title}", *section]
    return "\n\n".join(paragraphs) + "\n"


def _commands() -> Iterator[str]:
    for name, command in interface.commands().items():
        usage = " ".join(command.collect_usage_pieces(click.Context(command)))
        yield f"### {name}"
        yield f"```\n{name} {usage}\n```"
        yield re.sub(r"(?m)^ +", "", command.help).strip()
        for title, group in command.groups.items():
            yield _table([title, "Does"], [_flag(option) for option in group if not option.hidden])


def _exit_codes() -> Iterator[str]:
    rows = [[str(code), meaning, _code(status)] for code, (status, meaning) in EXIT_CODES.items()]
    rows.append(["128 + N", "Stopped by signal N: 130 for Ctrl-C, 143 for SIGTERM", ""])
    yield _table(["Code", "Means", "`status` in a report"], rows)


def _file_formats() -> Iterator[str]:
    yield "Within a version, keys are only added. A version that is not known is refused."
    rows = [[*row, str(interface.VERSIONS.get(key, "None of ours"))] for key, row in FILES.items()]
    yield _table(["File", "Is", "Version"], rows)


def _python() -> Iterator[str]:
    yield "[Writing rules](writing-rules.md) explains it. A class promises the attributes listed."
    for module in interface.MODULES:
        names = interface.names(module)
        ops = {name: op for name, op in names.items() if isinstance(op, OpDef)}
        yield f"### {module}"
        yield _table(
            ["Name", "Is"], [_entry(*item) for item in names.items() if item[0] not in ops]
        )
        if ops:
            yield "Each op is both a builder and a pattern:"
            yield _codes(_signature(*item) for item in ops.items())


def _entry(name: str, value: Any) -> list[str]:
    summary = interface.summary(name, value)
    assert summary, f"{name} is public, so it needs a docstring"
    members = _codes(_signature(*item) for item in interface.members(value).items())
    return [_code(_signature(name, value)), "<br>".join(filter(None, [_text(summary), members]))]


def _signature(name: str, value: Any) -> str:
    """Without types, and with `=` alone for a default."""
    if (parameters := interface.parameters(value)) is None:
        return name
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else None)
        for p in parameters
    ]
    return name + str(inspect.Signature(bare)).replace("=None", "=")


def _flag(option: click.Option) -> list[str]:
    value = option.metavar or ""
    value = f" {value}" if value and not value.startswith("[") else value
    return [_code(", ".join(option.opts) + value), _text(option.help or "")]


def _passes(pipelines: bool) -> Iterator[str]:
    rows = []
    for name, entry in sorted(interface.passes().items()):
        if name == entry.name and (entry.kind == "pipeline") == pipelines:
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
    rules = sorted(interface.rules().values(), key=lambda rule: rule.family)
    for family, members in groupby(rules, lambda rule: rule.family):
        yield f"### {family}"
        yield _table(
            ["Rule", "Equation", "Pass", "Needs `--fast-math`"],
            [
                [_code(r.name), _code(r.equation), _code(r.joins), spell_fast_math(r.needs)]
                for r in members
            ],
        )


def _forms() -> Iterator[str]:
    yield "A [target](targets.md) may lack any of these."
    ours = interface.rules()
    expansions = [found for name, found in registry().expansions.items() if name in ours]
    rows = [
        [_code(n), _text(f.description), _codes(e.rule.name for e in expansions if f in e.forms)]
        for n, f in sorted(interface.forms().items())
    ]
    yield _table(["Form", "Is", "Removed by"], rows)


def _custom_calls() -> Iterator[str]:
    yield "[Custom calls](custom-calls.md) describes their operands and settings."
    rows = [
        [_code(name), _code(rule.name), _code(rule.equation)]
        for name, rule in sorted(interface.custom_calls().items())
    ]
    yield _table(["Target", "Rule", "Equation"], rows)


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def _text(text: str) -> str:
    return re.sub(r"`[^`]*`|([*<])", lambda found: "\\" * bool(found[1]) + found[0], text)


def _code(text: str | None) -> str:
    return f"`{text.replace('`', '')}`" if text else ""


def _codes(names: Iterable[str]) -> str:
    return ", ".join(map(_code, names))


@click.command(help=__doc__)
@click.option("--promise", is_flag=True, help="Also add all that is new to the promise list.")
def main(promise: bool) -> None:
    REFERENCE.write_text(reference(), encoding="utf-8", newline="\n")
    if promise:
        promised = interface.promises().union(PROMISES.read_text(encoding="utf-8").splitlines())
        PROMISES.write_text("\n".join([*sorted(promised), ""]), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
