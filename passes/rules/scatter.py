"""Scatters that are really pads, concatenations or updates.

A scatter skips what is out of bounds where an update would clamp, so each window must be known
to lie inside. Its dimension numbers are read as a gather's, which mean the same.
"""

from math import prod

from hlo_opt import GatherDimensions, Node, ScatterDimensions, element_type, rule
from hlo_opt import ops as o
from hlo_opt.ops import ELEMENTWISE_OPS
from hlo_opt.patterns import ANY, DIMS, INDICES, U, X

from ..analysis.access import Lattice, lattice, scalar_starts, window_starts, without_vector
from ..analysis.boxes import Box, overwritten, reshaped, shape_of, steps, take, whole
from ..analysis.profitability import no_worse
from ..analysis.ranges import is_within
from ..analysis.views import Move, Shape, apply, inverse, shortest

single_scatter = o.scatter([X], INDICES, [U], ANY, DIMS, ANY, ANY)


@rule(single_scatter)
def drop_empty_scatter(root: Node, x: Node, u: Node) -> Node | None:
    """scatter(x, i, empty) -> x"""
    return x if not u.size and root.type is x.type else None


@rule(single_scatter)
def scatter_to_pieces(
    root: Node, x: Node, indices: Node, u: Node, dims: ScatterDimensions
) -> Node | None:
    """scatter(x, evenly spaced constant, u) -> a pad, concatenation or update with f(x[..], u)"""
    if not u.size or not _is_simple(root) or not (found := _written(x, indices, u, dims)):
        return None
    box, places = found
    update = _combined(root, take(x, box), _arranged(u, places, shape_of(box)))
    if new := no_worse(root, overwritten(x, update, box)):
        return new
    if any(r != steps(r.start, len(r)) for r in box):
        return None
    corner = [o.constant(r.start, element_type("i32" if x.size < 1 << 31 else "i64")) for r in box]
    return no_worse(root, o.dynamic_update_slice(x, update, corner))


@rule(single_scatter)
def scatter_to_update(
    root: Node, x: Node, indices: Node, u: Node, dims: ScatterDimensions
) -> Node | None:
    """scatter(x, one index vector i, u) -> update(x, u, i), where i is known to be in bounds"""
    starts = scalar_starts(indices, GatherDimensions(*dims)) if u.size else None
    if starts is None or not _is_simple(root):
        return None
    sizes = _sizes(x, u, dims)
    if not all(is_within(i, 0, x.shape[d] - sizes[d]) for d, i in starts.items()) or not x.size:
        return None
    zero = o.constant(0, indices.dtype)
    corner = [starts.get(d, zero) for d in range(x.rank)]
    update = _combined(root, o.dynamic_slice(x, corner, sizes), reshaped(u, sizes))
    return no_worse(root, o.dynamic_update_slice(x, update, corner))


@rule(o.scatter(X, INDICES(o.reshape(ANY, ANY)), U, ANY, DIMS, ANY, ANY))
def absorb_scatter_index_reshape(
    root: Node, x: list[Node], indices: Node, u: list[Node], dims: ScatterDimensions
) -> Node | None:
    """scatter(x, i[..., None], u) -> scatter(x, i, u), with the index vector implicit"""
    implicit = without_vector(indices, GatherDimensions(*dims))
    operands = [*x, indices.operands[0], *u]
    return implicit and root.rebuild(operands, scatter_dimension_numbers=implicit)


def _written(
    x: Node, indices: Node, u: Node, dims: ScatterDimensions
) -> tuple[Box, Lattice] | None:
    """The box of `x` whose elements each get one update, and where each update goes."""
    numbers = GatherDimensions(*dims)
    starts = window_starts(x, indices, numbers)
    if starts is None or (starts < 0).any() or (starts + _sizes(x, u, dims) > x.shape).any():
        return None
    places = lattice(x, starts, numbers, whole(u.shape))
    if places is None or (box := places.box(x.shape)) is None:
        return None
    return (box, places) if prod(shape_of(box)) == u.size else None  # Else windows overlap.


def _arranged(u: Node, places: Lattice, shape: Shape) -> Node:
    """The updates in the order of their places, and in `shape`."""
    order = places.order() + o.other_dims(u.rank, places.order())
    moves = Move(tuple(u.shape[d] for d in order), inverse(order)), Move(shape)
    fewest = shortest(u.shape, moves)
    u = o.reverse(u, places.backwards()) if places.backwards() else u
    if fewest is not None and all(move.dims is None for move in fewest):
        return reshaped(u, shape)
    return apply(u, fewest or moves)


def _sizes(x: Node, u: Node, dims: ScatterDimensions) -> list[int]:
    """The extent of a window in each dimension of `x`."""
    windowed = o.other_dims(x.rank, dims.inserted_window_dims, dims.input_batching_dims)
    sizes = dict(zip(windowed, (u.shape[d] for d in dims.update_window_dims), strict=True))
    return [sizes.get(d, 1) for d in range(x.rank)]


def _is_simple(root: Node) -> bool:
    """Whether the body promotes nothing, and is at most one elementwise op on its arguments."""
    body = root.regions[0]
    if body.arguments[0].dtype is not root.operands[0].dtype or len(body.ops) > 1:
        return False
    for op in body.ops:
        if op.op not in ELEMENTWISE_OPS or op.annotations or {*op.operands} - {*body.arguments}:
            return False
    return body.results[0] in (*body.arguments, *body.ops)


def _combined(root: Node, old: Node, new: Node) -> Node:
    body = root.regions[0]
    values = dict(zip(body.arguments, (old, new), strict=True))
    result = body.results[0]
    return values.get(result) or result.rebuild([values[y] for y in result.operands], new.type)
