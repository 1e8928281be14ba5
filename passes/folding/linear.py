"""Dots, convolutions, Fourier transforms and batch norms."""

from itertools import zip_longest
from math import prod

import numpy as np

from hlo_opt import Array, DotDimensions, ElementType, Node, element_type
from hlo_opt.ops import Window, other_dims, windows_of

from .arithmetic import add, divide, multiply
from .arrays import along, compact
from .conversions import convert
from .evaluator import Evaluator, kernel, require, require_view
from .reductions import by_halves, fits_in_order, in_order, promoted, slide
from .rounding import narrow, widen


def _sum(evaluator: Evaluator, terms: Array, count: int, dtype: ElementType) -> Array:
    """Adds up the last `count` dimensions."""

    def plus(a: Array, b: Array) -> Array:
        evaluator.spend(compact(b).size)
        return np.broadcast_to(add(compact(a), compact(b), dtype), b.shape)

    zero = np.zeros((), dtype.numpy)
    if dtype.real.is_float and fits_in_order(evaluator, terms, count):
        require(dtype.bits >= 8 and dtype.finfo.nmant)
        return in_order(evaluator, np.add, terms, zero, count)
    return by_halves(plus, terms, zero, count)


def _contract(evaluator: Evaluator, node: Node, lhs: Array, rhs: Array, count: int) -> Array:
    """Multiplies two arrays that broadcast together, and adds up the last `count` dimensions."""
    require_view([*map(max, zip_longest(lhs.shape[::-1], rhs.shape[::-1], fillvalue=1))])
    shape, dtype = np.broadcast_shapes(lhs.shape, rhs.shape), node.dtype
    lhs, rhs = compact(lhs), compact(rhs)
    evaluator.spend(prod(np.broadcast_shapes(lhs.shape, rhs.shape)))
    return _sum(evaluator, np.broadcast_to(multiply(lhs, rhs, dtype), shape), count, dtype)


def _factors(evaluator: Evaluator, node: Node, *values: Array) -> list[Array]:
    """The operands in the result's type. Where a narrower one rounds is not specified."""
    sources, dtype = [operand.dtype for operand in node.operands], node.dtype
    require(node.attrs.get("algorithm") is None)
    require(all(dtype.holds(source) or dtype.is_integer & source.is_integer for source in sources))
    return [promoted(evaluator, x, s, dtype) for x, s in zip(values, sources, strict=True)]


@kernel("dot_general", "dot")
def _dot(evaluator: Evaluator, node: Node, lhs: Array, rhs: Array) -> Array:
    dims = node.attrs.get("dot_dimension_numbers") or DotDimensions((), (), [lhs.ndim - 1], [0])
    left = other_dims(lhs.ndim, dims.lhs_batching, dims.lhs_contracting)
    right = other_dims(rhs.ndim, dims.rhs_batching, dims.rhs_contracting)
    lhs, rhs = _factors(evaluator, node, lhs, rhs)
    lhs = lhs.transpose([*dims.lhs_batching, *left, *dims.lhs_contracting])
    rhs = rhs.transpose([*dims.rhs_batching, *right, *dims.rhs_contracting])
    batch, middle = len(dims.lhs_batching), node.rank - len(right)
    lhs = np.expand_dims(lhs, tuple(range(middle, node.rank)))
    rhs = np.expand_dims(rhs, tuple(range(batch, middle)))
    return _contract(evaluator, node, lhs, rhs, len(dims.lhs_contracting))


@kernel("convolution")
def _convolution(evaluator: Evaluator, node: Node, lhs: Array, rhs: Array) -> Array:
    attrs, dims, rank = node.attrs, node.attrs["dimension_numbers"], node.rank
    lhs, rhs = _factors(evaluator, node, lhs, rhs)
    lhs = lhs.transpose(dims.input_batch, *dims.input_spatial, dims.input_feature)
    rhs = rhs.transpose(dims.kernel_output_feature, *dims.kernel_spatial, dims.kernel_input_feature)
    require(lhs.size and rhs.size)
    batch, features = (Window(n, n, 1, 1, 0, 0) for n in (1, rhs.shape[-1]))
    slides = [batch, *windows_of(node).values(), features]
    # Batch, position, feature group; then a unit dimension, place in the window, feature.
    view = slide(evaluator, lhs, np.zeros((), lhs.dtype), slides)
    reversal = attrs["window_reversal"] or ()
    view = np.flip(view, tuple(rank + 1 + d for d, is_on in enumerate(reversal) if is_on))
    if (groups := attrs["batch_group_count"]) > 1:
        view = np.moveaxis(view.reshape(groups, -1, *view.shape[1:]), 0, rank - 1).squeeze(rank)
    kernels = rhs.reshape(view.shape[rank - 1], -1, *rhs.shape[1:])
    result = _contract(evaluator, node, view, kernels, rank - 1)
    if result.size == 1:
        return result.reshape(())
    evaluator.spend(node.size)
    positions = view.shape[: rank - 1]
    result = np.broadcast_to(result, positions + kernels.shape[:2]).reshape(*positions, -1)
    return result.transpose(
        np.argsort([dims.output_batch, *dims.output_spatial, dims.output_feature])
    )


@kernel("fft")
def _fft(evaluator: Evaluator, node: Node, x: Array) -> Array:
    lengths, kind = node.attrs["fft_length"], node.attrs["fft_type"]
    # Only for real transforms does the verifier hold the lengths to the shape.
    require(kind.endswith("RFFT") or x.shape[-len(lengths) :] == lengths)
    evaluator.spend(x.size * prod(lengths).bit_length())
    wide = widen(x, node.operands[0].dtype)
    require(x.size and np.isfinite(wide).all())
    transform = getattr(np.fft, f"{kind.lower()}n")
    return narrow(transform(wide, lengths, range(-len(lengths), 0)), node.dtype)


@kernel("batch_norm_inference")
def _batch_norm(evaluator: Evaluator, node: Node, x: Array, *features: Array) -> Array:
    dtype, dimension = node.dtype, node.attrs["feature_index"]
    evaluator.spend(4 * x.size)
    scale, offset, mean, variance = (along(vector, dimension, x.ndim) for vector in features)
    epsilon = convert(np.array(node.attrs["epsilon"], np.float32), element_type("f32"), dtype)
    deviation = narrow(np.sqrt(widen(add(variance, epsilon, dtype), dtype)), dtype)
    centred = narrow(widen(x, dtype) - widen(mean, dtype), dtype)
    return add(multiply(scale, divide(centred, deviation, dtype), dtype), offset, dtype)
