"""The `optimize` pipeline."""

from hlo_opt import register_pipeline

from .fitting import DEFAULT, TargetOption
from .optimize import MAX_GROWTH, MAX_WORK, Disable, MaxGrowth, MaxWork, Only


@register_pipeline("optimize")
def optimize(
    target: TargetOption = DEFAULT,
    only: Only = (),
    disable: Disable = (),
    max_work: MaxWork = MAX_WORK,
    max_growth: MaxGrowth = MAX_GROWTH,
) -> str:
    """Inlines; then simplifies, folds, chooses layouts and merges ops until nothing changes."""
    choice = f"only={{{','.join(only)}}} disable={{{','.join(disable)}}}"
    limits = f"max-work={max_work} max-growth={max_growth}"
    return f"inline,rewrite-to-fixed-point{{target={target} {choice} {limits}}}"
