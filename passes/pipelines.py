"""The named pipelines. Graph passes come in a row, so that the program is lifted once."""

from collections.abc import Sequence
from typing import Annotated, Literal

from hlo_opt import Graph, InputShapes, Target, register_graph_pass, register_pipeline

from .fitting import DEFAULT, TargetOption
from .optimize import MAX_GROWTH, MAX_WORK, Disable, MaxGrowth, MaxWork, Only
from .platforms import ANY_PLATFORM, PlatformOption
from .refine import ShapeOption

Goal = Annotated[
    Literal["speed", "size"], "With size, no op gets the form that the target prefers."
]


@register_pipeline("legalize")
def legalize(target: TargetOption = DEFAULT, input_shape: ShapeOption = ()) -> str:
    """Turns composites, known custom calls and CHLO into plain StableHLO, and inlines."""
    return ",".join([*_flatten(target, input_shape), *_lower(target), "drop-unused-functions"])


@register_pipeline("optimize")
def optimize(
    target: TargetOption = DEFAULT,
    only: Only = (),
    disable: Disable = (),
    max_work: MaxWork = MAX_WORK,
    max_growth: MaxGrowth = MAX_GROWTH,
) -> str:
    """Inlines; then simplifies, folds, chooses layouts and merges ops until nothing changes."""
    options = _options(target, only, disable, max_work, max_growth)
    return ",".join([*_merge(only, disable), "inline", f"rewrite-to-fixed-point{{{options}}}"])


@register_pipeline("precompile")
def precompile(
    target: TargetOption = DEFAULT,
    input_shape: ShapeOption = (),
    only: Only = (),
    disable: Disable = (),
    max_work: MaxWork = MAX_WORK,
    max_growth: MaxGrowth = MAX_GROWTH,
    goal: Goal = "speed",
    platform: PlatformOption = ANY_PLATFORM,
) -> str:
    """Legalises, expands what the target lacks, optimises, and fails on what is still refused."""
    options = _options(target, only, disable, max_work, max_growth)
    return ",".join(
        [
            *_merge(only, disable),
            *_flatten(
                target,
                input_shape,
                f"choose-platform{{target={target} platform={platform}}}",
                f"drop-callbacks{{target={target}}}",
            ),
            f"drop-shardings{{target={target}}}",
            *_lower(target),
            *[f"raise{{target={target}}}"] * bool(target.raises),
            f"expand{{target={target} late=false}}",
            f"rewrite-to-fixed-point{{{options}}}",
            f"expand-and-optimize{{{options}}}",
            *[f"choose-forms{{{options}}}"]
            * (goal == "speed" and bool(target.prefers.patterns or target.engine)),
            f"expand{{target={target}}}",  # A form may hang on the ops that feed an op.
            f"check-target{{target={target}}}",
            "drop-unused-functions",
        ]
    )


@register_graph_pass("drop-unused-functions")
def drop_unused(graph: Graph) -> None:
    """Removes the private functions that nothing refers to, but never an entry point."""
    graph.remove_unused_functions()


def _merge(only: Sequence[str], disable: Sequence[str]) -> list[str]:
    """A short cut for merge-common-ops, which a choice of rules may leave out."""
    return [] if only or disable else ["safe-cse"]


def _flatten(target: Target, input_shape: Sequence[str], *cuts: str) -> list[str]:
    """The `cuts` remove what would otherwise have to be refined."""
    shapes = str(InputShapes.parse(input_shape))
    refine = f"refine-shapes{{input-shape={shapes} " if shapes else "refine-static-entries{"
    return [
        f"legalize-composite-to-call{{target={target}}}",
        "inline",
        *cuts,
        f"{refine}target={target}}}",
        f"legalize-shape-ops{{target={target}}}",
    ]


def _lower(target: Target) -> list[str]:
    """Lowerings read constants, and may emit CHLO."""
    return [
        "legalize-constants",
        f"lower-custom-calls{{target={target}}}",
        f"legalize-chlo{{target={target}}}",
    ]


def _options(target: Target, only: Only, disable: Disable, max_work: int, max_growth: int) -> str:
    choice = f"only={{{','.join(only)}}} disable={{{','.join(disable)}}}"
    return f"target={target} {choice} max-work={max_work} max-growth={max_growth}"
