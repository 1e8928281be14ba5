"""A few numbers for each tensor, from which its distance to another can be estimated."""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hlo_opt.ir.constants import Array

BUCKETS = 61
UNRELATED = 0.5
"""From this distance on, two tensors may hold the same elements in another order."""
_MASK, _MASK_GAP = 9e3, 30
_PERIOD = BUCKETS * 1021


class Sketch(NamedTuple):
    sums: Array
    """Count sketches: of the elements in order and sorted, for the ordinary ones and the rest."""
    checksum: int
    size: int


def sketch(values: Array) -> Sketch:
    """Sketches an array that `compare.widen` returned."""
    flat = values.reshape(-1)
    flat = flat.view(np.float64) if flat.dtype.kind == "c" else flat
    if flat.dtype.kind == "f":
        flat = np.where(np.isnan(flat), np.nan, flat)  # Their payloads mean nothing.
    checksum, flat = zlib.crc32(flat.tobytes()), flat.astype(np.float64, copy=False)
    sums = [[_fold(part) for part in _split(x)] for x in (flat, np.sort(flat))]
    return Sketch(np.array(sums), checksum, flat.size)


def _split(x: Array) -> tuple[Array, Array]:
    """Sets apart NaN, infinities and the huge values of a mask, which would drown the others."""
    sizes = np.abs(x)
    is_odd = ~(sizes < _MASK)
    if not is_odd.any():
        return x, x[:0]
    if np.any(sizes[is_odd] < _MASK_GAP * sizes.max(initial=0, where=~is_odd)):
        is_odd = ~(sizes < 1e100)
    compressed = np.nan_to_num(np.arcsinh(x), nan=3e3, posinf=1e3, neginf=-1e3)
    return np.where(is_odd, 0, x), np.where(is_odd, compressed, 0)


def _fold(x: Array) -> Array:
    """Each bucket sums some elements with random signs, which keeps distances on average."""
    sums = np.zeros(_PERIOD if x.size > _PERIOD else x.size + -x.size % BUCKETS)
    for number, start in enumerate(range(0, x.size, _PERIOD)):
        piece = x[start : start + _PERIOD]
        sums[: piece.size] += piece * _signs()[number : number + piece.size]
    return np.asarray(sums.reshape(-1, BUCKETS).sum(0))


@cache
def _signs() -> Array:
    return np.random.default_rng(0).choice([-1.0, 1.0], 2 * _PERIOD)


class Distances(NamedTuple):
    """Relative distances in the 2-norm. Only equal bits give 0."""

    in_order: Array
    in_any_order: Array


def distances(one: Sketch, sums: Array, checksums: Sequence[int] | Array) -> Distances:
    """The distances from `one` to several sketches of the same size, whose fields are stacked."""
    norms = np.maximum(np.linalg.norm(sums, axis=-1), np.linalg.norm(one.sums, axis=-1))
    gaps = (np.linalg.norm(sums - one.sums, axis=-1) / np.where(norms, norms, 1)).max(-1)
    in_order = np.where(np.equal(checksums, one.checksum), 0, np.maximum(gaps[:, 0], 1e-300))
    # Sorting brings any two samples closer, and the more so the larger they are.
    unordered = gaps[:, 1] * max(one.size**0.25 / 2, 1)
    in_any_order = np.where(in_order > UNRELATED, np.minimum(in_order, unordered), in_order)
    return Distances(in_order, in_any_order)
