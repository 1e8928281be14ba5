"""Identities of and, or, xor and not, on booleans and on the bits of integers."""

from typing import Any

from hlo_opt import Node, rule
from hlo_opt import ops as o
from hlo_opt.patterns import BOOLEANS, INNER, C, X, Y, any_of, once, splat

from ..analysis.monoids import identity_of

junction = any_of(o.and_, o.or_)


def _absorber(op: Node) -> Any:
    return identity_of(o.or_.name if op.op == o.and_.name else o.and_.name, op.dtype)


@rule(any_of(o.add, o.maximum, o.multiply, o.minimum)(X, Y), dynamic=True, on=BOOLEANS)
def boolean_arithmetic(root: Node, x: Node, y: Node) -> Node:
    """p + q, max(p, q) -> p | q; p * q, min(p, q) -> p & q"""
    return x | y if root.op in (o.add.name, o.maximum.name) else x & y


@rule(junction(X, Y(splat(C))), dynamic=True)
def and_or_constant(root: Node, x: Node, y: Node, c: Any) -> Node | None:
    """x & ~0, x | 0 -> x; x & 0 -> 0; x | ~0 -> ~0"""
    return x if c == identity_of(root.op, x.dtype) else y if c == _absorber(root) else None


@rule(X ^ splat(C), dynamic=True)
def xor_constant(x: Node, c: Any) -> Node | None:
    """x ^ 0 -> x, and x ^ ~0 -> ~x"""
    return x if c == 0 else ~x if c == identity_of(o.and_.name, x.dtype) else None


@rule(any_of(o.and_, o.or_, o.maximum, o.minimum)(X, X), dynamic=True)
def drop_idempotent(x: Node) -> Node:
    """x & x, x | x, max(x, x), min(x, x) -> x"""
    return x


@rule(X ^ X)
def xor_itself(x: Node) -> Node:
    """x ^ x -> 0"""
    return o.full_like(x, 0)


@rule((X ^ Y) ^ Y, dynamic=True)
def cancel_xor(x: Node) -> Node:
    """(x ^ y) ^ y -> x"""
    return x


@rule(~~X, dynamic=True)
def cancel_nots(x: Node) -> Node:
    """~~x -> x"""
    return x


@rule(junction(X, ~X))
def and_or_complement(root: Node) -> Node:
    """x & ~x -> 0, and x | ~x -> ~0"""
    return o.full_like(root, _absorber(root))


@rule(junction(X, INNER(junction())), dynamic=True)
def absorb_and_or(root: Node, x: Node, inner: Node) -> Node | None:
    """x & (x | y) -> x, and x & (x & y) -> x & y; likewise with & and | exchanged"""
    return None if x not in inner.operands else inner if inner.op == root.op else x


@rule(junction(once(~X), once(~Y)), dynamic=True)
def de_morgan(root: Node, x: Node, y: Node) -> Node:
    """~x & ~y -> ~(x | y), and ~x | ~y -> ~(x & y)"""
    return ~(x | y) if root.op == o.and_.name else ~(x & y)
