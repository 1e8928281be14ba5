"""Fourier transforms, one dimension at a time, and as products with a matrix."""

import math
from collections.abc import Sequence

from hlo_opt import DYNAMIC, DotDimensions, ElementType, Node, expansion, form
from hlo_opt import ops as o
from hlo_opt.patterns import KIND, LENGTHS, X

from ..builders import I32

FFT = o.fft(X, KIND, LENGTHS)
MAX_MATRIX = 4096
"""The longest transform that becomes a matrix, whose size at run time is the square of this."""


@form(FFT)
def fft_of_several_dimensions(lengths: Sequence[int]) -> bool:
    """fft over more than one dimension"""
    return len(lengths) > 1


@expansion(fft_of_several_dimensions, dynamic=True)
def fft_by_dimension(x: Node, kind: str, lengths: Sequence[int]) -> Node | None:
    """fft(x, [m, n]) -> fft(fft(x, [n]) along the dimension before, [m])"""
    return _by_dimension(x, kind, lengths) if _fits(x, kind, lengths) else None


def _fits(x: Node, kind: str, lengths: Sequence[int]) -> bool:
    """Whether the lengths match the shape. The verifier checks that only for real transforms."""
    pairs = zip(x.shape[-len(lengths) :], lengths, strict=True)
    return kind.endswith("RFFT") or all(extent in (n, DYNAMIC) for extent, n in pairs)


def _by_dimension(x: Node, kind: str, lengths: Sequence[int]) -> Node:
    is_inverse = kind.startswith("I")
    if not is_inverse:
        x = o.fft(x, kind, lengths[-1:])
    for d, length in enumerate(lengths[:-1], x.rank - len(lengths)):
        swap = [{d: x.rank - 1, x.rank - 1: d}.get(i, i) for i in range(x.rank)]
        x = o.transpose(
            o.fft(o.transpose(x, swap), "IFFT" if is_inverse else "FFT", [length]), swap
        )
    return o.fft(x, kind, lengths[-1:]) if is_inverse else x


@form(FFT, way_out=f"precompile expands lengths up to {MAX_MATRIX}; pad a longer one")
def fft_of_any_length(lengths: Sequence[int]) -> bool:
    """fft of a length other than 2, 4, 8 and so on"""
    return any(n < 2 or n.bit_count() != 1 for n in lengths)


@form(FFT, way_out=f"precompile expands lengths up to {MAX_MATRIX}; use f32 for a longer one")
def fft_in_f64(x: Node) -> bool:
    """fft in double precision"""
    return x.dtype.real.bits == 64


@form(FFT, way_out=f"precompile expands lengths up to {MAX_MATRIX}; give --input-shape")
def fft_of_dynamic_shape(x: Node) -> bool:
    """fft of a tensor of dynamic shape"""
    return DYNAMIC in x.shape


@expansion(fft_of_any_length, fft_of_dynamic_shape, FFT, dynamic=True)
def fft_of_any_length_as_dot(root: Node, x: Node, kind: str, lengths: Sequence[int]) -> Node | None:
    """fft(x, [n]) -> x · exp(-2πi jk / n)"""
    return _as_dot(root, x, kind, lengths)


@expansion(fft_in_f64, dynamic=True)
def fft_in_f64_as_dot(root: Node, x: Node, kind: str, lengths: Sequence[int]) -> Node | None:
    """fft(x, [n]) -> x · exp(-2πi jk / n)"""
    return _as_dot(root, x, kind, lengths)


def _as_dot(root: Node, x: Node, kind: str, lengths: Sequence[int]) -> Node | None:
    if not _fits(x, kind, lengths):
        return None
    if len(lengths) > 1:
        return _by_dimension(x, kind, lengths)
    n, dtype = lengths[0], x.dtype.real
    if n > MAX_MATRIX or DYNAMIC in (x.shape[-1], root.shape[-1]):
        return None
    if n == 0:
        return o.full([*o.extents(x)[:-1], 0], 0, root.dtype)
    j, k = (o.iota([x.shape[-1], root.shape[-1]], I32, d) for d in range(2))
    cos, sin = _roots_of_unity(j * k if kind.startswith("I") else -(j * k), n, dtype)
    if kind == "IRFFT":  # Each entry stands for its mirror image too, unless it is its own.
        copies = o.select(o.compare(o.remainder(j + j, n), 0, "EQ"), o.constant(1, dtype), 2)
        cos, sin = cos * copies, sin * copies

    def times(part: Node, matrix: Node) -> Node:
        dims = DotDimensions([], [], [x.rank - 1], [0])
        total = o.dot_general(part, matrix, dtype, dims, ["HIGHEST"] * 2)
        return total / n if kind.startswith("I") else total

    if kind == "RFFT":
        return o.complex_(times(x, cos), times(x, sin))
    a, b = o.real(x), o.imag(x)
    real_part = times(a, cos) - times(b, sin)
    return real_part if kind == "IRFFT" else o.complex_(real_part, times(a, sin) + times(b, cos))


def _roots_of_unity(powers: Node, n: int, dtype: ElementType) -> tuple[Node, Node]:
    """The parts of exp(2πi powers / n). Whole turns are removed first, in exact integers."""
    within_half_a_turn = o.remainder(o.remainder(powers, n) + (n + n // 2), n) - n // 2
    angle = o.cast(within_half_a_turn, dtype) * (math.tau / n)
    return o.cosine(angle), o.sine(angle)
