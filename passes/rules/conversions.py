"""Conversions that change nothing, and the parts of complex numbers."""

from hlo_opt import Node, rule
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, MIDDLE, X, Y, any_of

from ..analysis.ranges import range_of


@rule(any_of(o.convert, o.bitcast_convert, o.real)(X), dynamic=True)
def drop_identity_conversion(root: Node, x: Node) -> Node | None:
    """convert(x), bitcast(x), real(x) -> x, where the type stays the same"""
    return x if x.type is root.type else None


@rule(o.convert(MIDDLE(o.convert(X, ANY)), ANY), dynamic=True)
def merge_conversions(root: Node, middle: Node, x: Node) -> Node | None:
    """convert(convert(x)) -> convert(x), where the first loses nothing that the second keeps"""
    source, between, target = x.dtype, middle.dtype, root.dtype
    if source.is_integer and between.is_integer:
        is_safe = range_of(x).fits(between) or (target.is_integer and target.bits <= between.bits)
    elif source.is_integer and target.is_integer:  # Out of range, a float saturates or worse.
        is_safe = between.holds(source) and target.holds(source)
    else:
        is_safe = between.holds(source)
    return o.cast(x, target) if is_safe else None


@rule(o.bitcast_convert(o.bitcast_convert(X, ANY), ANY), dynamic=True)
def merge_bitcasts(root: Node, x: Node) -> Node | None:
    """bitcast(bitcast(x)) -> bitcast(x), between types of one width"""
    return root.rebuild([x]) if x.shape == root.shape and x.dtype.bits == root.dtype.bits else None


@rule(o.real(o.complex_(X, ANY)), dynamic=True)
def real_of_complex(x: Node) -> Node:
    """real(complex(x, y)) -> x"""
    return x


@rule(o.imag(o.complex_(ANY, Y)), dynamic=True)
def imag_of_complex(y: Node) -> Node:
    """imag(complex(x, y)) -> y"""
    return y


@rule(o.complex_(o.real(X), o.imag(X)), dynamic=True)
def complex_of_parts(x: Node) -> Node | None:
    """complex(real(z), imag(z)) -> z"""
    return x if x.dtype.is_complex else None


@rule(o.imag(X))
def imag_of_real(root: Node, x: Node) -> Node | None:
    """imag(x) -> 0, for a real x, converted to complex or not"""
    source = x.operands[0] if x.op == o.convert.name else x
    is_real = not x.dtype.is_complex or not (source.dtype.is_complex or source.type.is_opaque)
    return o.full_like(root, 0) if is_real else None


@rule(o.real(o.convert(X, ANY)), dynamic=True)
def real_of_converted(root: Node, x: Node) -> Node | None:
    """real(convert(x)) -> convert(x), for a real x"""
    return None if x.dtype.is_complex else o.cast(x, root.dtype)
