"""Arrays whose repetitions cost nothing: a splat, an iota or a broadcast has strides of 0."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from hlo_opt import Array


def cut(array: Array, index: Iterable[Any]) -> Array:
    """`array[index]`, which stays an array even at rank 0."""
    key: Any = (*index, ...)
    return np.asarray(array[key])


def compact(array: Array, keep: Sequence[int] = ()) -> Array:
    """With an extent of 1 in each dimension along which it repeats, except those to `keep`."""
    if 0 not in array.strides:
        return array
    cuts = (slice(None if s or d in keep else 1) for d, s in enumerate(array.strides))
    return cut(array, cuts)


def bits_of(array: Array) -> Array:
    """The bits of each element that is not complex, as an unsigned integer."""
    return array.view(f"u{array.itemsize}")


def same(a: Array, b: Array) -> bool:
    """Whether the two have the same bits throughout, once broadcast against each other."""
    if a.dtype.kind == "c":
        return same(a.real, b.real) and same(a.imag, b.imag)
    return bool((bits_of(a) == bits_of(b)).all())


def first(array: Array) -> Array:
    """The first element, as an array of rank 0."""
    return cut(array, [0] * array.ndim)


def common_splat(*arrays: Array) -> Array | None:
    """The one element that all the arrays repeat, if their strides show that there is one."""
    filled = [compact(array) for array in arrays if array.size]
    if filled and all(x.size == 1 and same(first(x), first(filled[0])) for x in filled):
        return first(filled[0])
    return None


def along(values: Array, dimension: int, rank: int) -> Array:
    """A vector, shaped to broadcast along one dimension."""
    return values.reshape([values.size if d == dimension else 1 for d in range(rank)])
