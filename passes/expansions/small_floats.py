"""IREE converts floats of 8 bits only to and from f32, and has few functions of them."""

from hlo_opt import ElementType, Node, element_type, expansion, form, splat_value
from hlo_opt import ops as o
from hlo_opt.ops import ELEMENTWISE_OPS
from hlo_opt.patterns import DTYPE, X, any_of

from .barriers import barrier
from .extensions import CONTRACTION
from .floats import F32
from .retyping import Retyping

_NAN = 0x7F


def is_f8(dtype: ElementType) -> bool:
    return dtype.is_float and dtype.bits == 8


@form(o.convert(X, DTYPE), on=is_f8)
def f8_convert(x: Node, dtype: ElementType) -> bool:
    """convert between a float of 8 bits and another type than f32"""
    return F32 not in (x.dtype, dtype) and x.dtype is not dtype


@expansion(f8_convert, dynamic=True)
def convert_through_f32(x: Node, dtype: ElementType) -> Node:
    """convert(x: f8) -> convert(f32(x)), and likewise to f8"""
    return o.convert(o.convert(x, F32), dtype)


_COMPUTING = ELEMENTWISE_OPS - {op.name for op in (o.bitcast_convert, o.convert, o.select)}
IN_F32 = Retyping(lambda dtype: F32 if is_f8(dtype) else dtype, o.convert, o.convert)


@form(any_of(*(op for op in _COMPUTING if op.startswith("stablehlo.")))(), on=is_f8)
def f8_arithmetic() -> bool:
    """an elementwise op that computes with floats of 8 bits"""
    return True


@expansion(f8_arithmetic, dynamic=True)
def compute_in_f32(root: Node) -> list[Node]:
    """op(x: f8) -> f8(op(f32(x)))"""
    if root.op == o.reduce_precision.name and root.attrs["exponent_bits"] >= root.dtype.finfo.nexp:
        # The range stays as it is, so subnormal numbers do too.
        wide = o.reduce_precision(o.convert(root.operands[0], F32), 8, root.attrs["mantissa_bits"])
        return [o.convert(wide, root.dtype)]
    return IN_F32(root)


def _is_extended(x: Node, root: Node) -> bool:
    """IREE drops the converts that widen an operand, and then extends it in one step."""
    while x.op == o.convert.name and x.operands[0].dtype.bits < x.dtype.bits:
        x = x.operands[0]
    return is_f8(x.dtype) and root.dtype not in (x.dtype, F32)


@form(CONTRACTION, contextual=True)
def f8_contraction(root: Node) -> bool:
    """a dot or convolution of floats of 8 bits, converted or not, into a type other than f32"""
    return any(_is_extended(x, root) for x in root.operands)


@expansion(f8_contraction, dynamic=True)
def extend_before_contraction(root: Node) -> Node:
    """dot(a: f8, b): f16 -> dot(optimization_barrier(f16(a)), b)"""
    pairs = ((x, o.cast(x, root.dtype)) for x in root.operands)
    return root.rebuild([barrier(wide) if _is_extended(x, root) else wide for x, wide in pairs])


@form(o.convert(X, DTYPE), on=is_f8)
def f8_negative_nan(x: Node, dtype: ElementType) -> bool:
    """convert of f8E4M3FN that may be a NaN with its sign set, which IREE reads as -480"""
    is_cleared = x.op == o.bitcast_convert.name and x.operands[0].op == o.select.name
    is_cleared = is_cleared and splat_value(x.operands[0].operands[1]) == _NAN
    return x.dtype.name == "f8E4M3FN" and dtype is F32 and x.size != 0 and not is_cleared


@expansion(f8_negative_nan, dynamic=True)
def clear_sign_of_nan(x: Node) -> Node:
    """f32(x) -> f32(x with 0x7F for 0xFF)"""
    bits = o.bitcast_convert(x, element_type("i8"))
    return o.convert(
        o.bitcast_convert(o.select(o.compare(bits, -1, "EQ"), _NAN, bits), x.dtype), F32
    )
