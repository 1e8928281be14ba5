"""Another way to hold a tensor, told by dimension, so that it also fits the tensor's neighbours."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import prod
from typing import NamedTuple

from ..analysis.views import Move, Shape, inverse


class Axis(NamedTuple):
    """A new dimension: the old `dims` merged, or a part of them that has a fixed `extent`."""

    dims: Shape
    extent: int | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """A transpose or a reshape of tensors of some `rank`. Dimensions in no axis have extent 1.

    Get one from `layout_of`, so that equal layouts are the same object.
    """

    rank: int
    axes: tuple[Axis, ...]

    @cached_property
    def is_identity(self) -> bool:
        return self.axes == tuple(Axis((d,)) for d in range(self.rank))

    def shape(self, old: Shape) -> Shape:
        return tuple(extent or prod(old[d] for d in dims) for dims, extent in self.axes)

    @cached_property
    def places(self) -> dict[int, int]:
        """Where each dimension that stays whole goes."""
        return {dims[0]: d for d, (dims, n) in enumerate(self.axes) if len(dims) == 1 and n is None}

    def leads(self, dimension: int) -> int | None:
        """The new dimension whose outermost part this one is, if it is not split."""
        heads = [dims[0] if extent is None else None for dims, extent in self.axes]
        return heads.index(dimension) if dimension in heads else None


@cache
def layout_of(rank: int, axes: tuple[Axis, ...]) -> Layout:
    return Layout(rank, axes)


@lru_cache(maxsize=1 << 12)
def without(layout: Layout, reduced: Shape) -> Layout | None:
    """The layout of what a reduction leaves; None if that would change the reduction."""
    kept = [d for d in range(layout.rank) if d not in reduced]
    gone = [dims for dims, _ in layout.axes if any(d in reduced for d in dims)]
    if gone != sorted(gone) or any(d in kept for dims in gone for d in dims):
        return None
    axes = (Axis(tuple(map(kept.index, dims)), n) for dims, n in layout.axes if dims not in gone)
    return layout_of(len(kept), tuple(axes))


@lru_cache(maxsize=1 << 12)
def there_and_back(layout: Layout, old: Shape) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
    """The moves that take a tensor into the layout, and those that bring it back."""
    new = layout.shape(old)
    order = tuple(dims[0] for dims, _ in layout.axes if dims and old[dims[0]] != 1)
    if list(order) == sorted(order):
        return ((), ()) if new == old else ((Move(new),), (Move(old),))
    order = tuple(dims[0] for dims, _ in layout.axes)
    return (Move(new, inverse(order)),), (Move(old, order),)


@lru_cache(maxsize=1 << 12)
def transposed(permutation: Shape) -> Layout:
    return layout_of(len(permutation), tuple(Axis((d,)) for d in permutation))


@lru_cache(maxsize=1 << 12)
def reshaped(old: Shape, new: Shape) -> Layout:
    """Pairs the shortest runs of dimensions that hold equally many elements."""
    axes: list[Axis] = []
    i = j = 0
    while j < len(new):
        if old[i : i + 1] == new[j : j + 1]:
            axes.append(Axis((i,)))
            i, j = i + 1, j + 1
        elif new[j] == 1:
            axes.append(Axis((), 1))
            j += 1
        elif old[i] == 1:
            i += 1
        else:
            first, start, have, need = i, j, old[i], new[j]
            while have != need:
                if have < need:
                    have *= old[i := i + 1]
                else:
                    need *= new[j := j + 1]
            i, j = i + 1, j + 1
            extents = new[start:j] if j - start > 1 else [None]
            axes += [Axis(tuple(range(first, i)), extent) for extent in extents]
    return layout_of(len(old), tuple(axes))
