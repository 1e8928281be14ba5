"""`raise`: finds norms, softmaxes, activations and attention, and makes composites of them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Literal, get_args

import numpy as np

from hlo_opt import Decline, Graph, Node, build, function_of, register_graph_pass

from ..fitting import DEFAULT, TargetOption
from ..inline import inline_calls
from .kernels import MATCHERS, PREFIX, Matcher, Outline
from .scalars import FUNCTIONS, VIEWS, kind

Name = Literal["attention", "layer_norm", "rms_norm", "softmax", "log_softmax", "gelu", "silu"]


@register_graph_pass("raise")
def raise_(
    graph: Graph,
    only: Annotated[Sequence[Name], "Raise only these."] = (),
    target: TargetOption = DEFAULT,
) -> None:
    """Makes composites of norms, softmaxes, activations and attention, or of a target's choice."""
    names = [n for n in get_args(Name) if n in (only or [n]) and n in (target.raises or [n])]
    inline_calls(graph)
    graph.apply([])  # A dead op would count as another user.
    composites = graph.nodes("stablehlo.composite") if target.raises else ()
    kept = {graph.callee(op) for op in composites if target.composites[op.attrs["name"]]}
    near = {MATCHERS[name]: _downstream(graph, MATCHERS[name]) for name in names}
    roots, taken = set[Node](), set[Node]()
    for root in reversed(list(graph.nodes())):  # The largest match ends last.
        for matcher in (matcher for matcher, ops in near.items() if root in ops):
            if root not in taken and function_of(root) not in kept:
                with suppress(Decline):
                    taken.update(Outline(root, matcher.find).work)
                    roots.add(root)
    graph.apply([matcher.rule for matcher in near], only=roots)
    _rename(graph, {PREFIX + name: own for name, own in target.raises.items()})


def _downstream(graph: Graph, matcher: Matcher) -> set[Node]:
    """The ops at which a match may end."""
    seen = {op for op in graph.nodes(*matcher.anchors)}
    front = list(seen)
    for _ in range(matcher.reach):
        users = {user for op in front for user, _ in graph.uses(op)} - seen
        seen |= users
        front = [op for op in users if op.op in VIEWS or kind(op) in FUNCTIONS]
    return {op for op in seen if op.op in matcher.rule.roots}


def _rename(graph: Graph, names: Mapping[str, str]) -> None:
    for op in graph.nodes("stablehlo.composite"):
        if (name := names.get(op.attrs["name"], "")).startswith("@"):
            config = op.attrs.get("composite_attributes") or {}
            attrs = {"call_target_name": name[1:], "backend_config": config}
            attrs["api_version"] = np.int32(4)  # Only this one takes a dictionary.
            graph.replace(op, build("stablehlo.custom_call", op.operands, op.type, attrs))
        elif name:
            graph.update(op, {**op.attrs, "name": name})
    graph.remove_unused_functions()
