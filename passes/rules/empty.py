"""A tensor with no elements needs no computing."""

import numpy as np

from hlo_opt import Graph, Node, global_rule
from hlo_opt.ops import ELEMENTWISE_OPS, constant

from ..analysis.views import VIEW_OPS

_OTHERS = """cholesky concatenate convolution dot dot_general dynamic_slice dynamic_update_slice
    fft gather iota pad reduce reduce_window reverse scatter select_and_scatter slice sort
    triangular_solve"""
_OPS = ELEMENTWISE_OPS | VIEW_OPS | {f"stablehlo.{name}" for name in _OTHERS.split()}


def _is_empty(node: Node) -> bool:
    return node.op in _OPS and node.pure and node.results[0].size == 0


@global_rule()  # Such ops are rare: one look for them costs less than a rule tried on every op.
def drop_empty_ops(graph: Graph) -> bool:
    """each op whose results have no elements -> constant"""
    suspects = [node for node in graph.nodes() if node.type.size == 0 or node.regions]
    changed = False
    for op in (op for op in suspects if _is_empty(op) and not op.dead):
        if all(x.type.is_plain for x in op.operands) and all(x.type.has_array for x in op.results):
            empty = [constant(np.empty(x.shape, x.dtype.numpy), x.dtype) for x in op.results]
            changed |= graph.try_replace(op, empty)
    return changed
