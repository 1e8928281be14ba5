"""Ops on complex tensors that are not elementwise, on their real and imaginary parts."""

from collections.abc import Iterable
from operator import attrgetter

from hlo_opt import Node, Type, expansion, form, region, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, X, any_of

from .extensions import CONTRACTION

_COMPLEX = attrgetter("is_complex")


@form(o.bitcast_convert(X, ANY))
def complex_bitcast(x: Node) -> bool:
    """bitcast_convert of complex numbers"""
    return x.dtype.is_complex


@expansion(complex_bitcast)
def bitcast_complex_parts(root: Node, x: Node) -> Node:
    """bitcast_convert(z) -> complex(bitcast_convert([real(z), imag(z)]))"""
    if x.type is root.type:
        return x
    pairs = o.concatenate([o.reshape(part(x), [*x.shape, 1]) for part in (o.real, o.imag)], x.rank)
    pairs = o.bitcast_convert(pairs, root.dtype.real)
    starts, strides = [0] * root.rank, [1] * pairs.rank
    halves = (o.slice_(pairs, [*starts, i], [*root.shape, i + 1], strides) for i in range(2))
    return o.complex_(*(o.reshape(part, root.shape) for part in halves))


@form(any_of(o.pad)())
def complex_pad(root: Node) -> bool:
    """pad of complex numbers"""
    return root.dtype.is_complex


@expansion(complex_pad, dynamic=True)
def pad_complex_parts(root: Node) -> Node:
    """pad(z, c) -> complex(pad(real(z), real(c)), pad(imag(z), imag(c)))"""
    type = root.type.with_dtype(root.dtype.real)
    return o.complex_(*(root.rebuild(map(part, root.operands), type) for part in (o.real, o.imag)))


@form(any_of("stablehlo.constant")(), on=_COMPLEX)
def complex_constant(root: Node) -> bool:
    """a complex constant that repeats a number, or is in double precision"""
    is_splat = root.size > 1 and splat_value(root) is not None
    return root.dtype.is_complex and (is_splat or root.dtype.bits == 128)


@expansion(complex_constant)
def join_constant_parts(root: Node) -> Node | None:
    """constant(z) -> complex(constant(real(z)), constant(imag(z)))"""
    return constant_of_parts(root)


def constant_of_parts(root: Node) -> Node | None:
    if (values := root.value) is None:
        return None
    return o.complex_(*(o.constant(part, root.dtype.real) for part in (values.real, values.imag)))


def parts(values: Iterable[Node]) -> list[Node]:
    return [y for x in values for y in ((o.real(x), o.imag(x)) if x.dtype.is_complex else (x,))]


def joined(reals: Iterable[Node], models: Iterable[Node]) -> list[Node]:
    left = iter(reals)
    return [
        o.complex_(next(left), next(left)) if x.dtype.is_complex else next(left) for x in models
    ]


def types_of_parts(values: Iterable[Node]) -> list[Type]:
    types = (
        [x.type.with_dtype(x.dtype.real)] * 2 if x.dtype.is_complex else [x.type] for x in values
    )
    return [type for each in types for type in each]


@form(any_of(o.reduce, o.reduce_window)(), on=_COMPLEX)
def complex_reduction(root: Node) -> bool:
    """reduce or reduce_window of complex numbers"""
    return any(x.dtype.is_complex for x in root.operands)


@expansion(complex_reduction, dynamic=True)
def reduce_complex_parts(root: Node) -> list[Node]:
    """reduce(z, f) -> complex(reduce([real(z), imag(z)], f on the parts))"""
    [body] = root.regions
    on_parts = region(
        types_of_parts(body.arguments), lambda *xs: parts(body(*joined(xs, body.arguments)))
    )
    new = root.rebuild(parts(root.operands), types_of_parts(root.results), [on_parts])
    return joined(new.results, root.results)


@form(CONTRACTION)
def complex_contraction(root: Node) -> bool:
    """a dot or convolution of complex numbers"""
    return root.dtype.is_complex


@expansion(complex_contraction, dynamic=True)
def contract_complex_parts(root: Node) -> Node:
    """dot(a + bi, c + di) -> dot(a, c) - dot(b, d) + (dot(a, d) + dot(b, c))i"""
    a, b, c, d = parts(o.cast(x, root.dtype) for x in root.operands)

    def product(x: Node, y: Node) -> Node:
        return root.rebuild([x, y], root.type.with_dtype(root.dtype.real))

    return o.complex_(product(a, c) - product(b, d), product(a, d) + product(b, c))
