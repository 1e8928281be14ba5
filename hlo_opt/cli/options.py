"""The options of the commands, in the groups that `--help` shows."""

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import click

from hlo_opt.check.settings import RUNNERS
from hlo_opt.cli.arguments import BareOption
from hlo_opt.cli.messages import FORMATS
from hlo_opt.ir import emitting
from hlo_opt.ir.bindings import hlo
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.jobs.options import parse_engines, parse_fast_math
from hlo_opt.speed.settings import BUDGET
from hlo_opt.support.usage import UsageError


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":  # From an unset variable, say. It would mean the working directory.
            self.fail("the path is empty", param, ctx)
        return super().convert(value, param, ctx)


class _Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):  # NaN passes range checks.
            self.fail(f"{value} is not a number", param, ctx)
        return number


T = TypeVar("T")
PATH = _Path(path_type=Path, readable=False)
COUNT = click.IntRange(0)
SECONDS = _Number(0, 1e6, min_open=True)


def take(kind: Callable[..., T], settings: dict[str, Any], **given: Any) -> T:
    """Makes a dataclass of the settings that have its fields' names."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    return kind(**{name: settings[name] for name in names if name in settings} | given)


def flag(*names: str, help: str) -> click.Option:
    return click.Option(names, is_flag=True, help=help)


def option(
    *names: str, metavar: str, help: str, parse: Callable[[Any], Any] | None = None, **details: Any
) -> click.Option:
    """`parse` turns what was given into its value, or raises UsageError."""

    def callback(ctx: click.Context, param: click.Parameter, given: Any) -> Any:
        try:
            return given if parse is None or given is None else parse(given)
        except UsageError as error:
            raise click.BadParameter(str(error)) from None

    kind = details.pop("cls", click.Option)
    return kind(names, metavar=metavar, help=help, callback=callback, **details)  # type: ignore[no-any-return]


def _file(text: str) -> Path:
    if not os.path.basename(text) or os.path.isdir(text):
        raise UsageError(f"'{text}' does not name a file; for a folder, use --output-dir")
    return Path(text)


def _names(lists: Sequence[str]) -> list[str]:
    """Splits lists of names. An empty list gives "", so that the caller can warn about it."""
    return [name for names in lists for name in re.findall(r"[^,;\s]+", names) or [""]]


def _amount(text: str) -> int:
    found = re.fullmatch(
        r"(\d+(?:\.\d+)?(?:e\+?\d\d?)?) ?(?:([kmgtp])(i?))?b?", text.lower().replace("_", "")
    )
    if found is None:
        raise UsageError(f"'{text}' is not an amount such as 5000, 2.5e9, 40M or 512MiB")
    power = " kmgtp".index(found[2] or " ")
    number = int(found[1]) if found[1].isdigit() else float(found[1])
    return round(number * (1024 if found[3] else 1000) ** power)  # type: ignore[no-any-return]


def _jobs(text: str) -> int:
    if text not in ("auto", "0") and not text.isdecimal():
        raise UsageError(f"'{text}' is neither a number nor auto")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (0 if text == "auto" else int(text)) or cores or 1


def _engines(text: str) -> tuple[str, str] | None:
    return parse_engines(text, click.get_current_context().meta.get("has_plugins", False))


def _version(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        versions = f"jaxlib {version('jaxlib')}, StableHLO {hlo.get_current_version()}"
        click.echo(f"hlo-opt {version('hlo-opt')} ({versions})")
        ctx.exit()


# fmt: off
FAST_MATH = option("--fast-math", cls=BareOption, default="", parse=parse_fast_math,
                   metavar="[=nsz,nnan,ninf,arcp,reassoc]",
                   help="Allow changes to floating-point results.")
PIPELINE = [
    option("--pipeline", "--pass-pipeline", "-p", multiple=True, metavar="PASSES",
           help="Run 'a,b{opt=1 list=x,y}', or the same in MLIR's nested form."),
    FAST_MATH,
    option("--load-plugin", type=PATH, multiple=True, metavar="FILE.py", help="Load a plug-in."),
    flag("--list-passes", help="Show the pipelines and passes with their options, and exit."),
    flag("--list-rules", help="Show the rules with their equations and needs, and exit."),
]
OUTPUT = [
    option("-o", "--output", parse=_file, metavar="FILE", help="Write here, not to stdout."),
    option("--output-dir", type=PATH, metavar="DIR", help="Write each input here, under its name."),
    flag("--in-place", help="Replace each input that the pipeline changes."),
    option("-j", "--jobs", default="1", parse=_jobs, metavar="N|auto",
           help="How many inputs to work on at once."),
    option("--emit", type=click.Choice(emitting.FORMATS), metavar="|".join(emitting.FORMATS),
           help="The format to write. By default, the output's extension decides."),
    flag("--emit-bytecode", help="The same as --emit=bytecode."),
    option("--emit-parts", type=PATH, metavar="DIR",
           help="Also write each part that partition made as a module, DIR/NAME.mlir."),
    option("--target-version", metavar="X.Y.Z", help="Write a VHLO artifact for this StableHLO."),
]
WEIGHTS = [
    option("--bind-weights", type=PATH, multiple=True, metavar="FILE",
           help="Make constants of the arguments that a .safetensors, its index or an .npz names."),
    option("--weight-names", type=PATH, metavar="FILE.toml",
           help="Say which tensor is for which argument."),
    option("--externalize-weights", type=PATH, metavar="FILE",
           help="Move the large constants to a .safetensors file, or to IREE's .irpa."),
]
MIN_COSINE = option("--min-cosine", type=_Number(-1, 1), metavar="X",
                    help="After a lossy pass, the least cosine similarity (default: 0.99).")
CHECKS = [
    flag("--check-equivalence", help="Run the program before and after, and blame any difference."),
    flag("--check-firings", help="Run each distinct rewrite by itself, before and after."),
]
CHECKING = [
    option("--engine", default="auto", parse=_engines, metavar="|".join(["auto", *RUNNERS]),
           help="What runs the programs. A,B runs the one before on A and the one after on B."),
    option("--seed", type=COUNT, default=0, metavar="N", help="The seed of the inputs."),
    option("--rtol", type=_Number(0), metavar="X", help="The relative tolerance."),
    option("--atol", type=_Number(0), metavar="X", help="The absolute tolerance."),
    MIN_COSINE,
    option("--timeout", type=SECONDS, default=30, metavar="SECONDS",
           help="For one run of a program (default: 30)."),
    option("--inputs", type=PATH, metavar="FILE.npz",
           help="Check on these inputs alone, from an .npz, .npy or .safetensors file."),
    option("--expect", type=PATH, metavar="FILE.npz",
           help="Also compare with these outputs, which your framework gave for those inputs."),
    option("--input-shape", multiple=True, parse=InputShapes.parse, metavar="N|batch=N|argK=4x128",
           help="Sizes for dynamic dimensions: all, the leading, an argument's, or JAX's b=4."),
    option("--save-inputs", type=PATH, metavar="FILE.npz",
           help="Where to save the inputs that show a difference (default: a temporary file)."),
]
SPEED = [
    flag("--benchmark", help="Compile and time the program before and after, on one core."),
    option("--max-slowdown", type=_Number(0, min_open=True), metavar="X",
           help="The same, and fail if it takes over X times as long after, as in 1.05."),
    flag("--tune", help="Time each op's forms on the target's compiler, and keep the fastest."),
    option("--tune-budget", type=SECONDS, default=BUDGET, metavar="SECONDS",
           help=f"For tuning one input (default: {BUDGET:g})."),
    option("--tune-cache", type=PATH, metavar="FILE",
           help="Keep the choices here, and time only what is not in it."),
]
GATES = [
    flag("--check", help="Write nothing, and fail if the pipeline would change an input."),
    flag("--diff", help="The same, and show how it would."),
    option("--forbid", multiple=True, metavar="OP,...", parse=_names,
           help="Fail if the result has this op, or a custom call or composite of this name."),
    flag("--warnings-as-errors", "--Werror", help="Fail on any warning."),
    option("--max-ops", parse=_amount, metavar="N", help="Fail if the result has more ops."),
    option("--max-flops", parse=_amount, metavar="N", help="Fail if it takes more, as in 40G."),
    option("--max-constant-bytes", parse=_amount, metavar="N",
           help="Fail if its constants are larger, as in 512MiB."),
]
REPORTS = [
    flag("--describe", help="Show the model on one screen. Without an output, print no IR."),
    flag("--stats", help="Show ops, FLOPs and bytes before and after."),
    option("--report", type=PATH, metavar="FILE", help="Write a report on each input, as JSON."),
    option("--summary", type=PATH, metavar="FILE", help="Write the same in short, as Markdown."),
    option("--html", type=PATH, metavar="FILE", help="Write a page of the model and of each pass."),
    option("--output-format", type=click.Choice(list(FORMATS)), default="text",
           metavar="|".join(FORMATS), help="Print messages as text, or as workflow annotations."),
]
LIT = [
    flag("--split-input-file", help="Treat each part between '// -----' lines as an input."),
    flag("--verify-diagnostics", help="Compare diagnostics with the input's expected-* comments."),
    flag("--allow-unregistered-dialect", help="Accept ops of dialects that jaxlib lacks."),
    flag("--mlir-print-op-generic", help="Print ops in generic form."),
    flag("--mlir-print-debuginfo", help="Print locations even if the input had none."),
    option("--mlir-elide-elementsattrs-if-larger", type=COUNT, metavar="N",
           help="Leave out the values of constants with more than N elements."),
    click.Option(["--mlir-disable-threading"], is_flag=True, hidden=True, expose_value=False),
]
DEBUGGING = [
    option("--explain", multiple=True, parse=_names, metavar="RULE",
           help="Show a rule, and what stopped it on the ops that came nearest."),
    option("--trace", cls=BareOption, multiple=True, parse=_names, metavar="[=RULE,...]",
           help="Print each firing, or those of some rules or families, as a diff."),
    flag("--verify-each", help="Verify after every pass, even between rule passes."),
    flag("--mlir-print-ir-before-all", help="Print the IR before each pass."),
    flag("--mlir-print-ir-after-all", help="Print the IR after each pass."),
    flag("--mlir-print-ir-after-change", help="Print the IR after each pass that changed it."),
    flag("--mlir-timing", help="Report the time that each pass took."),
    flag("--mlir-pass-statistics", help="Report how often each rule fired."),
    option("--rewrite-limit", type=COUNT, metavar="N", help="Fire only N rewrites."),
]
SETTINGS = [
    option("--config", type=PATH, metavar="FILE", expose_value=False,
           help="Take settings from this file."),
    click.Option(["--isolated"], is_flag=True, expose_value=False,
                 help="Look for no settings file."),
]
GENERAL = [
    flag("--debug", help="Show the traceback of an error."),
    click.Option(["--version"], is_flag=True, is_eager=True, expose_value=False,
                 callback=_version, help="Show the version and exit."),
]
# fmt: on

HLO_OPT = {
    "Pipeline": PIPELINE,
    "Output": OUTPUT,
    "Weights": WEIGHTS,
    "Checking results": [*CHECKS, *CHECKING],
    "Measuring speed": SPEED,
    "Gates": GATES,
    "Reports": REPORTS,
    "For lit": LIT,
    "Debugging": DEBUGGING,
    "General": [*SETTINGS, *GENERAL],
}
HLO_EQUIV = {"Checking results": [*CHECKING, FAST_MATH], "General": GENERAL}
