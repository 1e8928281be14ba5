"""`--list-passes` and `--list-rules`."""

import textwrap
from collections.abc import Iterator

from hlo_opt.ir.bindings import new_context
from hlo_opt.jobs.options import spell_fast_math
from hlo_opt.pipeline import native
from hlo_opt.pipeline.options import REQUIRED, Option
from hlo_opt.pipeline.passes import Pass
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.rule import all_rules
from hlo_opt.support.registry import registry


def list_passes() -> str:
    load_installed()
    registered = [entry for name, entry in sorted(registry().passes.items()) if name == entry.name]
    with new_context():
        natives = {n: text for n, text in native.NATIVE_PASSES.items() if native.exists(n)}
    sections = {
        "Pipelines": [row for p in registered if p.kind == "pipeline" for row in _rows(p)],
        "Passes": [row for p in registered if p.kind != "pipeline" for row in _rows(p)],
        "Native passes (any other that jaxlib has works too)": [
            _row(name, summary) for name, summary in natives.items()
        ],
    }
    return "\n\n".join(f"{title}:\n" + "\n".join(rows) for title, rows in sections.items() if rows)


def list_rules() -> str:
    load_installed()
    families: dict[str, list[str]] = {}
    for rule in all_rules():
        needs = spell_fast_math(rule.needs)
        text = rule.equation + (f"  [needs --fast-math={needs}]" if needs else "")
        heading = f"{rule.family} (in {rule.joins})" if rule.joins else rule.family
        families.setdefault(heading, []).append(f"  {rule.name:<40}  {text}".rstrip())
    return "\n\n".join(f"{name}:\n" + "\n".join(rows) for name, rows in sorted(families.items()))


def _rows(entry: Pass) -> Iterator[str]:
    aliases = f" Also named {', '.join(entry.aliases)}." if entry.aliases else ""
    yield _row(entry.name, entry.summary + aliases)
    for option in entry.options.values():
        yield _row(f"    {option.name}=<{option.type_name}>", f"{option.help} {default_of(option)}")


def default_of(option: Option) -> str:
    value = option.default
    if value is REQUIRED:
        return "(required)"
    if value is None or value in ("", (), []):
        return ""
    text = ",".join(map(str, value)) if option.is_list else str(value)
    return f"(default: {text.lower() if option.type is bool else text})"


def _row(name: str, text: str) -> str:
    lines = textwrap.wrap(text.strip(), 76)
    return f"  {name:<40}  {f'{chr(10):<45}'.join(lines)}".rstrip()
