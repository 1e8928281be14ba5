"""The named pipelines."""

from hlo_opt import register_pipeline

from .fitting import DEFAULT, TargetOption


@register_pipeline("legalize")
def legalize(target: TargetOption = DEFAULT) -> str:
    """Turns composites, known custom calls and CHLO into plain StableHLO, and inlines."""
    return f"legalize-composite-to-call,inline,lower-custom-calls{{target={target}}}"


@register_pipeline("precompile")
def precompile(target: TargetOption = DEFAULT) -> str:
    """Legalises, expands what the target lacks, and fails on what it still cannot take."""
    return ",".join(f"{name}{{target={target}}}" for name in ("legalize", "expand", "check-target"))
