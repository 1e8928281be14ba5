"""Sorts whose dimension counts from the end, and those that IREE mistakes for a top-k."""

from hlo_opt import DYNAMIC, Node, expansion, form
from hlo_opt.ops import broadcast_in_dim, compare, iota, reshape, select, slice_, sort
from hlo_opt.patterns import X, any_of

from ..builders import box
from .barriers import barrier, look_through, opaque_true

STACK_BITS = 8 * 16384
"""Half of the stack that IREE has for a kernel."""


@form(any_of(sort)())
def negative_sort_dimension(root: Node) -> bool:
    """sort along a dimension that counts from the end"""
    return bool(root.attrs["dimension"] < 0)


@expansion(negative_sort_dimension, dynamic=True, quantized=True)
def count_sort_dimension_from_start(root: Node) -> Node:
    """sort(x, -d) -> sort(x, rank - d)"""
    return root.rebuild(root.operands, dimension=root.attrs["dimension"] + root.operands[0].rank)


def _is_iota(x: Node) -> bool:
    return look_through(x, {broadcast_in_dim.name}).op == iota.name


def _looks_like_top_k(op: Node) -> bool:
    """Whether IREE would take this sort for a top-k if its results were sliced."""
    if op.op != sort.name or len(op.operands) != 2 or not any(map(_is_iota, op.operands)):
        return False
    tests = [inner for inner in op.regions[0].ops if inner.op == compare.name]
    return bool(tests) and tests[0].attrs["comparison_direction"] in ("GT", "GE")


def _is_top_k(op: Node, part: Node) -> bool:
    (x, places), (body,) = op.operands, op.regions
    others = [n for top in op.region.ops for n in top.subtree()] if op.region else []
    slices = [n for n in others if n.op == slice_.name and n.operands[0].owner is op]
    return (
        op.attrs["dimension"] % x.rank == x.rank - 1
        and x.dtype.is_float  # Of equal integers in a long row, IREE takes the last.
        and places.dtype.name == "i32"
        and _is_iota(places)
        and not _is_iota(x)
        and [inner.operands for inner in body.ops] == [body.arguments[:2]]
        and part.shape[:-1] == x.shape[:-1]
        and not any(part.attrs["start_indices"])
        and all(other.attrs == part.attrs for other in slices)
    )


@form(any_of(slice_)(X), contextual=True)
def false_top_k(root: Node, x: Node) -> bool:
    """a slice of a descending sort with an iota that is not the top k of floats"""
    return x.owner is not None and _looks_like_top_k(x.owner) and not _is_top_k(x.owner, root)


@expansion(false_top_k, dynamic=True)
def separate_slice_from_sort(root: Node, x: Node) -> Node:
    """slice(sort(x, iota)) -> slice(optimization_barrier(sort(x, iota)))"""
    return root.rebuild([barrier(x)])


def _is_broadcast_scalar(x: Node) -> bool:
    return x.op == broadcast_in_dim.name and not look_through(x, {broadcast_in_dim.name}).rank


@form(any_of(sort)(), contextual=True)
def sort_of_broadcast_scalar(root: Node) -> bool:
    """sort of two tensors, of which one is a broadcast scalar"""
    return len(root.operands) == 2 and any(map(_is_broadcast_scalar, root.operands))


@expansion(sort_of_broadcast_scalar, dynamic=True)
def separate_broadcast_from_sort(root: Node) -> Node:
    """sort(x, broadcast(c)) -> sort(x, optimization_barrier(broadcast(c)))"""
    return root.rebuild([barrier(x) if _is_broadcast_scalar(x) else x for x in root.operands])


@form(any_of(sort)())
def sort_with_unused_result(root: Node) -> bool:
    """a large or dynamic sort with a result that is not used"""
    unused = [x for x in root.results if not x.uses]
    bits = sum(x.size * x.dtype.bits for x in unused)
    is_large = bits > STACK_BITS or any(DYNAMIC in x.shape for x in unused)
    return is_large and len(unused) < len(root.results)


@expansion(sort_with_unused_result, dynamic=True, late=True)
def use_every_sorted_tensor(root: Node) -> list[Node]:
    """_, y = sort(...) -> x, y = sort(...); select(optimization_barrier(true) | x[0] == 0, y, 0)"""
    pairs, true = (
        list(zip(root.results, root.rebuild(root.operands).results, strict=True)),
        opaque_true(),
    )
    for x in (new for old, new in pairs if not old.uses):
        true |= compare(reshape(box(x, [0] * x.rank, [1] * x.rank), ()), 0, "EQ")
    return [select(true, new, 0) if old.uses else old for old, new in pairs]
