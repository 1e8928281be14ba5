"""Dynamic ops whose result, or its shape, is known after all."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import compare, dynamic_reshape, extents, full, reshape, subtract, xor
from hlo_opt.patterns import ANY, X, any_of


@expansion(dynamic_reshape(X, ANY, ANY))
def reshape_statically(root: Node, x: Node) -> Node:
    """dynamic_reshape(x, shape) -> reshape(x), where both types are static"""
    return reshape(x, root.shape)


@form(any_of(compare, subtract, xor)(X, X))
def dynamic_self_operand(x: Node) -> bool:
    """compare, subtract or xor of integers of dynamic shape with themselves"""
    # IREE folds these into a constant, which cannot be dynamic.
    return not x.type.is_static and not x.dtype.real.is_float


@expansion(dynamic_self_operand, dynamic=True)
def broadcast_known_result(root: Node, x: Node) -> Node:
    """x - x -> broadcast(0), and likewise x ^ x and x == x"""
    holds = root.attrs.get("comparison_direction") in ("EQ", "GE", "LE")
    return full(extents(x), holds, root.dtype)
