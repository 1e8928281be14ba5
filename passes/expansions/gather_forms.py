"""Gathers for targets that misread some layouts and types of indices, or do not clamp them."""

from hlo_opt import DYNAMIC, GatherDimensions, Node, expansion, form, full_names
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, DIMS, INDICES, SIZES, X, any_of

from ..analysis.ranges import is_within
from ..analysis.sizes import undecided_dims
from ..builders import clamped
from .barriers import barrier
from .floats import I64

_SLICES = full_names("dynamic_slice real_dynamic_slice slice")
_DROPPED = _SLICES | full_names("bitcast_convert dynamic_reshape reshape tensor.reshape")
any_gather = o.gather(X, INDICES, DIMS, SIZES, ANY)


@form(any_gather)
def gather_late_batching(dims: GatherDimensions) -> bool:
    """a gather whose indices have a batching dimension after the index vector"""
    return any(d > dims.index_vector_dim for d in dims.start_indices_batching_dims)


@expansion(gather_late_batching, dynamic=True, quantized=True)
def move_index_vector_last(root: Node, x: Node, indices: Node, dims: GatherDimensions) -> Node:
    """gather(x, i) -> gather(x, transpose(i)), with the index vector last"""
    order = [*o.other_dims(indices.rank, [dims.index_vector_dim]), dims.index_vector_dim]
    moved = dims._replace(
        start_indices_batching_dims=[order.index(d) for d in dims.start_indices_batching_dims],
        index_vector_dim=indices.rank - 1,
    )
    return root.rebuild([x, o.transpose(indices, order)], dimension_numbers=moved)


@form(any_gather)
def gather_unsigned_indices(indices: Node) -> bool:
    """a gather with unsigned indices"""
    return indices.dtype.is_unsigned


@expansion(gather_unsigned_indices, dynamic=True, quantized=True)
def sign_gather_indices(root: Node, x: Node, indices: Node) -> Node:
    """gather(x, unsigned i) -> gather(x, i as i64, saturated)"""
    return root.rebuild([x, o.cast(clamped(indices, *I64.limits), I64)], indices_are_sorted=False)


@form(any_gather, way_out="give the sizes with --input-shape")
def gather_unclamped_rows(
    x: Node, indices: Node, dims: GatherDimensions, sizes: tuple[int, ...]
) -> bool:
    """a gather of whole rows whose indices may be out of bounds"""
    if not tuple(dims.start_index_map) == tuple(dims.collapsed_slice_dims) == (0,):
        return False
    if any(n not in (size, DYNAMIC) for n, size in zip(x.shape[1:], sizes[1:], strict=True)):
        return False
    rows = x.shape[0]
    return rows == DYNAMIC or not (0 in (rows, indices.size) or is_within(indices, 0, rows - 1))


@expansion(gather_unclamped_rows, dynamic=True, quantized=True)
def clamp_gather_indices(root: Node, x: Node, indices: Node) -> Node | None:
    """gather(x, i) -> gather(x, clamp(0, i, rows - 1))"""
    rows = x.shape[0]
    return None if rows == DYNAMIC else root.rebuild([x, clamped(indices, 0, rows - 1)])


@form(any_gather)
def gather_of_dynamic_rows(root: Node, x: Node, dims: GatherDimensions) -> bool:
    """a gather along the first dimension, from or to a dynamic shape"""
    is_of_rows = tuple(dims.start_index_map) == tuple(dims.collapsed_slice_dims) == (0,)
    return is_of_rows and DYNAMIC in root.shape + x.shape and not dims.operand_batching_dims


@expansion(gather_of_dynamic_rows, dynamic=True)
def gather_along_second_dimension(
    root: Node, x: Node, indices: Node, dims: GatherDimensions, sizes: tuple[int, ...]
) -> Node:
    """gather(x, i) -> gather(x with a leading dimension of 1, i)"""
    shifted = dims._replace(collapsed_slice_dims=(0, 1), start_index_map=(1,))
    operands = [o.reshape_to(x, (1, *o.extents(x))), indices]
    return root.rebuild(operands, dimension_numbers=shifted, slice_sizes=(1, *sizes))


def _starts(root: Node) -> tuple[Node, ...]:
    return root.operands[1 + (root.op == o.dynamic_update_slice.name) :]


@form(any_of(o.dynamic_slice, o.dynamic_update_slice)())
def narrow_start_indices(root: Node) -> bool:
    """a dynamic slice or update at unsigned or narrow indices whose high bit may be set"""
    odd = [i for i in _starts(root) if i.dtype.is_unsigned or i.dtype.bits < 32]
    return not all(is_within(i, 0, (1 << i.dtype.bits - 1) - 1) for i in odd)


@expansion(narrow_start_indices, dynamic=True, quantized=True)
def widen_start_indices(root: Node) -> Node:
    """dynamic_slice(x, i) -> dynamic_slice(x, i as i64, saturated); also updates"""
    starts = [o.cast(clamped(i, *I64.limits), I64) for i in _starts(root)]
    return root.rebuild([*root.operands[: -len(starts)], *starts])


def _is_strided(x: Node) -> bool:
    """IREE merges the slices, and drops the reshapes and casts that move nothing."""
    while x.op in _DROPPED:
        if x.op in _SLICES:
            extents = zip(x.shape[::-1], x.operands[0].shape[::-1], strict=True)
            taken = next((part for part, whole in extents if whole != 1), 0)  # Of the last axis.
            is_dynamic = x.op == "stablehlo.real_dynamic_slice"
            strides = x.operands[3].value if is_dynamic else x.attrs.get("strides", ())
            if x.size != 1 and (taken == 1 or strides is None or any(n != 1 for n in strides)):
                return True
        x = x.operands[0]
    return False


@form(any_of(o.dynamic_broadcast_in_dim, o.gather, o.reverse)(X), contextual=True)
def indexed_strided_slice(root: Node, x: Node) -> bool:
    """gather, reverse or undecided broadcast of a slice whose neighbouring elements lie apart"""
    is_indexed = root.op != o.dynamic_broadcast_in_dim.name or bool(undecided_dims(root))
    return is_indexed and _is_strided(x)


@expansion(indexed_strided_slice, dynamic=True, quantized=True)
def copy_strided_slice(root: Node, x: Node) -> Node:
    """reverse(slice(x)) -> reverse(optimization_barrier(slice(x))), and likewise gather"""
    return root.rebuild([barrier(x), *root.operands[1:]])
