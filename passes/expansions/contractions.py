"""Dots, einsums and convolutions, as plainer ones."""

from collections.abc import Sequence
from typing import Any

from hlo_opt import (
    DYNAMIC,
    DotAlgorithm,
    DotDimensions,
    Node,
    Target,
    element_type,
    expansion,
    form,
)
from hlo_opt import ops as o
from hlo_opt.ops import Extent
from hlo_opt.patterns import ALGORITHM, ANY, DIMS, LHS, PRECISION, RHS, any_of

from ..builders import permuted


@form(o.dot_general(LHS, RHS, ANY, DIMS, ANY, ALGORITHM), bounded=True)
def dot_algorithm(algorithm: Any) -> bool:
    """dot_general with an algorithm"""
    return algorithm is not None


@expansion(
    dot_algorithm,
    dynamic=True,
    warns="a dot's algorithm is dropped: its roundings and its accumulation type are spelt out, "
    "but the compiler chooses how to multiply",
)
def spell_out_dot_algorithm(
    root: Node, lhs: Node, rhs: Node, dims: DotDimensions, algorithm: DotAlgorithm
) -> Node:
    """dot(a, b, algorithm) -> convert(dot(round(a), round(b)) in the accumulation type)"""
    total = root.dtype if root.dtype.is_complex else element_type(algorithm.accumulation_type)
    # Several products of narrow components imitate one of the unrounded operands.
    if algorithm.num_primitive_operations == 1 and not total.is_complex:
        lhs = _round(lhs, algorithm.lhs_precision_type)
        rhs = _round(rhs, algorithm.rhs_precision_type)
    if lhs.dtype is not rhs.dtype or not total.holds(lhs.dtype):
        lhs, rhs = o.cast(lhs, total), o.cast(rhs, total)
    return o.cast(o.dot_general(lhs, rhs, total, dims, ["HIGHEST"] * 2), root.dtype)


def _round(x: Node, precision: str) -> Node:
    if precision == "tf32":  # No tensor has this type.
        return o.reduce_precision(o.cast(x, element_type("f32")), 8, 10)
    return o.cast(x, element_type(precision))


@expansion(o.dot(LHS, RHS, ANY, PRECISION), dynamic=True, quantized=True)
def expand_dot(root: Node, lhs: Node, rhs: Node, precision: Sequence[str] | None) -> Node:
    """dot(a, b) -> dot_general(a, b) over a's last dimension and b's first"""
    return o.dot_general(
        lhs, rhs, root.dtype, DotDimensions([], [], [lhs.rank - 1], [0]), precision
    )


@expansion(any_of("stablehlo.einsum", "stablehlo.unary_einsum")(), dynamic=True)
def expand_einsum(root: Node) -> Node | None:
    """einsum(a, b) -> transpose(dot_general(sum(a), sum(b))), and likewise for one operand"""
    inputs, arrow, output = root.attrs["einsum_config"].replace(" ", "").partition("->")
    terms = inputs.split(",")
    if not arrow:
        output = "".join(sorted(c for c in inputs if c != "," and inputs.count(c) == 1))
    if not _is_plain(terms, output, root):
        return None
    summed = [
        _sum_out(o.cast(x, root.dtype), term, output + "".join(terms[:i] + terms[i + 1 :]))
        for i, (x, term) in enumerate(zip(root.operands, terms, strict=True))
    ]
    x, labels = summed[0] if len(summed) == 1 else _contract(*summed[0], *summed[1], output)
    return x if labels == output else o.transpose(x, [labels.index(c) for c in output])


def _is_plain(terms: list[str], output: str, root: Node) -> bool:
    """Whether each label is one extent, with no ellipsis, diagonal or broadcast."""
    if len(terms) != len(root.operands) or not set(output) <= set("".join(terms)):
        return False
    sizes: dict[str, int] = {}
    return all(
        len(set(term)) == len(term) == x.rank
        and "." not in term
        and all(sizes.setdefault(c, n) == n for c, n in zip(term, x.shape, strict=True))
        for term, x in zip([*terms, output], [*root.operands, root], strict=True)
    )


def _sum_out(x: Node, labels: str, needed: str) -> tuple[Node, str]:
    dims = [d for d, c in enumerate(labels) if c not in needed]
    return o.reduce_with(o.add, x, 0, dims) if dims else x, "".join(
        c for c in labels if c in needed
    )


