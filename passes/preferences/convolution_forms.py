"""A convolution in one layout, as a dot, as elementwise ops, or as plainer convolutions."""

from collections.abc import Sequence
from functools import reduce
from math import prod

import numpy as np

from hlo_opt import ConvDimensions, DotDimensions, Node, element_type, preference
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..analysis.views import inverse
from .dot_forms import CACHE, TILE
from .operands import is_real, joined, padded, permuted, shaped, sliced

FEW_TAPS = 9
MOST_TAPS = 128
"""A larger window would take too many ops."""
MOST_COPIED = 1 << 26
"""The most elements that the windows of one convolution may take when spelt out."""


class Convolution:
    """A convolution of `input[batch, *spatial, features]` by `kernel[*spatial, in, out]`."""

    def __init__(self, root: Node) -> None:
        self.root, (self.x, self.w) = root, root.operands
        dims: ConvDimensions = root.attrs["dimension_numbers"]
        self.orders = (
            [dims.input_batch, *dims.input_spatial, dims.input_feature],
            [*dims.kernel_spatial, dims.kernel_input_feature, dims.kernel_output_feature],
            [dims.output_batch, *dims.output_spatial, dims.output_feature],
        )
        self.is_channels_last = all(order == sorted(order) for order in self.orders)
        self.shape = [root.shape[d] for d in self.orders[2]]
        self.windows = list(o.windows_of(root).values())
        self.taps = prod(w.size for w in self.windows)
        self.groups: int = root.attrs["feature_group_count"]
        self.depth = self.w.shape[dims.kernel_input_feature]
        self.is_depthwise = self.depth == 1 and self.groups > 1
        self.has_holes = any(w.base_dilation > 1 for w in self.windows)
        self.has_patches = all(
            w.size == 1 or (w.size == w.stride and w.window_dilation == 1) for w in self.windows
        )
        """Whether no two windows overlap, so that a view of the input holds them all."""
        self.is_plain = (
            is_real(root)
            and root.attrs["batch_group_count"] == 1
            and not any(root.attrs["window_reversal"] or ())
            and all(min(w.low, w.high) >= 0 for w in self.windows)
        )

    def input(self) -> Node:
        return permuted(self.x, self.orders[0])

    def padded_input(self) -> Node:
        return padded(self.input(), [(0, 0), *((w.low, w.high) for w in self.windows), (0, 0)])

    def kernel(self) -> Node:
        return permuted(self.w, self.orders[1])

    def convolve(self, x: Node, w: Node, shape: Sequence[int], **attrs: object) -> Node:
        """The op itself, on operands and with a result that are channels-last."""
        n = len(self.windows)
        image = 0, n + 1, range(1, n + 1)
        dims = ConvDimensions(*image, n, n + 1, range(n), *image)
        return self.root.rebuild(
            [x, w], self.root.type.with_shape(shape), None, dimension_numbers=dims, **attrs
        )

    def result(self, y: Node) -> Node:
        return permuted(shaped(y, self.shape), inverse(self.orders[2]))


def convolution_terms(root: Node) -> dict[str, float]:
    c = Convolution(root)
    positions, products = root.size // max(c.shape[-1], 1), root.size * c.taps * c.depth
    if c.is_depthwise:
        is_strided = any(w.stride > 1 for w in c.windows)
        return {
            "calls": 1,
            "depthwise_products": products,
            "strided_depthwise_products": products * is_strided,
            "depthwise_products_in_short_rows": products
            * (c.taps <= FEW_TAPS and c.shape[-2] in (3, 5, 7)),
            "wide_depthwise_products": products * (c.taps > FEW_TAPS),
            "depthwise_results": root.size,
        }
    kinds = {
        "transposed": c.has_holes,
        "grouped": c.groups > 1,
        "pointwise": c.taps == 1,
        "patch": c.has_patches,
        "line": len(c.windows) == 1,
        "shallow": c.depth < TILE,
        "ragged": c.shape[-2] % 4,
        "window": True,
    }
    kind = next(kind for kind, holds in kinds.items() if holds)
    spelt_out = positions * c.taps * c.depth * c.groups
    return {
        "calls": 1,
        "products": products // prod(w.base_dilation for w in c.windows),
        f"{kind}_products": products,
        "products_from_memory": products * min(c.w.size / CACHE, 4),
        "weights": c.w.size,
        "gathered": spelt_out * (c.has_patches and c.x.size > positions * c.depth * c.groups),
        "copied": spelt_out * (not c.has_patches),
        "copied_runs": spelt_out / max(c.depth, 1) * (not c.has_patches),
        "results": root.size,
    }


any_convolution = any_of(o.convolution)()


@preference(any_convolution, stage="layout")
def channels_last(root: Node) -> Node | None:
    """convolution(x, w) -> transpose(convolution(x[N, H, W, C], w[H, W, I, O]))"""
    if (c := Convolution(root)).is_channels_last:
        return None
    return c.result(c.convolve(c.input(), c.kernel(), c.shape))


def shifts(x: Node, dimension: int, window: o.Window, count: int) -> list[Node]:
    """For each tap of a window, the elements of a padded input that it meets."""
    starts = range(0, window.size * window.window_dilation, window.window_dilation)
    return [sliced(x, dimension, start, count, window.stride) for start in starts]


