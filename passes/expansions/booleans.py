"""Ops on booleans, which a compiler may take for integers of one bit, or for whole bytes."""

from hlo_opt import ElementType, Node, element_type, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import DTYPE, X, Y


@form(o.add(X, Y))
def boolean_add(x: Node) -> bool:
    """add of booleans"""
    return x.dtype.is_bool


@expansion(boolean_add, dynamic=True)
def add_booleans_by_or(x: Node, y: Node) -> Node:
    """x + y -> x | y"""
    return x | y


@form(o.bitcast_convert(X, DTYPE))
def boolean_bitcast(x: Node, dtype: ElementType) -> bool:
    """bitcast_convert between booleans and a wider type"""
    return x.dtype.is_bool != dtype.is_bool


@expansion(boolean_bitcast, dynamic=True)
def bitcast_booleans_by_shifts(x: Node, dtype: ElementType) -> Node:
    """bitcast_convert(x, i1) -> (x >> iota) & 1, and back by a sum of shifted bits"""
    word = element_type(f"i{max(x.dtype.bits, dtype.bits)}")
    if dtype.is_bool:
        shape = [*o.extents(x), word.bits]
        words = o.broadcast_to(o.bitcast_convert(x, word), shape, range(x.rank))
        return o.compare(o.shift_right_logical(words, o.ramp(shape, word, x.rank)) & 1, 0, "NE")
    bits = o.shift_left(o.convert(x, word), o.ramp(o.extents(x), word, x.rank - 1))
    return o.bitcast_convert(o.reduce_with(o.add, bits, 0, [x.rank - 1]), dtype)
