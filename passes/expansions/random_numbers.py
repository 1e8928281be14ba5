"""`rng` of any type, from one in f32. How the numbers are made is the implementation's choice."""

from hlo_opt import Node, element_type, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from .floats import F32, F64

RNG = any_of("stablehlo.rng")()


@form(RNG)
def narrow_rng(root: Node) -> bool:
    """rng of a type with fewer than 32 bits"""
    return root.dtype.bits < 32


@form(RNG)
def wide_rng(root: Node) -> bool:
    """rng of f64, or of integers with 32 bits or more"""
    return root.dtype.bits >= 32 and root.dtype is not F32


@expansion(narrow_rng, dynamic=True)
def narrow_rng_from_f32(root: Node) -> Node:
    """rng(a, b) -> rng(0.0, 1.0), scaled and shifted"""
    return _from_f32(root)


@expansion(wide_rng, dynamic=True)
def wide_rng_from_f32(root: Node) -> Node:
    """rng(a, b) -> rng(0.0, 1.0), scaled and shifted"""
    return _from_f32(root)


def _from_f32(root: Node) -> Node:
    (a, b, shape), dtype = root.operands, root.dtype
    unit = root.rebuild([o.constant(0, F32), o.constant(1, F32), shape], root.type.with_dtype(F32))
    if dtype.is_bool:
        return o.broadcast_to(a, o.extents(unit))  # The only interval is [false, true).
    if dtype.is_integer:
        span = o.bitcast_convert(b - a, element_type(f"ui{dtype.bits}"))
        offset = o.minimum(o.cast(unit * o.cast(span, F32), span.dtype), span - 1)
        return a + o.bitcast_convert(offset, dtype)
    unit, first, second = (o.cast(x, F64 if dtype is F64 else F32) for x in (unit, a, b))
    if "NORMAL" in str(root.attrs["rng_distribution"]):
        return o.cast(first + second * unit, dtype)
    # It may round up to b. IREE would skip the rounding of a `convert` before a comparison.
    value = o.reduce_precision(first + (second - first) * unit, dtype.finfo.nexp, dtype.finfo.nmant)
    return o.cast(o.select(o.compare(value, second, "LT"), value, first), dtype)
