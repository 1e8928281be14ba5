"""Dots, convolutions and scalar operands in the one arrangement that a target's hardware has."""

from collections.abc import Sequence
from math import prod

from hlo_opt import ConvDimensions, DotDimensions, Node, Target, expansion
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, DIMS, LHS, RHS, any_of

from ..analysis.views import inverse
from ..builders import permuted
from ..preferences.operands import joined, shaped, sliced

MAX_PRODUCTS = 1024
"""The largest batch that is spelt out as plain matrix products."""


@expansion(o.dot_general(LHS, RHS, ANY, DIMS, ANY), limits=["dots", "op_types"], late=True)
def inner_product_as_sum(
    root: Node, lhs: Node, rhs: Node, dims: DotDimensions, *, target: Target
) -> Node | None:
    """dot(a, b) -> sum(a * b), where each element is used once, as in a norm"""
    left, right = (
        [*dims.lhs_batching, *dims.lhs_contracting],
        [*dims.rhs_batching, *dims.rhs_contracting],
    )
    if (len(left), len(right)) != (lhs.rank, rhs.rank) or root.dtype.bits < 32:
        return None
    if not (root.dtype.holds(lhs.dtype) and root.dtype.holds(rhs.dtype)):
        return None
    if not (target.ops[o.multiply.name] and target.ops[o.reduce.name]):
        return None
    products = o.cast(permuted(lhs, left), root.dtype) * o.cast(permuted(rhs, right), root.dtype)
    return o.reduce_with(o.add, products, 0, range(root.rank, lhs.rank))


@expansion(any_of(o.dot, o.dot_general)(LHS, RHS), limits=["dots", "max_rank"], late=True)
def dot_as_matrix_product(root: Node, lhs: Node, rhs: Node, *, target: Target) -> Node | None:
    """dot(a, b) -> reshape(a[B, M, K] · b[B, K, N]), or one plain product for each of the batch"""
    if 0 in (lhs.size, rhs.size):
        return o.full_like(root, 0)
    dims = root.attrs.get("dot_dimension_numbers") or DotDimensions((), (), (lhs.rank - 1,), (0,))
    left_batch, right_batch, left_sum, right_sum = dims
    a = _grouped(lhs, left_batch, o.other_dims(lhs.rank, left_batch, left_sum), left_sum)
    b = _grouped(rhs, right_batch, right_sum, o.other_dims(rhs.rank, right_batch, right_sum))
    limits, count = target.limits, a.shape[0]

    def product(x: Node, y: Node) -> Node:
        batch = range(n := x.rank - 2)
        attrs = {**root.attrs, "dot_dimension_numbers": DotDimensions(batch, batch, [n + 1], [n])}
        return o.dot_general(x, y, root.dtype, **attrs)

    def matrix(x: Node, index: int) -> Node:
        _, rows, columns = x.shape
        return sliced(shaped(x, [count * rows, columns]), 0, index * rows, rows)

    if count > 1 and limits.dots != "plain" and limits.max_rank not in (1, 2):
        return shaped(product(a, b), root.shape)
    if count > MAX_PRODUCTS or limits.max_rank == 1:
        return None
    return shaped(
        joined([product(matrix(a, i), matrix(b, i)) for i in range(count)], 0), root.shape
    )


def _grouped(x: Node, *groups: Sequence[int]) -> Node:
    """With one dimension for each group of its own."""
    shape = [prod(x.shape[d] for d in group) for group in groups]
    order = [d for group in groups for d in group]
    moved = [d for d in order if x.shape[d] != 1]
    return shaped(x if moved == sorted(moved) else o.transpose(x, order), shape)


@expansion(
    any_of(o.convolution, o.dynamic_conv)(), limits=["convolution_layout"], late=True, dynamic=True
)
def convolve_in_layout(root: Node, *, target: Target) -> Node:
    """convolution(x, w) -> transpose(convolution(transpose(x), transpose(w)))"""
    wanted = target.limits.convolution_dimensions(root.rank)
    x, w, result = (
        [old[place] for place in inverse(new)]
        for old, new in zip(_roles(root.attrs["dimension_numbers"]), _roles(wanted), strict=True)
    )
    operands = [*map(permuted, root.operands, (x, w)), *root.operands[2:]]
    type = root.type.with_shape(root.shape[d] for d in result)
    return permuted(root.rebuild(operands, type, dimension_numbers=wanted), inverse(result))


def _roles(dims: ConvDimensions) -> list[list[int]]:
    """The dimensions of the input, the kernel and the result, each in the order of their roles."""
    return [
        [dims.input_batch, dims.input_feature, *dims.input_spatial],
        [dims.kernel_input_feature, dims.kernel_output_feature, *dims.kernel_spatial],
        [dims.output_batch, dims.output_feature, *dims.output_spatial],
    ]


@expansion(any_of(o.select, o.clamp)(), limits=["explicit_broadcasts"], late=True, dynamic=True)
def broadcast_scalar_operands(root: Node) -> Node:
    """select(p, x, y) -> select(broadcast(p), x, y) for a scalar p, and likewise clamp's bounds"""
    shape = o.extents(root.operands[1])
    return root.rebuild(x if x.rank else o.broadcast_to(x, shape) for x in root.operands)
