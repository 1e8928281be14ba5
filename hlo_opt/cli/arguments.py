"""Lets the command line be written as for mlir-opt: passes as flags, and single dashes."""

import re
from itertools import islice

import click

from hlo_opt.ir.diagnostics import suggest
from hlo_opt.pipeline import native
from hlo_opt.pipeline.registry import PASSES


class OptCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name: option
            for option in self.get_params(ctx)
            if isinstance(option, click.Option)
            for name in option.opts
        }
        words, plain = iter(args), []
        ctx.meta["pass_flags"] = []
        for word in words:
            if word == "--":
                plain += [word, *words]
                break
            if re.match(r"-[a-z][a-z]", word):
                word = f"-{word}"
            name, equals, value = word.partition("=")
            option = options.get(name)
            if option is None and name.startswith("--") and "--pipeline" in options:
                ctx.meta["pass_flags"].append(name[2:])
                braced = value if value.startswith("{") else f"{{{value}}}"
                plain.append(f"--pipeline={name[2:]}{braced}")
            elif option is None:
                plain.append(word)
            elif option.is_flag:
                plain += [name] if not equals or click.BOOL.convert(value, option, ctx) else []
            elif equals:
                plain += [name, value]
            elif isinstance(option, BareOption):
                plain.append(f"{name}={option.bare}")
            else:
                plain += [word, *islice(words, 1)]
        return super().parse_args(ctx, plain)


class BareOption(click.Option):
    """An option whose value comes only after `=`, so that it never swallows a file name."""

    bare = "all"


def check_pass_flags(ctx: click.Context) -> None:
    """A flag that is no pass may be a mistyped option, so suggest from both."""
    for name in ctx.meta["pass_flags"]:
        if name not in PASSES and not native.exists(name):
            options = [o for param in ctx.command.get_params(ctx) for o in param.opts]
            known = [*options, *(f"--{n}" for n in (*PASSES, *native.NATIVE_PASSES))]
            raise click.UsageError(
                f"unknown option or pass '--{name}'{suggest(f'--{name}', known)}"
            )
