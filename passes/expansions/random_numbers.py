"""`rng` of any type, from one in f32. How the numbers are made is the implementation's choice."""

from hlo_opt import Node, element_type, expansion, form
from hlo_opt.ops import (
    bitcast_convert,
    broadcast_to,
    cast,
    compare,
    constant,
    extents,
    minimum,
    reduce_precision,
    select,
)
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
    unit = root.rebuild([constant(0, F32), constant(1, F32), shape], root.type.with_dtype(F32))
    if dtype.is_bool:
        return broadcast_to(a, extents(unit))  # The only interval is [false, true).
    if dtype.is_integer:
        span = bitcast_convert(b - a, element_type(f"ui{dtype.bits}"))
        offset = minimum(cast(unit * cast(span, F32), span.dtype), span - 1)
        return a + bitcast_convert(offset, dtype)
    unit, first, second = (cast(x, F64 if dtype is F64 else F32) for x in (unit, a, b))
    if "NORMAL" in str(root.attrs["rng_distribution"]):
        return cast(first + second * unit, dtype)
    # It may round up to b. IREE would skip the rounding of a `convert` before a comparison.
    value = reduce_precision(first + (second - first) * unit, dtype.finfo.nexp, dtype.finfo.nmant)
    return cast(select(compare(value, second, "LT"), value, first), dtype)
