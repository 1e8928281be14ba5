"""Computes on integers of fewer than 8 bits as bytes, and keeps the narrow type for storage.

IREE reads and writes them well only a whole byte, or a long row, at a time.
"""

from hlo_opt import ElementType, Node, element_type, expansion, form, op_names
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..builders import clamped
from .barriers import barrier
from .extensions import CONTRACTION
from .retyping import Retyping

MIN_PACKED = 1024
"""Constants of this many elements stay packed. IREE fails on the small ones that it inlines."""
ROW = 64
"""Weights whose rows are a multiple of this are converted directly, which IREE can fuse."""
UI8 = element_type("ui8")
_OPS = [n for n in op_names() if n.startswith("stablehlo.") and n != "stablehlo.return"]
_OF_WIDTH = ("bitcast_convert", "convert", "count_leading_zeros", "popcnt", "shift_right_logical")
_UNTYPED = ("composite", "custom_call", "get_tuple_element", "rng_bit_generator", "tuple")


def is_sub_byte(dtype: ElementType) -> bool:
    return dtype.is_integer and dtype.bits < 8


def _byte(dtype: ElementType) -> ElementType:
    return element_type("ui8" if dtype.is_unsigned else "i8") if is_sub_byte(dtype) else dtype


def _by_bytes(x: Node) -> tuple[int, int] | None:
    """The shape with a row for each byte, if the elements fill whole bytes."""
    each = 8 // x.dtype.bits
    return (x.size // each, each) if x.size > 0 and x.size % each == 0 else None


def _is_narrowed(x: Node) -> bool:
    """Whether `x` is a convert down from bytes, which its users' expansions look through."""
    return x.op == o.convert.name and x.operands[0].dtype is _byte(x.dtype)


def _is_packed(x: Node) -> bool:
    """Whether `x` comes from outside the function, or is assembled from whole bytes."""
    if x.op == o.reshape.name:
        return _by_bytes(x) in (x.shape, x.operands[0].shape) and _is_packed(x.operands[0])
    if x.op == "argument":
        return not (x.region and x.region.owner) or x.region.owner.op == "func.func"
    if x.op == "stablehlo.constant":
        return x.size >= MIN_PACKED and _by_bytes(x) is not None
    if x.op == o.bitcast_convert.name:
        return x.operands[0].dtype is UI8 and x.shape == _by_bytes(x)
    return (x.owner or x).op == "func.call"


def _unpack(x: Node, byte: ElementType) -> Node:
    if _is_narrowed(x):
        return _wrapped(x.operands[0], x.dtype)
    if not _is_packed(x) or not (shape := _by_bytes(x)) or x.shape[-1] % ROW == 0:
        return o.convert(x, byte)
    parts = _split(o.bitcast_convert(o.reshape_to(x, shape), UI8), x.dtype.bits)
    return _wrapped(o.cast(o.reshape_to(parts, x.shape), byte), x.dtype)


def _low_bits(x: Node, dtype: ElementType) -> Node:
    return x & (1 << dtype.bits) - 1


def _wrapped(x: Node, dtype: ElementType) -> Node:
    """The value that the low bits of a byte have in the narrow type."""
    return _low_bits(x, dtype) if dtype.is_unsigned else _extended(x, dtype)


def _extended(x: Node, dtype: ElementType) -> Node:
    return o.shift_right_arithmetic(o.shift_left(x, 8 - dtype.bits), 8 - dtype.bits)


def _split(words: Node, bits: int) -> Node:
    """Each word shifted to each of its parts in turn. The first part is the lowest."""
    shape = [*words.shape, words.dtype.bits // bits]
    shifts = o.iota(shape, words.dtype, words.rank) * bits
    return o.shift_right_logical(o.broadcast_in_dim(words, shape, range(words.rank)), shifts)


def _join(parts: Node, dtype: ElementType, word: ElementType) -> Node:
    parts, last = o.cast(_low_bits(parts, dtype), word), parts.rank - 1
    shifted = o.shift_left(parts, o.iota(parts.shape, word, last) * dtype.bits)
    return o.reduce_with(o.or_, shifted, 0, [last])


AS_BYTES = Retyping(_byte, _unpack, o.convert)


@form(any_of(*_OPS)(), on=is_sub_byte)
def sub_byte_arithmetic(root: Node) -> bool:
    """an op on integers of fewer than 8 bits, other than packing or unpacking whole bytes"""
    if is_sub_byte(root.dtype):
        return not (_is_narrowed(root) or _is_packed(root))
    if root.op not in (o.convert.name, o.bitcast_convert.name):
        return True
    [x] = root.operands
    if root.op == o.bitcast_convert.name:
        return not (_is_packed(x) and root.dtype is UI8 and x.shape == _by_bytes(x))
    is_direct = _is_packed(x) and (not _by_bytes(x) or x.shape[-1] % ROW == 0)
    return _is_narrowed(x) or root.dtype is not _byte(x.dtype) or _is_packed(x) != is_direct


@expansion(sub_byte_arithmetic, dynamic=True, opaque=True)
def compute_in_bytes(root: Node) -> list[Node] | Node | None:
    """op(x: i4) -> i4(op(i8(x))), with what depends on the width spelt out"""
    name, dtype = root.op.removeprefix("stablehlo."), root.dtype
    if name == "constant" and root.value is not None:
        return o.convert(o.constant(root.value, _byte(dtype)), dtype)
    if name in _OF_WIDTH or (name == "shift_right_arithmetic" and dtype.is_unsigned):
        result = _of_width(root, name, *map(AS_BYTES.enter, root.operands))
        return result and AS_BYTES.leave([result], [root])
    return None if name in (*_UNTYPED, "constant") else AS_BYTES(root)


def _of_width(root: Node, name: str, x: Node, *others: Node) -> Node | None:
    source, dtype = root.operands[0].dtype, root.dtype
    if name == "convert":
        byte = o.cast(x, _byte(dtype))
        return clamped(byte, *dtype.limits) if source.real.is_float else byte
    if name == "shift_right_arithmetic":  # It repeats the top bit, even of an unsigned number.
        return o.shift_right_arithmetic(_extended(x, source), *others)
    if name != "bitcast_convert":
        result = root.rebuild([_low_bits(x, source), *others], x.type)
        return result - (8 - source.bits) if name == "count_leading_zeros" else result
    if not x.type.is_static or any(t.bits < 8 and not t.is_integer for t in (source, dtype)):
        return None
    word = element_type(f"ui{max(source.bits, dtype.bits, 8)}")
    if source.bits > dtype.bits:
        x = _split(o.bitcast_convert(x, word), dtype.bits)
    elif source.bits < dtype.bits:
        x = _join(x, source, word)
    return o.cast(x, _byte(dtype)) if is_sub_byte(dtype) else o.bitcast_convert(x, dtype)


@form(CONTRACTION, on=is_sub_byte)
def sub_byte_promotion(root: Node) -> bool:
    """a dot or convolution of integers of fewer than 8 bits whose result is wider"""
    return not is_sub_byte(root.dtype)


@expansion(sub_byte_promotion, dynamic=True)
def widen_before_contraction(root: Node) -> Node:
    """dot(a: i4, b: i4): i32 -> dot(i32(a), i32(b))"""
    return root.rebuild([o.cast(x, root.dtype) for x in root.operands])


def _needs_packing(x: Node) -> bool:
    return is_sub_byte(x.dtype) and _is_narrowed(x) and _by_bytes(x) is not None


@form(any_of("func.return", "func.call")(), on=is_sub_byte)
def sub_byte_result(root: Node) -> bool:
    """a result of integers of fewer than 8 bits that is not put together from whole bytes"""
    return any(map(_needs_packing, root.operands))


@expansion(sub_byte_result, dynamic=True, quantized=True, opaque=True)
def pack_results(root: Node) -> Node:
    """return i4(x) -> return bitcast_convert(x[0::2] | x[1::2] << 4)"""

    def packed(x: Node) -> Node:  # Without the barrier, IREE fails on a constant.
        whole = _join(o.reshape_to(x.operands[0], _by_bytes(x) or ()), x.dtype, UI8)
        return o.reshape_to(o.bitcast_convert(barrier(whole), x.dtype), x.shape)

    return root.rebuild([packed(x) if _needs_packing(x) else x for x in root.operands])


@form(
    any_of("func.func", "func.return")(),
    on=is_sub_byte,
    way_out="pass it as i8, or pad it to whole bytes, in the export",
)
def sub_byte_signature(root: Node) -> bool:
    """an argument or result of integers of fewer than 8 bits that may not fill whole bytes"""
    values = root.regions[0].arguments if root.regions else root.operands
    return any(is_sub_byte(x.dtype) and x.size and not _by_bytes(x) for x in values)
