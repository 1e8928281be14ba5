"""Sliding windows without `reduce_window` or `convolution`, for any shape."""

from collections.abc import Sequence
from itertools import compress

from hlo_opt import DYNAMIC, DotDimensions, Node, Region, expansion, form
from hlo_opt import ops as o
from hlo_opt.ops import Extent, Window, extent_product
from hlo_opt.patterns import KERNEL, X, any_of

from ..analysis.monoids import combining_op, is_identity
from ..analysis.regions import on_tensors
from ..analysis.views import inverse
from ..builders import (
    I64,
    entries,
    greatest,
    loop,
    padded,
    part,
    permuted,
    positions,
    quotient,
    scalar,
    take,
)

REDUCE_WINDOW = any_of(o.reduce_window)()
_STILL = Window(1, 1, 1, 1, 0, 0)
_POOLING = {op.name for op in (o.add, o.maximum, o.minimum)}


@form(REDUCE_WINDOW)
def dynamic_window(root: Node) -> bool:
    """a reduce_window of dynamic shape, other than an unpadded pooling with channels last"""
    if DYNAMIC not in root.operands[0].shape:
        return False
    slides = list(o.windows_of(root).values())
    inner = slides[1:-1]
    is_pooling = slides[0] == slides[-1] == _STILL and len(inner) == 2 and root.dtype.name == "f32"
    is_plain = all((w.base_dilation, w.low, w.high) == (1, 0, 0) for w in inner)
    return not (is_pooling and is_plain and combining_op(root.regions[0]) in _POOLING)


@expansion(dynamic_window, REDUCE_WINDOW, dynamic=True, late=True)
def reduce_window_by_doubling(root: Node) -> Sequence[Node] | None:
    """reduce_window(x, f) -> f of shifted slices, from windows of 1, 2, 4 and so on"""
    count, slides = len(root.results), list(o.windows_of(root).values())
    return reduce_windows(root.operands[:count], root.operands[count:], root.regions[0], slides)


def reduce_windows(
    inputs: Sequence[Node], inits: Sequence[Node], body: Region, slides: Sequence[Window]
) -> Sequence[Node] | None:
    """Any number in the `slides` may be an extent. None if `body` is not elementwise."""
    dtypes = [result.dtype for result in body.results]
    xs, inits = list(map(o.cast, inputs, dtypes)), list(map(o.cast, inits, dtypes))
    if on_tensors(body, xs + xs) is None:
        return None
    xs = [_with_edges(x, init, slides) for x, init in zip(xs, inits, strict=True)]
    for axis, w in enumerate(slides):
        is_known = not any(isinstance(n, Node) for n in (w.size, w.stride, w.window_dilation))
        xs = (_slide if is_known else _slide_in_a_loop)(xs, body, axis, w)
    if len(xs) == 1 and is_identity(inits[0], body):
        return xs
    return on_tensors(body, [*(o.broadcast_to(init, o.extents(xs[0])) for init in inits), *xs])


def _with_edges(x: Node, fill: Node, slides: Sequence[Window]) -> Node:
    low, high = [w.low for w in slides], [w.high for w in slides]
    return padded(x, fill, low, high, [w.base_dilation - 1 for w in slides])


def _combined(body: Region, a: Sequence[Node], b: Sequence[Node]) -> list[Node]:
    return on_tensors(body, [*a, *b]) or []


def _slide(xs: list[Node], body: Region, axis: int, w: Window) -> list[Node]:
    """A window is put together from those whose sizes are the bits of its own."""
    n, offset, total = o.extents(xs[0])[axis], 0, list[Node]()
    count = positions(n, w.size, w.stride, w.window_dilation)
    if count == 0 or (w.size, w.stride) == (1, 1):
        return [part(x, axis, 0, 0) for x in xs] if count == 0 else xs
    for bit in range(w.size.bit_length()):
        reach = w.window_dilation << bit
        if w.size >> bit & 1:
            pieces = [part(x, axis, offset, count, w.stride) for x in xs]
            total, offset = _combined(body, total, pieces) if total else pieces, offset + reach
        if w.size >> bit > 1:
            n = greatest(n - reach, 0)
            near, far = ([part(x, axis, start, n) for x in xs] for start in (0, reach))
            xs = _combined(body, near, far)
    return total


def _slide_in_a_loop(xs: list[Node], body: Region, axis: int, w: Window) -> list[Node]:
    """As `_slide`, from the first element of each window. What is read past the end is not used."""
    n, count = o.extents(xs[0])[axis], len(xs)
    firsts = o.ramp([positions(n, w.size, w.stride, w.window_dilation)], I64, 0) * w.stride

    def step(left: Node, reach: Node, offset: Node, *state: Node) -> list[Node]:
        spans, total = state[:count], state[count:]
        is_set = o.compare(o.remainder(left, 2), 1, "EQ")
        grown = _combined(body, total, [take(x, firsts + offset, axis) for x in spans])
        total = tuple(o.select(is_set, new, old) for new, old in zip(grown, total, strict=True))
        doubled = _combined(
            body, spans, [take(x, o.ramp([n], I64, 0) + reach, axis) for x in spans]
        )
        return [left / 2, reach * 2, o.select(is_set, offset + reach, offset), *doubled, *total]

    counters = map(scalar, (w.size - 1, w.window_dilation, w.window_dilation))
    state = [*counters, *xs, *(take(x, firsts, axis) for x in xs)]
    return list(loop(lambda left, *_: o.compare(left, 0, "GT"), step, *state)[-count:])


