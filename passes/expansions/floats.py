"""What the formulas of elementwise functions share."""

from collections.abc import Callable, Sequence

from hlo_opt import ElementType, Node, element_type
from hlo_opt.ops import bitcast_convert, cast, compare, full_like, select

F32, F64, I64 = map(element_type, ("f32", "f64", "i64"))


def is_standard_float(dtype: ElementType) -> bool:
    """Whether it has infinities, NaNs and signed zeros, as the formulas assume."""
    return dtype.name in ("f16", "bf16", "f32", "f64")


def widened(formula: Callable[..., Node], *operands: Node) -> Node:
    """The formula, computed in at least single precision."""
    dtype = operands[0].dtype
    return cast(formula(*(cast(x, F64 if dtype is F64 else F32) for x in operands)), dtype)


def has_sign_bit(x: Node) -> Node:
    """Like x < 0, but true of -0.0 too."""
    return compare(bitcast_convert(x, element_type(f"i{x.dtype.bits}")), 0, "LT")


def with_sign_of(x: Node, magnitude: Node) -> Node:
    return select(has_sign_bit(x), -magnitude, magnitude)


def polynomial(x: Node, coefficients: Sequence[float]) -> Node:
    """c₀ + c₁x + c₂x² + ..., by Horner's rule."""
    total = full_like(x, coefficients[-1])
    for c in reversed(coefficients[:-1]):
        total = total * x + c
    return total
