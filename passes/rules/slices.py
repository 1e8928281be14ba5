"""Slices move up, towards the values that they read."""

from collections.abc import Callable
from functools import update_wrapper
from inspect import signature
from typing import Any

from hlo_opt import Node, Rule, rule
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
from hlo_opt.patterns import ANY, X, Y, any_of, once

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
Hoist = Callable[[Node, Box], Node | None]
_HOISTS: dict[str, Hoist] = {}


def _hoists(*ops: Any) -> Callable[[Hoist], Rule]:
    """Makes a rule of a function that builds `x[box]` from the operands of `x`."""
    source = any_of(*ops)()

    def define(hoist: Hoist) -> Rule:
        def fire(root: Node, x: Node) -> Node | None:
            return no_worse(root, hoist(x, box_of(root))) if root.size else None

        # The rule has the name, equation and source of `hoist`, but the parameters of `fire`.
        vars(fire)["__signature__"] = signature(fire)
        update_wrapper(fire, hoist)
        _HOISTS.update(dict.fromkeys(source.ops, hoist))
        return rule(any_slice(X(source)))(fire)

    return define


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


@_hoists(pad)
def slice_pad(x: Node, box: Box) -> Node:
    """pad(x, v)[box] -> pad(x[..], v), or only one of x[..] and v"""
    (operand, value), placed = x.operands, box_of(x)
    kept = take(operand, tuple(map(common, placed, box)))
    return place(kept, value, tuple(map(common, box, placed)), shape_of(box))


@_hoists(broadcast_in_dim, transpose)
def slice_view(x: Node, box: Box) -> Node:
    """broadcast(x)[box] -> broadcast(x[..]), and likewise for a transpose"""
    operand, dims = x.operands[0], move_of(x).dims or ()
    inner = before_move(operand.shape, dims, box)
    move = Move(shape_of(box), dims)
    moves = shortest(shape_of(inner), (move,))
    return apply(take(operand, inner), [move] if moves is None else moves)


@_hoists(reshape)
def slice_reshape(x: Node, box: Box) -> Node | None:
    """reshape(x)[box] -> reshape(x[..]), where the same elements are a slice of x"""
    inner = before_reshape(x.operands[0].shape, x.shape, box)
    return None if inner is None else reshaped(take(x.operands[0], inner), shape_of(box))


@_hoists(reverse)
def slice_reverse(x: Node, box: Box) -> Node:
    """reverse(x)[box] -> reverse(x[..])"""
    inner, dims = list(box), x.attrs["dimensions"]
    for d in dims:
        inner[d] = steps(x.shape[d] - 1 - box[d][-1], len(box[d]), box[d].step)
    part, dims = take(x.operands[0], tuple(inner)), [d for d in dims if len(box[d]) > 1]
    return reverse(part, dims) if dims else part


@_hoists(iota)
def slice_iota(x: Node, box: Box) -> Node | None:
    """iota[:n] -> iota"""
    d = x.attrs["iota_dimension"]
    return iota(shape_of(box), x.dtype, d) if box[d] == range(len(box[d])) else None


@_hoists(dynamic_update_slice)
def slice_update(x: Node, box: Box) -> Node | None:
    """update(x, u, constant)[box] -> u[..] if box is inside the update, x[box] if outside"""
    operand, update, *starts = x.operands
    placed = known_box(operand, starts, update.shape)
    if placed is None:
        return None
    inner = tuple(map(common, placed, box))
    if shape_of(inner) == shape_of(box):
        return take(update, inner)
    return None if all(inner) else take(operand, box)


@_hoists(gather)
def slice_gather(x: Node, box: Box) -> Node | None:
    """gather(x, constant)[box] -> x[..], where the indices in box are evenly spaced"""
    return read(x, box)


@_hoists(*ELEMENTWISE_OPS)
def slice_elementwise(x: Node, box: Box) -> Node | None:
    """f(x, y)[box] -> f(x[box], y[box]), where all but one of the new slices vanish"""
    return narrowed_once(x, box) if x.uses == 1 else None


@rule(any_slice(X(once(any_of(*NARROWABLE)()))))
def narrow_to_slice(root: Node, x: Node) -> Node | None:
    """f(g(x), h(x))[box] -> f(g(x[..]), h(x[..])), through dots and reductions too"""
    return worthwhile(root, narrowed(x, box_of(root))) if root.size else None


@rule(reshape(once(Y(any_slice(X(any_of(reshape, transpose, broadcast_in_dim, gather)())))), ANY))
def hoist_reshaped_slice(root: Node, x: Node, y: Node) -> Node | None:
    """reshape(view(x)[box]) -> reshape(x[..]), even if the view has other users"""
    part = _HOISTS[x.op](x, box_of(y)) if root.size else None
    return part and no_worse(root, reshaped(part, root.shape))
