"""Unary elementwise ops move above shape ops, which can then meet and collapse."""

from hlo_opt import Graph, Node, register_graph_pass, rule
from hlo_opt.ops import UNARY_OPS
from hlo_opt.patterns import MOVED, X, any_of, once

from .views import view

unary = any_of(*UNARY_OPS)


@rule(unary(MOVED(once(view(X)))), joins=None, dynamic=True, quantized=True)
def hoist_unary_above_view(root: Node, moved: Node, x: Node) -> Node | None:
    """f(view(x)) -> view(f(x))"""
    if root.shape != moved.shape:  # A bitcast between widths adds or consumes a dimension.
        return None
    if any(node.dtype.is_per_axis for node in (root, moved, x)) or x.dtype is not moved.dtype:
        return None
    if moved.size == 0 and x.size != 0:
        return None
    return moved.rebuild([root.rebuild([x], x.type.with_dtype(root.dtype))], root.type)


@register_graph_pass("reorder-elementwise")
def reorder_elementwise(graph: Graph) -> None:
    """Moves unary elementwise ops above reshapes, transposes and broadcasts."""
    graph.apply([hoist_unary_above_view])
