"""IREE keeps a loop's counter out of tensors, and then fails to convert it to unsigned."""

from hlo_opt import ElementType, Node, element_type, expansion, form
from hlo_opt.ops import bitcast_convert, cast, convert
from hlo_opt.patterns import DTYPE, X


@form(convert(X, DTYPE))
def unsigned_from_scalar(x: Node, dtype: ElementType) -> bool:
    """convert of a signed scalar to unsigned"""
    return not x.rank and x.dtype.is_signed and dtype.is_unsigned


@expansion(unsigned_from_scalar)
def convert_scalar_as_signed(x: Node, dtype: ElementType) -> Node:
    """convert(x, uiN) -> unsigned(convert(x, iN))"""
    return bitcast_convert(cast(x, element_type(f"i{dtype.bits}")), dtype)
