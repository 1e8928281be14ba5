"""Dots of tensors with no elements."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import dot, dot_general, full_like
from hlo_opt.patterns import LHS, RHS, any_of


@form(any_of(dot, dot_general)(LHS, RHS))
def empty_contraction(lhs: Node, rhs: Node) -> bool:
    """a dot with an empty operand"""
    return 0 in (*lhs.shape, *rhs.shape)


@expansion(empty_contraction)
def sum_of_no_products(root: Node) -> Node:
    """dot(empty, empty) -> 0"""
    return full_like(root, 0)
