"""Options that more than one command takes."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import click

from hlo_opt.cli.arguments import BareOption
from hlo_opt.ir.bindings import hlo
from hlo_opt.ir.diagnostics import UsageError, suggest
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.rewrite.rule import FastMath

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)
ENGINES = ("auto", "interpreter", "xla", "iree")


def flag(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, is_flag=True, help=help)


def _fast_math(ctx: click.Context, param: click.Parameter, text: str | None) -> FastMath:
    known = {flag.name.lower(): flag for flag in FastMath if flag.name} | {"all": ~FastMath.EXACT}
    flags = FastMath.EXACT
    for word in filter(None, map(str.strip, (text or "").lower().split(","))):
        if word not in known:
            hint = suggest(word, known) or f"; choose from {', '.join(known)}"
            raise click.BadParameter(f"unknown flag '{word}'{hint}")
        flags |= known[word]
    return flags


def _engines(ctx: click.Context, param: click.Parameter, text: str) -> tuple[str, str] | None:
    names = [name.strip() for name in text.lower().split(",")]
    if names == ["auto"]:
        return None
    for name in names:
        if name not in ENGINES[1:] or len(names) > 2:
            hint = suggest(name, ENGINES[1:]) or f"; choose from {', '.join(ENGINES)}"
            raise click.BadParameter(f"unknown engine '{text}'{hint}")
    return names[0], names[-1]


def _shapes(ctx: click.Context, param: click.Parameter, words: tuple[str, ...]) -> InputShapes:
    try:
        return InputShapes.parse(words)
    except UsageError as error:
        raise click.BadParameter(str(error)) from None


def _version(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        versions = f"jaxlib {version('jaxlib')}, StableHLO {hlo.get_current_version()}"
        click.echo(f"hlo-opt {version('hlo-opt')} ({versions})")
        ctx.exit()


version = click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_version,
    help="Show the version and exit.",
)
fast_math = click.option(
    "--fast-math",
    cls=BareOption,
    callback=_fast_math,
    metavar="[=nsz,nnan,ninf,arcp,reassoc]",
    help="Allow changes to floating-point results.",
)


@dataclass(frozen=True)
class CheckOptions:
    engine: tuple[str, str] | None
    seed: int
    rtol: float | None
    atol: float | None
    timeout: float
    inputs: Path | None
    input_shape: InputShapes
    save_inputs: Path | None

    @staticmethod
    def take_from(settings: dict[str, Any]) -> "CheckOptions":
        return CheckOptions(*(settings.pop(field.name) for field in fields(CheckOptions)))


def checking(command: F) -> F:
    """Adds the options of `CheckOptions`."""
    options = [
        click.option(
            "--engine",
            default="auto",
            callback=_engines,
            metavar="|".join(ENGINES),
            help="What runs the programs. A,B runs the one before on A and the one after on B.",
        ),
        click.option(
            "--seed", type=click.IntRange(0), default=0, metavar="N", help="Of the inputs."
        ),
        click.option("--rtol", type=click.FloatRange(0), metavar="X", help="Relative tolerance."),
        click.option("--atol", type=click.FloatRange(0), metavar="X", help="Absolute tolerance."),
        click.option(
            "--timeout",
            type=click.FloatRange(0, 1e6, min_open=True),
            default=30,
            metavar="SECONDS",
            help="For one run of a program (default: 30).",
        ),
        click.option(
            "--inputs", type=PATH, metavar="FILE.npz", help="Check on these inputs alone."
        ),
        click.option(
            "--input-shape",
            multiple=True,
            callback=_shapes,
            metavar="N|batch=N|argK=4x128",
            help="Sizes for dynamic dimensions: all, the leading ones, or one argument's.",
        ),
        click.option(
            "--save-inputs",
            type=PATH,
            metavar="FILE.npz",
            help="Where to save the inputs that show a difference (default: a temporary file).",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command
