"""Ops that some targets take only on other element types, to which the bits are cast."""

from hlo_opt import ElementType, Node, element_type, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import DIMS, DTYPE, X, any_of

from .retyping import Retyping


def _signed(dtype: ElementType) -> ElementType:
    return element_type(f"i{dtype.bits}") if dtype.is_unsigned else dtype


AS_SIGNED = Retyping(_signed, o.bitcast_convert, o.bitcast_convert)


@form(o.reverse(X, DIMS))
def unsigned_reverse(x: Node) -> bool:
    """reverse of unsigned integers"""
    return x.dtype.is_unsigned


@expansion(unsigned_reverse, dynamic=True)
def reverse_as_signed(root: Node) -> list[Node]:
    """reverse(x) -> unsigned(reverse(signed(x)))"""
    return AS_SIGNED(root)


@form(any_of(o.reduce_window)())
def unsigned_reduce_window(root: Node) -> bool:
    """reduce_window of unsigned integers"""
    return any(result.dtype.is_unsigned for result in root.results)


@expansion(unsigned_reduce_window, dynamic=True)
def reduce_window_as_signed(root: Node) -> list[Node] | None:
    """reduce_window(x, f) -> unsigned(reduce_window(signed(x), signed ∘ f ∘ unsigned))"""
    [body] = root.regions
    if [x.dtype for x in root.operands] != [a.dtype for a in body.arguments]:
        return None  # A promotion extends the sign, so it must be made explicit first.
    return AS_SIGNED(root)


@form(any_of(o.convolution)())
def unsigned_convolution(root: Node) -> bool:
    """convolution of unsigned integers"""
    return root.dtype.is_unsigned and all(x.dtype is root.dtype for x in root.operands)


@expansion(unsigned_convolution, dynamic=True)
def convolve_as_signed(root: Node) -> list[Node]:
    """convolution(x, k) -> unsigned(convolution(signed(x), signed(k)))"""
    return AS_SIGNED(root)


@form(o.convert(X, DTYPE))
def unsigned_from_scalar(x: Node, dtype: ElementType) -> bool:
    """convert of a signed scalar to unsigned"""
    # IREE keeps a loop's counter out of tensors, and then fails to convert it.
    return not x.rank and x.dtype.is_signed and dtype.is_unsigned


@expansion(unsigned_from_scalar)
def convert_scalar_as_signed(x: Node, dtype: ElementType) -> Node:
    """convert(x, uiN) -> unsigned(convert(x, iN))"""
    return o.bitcast_convert(o.cast(x, _signed(dtype)), dtype)


@form(any_of(o.get_dimension_size, "shape.dim", "shape.shape_of", "tensor.dim")(X))
def unsigned_dimension_size(x: Node) -> bool:
    """get_dimension_size of unsigned integers"""
    return x.dtype.is_unsigned


@expansion(unsigned_dimension_size, dynamic=True, opaque=True)
def measure_as_signed(root: Node) -> list[Node]:
    """get_dimension_size(x) -> get_dimension_size(signed(x))"""
    return AS_SIGNED(root)
