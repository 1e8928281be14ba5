"""Elementwise ops. Where two operands must have one shape, a number or a scalar is broadcast."""

from collections.abc import Sequence
from typing import Annotated, Any, Protocol

from hlo_opt.ir.bindings import hlo
from hlo_opt.ir.traits import ELEMENTWISE_OPS, UNARY_OPS
from hlo_opt.ir.types import Type, element_type
from hlo_opt.ops.dynamic import broadcast_to, extents, full_like
from hlo_opt.rewrite.codecs import Int32, Raw, enum
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.opdef import DType, OpDef, Operand, op

__all__ = [
    "ELEMENTWISE_OPS", "UNARY_OPS", "abs_", "add", "and_", "atan2", "bitcast_convert", "cast",
    "cbrt", "ceil", "clamp", "compare", "complex_", "convert", "cosine", "count_leading_zeros",
    "divide", "exponential", "exponential_minus_one", "floor", "imag", "is_finite", "log",
    "log_plus_one", "logistic", "maximum", "minimum", "multiply", "negate", "not_", "or_", "popcnt",
    "power", "real", "reduce_precision", "remainder", "round_nearest_afz", "round_nearest_even",
    "rsqrt", "select", "shift_left", "shift_right_arithmetic", "shift_right_logical", "sign",
    "sine", "sqrt", "subtract", "tan", "tanh", "uniform_quantize", "xor",
]  # fmt: skip

_BOOL = element_type("i1")


def _aligned(a: Any, b: Any, *rest: Any) -> Sequence[Any]:
    if not isinstance(a, Node):
        a = full_like(b, a)
    elif not isinstance(b, Node):
        b = full_like(a, b)
    elif a.rank != b.rank and 0 in (a.rank, b.rank):
        a, b = (a, broadcast_to(b, extents(a))) if a.rank else (broadcast_to(a, extents(b)), b)
    return a, b, *rest


def _unary(name: str) -> OpDef[[Node]]:
    @op(name)
    def unary(operand: Node) -> Type:
        return operand.type

    return unary


class _Approximate(Protocol):
    def __call__(self, operand: Node, result_accuracy: Any = None) -> Node: ...


def _approximate(name: str) -> _Approximate:
    @op(name)
    def approximate(operand: Node, result_accuracy: Raw = None) -> Type:
        return operand.type

    return approximate


def _real_valued(name: str) -> OpDef[[Node]]:
    @op(name)
    def real_valued(operand: Node) -> Type:
        return operand.type.with_dtype(operand.dtype.real)

    return real_valued


def _binary(name: str, commutative: bool = False) -> OpDef[[Operand, Operand]]:
    @op(name, commutative, _aligned)
    def binary(lhs: Operand, rhs: Operand) -> Type:
        return lhs.type  # type: ignore[no-any-return]

    return binary


abs_ = _real_valued("abs")
real = _real_valued("real")
imag = _real_valued("imag")

ceil = _unary("ceil")
count_leading_zeros = _unary("count_leading_zeros")
floor = _unary("floor")
negate = _unary("negate")
not_ = _unary("not")
popcnt = _unary("popcnt")
round_nearest_afz = _unary("round_nearest_afz")
round_nearest_even = _unary("round_nearest_even")
sign = _unary("sign")

cbrt = _approximate("cbrt")
cosine = _approximate("cosine")
exponential = _approximate("exponential")
exponential_minus_one = _approximate("exponential_minus_one")
log = _approximate("log")
log_plus_one = _approximate("log_plus_one")
logistic = _approximate("logistic")
rsqrt = _approximate("rsqrt")
sine = _approximate("sine")
sqrt = _approximate("sqrt")
tan = _approximate("tan")
tanh = _approximate("tanh")

add = _binary("add", commutative=True)
and_ = _binary("and", commutative=True)
maximum = _binary("maximum", commutative=True)
minimum = _binary("minimum", commutative=True)
multiply = _binary("multiply", commutative=True)
or_ = _binary("or", commutative=True)
xor = _binary("xor", commutative=True)
atan2 = _binary("atan2")
divide = _binary("divide")
power = _binary("power")
remainder = _binary("remainder")
shift_left = _binary("shift_left")
shift_right_arithmetic = _binary("shift_right_arithmetic")
shift_right_logical = _binary("shift_right_logical")
subtract = _binary("subtract")


@op("convert")
def convert(operand: Node, dtype: DType) -> Type:
    return operand.type.with_dtype(dtype)


@op("uniform_quantize")
def uniform_quantize(operand: Node, dtype: DType) -> Type:
    return operand.type.with_dtype(dtype)


@op("bitcast_convert")
def bitcast_convert(operand: Node, dtype: DType) -> Type:
    shape, parts = operand.shape, operand.dtype.bits // dtype.bits
    shape = shape if parts == 1 else (*shape, parts) if parts else shape[:-1]
    return operand.type.with_shape(shape).with_dtype(dtype)


@op("is_finite")
def is_finite(operand: Node) -> Type:
    return operand.type.with_dtype(_BOOL)


@op("reduce_precision")
def reduce_precision(operand: Node, exponent_bits: Int32, mantissa_bits: Int32) -> Type:
    return operand.type


@op("complex", prepare=_aligned)
def complex_(lhs: Operand, rhs: Operand) -> Type:
    return lhs.type.with_dtype(element_type(f"complex<{lhs.dtype}>"))  # type: ignore[no-any-return]


@op("compare", prepare=_aligned)
def compare(
    lhs: Operand,
    rhs: Operand,
    comparison_direction: Annotated[str, enum(hlo.ComparisonDirectionAttr)],
    compare_type: Annotated[str | None, enum(hlo.ComparisonTypeAttr)] = None,
) -> Type:
    return lhs.type.with_dtype(_BOOL)  # type: ignore[no-any-return]


def _choices(pred: Node, on_true: Any, on_false: Any) -> Sequence[Any]:
    choices = _aligned(on_true, on_false)
    if pred.rank > choices[0].rank:
        choices = [broadcast_to(choice, extents(pred)) for choice in choices]
    return pred, *choices


@op("select", prepare=_choices)
def select(pred: Node, on_true: Operand, on_false: Operand) -> Type:
    return on_true.type  # type: ignore[no-any-return]


@op("clamp")
def clamp(min: Node, operand: Node, max: Node) -> Type:
    return operand.type


def cast(x: Node, dtype: DType) -> Node:
    """`x` converted to `dtype`; `x` itself if it has that type."""
    if x.dtype is dtype:
        return x
    return uniform_quantize(x, dtype) if dtype.is_quantized else convert(x, dtype)
