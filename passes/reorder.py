"""Unary elementwise ops move above shape ops, which can then meet and collapse."""

from collections.abc import Container

from hlo_opt import Graph, Node, Target, register_graph_pass, rule
from hlo_opt.ops import UNARY_OPS
from hlo_opt.patterns import any_of

from .analysis.views import VIEW_OPS, view

unary = any_of(*UNARY_OPS)


@rule(unary(view()), joins=None, dynamic=True, quantized=True)
def hoist_unary_above_view(root: Node, *, postponed: Container[Node] = ()) -> Node | None:
    """f(view(x)) -> view(f(x))"""
    if root in postponed or len(chain := _chain(root)) < 2:
        return None
    x = chain[-1].operands[0]
    for node in reversed(chain):
        if node.op in UNARY_OPS:
            x = node.rebuild([x], x.type.with_dtype(node.dtype))
    for node in reversed(chain):
        if node.op in VIEW_OPS:
            x = node.rebuild([x], node.type.with_dtype(x.dtype))
    return x


def _chain(root: Node) -> list[Node]:
    """The unary ops and views that only `root` needs, from it back to the farthest view."""
    chain: list[Node] = []
    node = root
    while _commutes(node) and node.region is root.region:
        if chain and (node.uses > 1 or (len(chain) > 1 and (node.annotations or root.annotations))):
            break
        chain.append(node)
        node = node.operands[0]
    while chain and chain[-1].op not in VIEW_OPS:
        chain.pop()
    return chain


def _commutes(node: Node) -> bool:
    if node.op not in UNARY_OPS and node.op not in VIEW_OPS:
        return False
    x = node.operands[0]
    if any(value.dtype.is_per_axis or value.type.is_opaque for value in (node, x)):
        return False
    if node.op in UNARY_OPS:
        return node.shape == x.shape  # A bitcast between widths adds or consumes a dimension.
    return node.dtype is x.dtype and (node.size != 0 or x.size == 0)


@register_graph_pass("reorder-elementwise")
def reorder_elementwise(graph: Graph) -> None:
    """Moves unary elementwise ops above reshapes, transposes and broadcasts."""
    # A chain is sorted once, from its last op. Doing so from each op would take quadratic time.
    postponed: set[Node] = set()
    for node in reversed(list(graph.nodes())):
        if node not in postponed and node.op in UNARY_OPS and node.operands[0].op in VIEW_OPS:
            postponed.update(_chain(node)[1:])
    Target("default").optimize(graph, [hoist_unary_above_view], postponed=postponed)
    Target("default").optimize(graph, [hoist_unary_above_view])
