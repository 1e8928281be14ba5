"""Dots absorb the ops that only rearrange their operands and results."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from hlo_opt import DotDimensions, Graph, Node, global_rule, rule
from hlo_opt.ops import constant, convolution, dot, dot_general, other_dims, reshape, transpose
from hlo_opt.patterns import ANY, DIMS, PERMUTATION, PRECISION, PRODUCT, A, B, any_of, once

from ..analysis.contractions import Operand, cheaper_dot
from ..analysis.factors import behind, producer, steps_to
from ..analysis.views import VIEW_OPS, apply

any_dot = any_of(dot_general)


def _commutes(product: Node) -> bool:
    """An algorithm may treat the two operands differently."""
    if (how := product.attrs["algorithm"]) is None:
        return True
    is_alike: bool = how.lhs_precision_type == how.rhs_precision_type
    return is_alike and how.lhs_component_count == how.rhs_component_count


def _precision(product: Node, swapped: bool) -> Sequence[str] | None:
    precision: Sequence[str] | None = product.attrs["precision_config"]
    return precision[::-1] if precision and swapped else precision


@rule(dot(A, B, ANY, PRECISION))
def generalize_dot(root: Node, a: Node, b: Node, precision: Sequence[str] | None) -> Node:
    """dot(a, b) -> dot_general(a, b)"""
    return dot_general(a, b, root.dtype, DotDimensions((), (), [a.rank - 1], [0]), precision)


@rule(any_dot(), dynamic=True)
def absorb_transpose_into_dot(root: Node) -> Node | None:
    """dot(transpose(a), b) -> dot(a, b)"""
    for side, operand in enumerate(root.operands):
        if operand.op == transpose.name:
            dims, order = root.attrs["dot_dimension_numbers"], operand.attrs["permutation"]
            free = [order[d] for d in other_dims(operand.rank, *dims[side::2])]
            if free == sorted(free):
                operands, dims = list(root.operands), list(dims)
                operands[side] = operand.operands[0]
                dims[side::2] = [[order[d] for d in part] for part in dims[side::2]]
                return root.rebuild(operands, dot_dimension_numbers=dims)
    return None


@rule(transpose(PRODUCT(once(any_dot(A, B))), PERMUTATION), dynamic=True)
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
    if not _commutes(product):
        return None
    return product.rebuild(
        [b, a],
        root.type,
        dot_dimension_numbers=(rb, lb, rc, lc),
        precision_config=_precision(product, True),
    )


@rule(any_of(dot_general, reshape, transpose)())
def absorb_views_into_dot(root: Node) -> Node | None:
    """view(dot(view(a), view(b))) -> dot(a, b), with the fewest views that must remain"""
    if root.op == dot_general.name and VIEW_OPS.isdisjoint([x.op for x in root.operands]):
        return None
    if not (found := producer(root, dot_general.name)):
        return None
    product, moves = found
    operands = tuple([Operand(x.shape, steps_to(x, product)) for x in product.operands])
    dims = product.attrs["dot_dimension_numbers"]
    if not (plan := cheaper_dot(operands, dims, product.shape, moves, _commutes(product))):
        return None
    a, b = map(apply, map(behind, product.operands, plan.depths), plan.reshapes)
    product = product.rebuild(
        [b, a] if plan.swapped else [a, b],
        product.type.with_shape(plan.shape),
        dot_dimension_numbers=plan.dims,
        precision_config=_precision(product, plan.swapped),
    )
    return apply(product, plan.moves)


@rule(dot_general(A, B, ANY, DIMS, ANY))
def multiply_for_batch_dot(root: Node, a: Node, b: Node, dims: DotDimensions) -> Node | None:
    """dot(a, b) -> a * b, where every dimension is a batch"""
    # The dot is 0.0 + a * b, and a sum's zero may be left out.
    aligned = dims.lhs_batching == dims.rhs_batching == tuple(range(root.rank))
    return a * b if aligned and a.type is b.type is root.type else None


@rule(any_of(dot_general, convolution)(A, B))
def zero_for_empty_product(root: Node, a: Node, b: Node) -> Node | None:
    """dot(a, b), convolution(a, b) -> 0, where nothing is summed"""
    # A convolution may still multiply the padding of an empty input by an infinite weight.
    is_empty = not b.size or (not a.size and root.op == dot_general.name)
    return constant(0, root.dtype, root.shape) if is_empty and root.size else None


Axis = tuple[int | None, int | None]
"""A dimension of a dot's result, as that of each operand which runs along with it."""


def _described(product: Node, swapped: bool) -> tuple[Hashable, list[Axis]]:
    """What a dot computes, whatever the order of its result's dimensions; and that order."""
    (a, b), step = product.operands, -1 if swapped else 1
    lb, rb, lc, rc = product.attrs["dot_dimension_numbers"]
    axes: list[Axis] = list(zip(lb, rb, strict=True))
    axes += [(d, None) for d in other_dims(a.rank, lb, lc)]
    axes += [(None, d) for d in other_dims(b.rank, rb, rc)]
    axes = [(j, i) if swapped else (i, j) for i, j in axes]
    contracted = frozenset(zip(*(lc, rc)[::step], strict=True))
    how = product.dtype, _precision(product, swapped), product.attrs["algorithm"]
    return (product.region, product.operands[::step], frozenset(axes), contracted, how), axes


@global_rule()
def merge_commuted_dots(graph: Graph) -> bool:
    """dot(a, b), dot(b, a) -> one dot and its transpose"""
    by_operands = defaultdict(list)
    for node in graph.nodes(dot_general.name):
        if node.type.is_plain and not node.annotations:
            by_operands[frozenset(node.operands)].append(node)
    changed = False
    for node, (twin, order) in [x for ds in by_operands.values() if ds[1:] for x in _twins(ds)]:
        new = twin if order == sorted(order) else transpose(twin, order)
        changed |= graph.try_replace(node, new)
    return changed


def _twins(dots: Sequence[Node]) -> Iterator[tuple[Node, tuple[Node, list[int]]]]:
    """Each dot that is an earlier one transposed, with that one and the permutation."""
    seen: dict[Hashable, tuple[Node, list[Axis]]] = {}
    for node in dots:
        key, axes = _described(node, swapped=False)
        if key in seen:
            twin, order = seen[key]
            yield node, (twin, [order.index(axis) for axis in axes])
            continue
        for swapped in (True, False) if _commutes(node) else (False,):
            key, axes = _described(node, swapped)
            seen[key] = node, axes
