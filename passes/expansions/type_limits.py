"""Ops in the element types that a target has for them, where no value changes."""

from collections.abc import Sequence

import numpy as np

from hlo_opt import (
    ElementType,
    Node,
    Target,
    element_type,
    expansion,
    full_names,
    splat_value,
)
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from .retyping import Retyping

_INTEGERS = "i8", "ui8", "i16", "ui16", "i32", "ui32", "i64"
_CARRIERS = [element_type(name) for name in (*_INTEGERS, "bf16", "f16", "f32", "f64")]
_CONSTANT = "stablehlo.constant"
PRODUCTS = full_names("convolution dot dot_general")
_MOVING = full_names("""broadcast broadcast_in_dim concatenate constant dynamic_slice
    dynamic_update_slice gather pad reshape reverse select slice transpose""")
_WITH_REGIONS = full_names("case if reduce reduce_window scatter select_and_scatter sort while")
ON_BITS = full_names("""bitcast_convert count_leading_zeros popcnt reduce_precision
    shift_left shift_right_arithmetic shift_right_logical chlo.mulhi chlo.next_after""")
_CASTS = full_names("convert uniform_dequantize uniform_quantize")
BY_VALUE = (o.ELEMENTWISE_OPS - ON_BITS - _CASTS) | _MOVING | _WITH_REGIONS | {o.iota.name}
"""The ops that mean the same in every type that holds their values."""


def _constant_in(x: Node, dtype: ElementType) -> Node | None:
    """A constant with the same values in another type, if it has them."""
    if x.op != _CONSTANT or x.value is None:
        return None
    values = x.value if (splat := splat_value(x)) is None else np.asarray(splat)
    with np.errstate(all="ignore"):
        converted = values.astype(dtype.numpy)
        is_exact = converted.astype(values.dtype).tobytes() == values.tobytes()
    is_exact &= bool(((converted < 0) == (values < 0)).all())
    return o.constant(converted, dtype, x.shape) if is_exact else None


def waits_for_rank(root: Node, target: Target) -> bool:
    """The rank goes first, or each convert would need reshapes, and each reshape converts."""
    return any(refusal.kind == "max_rank" for refusal in target.refusals(root))


def _is_like(a: ElementType, b: ElementType) -> bool:
    return b.is_float if a.is_float else b.is_integer and (a.is_integer or a.is_bool)


def _carrier(target: Target, op: str, dtype: ElementType, *sides: str) -> ElementType | None:
    """The narrowest type that holds `dtype`, of those that the target has for an op."""
    wider = (each for each in _CARRIERS if _is_like(dtype, each) and each.holds(dtype))
    return next((each for each in (dtype, *wider) if _has(target, op, each, *sides)), None)


def _has(target: Target, op: str, dtype: ElementType, *sides: str) -> bool:
    is_there = target.element_types[dtype.name] and dtype.name not in target.limits.narrow
    return is_there and all(target.limits.takes_type(op, side, dtype) for side in sides)


@expansion(any_of(*sorted(BY_VALUE))(), limits=["op_types"], late=True, dynamic=True)
def compute_in_wider_type(root: Node, *, target: Target) -> Sequence[Node] | None:
    """f(x: bf16) -> bf16(f(f32(x))), and likewise for other floats and for integers"""
    if waits_for_rank(root, target):
        return None
    carriers: dict[ElementType, ElementType] = {}
    for dtype in {x.dtype for x in root.operands + root.results}:
        sides = [s for s in ("operands", "results") if dtype in [x.dtype for x in getattr(root, s)]]
        if (carrier := _carrier(target, root.op, dtype, *sides)) is None:
            return None
        if carrier is not dtype:
            carriers[dtype] = carrier
    if not carriers or not all(_widens_exactly(root, *pair) for pair in carriers.items()):
        return None
    if root.op == _CONSTANT:
        wide = _constant_in(root, carriers[root.dtype])
        return [o.convert(wide, root.dtype)] if wide else None
    if root.op == o.compare.name:  # Its compare_type follows from the new type.
        lhs, rhs = (o.cast(x, carriers[x.dtype]) for x in root.operands)
        return [o.compare(lhs, rhs, root.attrs["comparison_direction"])]
    return Retyping(lambda dtype: carriers.get(dtype, dtype), o.convert, o.convert)(root)


def _widens_exactly(root: Node, dtype: ElementType, carrier: ElementType) -> bool:
    if dtype.is_bool:  # Elsewhere a boolean is a condition, or has an arithmetic of its own.
        return root.op in (_MOVING - {o.select.name}) | full_names("and maximum minimum or xor")
    if root.op == "stablehlo.fma" or root.attrs.get("compare_type") == "TOTALORDER":
        return False
    # Rounding twice is rounding once, if the first keeps more than twice the digits.
    rounds = dtype.is_float and root.op in o.ELEMENTWISE_OPS
    return not rounds or bool(carrier.finfo.nmant >= 2 * dtype.finfo.nmant + 3)


@expansion(any_of(*sorted(PRODUCTS))(), limits=["op_types"], late=True, dynamic=True)
def multiply_in_other_types(root: Node, *, target: Target) -> Node | None:
    """dot(a, b) -> convert(dot(a, b) in types that hold them), also if a and b were narrower"""
    result = _carrier(target, root.op, root.dtype, "results")
    if result is None or root.attrs.get("algorithm") or root.dtype.is_bool:
        return None
    if not all(root.dtype.holds(x.dtype) and _is_like(x.dtype, result) for x in root.operands):
        return None
    for dtype in (root.operands[0].dtype, *_CARRIERS):
        if (
            _is_like(dtype, result)
            and result.holds(dtype)
            and _has(target, root.op, dtype, "operands")
        ):
            operands = [y for x in root.operands if (y := _exactly_in(x, dtype))]
            new = root.rebuild(operands, root.type.with_dtype(result)) if operands[1:] else None
            # The expansion of a form might put the types back.
            if new and not any(refusal.form for refusal in target.refusals(new)):
                return o.cast(new, root.dtype)
    return None


def _exactly_in(x: Node, dtype: ElementType) -> Node | None:
    """`x` in another type, if that is known to hold its values."""
    if dtype.holds(x.dtype):
        return o.cast(x, dtype)
    if x.op == o.convert.name and x.dtype.holds(x.operands[0].dtype):
        return _exactly_in(x.operands[0], dtype)
    if x.op in (o.reshape.name, o.transpose.name, o.slice_.name, o.broadcast_in_dim.name):
        source = _exactly_in(x.operands[0], dtype)
        return source and x.rebuild([source], x.type.with_dtype(dtype))
    return _constant_in(x, dtype)
