"""Passes that behave, as a user would write them."""

from typing import Annotated, Literal

from hlo_opt import (
    register_graph_pass,
    register_pass,
    register_pipeline,
    remark,
    rule,
    walk,
    warn,
)
from hlo_opt.ops import negate
from hlo_opt.patterns import X


@rule(negate(negate(X)))
def double_negation(x):
    """-(-x) -> x"""
    return x


@register_graph_pass("cancel")
def cancel(graph):
    """Cancels double negations."""
    graph.apply([double_negation])


@register_pass("comment")
def comment(module):
    """Remarks on each abs, and warns of each negate."""
    for op in walk(module):
        if op.name == "stablehlo.abs":
            remark(f"found an abs of {op.result.type}", op)
        elif op.name == "stablehlo.negate":
            warn("found a negate", op)


@register_pass("echo")
def echo(
    module,
    count: Annotated[int, "How many."] = 1,
    scale: float = 1.0,
    dry_run: bool = False,
    sizes: tuple[int, ...] = (),
    mode: Literal["rows", "columns"] = "rows",
    label: str = "",
):
    """Prints its options."""
    print("echo", count, scale, dry_run, list(sizes), mode, repr(label))


@register_pipeline("tidy")
def tidy(merge: bool = True):
    """Cancels, then merges."""
    return "cancel,cse" if merge else "cancel"
