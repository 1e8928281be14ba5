"""What normalisations and reductions share: x, its dimensions, its statistics and the result."""

from collections.abc import Sequence
from typing import Any

from hlo_opt import DYNAMIC, CustomCall, ElementType, Node, element_type
from hlo_opt.ops import cast

from ..analysis.statistics import Dims
from .settings import Expected, Settings, integer, integers


class Formula:
    """A call that computes one tensor from `x`, its first operand. Its methods check the call."""

    def __init__(self, call: CustomCall, more_operands: bool = False) -> None:
        self.fail, self.settings = call.fail, Settings(call)
        if not call.operands or (len(call.operands) > 1 and not more_operands):
            expected = "at least 1" if more_operands else "1"
            self.fail(f"has {len(call.operands)} operands, but expected {expected}")
        if len(call.types) != 1:
            self.fail(f"has {len(call.types)} results, but expected 1")
        self.x, *self.others = call.operands
        self.type = call.types[0]
        for type in (*(operand.type for operand in call.operands), self.type):
            if type.is_opaque or type.dtype.is_quantized:
                self.fail(f"expected ranked tensors without bounds or quantisation, not {type}")

    def real_x(self) -> Node:
        """x in the working type, for a formula that is defined only on real numbers."""
        if self.x.dtype.is_complex:
            self.fail(f"x has element type {self.x.dtype}, but expected a real type")
        return self.inexact_x()

    def inexact_x(self) -> Node:
        """x in the working type: 64-bit floats if x or the result has them, and else 32-bit."""
        result = self.type.dtype
        if not result.real.is_float:
            self.fail(f"the result has element type {result}, but expected a floating-point type")
        parts = [dtype.real.name for dtype in (self.x.dtype, result)]
        name = "f64" if "f64" in parts else "f32"
        return cast(self.x, element_type(f"complex<{name}>" if self.x.dtype.is_complex else name))

    def last_dimension(self) -> Dims:
        if not self.x.rank:
            self.fail("x has rank 0, but expected a dimension to normalise")
        return [self.x.rank - 1]

    def axis(self, value: Any) -> Dims:
        """Reads a setting that names one dimension of x."""
        return self.dimensions(integer(value))

    def dimensions(self, value: Any) -> Dims:
        """Reads a setting that lists dimensions of x. An empty list means all."""
        rank, listed = self.x.rank, integers(value)
        if not all(-rank <= d < rank for d in listed):
            allowed = f"{-rank} to {rank - 1}" if rank else "none"
            raise Expected(f"{allowed}, as x has rank {rank}")
        dims = sorted({d % rank for d in listed})
        if len(dims) < len(listed):
            raise Expected("each dimension at most once")
        return dims or list(range(rank))

    def result(self, value: Node) -> Node:
        """`value` as the call's result."""
        if not fits(self.type.shape, value.shape):
            self.fail(
                f"the result has shape {show(self.type.shape)}, but expected {show(value.shape)}"
            )
        if _kind(self.type.dtype) < _kind(value.dtype):
            self.fail(
                f"the result has element type {self.type.dtype}, but expected one for "
                f"{value.dtype} values"
            )
        self.settings.warn_of_unread()
        return cast(value, self.type.dtype)


def _kind(dtype: ElementType) -> int:
    return [dtype.is_bool, dtype.is_integer, dtype.is_float, dtype.is_complex].index(True)


def fits(a: Sequence[int], b: Sequence[int]) -> bool:
    """Whether two shapes may be equal at run time."""
    return len(a) == len(b) and all(m == n or DYNAMIC in (m, n) for m, n in zip(a, b, strict=True))


def show(shape: Sequence[int]) -> str:
    return f"[{', '.join('?' if n == DYNAMIC else str(n) for n in shape)}]"