def _patches(c: Convolution, x: Node) -> Node:
    for d, (window, count) in enumerate(zip(c.windows, c.shape[1:], strict=False), 1):
        x = sliced(x, d, 0, count * window.size, window.stride // window.size)
    split = [n for w, count in zip(c.windows, c.shape[1:], strict=False) for n in (count, w.size)]
    x = shaped(x, [c.shape[0], *split, c.groups, c.depth])
    last = len(split) + 1
    return permuted(x, [last, 0, *range(1, last, 2), *range(2, last, 2), last + 1])


def _overlapping_windows(c: Convolution, x: Node) -> Node:
    if c.groups > 1:
        x = shaped(x, [*x.shape[:-1], c.groups, c.depth])
        x = permuted(x, [x.rank - 2, *range(x.rank - 2), x.rank - 1])
    parts = [x]
    for d in range(-2, -2 - len(c.windows), -1):
        taps = [shifts(part, x.rank + d, c.windows[d + 1], c.shape[d]) for part in parts]
        parts = [part for row in zip(*taps, strict=True) for part in row]
        if c.taps > FEW_TAPS:  # A 7 by 7 window then takes 14 slices, and not 49.
            parts = [joined(parts, x.rank - 1)]
    return joined(parts, x.rank - 1)


@preference(any_convolution, stage="algorithm", terms=convolution_terms)
def convolution_as_dot(root: Node) -> Node | None:
    """convolution(x, w) -> dot(the windows of x as rows, w), which is im2col"""
    c = Convolution(root)
    if not c.is_plain or c.has_holes or c.is_depthwise:
        return None
    rows, depth = prod(c.shape[:-1]), c.taps * c.depth
    if not c.has_patches and (
        sum(w.size for w in c.windows) > MOST_TAPS or rows * depth * c.groups > MOST_COPIED
    ):
        return None
    x = (_patches if c.has_patches else _overlapping_windows)(c, c.padded_input())
    precision = root.attrs["precision_config"]
    if c.groups == 1:
        x, w = shaped(x, [rows, depth]), shaped(c.kernel(), [depth, c.shape[-1]])
        return c.result(o.dot_general(x, w, root.dtype, DotDimensions([], [], [1], [0]), precision))
    x = shaped(x, [c.groups, rows, depth])
    w = permuted(shaped(c.kernel(), [depth, c.groups, c.shape[-1] // c.groups]), [1, 0, 2])
    y = o.dot_general(x, w, root.dtype, DotDimensions([0], [0], [2], [1]), precision)
    return c.result(permuted(y, [1, 0, 2]))


@preference(any_convolution, stage="algorithm", terms=convolution_terms)
def depthwise_as_multiplies(root: Node) -> Node | None:
    """depthwise convolution(x, w) -> the sum over the window of shifted x * w[tap]"""
    c = Convolution(root)
    if not c.is_plain or c.has_holes or not c.is_depthwise or c.taps > MOST_TAPS:
        return None
    total = element_type("f32") if root.dtype.is_float and root.dtype.bits < 32 else root.dtype
    if not total.holds(c.x.dtype):
        return None
    x, features = o.cast(c.padded_input(), total), c.shape[-1]
    if features > c.groups:
        x = o.broadcast_in_dim(x, [*x.shape, features // c.groups], range(x.rank))
        x = shaped(x, [*x.shape[:-2], features])
    parts = [x]
    for d, window in enumerate(c.windows, 1):
        parts = [shift for part in parts for shift in shifts(part, d, window, c.shape[d])]
    w = shaped(o.cast(c.kernel(), total), [c.taps, features])
    products = (
        part * o.broadcast_in_dim(shaped(sliced(w, 0, tap, 1), [features]), c.shape, [x.rank - 1])
        for tap, part in enumerate(parts)
    )
    return c.result(o.cast(reduce(o.add, products), root.dtype))


@preference(any_convolution, stage="algorithm", terms=convolution_terms)
def transposed_convolution_by_phase(root: Node) -> Node | None:
    """convolution(dilated x, W) -> interleaved convolutions of x by parts of W, for a finite W"""
    c = Convolution(root)
    if not c.is_plain or not c.has_holes or prod(w.base_dilation for w in c.windows) > MOST_TAPS:
        return None
    if any(w.stride > 1 or w.window_dilation > 1 or w.size < w.base_dilation for w in c.windows):
        return None
    # The holes are no longer multiplied, and zero times an infinite weight would be a NaN.
    if root.dtype.is_float and (c.w.value is None or not np.isfinite(c.w.value).all()):
        return None
    x = c.input()
    counts = [-(-n // w.base_dilation) for n, w in zip(c.shape[1:], c.windows, strict=False)]

    def interleaved(kernel: Node, edges: list[tuple[int, int]]) -> Node:
        """The result along the dimensions for which `edges` has no padding yet."""
        if (d := len(edges)) == len(c.windows):
            shape, part = [c.shape[0], *counts, c.shape[-1]], padded(x, [(0, 0), *edges, (0, 0)])
            return c.convolve(part, kernel, shape, padding=None, lhs_dilation=None)
        window, step, phases = c.windows[d], c.windows[d].base_dilation, []
        for phase in range(step):
            taps = range((window.low - phase) % step, window.size, step)
            low = (window.low - phase - taps.start) // step
            edge = low, counts[d] + len(taps) - 1 - x.shape[d + 1] - low
            y = interleaved(sliced(kernel, d, taps.start, len(taps), step), [*edges, edge])
            phases.append(shaped(y, [*y.shape[: d + 2], 1, *y.shape[d + 2 :]]))
        y = joined(phases, d + 2)
        y = shaped(y, [*y.shape[: d + 1], counts[d] * step, *y.shape[d + 3 :]])
        return sliced(y, d + 1, 0, c.shape[d + 1])

    return c.result(interleaved(c.kernel(), []))
