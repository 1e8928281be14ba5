"""Ops on booleans, which a compiler may take for integers of one bit, or for whole bytes."""

from hlo_opt import ElementType, Node, element_type, expansion, form
from hlo_opt.ops import (
    add,
    bitcast_convert,
    broadcast_to,
    compare,
    convert,
    extents,
    ramp,
    reduce_with,
    shift_left,
    shift_right_logical,
)
from hlo_opt.patterns import DTYPE, X, Y


@form(add(X, Y))
def boolean_add(x: Node) -> bool:
    """add of booleans"""
    return x.dtype.is_bool


@expansion(boolean_add, dynamic=True)
def add_booleans_by_or(x: Node, y: Node) -> Node:
    """x + y -> x | y"""
    return x | y


@form(bitcast_convert(X, DTYPE))
def boolean_bitcast(x: Node, dtype: ElementType) -> bool:
    """bitcast_convert between booleans and a wider type"""
    return x.dtype.is_bool != dtype.is_bool


@expansion(boolean_bitcast, dynamic=True)
def bitcast_booleans_by_shifts(x: Node, dtype: ElementType) -> Node:
    """bitcast_convert(x, i1) -> (x >> iota) & 1, and back by a sum of shifted bits"""
    word = element_type(f"i{max(x.dtype.bits, dtype.bits)}")
    if dtype.is_bool:
        shape = [*extents(x), word.bits]
        words = broadcast_to(bitcast_convert(x, word), shape, range(x.rank))
        return compare(shift_right_logical(words, ramp(shape, word, x.rank)) & 1, 0, "NE")
    bits = shift_left(convert(x, word), ramp(extents(x), word, x.rank - 1))
    return bitcast_convert(reduce_with(add, bits, 0, [x.rank - 1]), dtype)
