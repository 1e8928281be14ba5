"""One account of how reshapes, transposes and broadcasts compose.

A chain of them reads its source, in row-major order of the result, through nested loops: each
`Run` takes `size` steps of `stride` source elements. A broadcast is a run of stride 0. A reshape
changes no run at all. Any such view is at most a reshape, one moving op, and another reshape.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from hlo_opt import Node
from hlo_opt.ops import broadcast, broadcast_in_dim, reshape, transpose
from hlo_opt.patterns import any_of

Shape = tuple[int, ...]

VIEW_OPS = frozenset(op.name for op in (reshape, transpose, broadcast, broadcast_in_dim))
REARRANGING = frozenset({reshape.name, transpose.name})
"""The views that never repeat an element."""
view = any_of(*VIEW_OPS)


class Run(NamedTuple):
    size: int
    stride: int


class Move(NamedTuple):
    """One op, as its result's shape and where each operand dimension goes; None for a reshape."""

    shape: Shape
    dims: Shape | None = None

    @property
    def written(self) -> int:
        return 0 if self.dims is None else prod(self.shape)


def move_of(node: Node) -> Move:
    if node.op == reshape.name:
        return Move(node.shape)
    if node.op == transpose.name:
        return Move(node.shape, inverse(node.attrs["permutation"]))
    if node.op == broadcast.name:
        return Move(node.shape, tuple(range(len(node.attrs["broadcast_sizes"]), node.rank)))
    return Move(node.shape, node.attrs["broadcast_dimensions"])


def is_spread(x: Node, d: int) -> bool:
    """Whether `x` is a broadcast that only repeats its operand along dimension `d`."""
    if x.op != broadcast_in_dim.name or x.operands[0].type.is_opaque:
        return False
    dims = x.attrs["broadcast_dimensions"]
    return d not in dims or x.operands[0].shape[dims.index(d)] == 1


def inverse(permutation: Sequence[int]) -> Shape:
    return _inverse(tuple(permutation))


@lru_cache(maxsize=1 << 12)
def _inverse(permutation: Shape) -> Shape:
    return tuple(sorted(range(len(permutation)), key=permutation.__getitem__))


def apply(x: Node, moves: Iterable[Move]) -> Node:
    for shape, dims in moves:
        if dims is None:
            x = reshape(x, shape)
        elif len(shape) == x.rank and prod(shape) == x.size:
            x = transpose(x, inverse(dims))
        else:
            x = broadcast_in_dim(x, shape, dims)
    return x


@lru_cache(maxsize=1 << 16)
def shortest(source: Shape, moves: tuple[Move, ...]) -> tuple[Move, ...] | None:
    """The fewest moves that equal `moves`; None if those are not one view."""
    target = moves[-1].shape
    if 0 in source:
        return () if source == target else (Move(target),)
    runs = None if 0 in target else _runs(source, moves)
    if runs is None:
        return None
    if all(run.stride == 1 for run in runs):
        return () if source == target else (Move(target),)
    if direct := _between(source, runs, target):
        return (direct,)
    if middle := _operand_for(runs, target):
        return Move(middle[0]), Move(target, middle[1])
    if first := _from(source, runs):
        return first, Move(target)
    merged = tuple(run.size for run in runs)
    middle = _operand_for(runs, merged)
    assert middle
    return Move(middle[0]), Move(merged, middle[1]), Move(target)


def _runs(shape: Shape, moves: Iterable[Move]) -> list[Run] | None:
    runs = merged_runs([Run(prod(shape), 1)])
    for target, dims in moves:
        if dims is not None:
            groups = _by_dimension(runs, shape)
            if groups is None:
                return None
            placed = dict(zip(dims, groups, strict=True))
            runs = merged_runs(
                r for d, n in enumerate(target) for r in placed.get(d) or [Run(n, 0)]
            )
        shape = target
    return runs


def merged_runs(runs: Iterable[Run]) -> list[Run]:
    merged: list[Run] = []
    for run in runs:
        if merged and merged[-1].stride == run.size * run.stride:
            merged[-1] = Run(merged[-1].size * run.size, run.stride)
        elif run.size != 1:
            merged.append(run)
    return merged


def _by_dimension(runs: Sequence[Run], shape: Shape) -> list[list[Run]] | None:
    """The runs that each dimension spans; None if a dimension's edge cuts a run unevenly."""
    pending, groups = list(reversed(runs)), []
    for extent in shape:
        group = []
        while extent > 1:
            size, stride = pending.pop()
            if size > extent and size % extent == 0:
                pending.append(Run(size // extent, stride))
                size, stride = extent, stride * (size // extent)
            if extent % size:
                return None
            group.append(Run(size, stride))
            extent //= size
        groups.append(group)
    return groups


def _operand_for(runs: Sequence[Run], target: Shape) -> tuple[Shape, Shape] | None:
    """The operand's shape and the `dims` of one op that gives `target`, if one op can."""
    groups = _by_dimension(runs, target)
    if groups is None or any(len(group) > 1 for group in groups):
        return None
    strides = {d: group[0].stride for d, group in enumerate(groups) if group and group[0].stride}
    dims = sorted(strides, key=lambda d: -strides[d])
    if all(run.stride for run in runs):  # A transpose keeps the unit dimensions.
        for d in [d for d, n in enumerate(target) if n == 1]:
            dims.insert(d, d)
    return tuple(target[d] for d in dims), tuple(dims)


def _between(source: Shape, runs: Sequence[Run], target: Shape) -> Move | None:
    """The one op that takes `source` to `target`, if there is one."""
    middle = _operand_for(runs, target)
    if middle is None:
        return None
    placed = [(n, d) for n, d in zip(*middle, strict=True) if n != 1]
    if [n for n, _ in placed] != [n for n in source if n != 1]:
        return None
    taken = [d for _, d in placed]
    free = [d for d in range(len(target)) if d not in taken]
    if len(free) < source.count(1):
        return None
    dims: list[int] = []
    for extent in source:
        if extent == 1:  # Any free place will do; keep the order where it can be kept.
            dims.append(min(free, key=lambda d: (d < max(dims, default=-1), d)))
            free.remove(dims[-1])
        else:
            dims.append(taken.pop(0))
    return Move(target, tuple(dims))


def _from(source: Shape, runs: Sequence[Run]) -> Move | None:
    """An op on `source` as it is that puts the elements in the order of `runs`."""
    strides = [Run(n, prod(source[d + 1 :])) for d, n in enumerate(source) if n != 1]
    shape: list[int] = []
    for size, stride in runs:
        parts = [part.size for part in strides if stride <= part.stride < stride * size]
        shape += parts if stride else [size]
    if prod(shape) != prod(run.size for run in runs):
        return None
    spare = len(shape) - len(strides)
    return _between(source, runs, (1,) * (source.count(1) - spare) + tuple(shape))
