"""Ops that take their sizes at run time, where their types already give them."""

from hlo_opt import Node, expansion
from hlo_opt.ops import dynamic_reshape, reshape
from hlo_opt.patterns import ANY, X


@expansion(dynamic_reshape(X, ANY, ANY))
def reshape_statically(root: Node, x: Node) -> Node:
    """dynamic_reshape(x, shape) -> reshape(x), where both types are static"""
    return reshape(x, root.shape)
