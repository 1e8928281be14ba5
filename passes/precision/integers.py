"""Weights as integers with scales: how they are rounded and packed, and the ops that read them."""

from typing import NamedTuple

import numpy as np

from hlo_opt import Array, Node, element_type
from hlo_opt import ops as o

from ..expansions.floats import F32

I8 = element_type("i8")
MASK = 1e4
"""A value this large is no weight, and would leave none of its row's."""
LEAST_GAIN = 0.1
"""Columns are equalised where that takes this share off the squared error."""


class Quantized(NamedTuple):
    """Rows of groups. A weight is its integer times its group's scale, and times its column's."""

    integers: Array
    """`[rows, groups, group]`. With 4 bits, byte `i` has element `i` of the group in its high half,
    and element `i` of the group's second half in its low half."""
    scales: Array
    """`[rows, groups]`."""
    columns: Array | None
    """`[groups * group]`, if the columns were equalised."""
    bits: int


def quantize(groups: Array, bits: int, may_equalize: bool) -> Quantized | None:
    """Rounds to the nearest step, symmetrically about zero. None for a mask or a NaN.

    A few large columns, as trained transformers have, would make every row's steps coarse. So each
    column may first be divided by the root of its largest magnitude.
    """
    with np.errstate(over="ignore"):
        groups = np.array(groups, np.float32, order="C")
    peaks = np.maximum(groups.max(0), -groups.min(0))
    if not peaks.max() < MASK:
        return None
    scales, columns = _scales(groups, bits), None
    if may_equalize and peaks.any():
        roots = np.sqrt(np.maximum(peaks / peaks.max(), 2.0**-12))
        finer = _scales(level := groups / roots, bits)
        error = np.square(finer, dtype=np.float64).sum(0) @ np.square(roots).mean(-1)
        if error < (1 - LEAST_GAIN) * np.square(scales, dtype=np.float64).sum():
            groups, scales, columns = level, finer, roots.reshape(-1)
    groups /= np.where(scales, scales, 1)[..., None]
    limits = (-127, 127) if bits == 8 else (-8, 7)
    integers = np.clip(np.rint(groups, out=groups), *limits, out=groups).astype(np.int8)
    if bits == 4:
        first, second = np.split(integers, 2, -1)
        integers = first << 4 | second & 15
    return Quantized(integers, scales, columns, bits)


def _scales(groups: Array, bits: int) -> Array:
    """With 4 bits the sixteenth step counts, so the largest magnitude becomes -8."""
    low, high = groups.min(-1), groups.max(-1)
    extremes = np.where(-low > high, low, high)
    return np.asarray(np.abs(extremes) / 127 if bits == 8 else extremes / -8)


def halves(packed: Node) -> list[Node]:
    """The first and the second half of each group of 4-bit integers."""
    return [o.shift_right_arithmetic(x, 4) for x in (packed, o.shift_left(packed, 4))]


def dequantized(integers: Node, scales: Node, q: Quantized) -> Node:
    """From `[..., groups, group]` and `[..., groups]` to `[..., groups * group]`."""
    *outer, groups, width = o.extents(integers)
    rank = scales.rank
    if q.bits == 4:  # One elementwise op for both halves, which compilers fuse into the user.
        shape = [*outer, groups, 2, width]
        twice = o.broadcast_to(integers, shape, [*range(rank), rank + 1])
        shifts = o.broadcast_to(o.constant([0, 4], I8), shape, [rank])
        integers, width = o.shift_right_arithmetic(o.shift_left(twice, shifts), 4), 2 * width
    values = o.convert(integers, F32) * o.broadcast_to(scales, o.extents(integers), range(rank))
    values = o.reshape_to(values, [*outer, groups * width])
    if q.columns is None:
        return values
    return values * o.broadcast_to(o.constant(q.columns, F32), o.extents(values), [rank - 1])
