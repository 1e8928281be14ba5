"""Gathers and scatters for a target that has neither: slices, or products with one-hot rows.

A product spreads infinities and NaNs to every row, and loses the sign of zero. So those values are
taken out first, and a second product says where they go.
"""

import math

import numpy as np

from hlo_opt import (
    DotDimensions,
    GatherDimensions,
    Node,
    Region,
    ScatterDimensions,
    Target,
    element_type,
    expansion,
)
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, BODY, DIMS, INDICES, UPDATE, X

from ..analysis.monoids import combining_op
from ..builders import I32, box, part
from .gather_forms import any_gather
from .rows import Rows
from .scatter_forms import overwrites

MAX_SLICES = 16
MAX_ONE_HOT = 4096
"""The most elements of a one-hot matrix, where the op could also be left to a host."""
_SPECIAL = (-0.0, math.inf, -math.inf, math.nan)


@expansion(any_gather, late=True)
def gather_without_gather(
    root: Node,
    x: Node,
    indices: Node,
    dims: GatherDimensions,
    *,
    target: Target,
    must_fit: bool = True,
) -> Node | None:
    """gather(x, i) -> a few rows sliced from x, or else one_hot(i) · x"""
    if not root.size or not x.size:
        return o.full_like(root, 0)
    rows = Rows.of_tables(x, root.shape, ScatterDimensions(*dims))
    if rows.are_too_many:
        return None
    table, (places, _) = rows.of_input(x), rows.places(indices, clamps=True)
    can_slice = indices.value is not None or target.ops[o.dynamic_slice.name]
    if not can_slice or places.size > MAX_SLICES:
        if not (must_fit or _is_cheap(places.size * table.shape[1], x, target)):
            return None
        return rows.as_windows(_pick(_one_hot(places, table.shape[1]), table, _is_ordinary(x)))
    (tables, count), width = places.shape, table.shape[2]
    slices = [
        box(table, [t, o.reshape(box(places, [t, n], [1, 1]), ()), 0], [1, 1, width])
        for t, n in np.ndindex(tables, count)
    ]
    return rows.as_windows(o.concatenate(slices, 1))


@expansion(o.scatter([X], INDICES, [UPDATE], BODY, DIMS, ANY, ANY), late=True)
def scatter_as_product(
    root: Node,
    x: Node,
    indices: Node,
    update: Node,
    body: Region,
    dims: ScatterDimensions,
    *,
    target: Target,
    must_fit: bool = True,
) -> Node | None:
    """scatter(x, i, u) -> x + one_hot(i)ᵀ · u; or that product in the rows that it overwrites"""
    adds = combining_op(body) == o.add.name and not root.dtype.is_bool
    rows = Rows.of_tables(x, update.shape, dims)
    if not (adds or overwrites(body)) or 0 in (x.size, update.size):
        return None
    if rows.are_too_many:
        return None
    table, us = rows.of_input(o.cast(x, root.dtype)), rows.of_windows(o.cast(update, root.dtype))
    hits = o.transpose(_one_hot(rows.places(indices)[0], table.shape[1]), [0, 2, 1])
    if not (must_fit or _is_cheap(hits.size, root, target)):
        return None
    if adds:
        return rows.as_input(table + _sum(hits, us))
    last = o.reduce_with(o.maximum, o.select(hits, o.iota(hits.shape, I32, 2), -1), -1, [2])
    is_hit = o.broadcast_in_dim(o.compare(last, 0, "GE"), table.shape, [0, 1])
    written = _pick(_one_hot(last, us.shape[1]), us, _is_ordinary(update))
    return rows.as_input(o.select(is_hit, written, table))


def _is_cheap(size: int, x: Node, target: Target) -> bool:
    """Whether a product with a one-hot matrix of this size is better than leaving `x` to a host."""
    return size <= MAX_ONE_HOT and target.limits.takes_type(o.dot_general.name, "operands", x.dtype)


def _one_hot(places: Node, count: int) -> Node:
    shape = (*places.shape, count)
    return o.compare(o.broadcast_in_dim(places, shape, [0, 1]), o.iota(shape, I32, 2), "EQ")


def _is_ordinary(x: Node) -> bool:
    """Whether every element is known to survive a product."""
    if not x.dtype.is_float or (values := x.value) is None:
        return not x.dtype.is_float
    return bool((np.isfinite(values) & ((values != 0) | ~np.signbit(values))).all())


def _product(mask: Node, x: Node) -> Node:
    """Types that compilers do not multiply are carried in wider ones."""
    is_narrow = x.dtype.bits < (16 if x.dtype.is_float else 8)
    dtype = element_type("f32" if x.dtype.is_float else "i8") if is_narrow else x.dtype
    ones = o.select(mask, o.constant(1, dtype), o.constant(0, dtype))
    dims = DotDimensions([0], [0], [2], [1])
    return o.cast(o.dot_general(ones, o.cast(x, dtype), dtype, dims, ["HIGHEST"] * 2), x.dtype)


def _widened(x: Node) -> Node:
    return o.cast(x, element_type("f32")) if x.dtype.bits < 16 else x


def _kinds(x: Node) -> list[Node]:
    """Where `x` has each of the special values."""
    is_minus_zero = o.compare(x, 0, "EQ") & o.compare(1 / x, 0, "LT")
    infinite = [o.compare(x, value, "EQ") for value in _SPECIAL[1:3]]
    return [is_minus_zero, *infinite, o.compare(x, x, "NE")]


def _pick(one_hot: Node, rows: Node, is_ordinary: bool) -> Node:
    if rows.dtype.is_complex:
        return o.complex_(*(_pick(one_hot, half(rows), False) for half in (o.real, o.imag)))
    if is_ordinary:
        return _product(one_hot, rows)
    x, codes = _widened(rows), o.full_like(_widened(rows), 0)
    for code, is_kind in enumerate(_kinds(x), 1):
        codes = o.select(is_kind, code, codes)
    picked = _product(one_hot, o.select(o.compare(codes, 0, "EQ"), x, 0))
    codes = _product(one_hot, codes)
    for code, value in enumerate(_SPECIAL, 1):
        picked = o.select(o.compare(codes, code, "EQ"), value, picked)
    return o.cast(picked, rows.dtype)


def _sum(hits: Node, rows: Node) -> Node:
    """The sum of the rows that each row of `hits` marks, which is -0.0 for none."""
    if rows.dtype.is_complex:
        return o.complex_(*(_sum(hits, half(rows)) for half in (o.real, o.imag)))
    if not rows.dtype.is_float:
        return _product(hits, rows)
    minus_zero, above, below, nan = _kinds(x := _widened(rows))
    marks = [
        o.select(each, o.constant(1, x.dtype), 0)
        for each in (~minus_zero, above | nan, below | nan)
    ]
    sums = _product(hits, o.concatenate([o.select(above | below | nan, 0, x), *marks], 2))
    total, *counts = (part(sums, 2, k * x.shape[2], x.shape[2]) for k in range(4))
    any_term, any_above, any_below = (o.compare(count, 0, "GT") for count in counts)
    total = o.select(any_below, -math.inf, o.select(any_term, total, -0.0))
    return o.cast(o.select(any_above, total + math.inf, total), rows.dtype)
