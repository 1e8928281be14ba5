"""Ops on dynamic shapes, or that take their sizes at run time."""

import math

from hlo_opt import (
    DYNAMIC,
    GatherDimensions,
    Node,
    ScatterDimensions,
    element_type,
    expansion,
    form,
    full_names,
)
from hlo_opt import ops as o
from hlo_opt.ops import Extent
from hlo_opt.patterns import ANY, DIMS, EXPONENT, FILL, INDICES, MANTISSA, SIZES, X, any_of

from ..analysis.sizes import follows_from_sizes
from ..builders import (
    I64,
    box,
    clamped,
    entries,
    padded,
    padded_extent,
    scalar,
    static_shape,
    take,
)
from .barriers import BARRIER, barrier
from .gather_forms import gather_late_batching, gather_unclamped_rows, gather_unsigned_indices
from .rows import is_one_window, start_indices, window_axes

_SCALARISED = o.ELEMENTWISE_OPS | full_names("broadcast_in_dim concatenate constant reshape slice")
DYNAMIC_GATHER = o.dynamic_gather(X, INDICES, SIZES, ANY, DIMS, ANY)


@form(DYNAMIC_GATHER)
def gather_of_dynamic_slices(root: Node, x: Node, indices: Node, sizes: Node) -> bool:
    """a dynamic_gather that is not a plain gather of static shapes"""
    if sizes.value is None or DYNAMIC in root.shape + x.shape + indices.shape:
        return True
    static = o.gather(x, indices, root.attrs["dimension_numbers"], sizes.value.tolist())
    return any(
        f(static) for f in (gather_late_batching, gather_unclamped_rows, gather_unsigned_indices)
    )


@expansion(gather_of_dynamic_slices, DYNAMIC_GATHER, dynamic=True)
def gather_static_slices(
    root: Node, x: Node, indices: Node, sizes: Node, dims: GatherDimensions
) -> Node | None:
    """dynamic_gather(x, i, sizes) -> a slice, or a gather with an index for each dynamic extent"""
    if not sizes.type.is_static or sizes.dtype.name == "index":
        return None
    numbers = ScatterDimensions(*dims)
    axes, shape = window_axes(x.rank, numbers), list[Extent]([1] * x.rank)
    for d, axis in axes.items():
        shape[d] = entries(sizes)[d] if root.shape[axis] == DYNAMIC else root.shape[axis]
    if DYNAMIC not in static_shape(shape):
        return o.gather(x, indices, dims, static_shape(shape))
    picks = o.other_dims(root.rank, dims.offset_dims)
    counts = [n for d, n in enumerate(o.extents(indices)) if d != dims.index_vector_dim]
    result = dict(zip(picks, counts, strict=True)) | {axis: shape[d] for d, axis in axes.items()}
    lasts = [n - size for n, size in zip(o.extents(x), shape, strict=True)]
    if is_one_window(indices, numbers):
        given = dict(zip(dims.start_index_map, entries(indices), strict=True))
        starts = [_clamped(given.get(d, 0), last) for d, last in enumerate(lasts)]
        return o.reshape_to(box(x, starts, shape), [result[axis] for axis in range(root.rank)])

    moving = {d: axis for d, axis in axes.items() if isinstance(shape[d], Node)}
    kept = sorted([*picks, *moving.values()])
    grid, places = [*(result[axis] for axis in kept), 1], [kept.index(axis) for axis in picks]
    columns = {
        d: o.broadcast_to(scalar(clamped(start, 0, lasts[d])), grid, places)
        for d, start in start_indices(indices, numbers).items()
    }
    for d, axis in moving.items():
        offsets = o.ramp(grid, I64, kept.index(axis))
        columns[d] = columns[d] + offsets if d in columns else offsets
    batching = [places[b - (b > dims.index_vector_dim)] for b in dims.start_indices_batching_dims]
    pointwise = GatherDimensions(
        o.other_dims(root.rank, kept),
        sorted([*dims.collapsed_slice_dims, *moving]),
        dims.operand_batching_dims,
        batching,
        list(columns),
        len(kept),
    )
    vectors = o.concatenate(list(columns.values()), len(kept))
    return o.gather(x, vectors, pointwise, [1 if n == DYNAMIC else n for n in static_shape(shape)])


def _clamped(start: Extent, last: Extent) -> Extent:
    return 0 if isinstance(start, int) and start <= 0 else clamped(scalar(start), 0, last)


@expansion(any_of("stablehlo.dynamic_pad")(X, FILL), dynamic=True)
def pad_by_gathering(root: Node, x: Node, fill: Node) -> Node | None:
    """dynamic_pad(x, v) -> take(x with one v after it, the source of each element), by dimension"""
    if not all(n.type.is_static and n.dtype.name != "index" for n in root.operands[2:]):
        return None
    rows = list(zip(*map(entries, root.operands[2:]), strict=True))
    unknown = [d for d, amounts in enumerate(rows) if any(isinstance(n, Node) for n in amounts)]
    lengths = o.extents(x)
    known = [(0, 1, 0) if d in unknown else amounts for d, amounts in enumerate(rows)]
    x = padded(x, fill, *zip(*known, strict=True)) if rows else x
    for d in unknown:
        (low, high, gap), n = rows[d], lengths[d]
        length = padded_extent(n, low, high, gap) if root.shape[d] == DYNAMIC else root.shape[d]
        place = o.ramp([length], I64, 0) - low
        is_source = o.compare(place, 0, "GE")
        if gap != 0:
            is_source, place = (
                is_source & o.compare(o.remainder(place, gap + 1), 0, "EQ"),
                place / (gap + 1),
            )
        x = take(x, o.select(is_source, o.minimum(place, n), n), d)
    return x


