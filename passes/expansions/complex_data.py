"""Complex numbers that are only stored or moved, as their real and imaginary parts."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import (
    bitcast_convert,
    complex_,
    concatenate,
    constant,
    imag,
    pad,
    real,
    reshape,
    slice_,
)
from hlo_opt.patterns import ANY, X, any_of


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


@form(any_of("stablehlo.constant")())
def complex_constant_in_f64(root: Node) -> bool:
    """a constant of complex numbers in double precision"""
    return root.dtype.is_complex and root.dtype.bits == 128


@expansion(complex_constant_in_f64)
def join_constant_parts(root: Node) -> Node | None:
    """constant(z) -> complex(constant(real(z)), constant(imag(z)))"""
    if (values := root.value) is None:
        return None
    return complex_(*(constant(part, root.dtype.real) for part in (values.real, values.imag)))
