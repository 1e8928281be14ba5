"""What is common to all the terms of a sum moves out of it."""

from collections.abc import Sequence
from math import prod

import numpy as np

from hlo_opt import DotDimensions, FastMath, Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, DIMS, FLOATS, INIT, INTEGERS, TERMS, C, X, Y, any_of, once, splat

from ..analysis.monoids import combining_op, is_identity


def _is_sum(root: Node) -> bool:
    (terms, init), (body,) = root.operands, root.regions
    is_plain = terms.dtype is root.dtype and terms.size > root.size
    return is_plain and combining_op(body) == o.add.name and is_identity(init, body)


def _of_copies(root: Node, terms: Node, x: Node) -> Node | None:
    places, dims = terms.attrs["broadcast_dimensions"], root.attrs["dimensions"]
    varying = {d for d, n in zip(places, x.shape, strict=True) if n != 1}
    shape = [1 if d in dims and d not in varying else n for d, n in enumerate(terms.shape)]
    # Otherwise both a broadcast and a sum would stay, and the product be one more op.
    if not _is_sum(root) or prod(shape) not in (x.size, root.size):
        return None
    copies = terms.size // prod(shape)
    if not 1 < copies <= (root.dtype.finfo.max if root.dtype.is_float else root.dtype.limits[1]):
        return None
    return root.rebuild([o.broadcast_in_dim(x, shape, places), root.operands[1]]) * copies


OF_COPIES = o.reduce([TERMS(once(o.broadcast_in_dim(X, ANY, ANY)))], [ANY], ANY, ANY)


@rule(OF_COPIES, on=INTEGERS)
def sum_of_integer_copies(root: Node, terms: Node, x: Node) -> Node | None:
    """sum(broadcast(x)) -> sum(x) * N, for integers"""
    return _of_copies(root, terms, x)


@rule(OF_COPIES, needs=FastMath.REASSOC, on=FLOATS)
def sum_of_copies(root: Node, terms: Node, x: Node) -> Node | None:
    """sum(broadcast(x)) -> sum(x) * N"""
    return _of_copies(root, terms, x) if root.dtype.bits >= 16 else None


@rule(o.reduce([once(o.multiply(X, Y))], [ANY], DIMS, ANY))
def sum_of_products(root: Node, x: Node, y: Node, dims: Sequence[int]) -> Node | None:
    """sum(x * y) -> dot(x, y)"""
    # Compilers do not round the products of a narrow dot, and by default cut wide ones short.
    is_wide = root.dtype.is_float and root.dtype.bits >= 32
    if not is_wide or not _is_sum(root) or splat_value(x) is not None or splat_value(y) is not None:
        return None
    if np.signbit(splat_value(root.operands[1])):  # A dot starts from 0.0, and never gives -0.0.
        return None
    kept, summed = o.other_dims(x.rank, dims), sorted(dims)
    return o.dot_general(x, y, x.dtype, DotDimensions(kept, kept, summed, summed), ["HIGHEST"] * 2)


@rule(o.reduce([once(o.negate(X))], [INIT], ANY, ANY), needs=FastMath.NSZ)
def negate_after_sum(root: Node, x: Node, init: Node) -> Node | None:
    """sum(-x) -> -sum(x)"""
    return -root.rebuild([x, init]) if _is_sum(root) else None


@rule(
    o.reduce([TERMS(once(any_of(o.multiply, o.divide)(X, C(splat(ANY)))))], [INIT], ANY, ANY),
    needs=FastMath.REASSOC | FastMath.NSZ,
)
def scale_after_sum(root: Node, terms: Node, x: Node, c: Node, init: Node) -> Node | None:
    """sum(x * C) -> sum(x) * C, and likewise for x / C"""
    # A narrow sum is often scaled first so that it does not overflow.
    if not root.dtype.is_float or root.dtype.bits < 32 or not _is_sum(root):
        return None
    scale = o.constant(splat_value(c), root.dtype, root.shape)
    return terms.rebuild([root.rebuild([x, init]), scale], root.type)