def _contract(a: Node, left: str, b: Node, right: str, output: str) -> tuple[Node, str]:
    batch = [c for c in left if c in right and c in output]
    summed = [c for c in left if c in right and c not in output]
    dims = ([term.index(c) for c in group] for group in (batch, summed) for term in (left, right))
    free = [c for c in left + right if c not in batch + summed]
    return o.dot_general(a, b, a.dtype, DotDimensions(*dims)), "".join(batch + free)


@form(any_of(o.dot, o.dot_general)(LHS, RHS))
def empty_contraction(lhs: Node, rhs: Node) -> bool:
    """a dot with an empty operand"""
    return 0 in (*lhs.shape, *rhs.shape)


@expansion(empty_contraction)
def sum_of_no_products(root: Node) -> Node:
    """dot(empty, empty) -> 0"""
    return o.full_like(root, 0)


@form(o.dot_general(LHS, RHS, ANY, DIMS, ANY, ANY), way_out="give the sizes with --input-shape")
def dynamic_unbatched_dot(root: Node, lhs: Node, rhs: Node, dims: DotDimensions) -> bool:
    """a dot_general of dynamic shape that IREE would reshape as if it were static"""
    if DYNAMIC not in lhs.shape + rhs.shape or (dims.lhs_batching and not root.type.is_static):
        return False
    is_plain = lhs.rank == rhs.rank == 2 + len(dims.lhs_batching) and len(dims.lhs_contracting) == 1
    if dims.lhs_batching:
        return not (
            is_plain and dims.lhs_batching == dims.rhs_batching == (0,) and lhs.shape[0] > 1
        )
    return not is_plain or 1 in root.shape


@expansion(dynamic_unbatched_dot, dynamic=True, late=True)
def multiply_as_matrices(
    root: Node, lhs: Node, rhs: Node, dims: DotDimensions, *, target: Target
) -> Node | None:
    """dot(a, b) -> reshape(dot(a as matrices, b as matrices))"""
    if not (target.ops[o.dynamic_reshape.name] or target.ops["tensor.reshape"]):
        return None
    is_batched = any(lhs.shape[d] != 1 for d in dims.lhs_batching)

    def matrices(
        x: Node, batch: Sequence[int], summed: Sequence[int]
    ) -> tuple[Node, int, list[Extent]]:
        """The sum runs along the first or the last dimension, as it did."""
        free, shape = o.other_dims(x.rank, batch, summed), o.extents(x)
        is_first = min(summed, default=0) < min(free, default=0)
        groups = [*[batch] * is_batched, *[free, summed][:: -1 if is_first else 1]]
        x = permuted(x, [*batch, *groups[-2], *groups[-1]])
        x = o.reshape_to(x, [o.extent_product(shape[d] for d in group) for group in groups])
        return x, x.rank - 1 - is_first, [shape[d] for d in free]

    a, left, rows = matrices(lhs, dims.lhs_batching, dims.lhs_contracting)
    b, right, columns = matrices(rhs, dims.rhs_batching, dims.rhs_contracting)
    batch = list(range(a.rank - 2))
    attrs = {**root.attrs, "dot_dimension_numbers": DotDimensions(batch, batch, [left], [right])}
    if is_batched or 1 not in (a.shape[1 - left], b.shape[1 - right]):
        product = o.dot_general(a, b, root.dtype, **attrs)
    else:
        shape = [o.extents(a)[1 - left], o.extents(b)[1 - right], o.extents(a)[left]]
        a = o.broadcast_to(o.cast(a, root.dtype), shape, [0, 2] if left else [2, 0])
        b = o.broadcast_to(o.cast(b, root.dtype), shape, [1, 2] if right else [2, 1])
        product = o.reduce_with(o.or_ if root.dtype.is_bool else o.add, a * b, 0, [2])
    return o.reshape_to(product, [*(o.extents(lhs)[d] for d in dims.lhs_batching), *rows, *columns])


@expansion(dynamic_unbatched_dot, dynamic=True, late=True)
def add_unit_batch(root: Node, lhs: Node, rhs: Node, dims: DotDimensions) -> Node | None:
    """dot(a, b) -> the sum over a batch of one of dot(a[None], b[None])"""
    if dims.lhs_batching or root.type.is_static:
        return None
    operands = [o.broadcast_to(x, [1, *o.extents(x)], range(1, x.rank + 1)) for x in (lhs, rhs)]
    contracting = ([d + 1 for d in side] for side in (dims.lhs_contracting, dims.rhs_contracting))
    batched = root.rebuild(
        operands,
        root.type.with_shape([1, *root.shape]),
        dot_dimension_numbers=DotDimensions([0], [0], *contracting),
    )
    return o.reduce_with(o.or_ if root.dtype.is_bool else o.add, batched, 0, [0])
