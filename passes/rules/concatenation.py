"""Concatenations get fewer pieces, and do once what each piece did for itself."""

from collections.abc import Sequence
from itertools import groupby
from math import prod

from hlo_opt import Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.ops import ELEMENTWISE_OPS
from hlo_opt.patterns import PIECES, D

from ..analysis.boxes import (
    LONGEST_INNER,
    Box,
    box_of,
    place,
    replaced,
    reshaped,
    steps,
    take,
    whole,
)
from ..analysis.monoids import is_same_scalar
from ..analysis.profitability import better, no_worse
from ..analysis.sizes import may_be_sizes
from ..analysis.views import Move, apply, is_spread, move_of

any_concatenate = o.concatenate(PIECES, D)


@rule(any_concatenate, dynamic=True)
def drop_empty_pieces(pieces: Sequence[Node], d: int) -> Node | None:
    """concatenate(x, empty, y) -> concatenate(x, y), and concatenate(x) -> x"""
    kept = [x for x in pieces if x.shape[d]] or pieces[:1]
    if len(kept) == 1:
        return kept[0]
    return o.concatenate(kept, d) if len(kept) < len(pieces) else None


@rule(any_concatenate, dynamic=True)
def flatten_concatenate(root: Node, pieces: Sequence[Node], d: int) -> Node | None:
    """concatenate(concatenate(x, y), z) -> concatenate(x, y, z)"""

    def is_nested(x: Node) -> bool:
        is_alike = x.op == root.op and x.attrs["dimension"] == d
        return is_alike and x.is_only_for(root) and len(x.operands) <= LONGEST_INNER

    if not any(map(is_nested, pieces)):
        return None
    return root.rebuild(y for x in pieces for y in (x.operands if is_nested(x) else [x]))


@rule(any_concatenate)
def merge_pieces(root: Node, pieces: Sequence[Node], d: int) -> Node | None:
    """concatenate(x[a:b], x[b:c]) -> x[a:c], and likewise for neighbours that repeat one value"""
    merged = _merged(pieces, d)
    return no_worse(root, _joined(merged, d)) if len(merged) < len(pieces) else None


@rule(any_concatenate)
def concatenate_to_pad(root: Node, pieces: Sequence[Node], d: int) -> Node | None:
    """concatenate(splat v, x, splat v) -> pad(x, v)"""
    if not 2 <= len(pieces) <= 3 or may_be_sizes(root):
        return None
    inner = [k for k, x in enumerate(pieces) if splat_value(x) is None]
    if len(inner) != 1:
        return None
    x, edges = pieces[inner[0]], [y for k, y in enumerate(pieces) if k != inner[0]]
    if not is_same_scalar(edges[0], edges[-1]):
        return None
    start = sum(y.shape[d] for y in pieces[: inner[0]])
    box = replaced(whole(root.shape), d, steps(start, x.shape[d]))
    return place(x, o.constant(splat_value(edges[0]), x.dtype), box, root.shape)


@rule(any_concatenate)
def concatenate_reshapes(root: Node, pieces: Sequence[Node], d: int) -> Node | None:
    """concatenate(reshape(x), reshape(y)) -> reshape(concatenate(x, y))"""
    sources = [x.operands[0] for x in pieces if x.op == o.reshape.name]
    if len(sources) < 2 or not root.size or not sources[0].type.is_static:
        return None
    shape, outer = sources[0].shape, prod(root.shape[:d])
    for e in range(len(shape)):
        rest = prod(replaced(shape, e, 1))
        if rest and prod(shape[:e]) == outer and not any(x.size % rest for x in pieces):
            parts = [reshaped(x, replaced(shape, e, x.size // rest)) for x in pieces]
            if new := better(root, reshaped(o.concatenate(parts, e), root.shape)):
                return new
    return None


@rule(any_concatenate)
def concatenate_views(root: Node, pieces: Sequence[Node], d: int) -> Node | None:
    """concatenate(broadcast(x), broadcast(y)) -> broadcast(concatenate(x, y)); transposes too"""
    if not all(x.op in (o.broadcast_in_dim.name, o.transpose.name) for x in pieces):
        return None
    dims, sources = move_of(pieces[0]).dims or (), [x.operands[0] for x in pieces]
    if d not in dims or any(move_of(x).dims != dims for x in pieces):
        return None
    e = dims.index(d)
    for x, source in zip(pieces, sources, strict=True):
        if not source.type.is_static or source.shape != replaced(sources[0].shape, e, x.shape[d]):
            return None
    return better(root, apply(o.concatenate(sources, e), [Move(root.shape, dims)]))


@rule(any_concatenate)
def concatenate_elementwise(root: Node, pieces: Sequence[Node], d: int) -> Node | None:
    """concatenate(f(x, a), f(y, b)) -> f(concatenate(x, y), concatenate(a, b))"""
    first = pieces[0]
    if first.op not in ELEMENTWISE_OPS or any(x.op != first.op for x in pieces):
        return None
    for x in pieces:
        types = [x.type.with_dtype(y.dtype) for y in first.operands]
        if x.attrs != first.attrs or [y.type for y in x.operands] != types:
            return None
    if any(y.dtype.is_quantized for y in first.operands):
        return None
    columns = zip(*(x.operands for x in pieces), strict=True)
    return better(root, first.rebuild([_joined(_merged(c, d), d) for c in columns], root.type))


def _joined(pieces: Sequence[Node], d: int) -> Node:
    return o.concatenate(pieces, d) if len(pieces) > 1 else pieces[0]


def _merged(pieces: Sequence[Node], d: int) -> list[Node]:
    """The same elements in as few pieces as one op for each allows."""
    merged: list[Node] = []
    for kind, group in groupby(pieces, lambda x: _kind(x, d)):
        run = list(group)
        if kind is None or len(run) == 1:
            merged += run
        elif kind[0] == "slice":
            merged += _merged_slices(run, d)
        else:
            merged.append(
                _stretched(run[0], replaced(run[0].shape, d, sum(x.shape[d] for x in run)), d)
            )
    return merged


def _kind(x: Node, d: int) -> tuple[object, ...] | None:
    """Equal for pieces that differ only along dimension `d`, in a way that one op can cover."""
    if (element := splat_value(x)) is not None:
        return "splat", element.tobytes()
    if not x.size:
        return None
    if x.op == o.slice_.name and x.operands[0].type.is_static:
        return "slice", x.operands[0], replaced(box_of(x), d, range(0))
    if is_spread(x, d):
        return "broadcast", x.operands[0], x.attrs["broadcast_dimensions"]
    return ("repeat", x) if x.shape[d] == 1 else None


def _stretched(x: Node, shape: Sequence[int], d: int) -> Node:
    if (element := splat_value(x)) is not None:
        return o.constant(element, x.dtype, shape)
    if is_spread(x, d):
        return x.rebuild(x.operands, x.type.with_shape(shape))
    return o.broadcast_in_dim(x, shape, range(x.rank))


def _merged_slices(slices: Sequence[Node], d: int) -> list[Node]:
    runs: list[tuple[Node | None, Box]] = []
    for x in slices:
        box = box_of(x)
        if runs and (both := _continued(runs[-1][1][d], box[d])):
            runs[-1] = None, replaced(box, d, both)
        else:
            runs.append((x, box))
    return [x or take(slices[0].operands[0], box) for x, box in runs]


def _continued(a: range, b: range) -> range | None:
    step = b[0] - a[-1]
    if step > 0 and all(len(r) == 1 or r.step == step for r in (a, b)):
        return steps(a[0], len(a) + len(b), step)
    return None
