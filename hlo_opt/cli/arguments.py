"""Lets the command line be written as for mlir-opt: passes as flags, and single dashes."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hlo_opt.cli import config
from hlo_opt.ir.bindings import new_context
from hlo_opt.jobs.options import parse_engines
from hlo_opt.pipeline import native, plugins
from hlo_opt.pipeline.steps import mistaken_for_pass
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError, suggest

ISOLATED = "HLO_OPT_ISOLATED"
# A flag from one of these sets overrides the settings file for the whole set.
_RIVALS = (
    {"output", "output_dir", "in_place", "check", "diff"},
    {"emit", "emit_bytecode", "target_version"},
)


class BareOption(click.Option):
    """An option whose value comes only after `=`, so that it never swallows a file name."""

    bare = "all"


class OptCommand(click.Command):
    def __init__(self, groups: Mapping[str, Sequence[click.Option]], examples: str, **details: Any):
        details["params"] += [option for group in groups.values() for option in group]
        super().__init__(context_settings={"help_option_names": ["-h", "--help"]}, **details)
        self.groups, self.examples = groups, examples

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in self.groups.items():
            with formatter.section(title):
                rows = (option.get_help_record(ctx) for option in group)
                formatter.write_dl([row for row in rows if row])
        formatter.write(f"\nExamples:\n{self.examples}")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name: option
            for option in self.get_params(ctx)
            if isinstance(option, click.Option)
            for name in option.opts
        }
        words, given = self._plain(ctx, args, options)
        ctx.meta["has_plugins"] = "load_plugin" in given
        if "--config" in options and not ctx.resilient_parsing and "help" not in given:
            ctx.default_map = _configured(ctx, options, given)
        return super().parse_args(ctx, words)

    def _plain(
        self, ctx: click.Context, args: list[str], options: dict[str, click.Option]
    ) -> tuple[list[str], dict[str | None, str | bool]]:
        """Rewrites the arguments for click, and returns the value given to each named option."""
        words, plain = iter(args), []
        given: dict[str | None, str | bool] = {}
        ctx.meta["pass_flags"] = []
        for word in words:
            if word == "--":
                plain += [word, *words]
                break
            if re.match(r"-[a-z][a-z]|-Werror", word):
                word = f"-{word}"
            name, equals, value = word.partition("=")
            option = options.get(name)
            if option is None and name.startswith("--") and "--pipeline" in options:
                ctx.meta["pass_flags"].append(name[2:])
                braced = value if value[:1] in ("{", "") else f"{{{value}}}"
                plain.append(f"--pipeline={name[2:]}{braced}")
            elif option is None:
                if short := options.get(word[:2]):  # With its value attached, as in -j4.
                    given[short.name] = word[2:]
                plain.append(word)
            elif option.is_flag:
                given[option.name] = not equals or click.BOOL.convert(value, option, ctx)
                plain += [name] if given[option.name] else []
            else:
                bare = [option.bare] if isinstance(option, BareOption) else islice(words, 1)
                values = [value] if equals else list(bare)
                if not equals and re.match("--[a-z]", "".join(values)):
                    hint = f"if that is the value, write {name}={values[0]}"
                    raise UsageError(f"{name} needs a value, but {values[0]} follows it; {hint}")
                given[option.name] = "".join(values)
                plain += [name, *values]
        return plain, given


def _configured(
    ctx: click.Context, options: dict[str, click.Option], given: dict[str | None, str | bool]
) -> dict[str, object]:
    """The defaults that a configuration file gives to the options that no flag names."""
    if given.get("config"):
        path = Path(str(given["config"]))
        if (settings := config.read(path)) is None:
            raise UsageError(f"{path} has no [tool.hlo-opt] table")
    elif given.get("isolated") or os.environ.get(ISOLATED) or not (found := config.find()):
        return {}
    else:
        path, settings = found
    ctx.meta["settings_file"] = path
    ctx.meta["has_plugins"] |= "load-plugin" in settings
    defaults = config.defaults(path, settings, options, is_named=bool(given.get("config")))
    chosen = {name for name, value in given.items() if value}
    overridden = set(given).union(*(rivals for rivals in _RIVALS if rivals & chosen))
    return {name: value for name, value in defaults.items() if name not in overridden}


def load_plugins(ctx: click.Context, paths: Sequence[Path]) -> None:
    ctx.with_resource(redirect_stdout(sys.stderr))  # What a plug-in prints must not join the IR.
    for path in paths:
        plugins.load_file(path)
    if paths and (engines := ctx.params.get("engine")):
        parse_engines(",".join(dict.fromkeys(engines)))


@contextmanager
def naming_flags(ctx: click.Context) -> Iterator[None]:
    """If resolving fails, names the settings file or the flag that is at fault.

    A flag that is no pass may be a mistyped option, so the suggestion comes from both.
    """
    try:
        yield
    except UsageError as error:
        if ctx.get_parameter_source("pipeline") is ParameterSource.DEFAULT_MAP:
            raise UsageError(f"{ctx.meta['settings_file']}: {error}") from None
        plugins.load_installed()
        flags = ctx.meta["pass_flags"]
        with new_context():
            unknown = [
                name for name in flags if name not in registry().passes and not native.exists(name)
            ]
        if not unknown:
            raise
        name, flag = unknown[0], f"--{unknown[0]}"
        options = [o for param in ctx.command.get_params(ctx) for o in param.opts]
        known = [*options, *(f"--{n}" for n in (*registry().passes, *native.NATIVE_PASSES))]
        hint = mistaken_for_pass(name, flags) or suggest(flag, known)
        raise UsageError(f"unknown option or pass '{flag}'{hint or '; see --help'}") from None
