"""Parses the settings that both the command line and the Python API take as strings."""

from collections.abc import Iterable
from dataclasses import replace

from hlo_opt.check.settings import RUNNERS
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.steps import Step, resolve
from hlo_opt.pipeline.syntax import split_options
from hlo_opt.rewrite.rule import FastMath
from hlo_opt.support.registry import registry
from hlo_opt.support.usage import UsageError, suggest
from hlo_opt.targets.target import Target


def resolve_steps(pipelines: Iterable[str], shapes: InputShapes, must_use: bool) -> list[Step]:
    """Resolves pipelines, passing the shapes to each pass that takes them. `must_use` needs one."""
    defaults = {"input-shape": str(shapes)} if str(shapes) else {}
    steps = [step for pipeline in pipelines for step in resolve(pipeline, defaults)]
    if must_use and defaults:
        taken = [_text(s.arguments["input_shape"]) for s in steps if "input_shape" in s.arguments]
        if str(shapes) not in taken:
            why = f"it has input-shape={taken[0]}" if taken else "put refine-shapes first"
            raise UsageError(f"no pass of this pipeline uses the input shape '{shapes}'; {why}")
    return _with_targets(steps)


def _with_targets(steps: list[Step]) -> list[Step]:
    """A lossy pass that names no target takes the pipeline's, to make nothing that this lacks."""
    targets = [step.arguments["target"] for step in steps if "target" in step.arguments]
    named = [
        target for target in targets if isinstance(target, Target) and target.name != "default"
    ]

    def lacks_one(step: Step) -> bool:
        given = dict(split_options(step.call.options))
        return step.is_lossy and "target" in step.arguments and "target" not in given

    return [
        replace(s, arguments=s.arguments | {"target": named[-1]}) if named and lacks_one(s) else s
        for s in steps
    ]


def partitioned_for(steps: Iterable[Step]) -> list[Target]:
    """The targets that get parts of the program, each once."""
    targets = (step.arguments["target"] for step in steps if step.name == "outline-parts")
    return list({target.name: target for target in targets}.values())


def _text(option: object) -> str:
    return ",".join(map(str, option)) if isinstance(option, list) else str(option)


def spell_fast_math(flags: FastMath) -> str:
    """Formats the flags as `--fast-math` takes them."""
    return ",".join(flag.name.lower() for flag in flags if flag.name)


def parse_fast_math(text: str) -> FastMath:
    known = {flag.name.lower(): flag for flag in FastMath if flag.name} | {"all": ~FastMath.EXACT}
    flags = FastMath.EXACT
    for word in filter(None, map(str.strip, text.lower().split(","))):
        if word not in known:
            hint = suggest(word, known) or f"; choose from {', '.join(known)}"
            raise UsageError(f"unknown flag '{word}'{hint}")
        flags |= known[word]
    return flags


def parse_engines(text: str, takes_any: bool = False) -> tuple[str, str] | None:
    """It `takes_any` name while there are plug-in files still to be loaded."""
    names = [name.strip() for name in text.lower().split(",")]
    if names == ["auto"]:
        return None
    if not RUNNERS.keys() >= set(names):
        load_installed()
    known = [*RUNNERS, *registry().engines]
    for name in names:
        if (name not in known and not takes_any) or len(names) > 2:
            hint = suggest(name, known) or f"; choose from auto, {', '.join(known)}"
            raise UsageError(f"unknown engine '{text}'{hint}")
    return names[0], names[-1]
