"""A tensor with no elements needs no computing."""

import numpy as np

from hlo_opt import Graph, Node, global_rule, rule
from hlo_opt.ops import ELEMENTWISE_OPS, constant
from hlo_opt.patterns import any_of

from ..analysis.views import VIEW_OPS

_OTHERS = """cholesky concatenate convolution dot dot_general dynamic_slice dynamic_update_slice
    fft gather iota pad reduce reduce_window reverse scatter select_and_scatter slice sort
    triangular_solve"""
_OPS = ELEMENTWISE_OPS | VIEW_OPS | {f"stablehlo.{name}" for name in _OTHERS.split()}


def _is_empty(node: Node) -> bool:
    return node.op in _OPS and node.pure and node.results[0].size == 0


@rule(any_of(*_OPS)(), joins=None)
def empty_to_constant(root: Node) -> list[Node] | None:
    """f(...) -> constant, for each op that drop-empty-ops finds"""
    if not _is_empty(root):
        return None
    return [constant(np.empty(r.shape, r.dtype.numpy), r.dtype) for r in root.results]


@global_rule()  # Such ops are rare: one look for them costs less than a rule tried on every op.
def drop_empty_ops(graph: Graph) -> bool:
    """each op whose results have no elements -> constant"""
    suspects = [node for node in graph.nodes() if node.type.size == 0 or node.regions]
    return any(map(_is_empty, suspects)) and graph.apply([empty_to_constant])
