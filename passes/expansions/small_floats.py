"""IREE converts floats of 8 bits only to and from f32, and has few functions of them."""

from hlo_opt import ElementType, Node, element_type, expansion, form
from hlo_opt.ops import ELEMENTWISE_OPS, bitcast_convert, cast, convert, select
from hlo_opt.patterns import DTYPE, X, any_of

from .extensions import CONTRACTION
from .retyping import Retyping

F32 = element_type("f32")


def is_f8(dtype: ElementType) -> bool:
    return dtype.is_float and dtype.bits == 8


@form(convert(X, DTYPE), on=is_f8)
def f8_convert(x: Node, dtype: ElementType) -> bool:
    """convert between a float of 8 bits and another type than f32"""
    return F32 not in (x.dtype, dtype) and x.dtype is not dtype


@expansion(f8_convert, dynamic=True)
def convert_through_f32(x: Node, dtype: ElementType) -> Node:
    """convert(x: f8) -> convert(f32(x)), and likewise to f8"""
    return convert(convert(x, F32), dtype)


_COMPUTING = ELEMENTWISE_OPS - {op.name for op in (bitcast_convert, convert, select)}
IN_F32 = Retyping(lambda dtype: F32 if is_f8(dtype) else dtype, convert, convert)


@form(any_of(*(op for op in _COMPUTING if op.startswith("stablehlo.")))(), on=is_f8)
def f8_arithmetic() -> bool:
    """an elementwise op that computes with floats of 8 bits"""
    return True


@expansion(f8_arithmetic, dynamic=True)
def compute_in_f32(root: Node) -> list[Node]:
    """op(x: f8) -> f8(op(f32(x)))"""
    return IN_F32(root)


@form(CONTRACTION, on=is_f8)
def f8_contraction(root: Node) -> bool:
    """a dot or convolution of floats of 8 bits whose result is of another type than f32"""
    return root.dtype is not F32 and any(x.dtype is not root.dtype for x in root.operands)


@expansion(f8_contraction, dynamic=True)
def contract_in_result_type(root: Node) -> Node:
    """dot(a: f8, b: f8): f16 -> dot(f16(a), f16(b))"""
    return root.rebuild([cast(x, root.dtype) for x in root.operands])
