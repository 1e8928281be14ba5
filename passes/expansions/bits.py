"""Ops that some targets take only on other element types, to which the bits are cast."""

from collections.abc import Sequence

from hlo_opt import ElementType, Node, element_type, expansion, form, region
from hlo_opt.ops import (
    bitcast_convert,
    cast,
    complex_,
    concatenate,
    convert,
    imag,
    pad,
    real,
    reduce_window,
    reshape,
    reverse,
    slice_,
)
from hlo_opt.patterns import ANY, DIMS, DTYPE, X, any_of


def _signed(x: Node) -> Node:
    return bitcast_convert(x, element_type(f"i{x.dtype.bits}")) if x.dtype.is_unsigned else x


def _like(values: Sequence[Node], models: Sequence[Node]) -> list[Node]:
    """Each value with its bits read as the element type of its model."""
    pairs = zip(values, models, strict=True)
    return [x if x.dtype is model.dtype else bitcast_convert(x, model.dtype) for x, model in pairs]


@form(reverse(X, DIMS))
def unsigned_reverse(x: Node) -> bool:
    """reverse of unsigned integers"""
    return x.dtype.is_unsigned


@expansion(unsigned_reverse, dynamic=True)
def reverse_as_signed(x: Node, dims: Sequence[int]) -> Node:
    """reverse(x) -> unsigned(reverse(signed(x)))"""
    return bitcast_convert(reverse(_signed(x), dims), x.dtype)


@form(any_of(reduce_window)())
def unsigned_reduce_window(root: Node) -> bool:
    """reduce_window of unsigned integers"""
    return any(result.dtype.is_unsigned for result in root.results)


@expansion(unsigned_reduce_window, dynamic=True)
def reduce_window_as_signed(root: Node) -> list[Node] | None:
    """reduce_window(x, f) -> unsigned(reduce_window(signed(x), signed ∘ f ∘ unsigned))"""
    [body] = root.regions
    if [x.dtype for x in root.operands] != [a.dtype for a in body.arguments]:
        return None  # A promotion extends the sign, so it must be made explicit first.
    operands = [_signed(x) for x in root.operands]
    signed_body = region(
        [x.type.with_shape(()) for x in operands],
        lambda *arguments: [_signed(r) for r in body(*_like(arguments, body.arguments))],
    )
    types = [r.type.with_dtype(x.dtype) for r, x in zip(root.results, operands, strict=False)]
    return _like(root.rebuild(operands, types, [signed_body]).results, root.results)


@form(bitcast_convert(X, ANY))
def complex_bitcast(x: Node) -> bool:
    """bitcast_convert of complex numbers"""
    return x.dtype.is_complex


@expansion(complex_bitcast)
def bitcast_complex_parts(root: Node, x: Node) -> Node:
    """bitcast_convert(z) -> complex(bitcast_convert([real(z), imag(z)]))"""
    if x.type is root.type:
        return x
    pairs = concatenate([reshape(part(x), [*x.shape, 1]) for part in (real, imag)], x.rank)
    pairs = bitcast_convert(pairs, root.dtype.real)
    starts, strides = [0] * root.rank, [1] * pairs.rank
    parts = (slice_(pairs, [*starts, i], [*root.shape, i + 1], strides) for i in range(2))
    return complex_(*(reshape(part, root.shape) for part in parts))


@form(any_of(pad)())
def complex_pad(root: Node) -> bool:
    """pad of complex numbers"""
    return root.dtype.is_complex


@expansion(complex_pad, dynamic=True)
def pad_complex_parts(root: Node) -> Node:
    """pad(z, c) -> complex(pad(real(z), real(c)), pad(imag(z), imag(c)))"""
    type = root.type.with_dtype(root.dtype.real)
    return complex_(*(root.rebuild(map(part, root.operands), type) for part in (real, imag)))


@form(convert(X, DTYPE))
def unsigned_from_scalar(x: Node, dtype: ElementType) -> bool:
    """convert of a signed scalar to unsigned"""
    # IREE keeps a loop's counter out of tensors, and then fails to convert it.
    return not x.rank and x.dtype.is_signed and dtype.is_unsigned


@expansion(unsigned_from_scalar)
def convert_scalar_as_signed(x: Node, dtype: ElementType) -> Node:
    """convert(x, uiN) -> unsigned(convert(x, iN))"""
    return bitcast_convert(cast(x, element_type(f"i{dtype.bits}")), dtype)