@form(any_of(o.pad)(X, FILL))
def dynamic_negative_pad(root: Node, x: Node) -> bool:
    """pad of a dynamic shape by a negative amount"""
    edges = root.attrs["edge_padding_low"] + root.attrs["edge_padding_high"]
    return DYNAMIC in x.shape and min(edges) < 0


@expansion(dynamic_negative_pad, dynamic=True)
def slice_after_padding(root: Node, x: Node, fill: Node) -> Node:
    """pad(x, v, negative amounts) -> a slice of pad(x, v, the other amounts)"""
    low, high, gaps = (
        root.attrs[name] for name in ("edge_padding_low", "edge_padding_high", "interior_padding")
    )
    grown = padded(x, fill, [max(n, 0) for n in low], [max(n, 0) for n in high], gaps)
    shape = list(map(padded_extent, o.extents(x), low, high, gaps))
    return box(grown, [max(-n, 0) for n in low], shape)


@form(o.bitcast_convert(X, ANY), way_out="give the sizes to precompile with --input-shape")
def dynamic_resizing_bitcast(root: Node, x: Node) -> bool:
    """bitcast_convert of a dynamic shape to elements of another width"""
    return DYNAMIC in x.shape and root.rank != x.rank


@expansion(dynamic_resizing_bitcast, dynamic=True)
def bitcast_by_shifts(root: Node, x: Node) -> Node | None:
    """bitcast_convert(x) -> the fields of x shifted apart, or together"""
    wide, narrow = (x, root) if x.rank < root.rank else (root, x)
    if narrow.dtype.bits < 8 or x.dtype.is_complex:
        return None
    word, field = (element_type(f"i{y.dtype.bits}") for y in (wide, narrow))
    shape = [*o.extents(x)[: wide.rank], narrow.shape[-1]]
    shifts = o.ramp(shape, word, wide.rank) * field.bits
    if x is wide:
        words = o.broadcast_to(o.bitcast_convert(x, word), shape, range(x.rank))
        fields = o.shift_right_arithmetic(
            o.shift_left(words, word.bits - field.bits - shifts), word.bits - field.bits
        )
        return o.bitcast_convert(o.cast(fields, field), root.dtype)
    fields = o.cast(o.bitcast_convert(x, field), word) & (1 << field.bits) - 1
    words = o.reduce_with(o.or_, o.shift_left(fields, shifts), 0, [wide.rank])
    return o.bitcast_convert(words, root.dtype)


@form(o.reduce_precision(X, EXPONENT, MANTISSA))
def dynamic_rounding(x: Node) -> bool:
    """reduce_precision of a dynamic shape"""
    return DYNAMIC in x.shape


@expansion(dynamic_rounding, dynamic=True)
def round_by_bits(x: Node, exponent: int, mantissa: int) -> Node | None:
    """reduce_precision(x) -> the bits of x rounded to even, then flushed or made infinite"""
    if x.dtype.bits < 16:
        return None
    info, rounded = x.dtype.finfo, x
    if (dropped := info.nmant - mantissa) > 0:
        bits = o.bitcast_convert(x, element_type(f"i{x.dtype.bits}"))
        bias = (o.shift_right_logical(bits, dropped) & 1) + ((1 << dropped - 1) - 1)
        rounded = o.bitcast_convert((bits + bias) & -(1 << dropped), x.dtype)
    if exponent < info.nexp:
        size, half = o.abs_(rounded), 1 << exponent - 1
        rounded = o.select(o.compare(size, 2.0 ** (2 - half), "LT"), rounded * 0, rounded)
        rounded = o.select(o.compare(size, 2.0**half, "GE"), rounded * math.inf, rounded)
    return o.select(o.compare(x, x, "EQ"), rounded, x)


@form(o.convert(X, ANY))
def dynamic_size_as_float(root: Node, x: Node) -> bool:
    """a size that is converted to f64, or back from floats, as for PyTorch's `arange`"""
    # IREE computes sizes on the host, which lacks f64, and rounds where it should truncate.
    is_back = x.dtype.is_float and root.dtype.is_integer

    def is_on_the_host(op: Node) -> bool:
        return op.op in _SCALARISED or (is_back and op.op == BARRIER and op.dtype.is_integer)

    is_forth = x.dtype.is_integer and root.dtype.name == "f64"
    return root.size == 1 and (is_forth or is_back) and follows_from_sizes(root, is_on_the_host)


@expansion(dynamic_size_as_float)
def convert_size_on_the_device(root: Node, x: Node) -> Node:
    """convert(x) -> optimization_barrier(convert(optimization_barrier(x)))"""
    converted = root.rebuild([barrier(x)])
    return barrier(converted) if root.dtype.is_integer else converted
