"""Arithmetic on booleans, which a compiler may take for integers of one bit."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import add
from hlo_opt.patterns import X, Y


@form(add(X, Y))
def boolean_add(x: Node) -> bool:
    """add of booleans"""
    return x.dtype.is_bool


@expansion(boolean_add, dynamic=True)
def add_booleans_by_or(x: Node, y: Node) -> Node:
    """x + y -> x | y"""
    return x | y
