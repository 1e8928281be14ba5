"""Negations cancel, or disappear into the ops and constants around them."""

from typing import Any

import numpy as np

from hlo_opt import Node, rule
from hlo_opt import ops as o
from hlo_opt.patterns import INNER, INTEGERS, C, X, Y, any_of, once, splat

scaling = any_of(o.multiply, o.divide)


def _is_odd(op: Node) -> bool:
    """Whether a product or quotient only changes sign with an operand, whatever the values."""
    return op.dtype.is_float or (op.dtype.is_integer and op.op == o.multiply.name)


def _negated(c: Any, like: Node) -> Node:
    # NumPy widens a sub-byte integer, and `-` would warn of the wrap-around.
    return o.full_like(like, np.negative(c).astype(c.dtype))


@rule(o.negate(-X), dynamic=True)
def cancel_negations(x: Node) -> Node:
    """-(-x) -> x"""
    return x


@rule(X + -Y, dynamic=True)
def add_negation(x: Node, y: Node) -> Node:
    """x + -y -> x - y"""
    return x - y


@rule(X - -Y, dynamic=True)
def subtract_negation(x: Node, y: Node) -> Node:
    """x - -y -> x + y"""
    return x + y


@rule(-0.0 - X, dynamic=True)
def subtract_from_zero(x: Node) -> Node:
    """-0.0 - x -> -x, and 0 - x for integers"""
    return -x


@rule(X * -1, dynamic=True)
def multiply_by_minus_one(x: Node) -> Node:
    """x * -1 -> -x"""
    return -x


@rule(-once(X - Y), dynamic=True, on=INTEGERS)
def negate_integer_difference(x: Node, y: Node) -> Node:
    """-(x - y) -> y - x, for integers"""
    return y - x


@rule(any_of(o.abs_, o.cosine)(-X), dynamic=True)
def drop_negation_under_even(root: Node, x: Node) -> Node | None:
    """abs(-x) -> abs(x), and cos(-x) -> cos(x)"""
    return None if x.dtype.is_complex else root.rebuild([x])


@rule(scaling(-X, -Y), dynamic=True)
def cancel_negated_factors(root: Node, x: Node, y: Node) -> Node | None:
    """-x * -y -> x * y, and -x / -y -> x / y"""
    return root.rebuild([x, y]) if _is_odd(root) else None


@rule(-INNER(once(scaling(X, splat(C)))))
def negate_constant_factor(inner: Node, x: Node, c: Any) -> Node | None:
    """-(x * c) -> x * -c, and -(x / c) -> x / -c"""
    return inner.rebuild([x, _negated(c, x)]) if _is_odd(inner) else None


@rule(scaling(once(-X), Y), dynamic=True)
def sink_left_negation(root: Node, x: Node, y: Node) -> Node | None:
    """-x * y -> -(x * y), where a sum or a constant may take it in; likewise /"""
    return -root.rebuild([x, y]) if _is_odd(root) else None


@rule(scaling(X, once(-Y)), dynamic=True)
def sink_right_negation(root: Node, x: Node, y: Node) -> Node | None:
    """x * -y -> -(x * y), where a sum or a constant may take it in; likewise /"""
    return -root.rebuild([x, y]) if _is_odd(root) else None
