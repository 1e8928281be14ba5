"""Integers of fewer than 8 bits are computed with as bytes, and only stored as they are.

IREE can read or write such a tensor only by converting whole rows that fill whole bytes.
"""

from hlo_opt import ElementType, Node, element_type, expansion, form, op_names
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from .indices import clamped
from .retyping import Retyping

MIN_PACKED = 1024
"""The elements from which a constant stays packed. IREE fails on the small ones that it inlines."""
_OPS = [n for n in op_names() if n.startswith("stablehlo.") and n != "stablehlo.return"]


def is_sub_byte(dtype: ElementType) -> bool:
    return dtype.is_integer and dtype.bits < 8


def _byte(dtype: ElementType) -> ElementType:
    return element_type("ui8" if dtype.is_unsigned else "i8") if is_sub_byte(dtype) else dtype


def _fills_bytes(count: int, dtype: ElementType) -> bool:
    return count * dtype.bits % 8 == 0


def _has_whole_rows(x: Node) -> bool:
    """Or else no reshape could give it any."""
    return not _fills_bytes(x.size, x.dtype) or _fills_bytes(x.shape[-1], x.dtype)


def _is_packing(x: Node) -> bool:
    """Whether it is what `_pack` makes."""
    if x.op == o.reshape.name:
        return x.operands[0].rank == 1 and not _has_whole_rows(x) and _is_packing(x.operands[0])
    return x.op == o.convert.name and x.operands[0].dtype is _byte(x.dtype) and _has_whole_rows(x)


def _is_stored(x: Node) -> bool:
    """Whether it comes packed from outside, or is a flat view of what does."""
    if x.op == o.reshape.name:
        return x.rank == 1 and not _has_whole_rows(x.operands[0]) and _is_stored(x.operands[0])
    if x.op == "argument":
        return x.region is not None and x.region.owner is not None and not x.region.owner.operands
    if x.op == "stablehlo.constant":
        return x.size >= MIN_PACKED and _fills_bytes(x.size, x.dtype)
    return (x.owner or x).op == "func.call"


def _pack(x: Node, dtype: ElementType) -> Node:
    if _fills_bytes(x.size, dtype) and not _fills_bytes(x.shape[-1], dtype):
        return o.reshape(o.convert(o.reshape(x, [x.size]), dtype), x.shape)
    return o.convert(x, dtype)


def _unpack(x: Node, byte: ElementType) -> Node:
    if _is_packing(x):
        wide = x.operands[0].operands[0] if x.op == o.reshape.name else x.operands[0]
        return o.reshape_to(_wrapped(wide, x.dtype), o.extents(x))
    if not _has_whole_rows(x):
        return o.reshape(o.convert(o.reshape(x, [x.size]), byte), x.shape)
    return o.convert(x, byte)


def _wrapped(x: Node, dtype: ElementType) -> Node:
    """The value that the low bits of a byte have in the narrow type."""
    spare = 8 - dtype.bits
    if dtype.is_unsigned:
        return _low_bits(x, dtype)
    return o.shift_right_arithmetic(o.shift_left(x, spare), spare)


def _low_bits(x: Node, dtype: ElementType) -> Node:
    return x & (1 << dtype.bits) - 1


AS_BYTES = Retyping(_byte, _unpack, _pack)


@form(any_of(*_OPS)(), on=is_sub_byte)
def sub_byte_arithmetic(root: Node) -> bool:
    """an op on integers of fewer than 8 bits, other than packing or unpacking whole bytes"""
    if is_sub_byte(root.dtype):
        return not (_is_packing(root) or _is_stored(root))
    is_unpacking = root.op == o.convert.name and root.dtype is _byte(root.operands[0].dtype)
    return not (is_unpacking and _is_stored(x := root.operands[0]) and _has_whole_rows(x))


@expansion(sub_byte_arithmetic, dynamic=True, opaque=True)
def compute_in_bytes(root: Node) -> list[Node] | Node | None:
    """op(x: i4) -> i4(op(i8(x))), with what depends on the width spelt out"""
    name, dtype = root.op.removeprefix("stablehlo."), root.dtype
    if name in ("custom_call", "composite", "tuple", "get_tuple_element", "rng_bit_generator"):
        return None
    if name == "constant":
        values = root.value
        return None if values is None else _pack(o.constant(values, _byte(dtype)), dtype)
    if name in ("convert", "bitcast_convert", "shift_right_logical", "popcnt") or "zeros" in name:
        result = _by_width(root, name, *map(AS_BYTES.enter, root.operands))
        return result and AS_BYTES.leave([result], [root])
    return AS_BYTES(root)


def _by_width(root: Node, name: str, x: Node, *others: Node) -> Node | None:
    source, dtype = root.operands[0].dtype, root.dtype
    if name == "convert":
        byte = o.cast(x, _byte(dtype))
        return clamped(byte, *dtype.limits) if source.real.is_float and dtype.bits > 1 else byte
    if name == "bitcast_convert":
        return _bitcast(x, source, root)
    result = root.rebuild([_low_bits(x, source), *others], x.type)
    return result - (8 - source.bits) if name == "count_leading_zeros" else result


def _bitcast(x: Node, source: ElementType, root: Node) -> Node | None:
    """The first of several parts is the lowest."""
    dtype = root.dtype
    if dtype.is_complex or source.is_complex or not (x.type.is_static and dtype.bits > 1):
        return None
    word = element_type(f"ui{max(source.bits, dtype.bits, 8)}")
    x = o.cast(_low_bits(x, source), word) if is_sub_byte(source) else o.bitcast_convert(x, word)
    if source.bits > dtype.bits:
        shifts = o.iota(root.shape, word, x.rank) * dtype.bits
        x = o.shift_right_logical(o.broadcast_in_dim(x, root.shape, range(x.rank)), shifts)
    elif source.bits < dtype.bits:
        parts = o.shift_left(x, o.iota(x.shape, word, root.rank) * source.bits)
        x = o.reduce_with(o.or_, parts, 0, [root.rank])
    return o.cast(x, _byte(dtype)) if is_sub_byte(dtype) else o.bitcast_convert(x, dtype)


@form(
    any_of("func.func", "func.return")(),
    on=is_sub_byte,
    way_out="pass it as i8, or pad it to whole bytes, in the export",
)
def partial_byte_in_signature(root: Node) -> bool:
    """an argument or result of integers of fewer than 8 bits that do not fill whole bytes"""
    values = root.regions[0].arguments if root.regions else root.operands
    return any(is_sub_byte(x.dtype) and not _fills_bytes(x.size, x.dtype) for x in values)
