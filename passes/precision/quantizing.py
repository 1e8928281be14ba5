"""`quantize-weights`: stores the weights of dots, convolutions and embeddings as integers."""

from collections import Counter
from typing import Annotated, Literal

from hlo_opt import (
    Graph,
    HloError,
    Node,
    Target,
    merge_common_ops,
    register_graph_pass,
    remark,
    warn,
)
from hlo_opt import ops as o

from ..expansions.barriers import BARRIER, barrier
from ..fitting import DEFAULT, TargetOption
from .converting import Keep, expose_weights
from .integers import Quantized, quantize
from .policy import FLOATS
from .quantized_ops import LOOKUPS, QuantizedOp
from .weights import Weight, uses_in, weight_behind

GROUP_OF_4_BITS = 32


@register_graph_pass("quantize-weights", is_lossy=True)
def quantize_weights(
    graph: Graph,
    bits: Annotated[Literal["8", "4"], "The size of each integer."] = "8",
    group: Annotated[
        int, "How many weights share a scale. 0 is a whole channel, or 32 with 4 bits."
    ] = 0,
    keep: Keep = (),
    target: TargetOption = DEFAULT,
) -> None:
    """Stores the constant weights of dots, convolutions and embeddings as integers with scales."""
    if group < 0 or group % 2:
        raise HloError(f"quantize-weights needs an even group, as in group=32, not {group}")
    expose_weights(graph)
    quantizer = _Quantizer(int(bits), group or GROUP_OF_4_BITS * (bits == "4"), target)
    # A slice may be on the way to a dot, and then goes with that.
    for kinds in (o.convolution, o.dot, o.dot_general, o.gather), (o.dynamic_slice,):
        for op in graph.nodes(*(kind.name for kind in kinds)):
            is_wanted = not op.dead and not any(place.matches(op) for place in keep)
            if is_wanted and (new := quantizer.rewritten(op)):
                graph.replace(op, new)
    target.expand(graph)
    graph.apply([merge_common_ops])
    counts = Counter(q.bits for q in quantizer.known.values() if q)
    if not counts:
        problem = "no dot, convolution or embedding has a constant weight to quantise"
        warn(f"{problem}; if the weights are arguments, give --bind-weights")
    elif bits == "4" and counts[8]:
        problem = (
            f"a tied embedding, or channels that do not divide into groups of {quantizer.group}"
        )
        remark(f"{counts[8]} of {counts.total()} weights have 8 bits, for {problem}")


class _Quantizer:
    def __init__(self, bits: int, group: int, target: Target) -> None:
        self.bits, self.group = bits, group
        self.hide = barrier if target.ops[BARRIER] else lambda x: x
        self.known: dict[tuple[Node, tuple[int, ...]], Quantized | None] = {}
        """A weight with several users, such as a tied embedding, is stored once."""

    def rewritten(self, op: Node) -> Node | None:
        for use in uses_in(op) if op.dtype in FLOATS else ():
            if weight := weight_behind(op.operands[use.side], use.summed):
                is_shared = (key := weight[:2]) in self.known
                is_shared |= any(x.uses > 1 for x in (weight.constant, *weight.views))
                if key not in self.known:
                    self.known[key] = self._quantized(weight, op, is_shared)
                if q := self.known[key]:
                    return o.cast(
                        QuantizedOp(op, use, weight, q, is_shared, self.hide).build(), op.dtype
                    )
        return None

    def _quantized(self, weight: Weight, op: Node, is_shared: bool) -> Quantized | None:
        bits, group = self.bits, min(self.group or weight.depth, weight.depth)
        is_tied = is_shared and op.op in LOOKUPS  # A dot is slow on groups in a table's order.
        if weight.depth % group or (bits == 4 and (group % 2 or is_tied)):
            bits, group = 8, weight.depth
        if (values := weight.constant.value) is None:
            return None
        groups = values.transpose(weight.order).reshape(-1, weight.depth // group, group)
        return quantize(groups, bits, may_equalize=op.op != o.convolution.name)
