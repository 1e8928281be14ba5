"""`raise`: finds norms, softmaxes, activations and attention, and makes composites of them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, Literal, get_args

import numpy as np

from hlo_opt import (
    CONSTANT_OPS,
    Decline,
    Graph,
    Node,
    build,
    function_of,
    register_graph_pass,
    splat_value,
)
from hlo_opt.ops import broadcast_in_dim, constant

from ..fitting import DEFAULT, TargetOption
from ..inline import inline_calls
from ..lowerings.shape_ops import lower_shape_ops
from ..rules.dynamic import drop_choice_of_size, drop_dynamic_identity, trace_dimension_size
from ..rules.dynamic_broadcasts import hint_extents_that_stay
from .kernels import MATCHERS, PREFIX, Matcher, Outline, is_raised
from .scalars import FUNCTIONS, VIEWS, kind

MOST_FOLDED = 1 << 12
MOST_SHARING = 3
_ON_SIZES = [
    trace_dimension_size, drop_choice_of_size, drop_dynamic_identity, hint_extents_that_stay
]  # fmt: skip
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
    _unfold_broadcasts(graph)
    lower_shape_ops(graph)
    graph.apply(_ON_SIZES)  # A dead op, or one that reads a size, would count as another user.
    composites = graph.nodes("stablehlo.composite") if target.raises else ()
    kept = {graph.callee(op) for op in composites if target.composites[op.attrs["name"]]}
    for name in names:
        matcher = MATCHERS[name]
        if roots := {op for op in _downstream(graph, matcher) if function_of(op) not in kept}:
            may_copy = _serves_only(graph, matcher, roots) if name.endswith("norm") else None
            graph.apply([matcher.raises], only=roots, backwards=True, may_copy=may_copy)
    _rename(graph, {PREFIX + name: own for name, own in target.raises.items()})
    graph.remove_unused_functions()


def _unfold_broadcasts(graph: Graph) -> None:
    """Folding spells a small gain or bias out in the shape of its user, which hides its axis."""
    for op in graph.nodes(*CONSTANT_OPS):
        is_small = op.rank > 1 and 0 < op.size <= MOST_FOLDED and not op.annotations
        if is_small and op.dtype.is_float and splat_value(op) is None and op.value is not None:
            bits = np.ascontiguousarray(op.value).view(f"u{op.value.itemsize}")
            varied = [d for d in range(op.rank) if np.diff(bits, axis=d).any()]
            if len(varied) == 1 and op.shape[varied[0]] < op.size:
                vector = op.value[tuple(slice(None) if d in varied else 0 for d in range(op.rank))]
                graph.replace(op, broadcast_in_dim(constant(vector, op.dtype), op.shape, varied))


def _downstream(graph: Graph, matcher: Matcher) -> set[Node]:
    """The ops at which a match may end."""
    anchors = (op for op in graph.nodes(*matcher.anchors) if not is_raised(op))
    pending = [(op, reach) for op in anchors if (reach := matcher.reach(op))]
    seen: dict[Node, int] = {}
    while pending:
        op, reach = pending.pop()
        for user in graph.users(op):
            is_free = user.op in VIEWS or user.op == "stablehlo.convert"
            if (left := reach - (not is_free)) > seen.get(user, -1):
                seen[user] = left
                pending += [(user, left)] * (is_free or kind(user) in FUNCTIONS)
    return {op for op in seen if op.op in matcher.raises.roots}


def _serves_only(graph: Graph, matcher: Matcher, roots: set[Node]) -> Callable[[Node], bool]:
    """Whether only a few matches use an op. CSE makes two norms share their statistics."""

    def serves(op: Node, ops: set[Node]) -> bool:
        return len(users := graph.users(op)) <= MOST_SHARING and ops.issuperset(users)

    @cache
    def matched() -> set[Node]:
        outlines = []
        for root in (root for root in roots if not root.dead):
            with suppress(Decline):
                outlines.append(Outline(root, matcher.find))
        while True:
            ops = {op for outline in outlines for op in outline.ops}
            kept = [x for x in outlines if all(serves(op, ops) for op in x.shared)]
            if len(kept) == len(outlines):
                return ops
            outlines = kept

    return lambda op: serves(op, matched())


def _rename(graph: Graph, names: Mapping[str, str]) -> None:
    for op in graph.nodes("stablehlo.composite"):
        if (name := names.get(op.attrs["name"], "")).startswith("@"):
            config = op.attrs.get("composite_attributes") or {}
            attrs = {"call_target_name": name[1:], "backend_config": config}
            attrs["api_version"] = np.int32(4)  # Only this one takes a dictionary.
            graph.replace(op, build("stablehlo.custom_call", op.operands, op.type, attrs))
        elif name:
            graph.update(op, {**op.attrs, "name": name})
