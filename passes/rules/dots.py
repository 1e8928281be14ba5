"""Dots absorb the ops that only rearrange their operands and results."""

from collections.abc import Sequence

from jaxlib.mlir.dialects import stablehlo

from hlo_opt import DotDimensions, Node, rule
from hlo_opt.ops import dot, dot_general, other_dims, transpose
from hlo_opt.patterns import ANY, PERMUTATION, PRECISION, PRODUCT, A, B, any_of, once

any_dot = any_of(dot_general)


@rule(dot(A, B, ANY, PRECISION))
def generalize_dot(root: Node, a: Node, b: Node, precision: Sequence[str] | None) -> Node:
    """dot(a, b) -> dot_general(a, b)"""
    return dot_general(a, b, root.dtype, DotDimensions((), (), [a.rank - 1], [0]), precision)


@rule(any_dot())
def absorb_transpose_into_dot(root: Node) -> Node | None:
    """dot(transpose(a), b) -> dot(a, b)"""
    dims = root.attrs["dot_dimension_numbers"]
    for side, operand in enumerate(root.operands):
        if operand.op == transpose.name:
            order = operand.attrs["permutation"]
            free = [order[d] for d in other_dims(operand.rank, *dims[side::2])]
            if free == sorted(free):
                operands, dims = list(root.operands), list(dims)
                operands[side] = operand.operands[0]
                dims[side::2] = [[order[d] for d in part] for part in dims[side::2]]
                return root.rebuild(operands, dot_dimension_numbers=dims)
    return None


@rule(transpose(PRODUCT(once(any_dot(A, B))), PERMUTATION))
def absorb_transpose_of_dot(
    root: Node, product: Node, a: Node, b: Node, permutation: Sequence[int]
) -> Node | None:
    """transpose(dot(a, b)) -> dot(b, a), or dot(a, b) with another order of batches"""
    lb, rb, lc, rc = product.attrs["dot_dimension_numbers"]
    batch, rest = permutation[: len(lb)], list(permutation[len(lb) :])
    free, split = list(range(len(lb), root.rank)), a.rank - len(lb) - len(lc)
    if rest not in (free, free[split:] + free[:split]):
        return None
    lb, rb = [lb[d] for d in batch], [rb[d] for d in batch]
    if rest == free:
        return product.rebuild([a, b], root.type, dot_dimension_numbers=(lb, rb, lc, rc))
    if algorithm := product.attrs["algorithm"]:
        algorithm = stablehlo.DotAlgorithm(algorithm)
        if algorithm.lhs_precision_type != algorithm.rhs_precision_type:
            return None
    precision = product.attrs["precision_config"]
    return product.rebuild(
        [b, a],
        root.type,
        dot_dimension_numbers=(rb, lb, rc, lc),
        precision_config=precision and precision[::-1],
    )