@expansion(any_of(o.dynamic_conv)(X, KERNEL), dynamic=True)
def pad_before_convolution(root: Node, x: Node, kernel: Node) -> Node | None:
    """dynamic_conv(x, k, padding) -> convolution(dynamic_pad(x, padding), k)"""
    attrs, padding = dict(root.attrs), root.operands[2]
    if not padding.type.is_static:
        return None
    spatial, edges = attrs["dimension_numbers"].input_spatial, entries(padding)
    if all(isinstance(n, int) for n in edges):
        pairs = list(zip(edges[::2], edges[1::2], strict=True))
        return o.convolution(x, kernel, root.dtype, **attrs, padding=pairs)  # type: ignore[arg-type]
    dilations = attrs.pop("lhs_dilation") or [1] * len(spatial)
    rows = zip(spatial, dilations, edges[::2], edges[1::2], strict=True)
    slides = {d: Window(1, 1, dilation, 1, low, high) for d, dilation, low, high in rows}  # type: ignore[arg-type]
    x = _with_edges(x, o.constant(0, x.dtype), [slides.get(d, _STILL) for d in range(x.rank)])
    return o.convolution(x, kernel, root.dtype, **attrs)


@form(any_of(o.convolution)(X, KERNEL))
def dynamic_convolution(root: Node, x: Node, kernel: Node) -> bool:
    """a convolution with a dynamic extent other than a plain batch"""
    dims, attrs = root.attrs["dimension_numbers"], root.attrs
    others = [n for d, n in enumerate(x.shape) if d != dims.input_batch]
    others += [n for d, n in enumerate(root.shape) if d != dims.output_batch]
    is_plain = attrs["feature_group_count"] == attrs["batch_group_count"] == 1
    is_plain &= all(min(w.low, w.high) >= 0 for w in o.windows_of(root).values())
    return DYNAMIC in (*others, *kernel.shape) or (DYNAMIC in x.shape and not is_plain)


@expansion(dynamic_convolution, dynamic=True, late=True)
def convolve_gathered_windows(root: Node, x: Node, kernel: Node) -> Node:
    """convolution(x, k) -> a product, for each group, of the gathered windows of x with k"""
    attrs, slides = root.attrs, list(o.windows_of(root).values())
    dims, spatial = attrs["dimension_numbers"], range(len(slides))
    if flipped := list(compress(dims.kernel_spatial, attrs["window_reversal"] or ())):
        kernel = o.reverse(kernel, flipped)
    kernel = permuted(
        kernel, [*dims.kernel_spatial, dims.kernel_input_feature, dims.kernel_output_feature]
    )
    x = permuted(x, [dims.input_batch, *dims.input_spatial, dims.input_feature])
    x = _with_edges(x, o.constant(0, x.dtype), [_STILL, *slides, _STILL])
    (batch, *lengths, _), (*sizes, inputs, outputs) = o.extents(x), o.extents(kernel)
    counts: list[Extent] = []
    for d, w in enumerate(slides):
        counts.append(positions(lengths[d], sizes[d], w.stride, w.window_dilation))
        starts, steps = (o.ramp([counts[d], sizes[d]], I64, axis) for axis in (0, 1))
        x = take(x, starts * w.stride + steps * w.window_dilation, 1 + 2 * d)

    of_batch, of_features = attrs["batch_group_count"], attrs["feature_group_count"]
    groups, batch = of_batch * of_features, quotient(batch, of_batch)
    depth, width = extent_product([*sizes, inputs]), quotient(outputs, groups)
    x = o.reshape_to(x, [of_batch, batch, *o.extents(x)[1:-1], of_features, inputs])
    order = [
        0,
        x.rank - 2,
        1,
        *(2 + 2 * d for d in spatial),
        *(3 + 2 * d for d in spatial),
        x.rank - 1,
    ]
    x = o.reshape_to(permuted(x, order), [groups, extent_product([batch, *counts]), depth])
    kernel = permuted(o.reshape_to(kernel, [depth, groups, width]), [1, 0, 2])
    numbers = DotDimensions([0], [0], [2], [1])
    y = o.dot_general(x, kernel, root.dtype, numbers, attrs["precision_config"])
    y = o.reshape_to(permuted(y, [1, 0, 2]), [batch, *counts, outputs])
    return permuted(y, inverse([dims.output_batch, *dims.output_spatial, dims.output_feature]))
