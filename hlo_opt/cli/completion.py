"""Click's shell completion, taught the names of passes and rules, and `--option=a,b`."""

from collections.abc import Callable

from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ShellComplete,
    ZshComplete,
    add_completion_class,
)

from hlo_opt.cli.arguments import BareOption
from hlo_opt.pipeline.native import NATIVE_PASSES
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.rule import all_rules
from hlo_opt.support.registry import registry


def _passes() -> dict[str, str]:
    load_installed()
    return NATIVE_PASSES | {name: entry.summary for name, entry in registry().passes.items()}


def _rules() -> dict[str, str]:
    load_installed()
    return {name: rule.equation for name, rule in registry().rules.items()}


LISTS: dict[str | None, Callable[[], dict[str, str]]] = {
    "pipeline": _passes,
    "explain": _rules,
    "trace": lambda: _rules() | {rule.family: "" for rule in all_rules()},
}
"""The options that take a list of names, with each name's description."""


class _Completion(ShellComplete):
    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        options = {name: option for option in self.cli.params for name in option.opts}
        previous = options.get(args[-1]) if args else None
        name, equals, value = incomplete.partition("=")
        kept = ""  # The start of the word, which the shell replaces too.
        if incomplete == "=":  # bash makes a word of it.
            option, value = previous, ""
        elif len(args) > 1 and args[-1] == "=":
            option, value = options.get(args[-2]), incomplete
        elif equals and name in options:
            option, kept = options[name], f"{name}="
        elif isinstance(previous, BareOption):
            return self.get_completions(args[:-1], incomplete)
        else:
            option, value = previous, incomplete

        if option and option.name in LISTS:
            earlier, comma, last = value.rpartition(",")
            return _items(LISTS[option.name](), last, kept + earlier + comma)
        items = super().get_completions(args, incomplete)
        if incomplete.startswith("--") and "--pipeline" in options:
            items += _items(_passes(), incomplete[2:], "--")
        return items


def _items(names: dict[str, str], start: str, kept: str) -> list[CompletionItem]:
    return [CompletionItem(kept + n, help=names[n]) for n in sorted(names) if n.startswith(start)]


@add_completion_class
class _Bash(_Completion, BashComplete):
    pass


@add_completion_class
class _Zsh(_Completion, ZshComplete):
    pass


@add_completion_class
class _Fish(_Completion, FishComplete):
    # Click's script would cut a value at its first comma.
    source_template = FishComplete.source_template.replace('split ","', 'split -m 1 ","')
