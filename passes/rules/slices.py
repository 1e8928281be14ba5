"""Slices move up, towards the values that they read."""

from typing import Any

from hlo_opt import Node, rule
from hlo_opt.ops import (
    ELEMENTWISE_OPS,
    broadcast_in_dim,
    concatenate,
    dynamic_update_slice,
    gather,
    iota,
    pad,
    reshape,
    reverse,
    slice_,
    transpose,
)
from hlo_opt.patterns import ANY, X, Y, any_of, once, where

from ..analysis.access import known_box, read
from ..analysis.boxes import (
    Box,
    before_move,
    before_reshape,
    box_of,
    common,
    place,
    reshaped,
    shape_of,
    spanned,
    steps,
    take,
)
from ..analysis.profitability import no_worse, worthwhile
from ..analysis.slice_propagation import NARROWABLE, narrowed, narrowed_once
from ..analysis.views import Move, apply, move_of, shortest

any_slice = any_of(slice_)
MOST_UPDATES = 16
"""How many updates a slice looks at. Without a limit, an unrolled loop takes quadratic time."""


def _of(*ops: Any) -> Any:
    """A slice that has elements, of an X that one of these ops gives."""
    return where(any_slice(X(any_of(*ops)())), lambda root: root.size)


def _of_view(x: Node, box: Box) -> Node | None:
    """`x[box]`, as a view of a slice."""
    operand, dims = x.operands[0], move_of(x).dims or ()
    if x.op == reshape.name:
        inner = before_reshape(operand.shape, x.shape, box)
        return None if inner is None else reshaped(take(operand, inner), shape_of(box))
    inner, move = before_move(operand.shape, dims, box), Move(shape_of(box), dims)
    moves = shortest(shape_of(inner), (move,))
    return apply(take(operand, inner), [move] if moves is None else moves)


@rule(any_slice(X), quantized=True)
def drop_whole_slice(root: Node, x: Node) -> Node | None:
    """x[:] -> x"""
    return x if root.type is x.type else None


@rule(any_slice(X(any_slice())))
def merge_slices(root: Node, x: Node) -> Node:
    """x[a][b] -> x[a∘b]"""
    return take(x, box_of(root))


@rule(any_slice(X))  # To name the concatenation would read all its operands for each slice.
def slice_concatenate(root: Node, x: Node) -> Node | None:
    """concatenate(a, b, c)[box] -> concatenate(a[..], b[..]), of the pieces that box reaches"""
    parts = spanned(x, box_of(root)) if x.op == concatenate.name else None
    if not parts:
        return None
    pieces = [take(*part) for part in parts]
    if len(pieces) == 1:
        return pieces[0]
    return no_worse(root, concatenate(pieces, x.attrs["dimension"]))


@rule(_of(pad))
def slice_pad(root: Node, x: Node) -> Node | None:
    """pad(x, v)[box] -> pad(x[..], v), or only one of x[..] and v"""
    box = box_of(root)
    (operand, value), placed = x.operands, box_of(x)
    kept = take(operand, tuple(map(common, placed, box)))
    return no_worse(root, place(kept, value, tuple(map(common, box, placed)), shape_of(box)))


@rule(_of(broadcast_in_dim, transpose))
def slice_view(root: Node, x: Node) -> Node | None:
    """broadcast(x)[box] -> broadcast(x[..]), and likewise for a transpose"""
    return no_worse(root, _of_view(x, box_of(root)))


@rule(_of(reshape))
def slice_reshape(root: Node, x: Node) -> Node | None:
    """reshape(x)[box] -> reshape(x[..]), where the same elements are a slice of x"""
    return no_worse(root, _of_view(x, box_of(root)))


@rule(_of(reverse))
def slice_reverse(root: Node, x: Node) -> Node | None:
    """reverse(x)[box] -> reverse(x[..])"""
    box = box_of(root)
    inner, dims = list(box), x.attrs["dimensions"]
    for d in dims:
        inner[d] = steps(x.shape[d] - 1 - box[d][-1], len(box[d]), box[d].step)
    part, dims = take(x.operands[0], tuple(inner)), [d for d in dims if len(box[d]) > 1]
    return no_worse(root, reverse(part, dims) if dims else part)


@rule(_of(iota))
def slice_iota(root: Node, x: Node) -> Node | None:
    """iota[:n] -> iota"""
    box = box_of(root)
    d = x.attrs["iota_dimension"]
    return no_worse(root, iota(shape_of(box), x.dtype, d) if box[d] == range(len(box[d])) else None)


@rule(_of(dynamic_update_slice))
def slice_update(root: Node, x: Node) -> Node | None:
    """update(x, u, constant)[box] -> u[..] if box is inside the update, x[box] if outside"""
    box, source = box_of(root), x
    for _ in range(MOST_UPDATES):
        if source.op != x.op or not all(y.type.is_plain for y in source.operands):
            break
        operand, update, *starts = source.operands
        if (placed := known_box(operand, starts, update.shape)) is None:
            break
        if shape_of(inner := tuple(map(common, placed, box))) == shape_of(box):
            return no_worse(root, take(update, inner))
        if all(inner):
            break
        source = operand
    else:
        return None
    return None if source is x else no_worse(root, take(source, box))


@rule(_of(gather))
def slice_gather(root: Node, x: Node) -> Node | None:
    """gather(x, constant)[box] -> x[..], where the indices in box are evenly spaced"""
    return no_worse(root, read(x, box_of(root)))


@rule(_of(*ELEMENTWISE_OPS))
def slice_elementwise(root: Node, x: Node) -> Node | None:
    """f(x, y)[box] -> f(x[box], y[box]), where all but one of the new slices vanish"""
    return no_worse(root, narrowed_once(x, box_of(root)) if x.uses == 1 else None)


@rule(any_slice(X(once(any_of(*NARROWABLE)()))))
def narrow_to_slice(root: Node, x: Node) -> Node | None:
    """f(g(x), h(x))[box] -> f(g(x[..]), h(x[..])), through dots and reductions too"""
    return worthwhile(root, narrowed(x, box_of(root))) if root.size else None


@rule(reshape(once(Y(any_slice(X(any_of(reshape, transpose, broadcast_in_dim, gather)())))), ANY))
def hoist_reshaped_slice(root: Node, x: Node, y: Node) -> Node | None:
    """reshape(view(x)[box]) -> reshape(x[..]), even if the view has other users"""
    part = (read if x.op == gather.name else _of_view)(x, box_of(y)) if root.size else None
    return part and no_worse(root, reshaped(part, root.shape))
