"""Ops on constants become constants, where that neither takes too long nor grows them too much."""

from collections.abc import Iterable

import numpy as np

from hlo_opt import CONSTANT_OPS, DYNAMIC, Array, Node, dies_with, inputs, rule, splat_value
from hlo_opt.ops import broadcast_in_dim, constant, divide, get_dimension_size, iota, multiply
from hlo_opt.patterns import ANY, DIMENSION, X, any_of

from ..analysis.views import VIEW_OPS
from ..rules.weights import DISTRIBUTES
from . import control, indexing, linear, logic, sorting  # noqa: F401 - they define kernels.
from .arrays import compact, first, same
from .evaluator import KERNELS, POINTWISE, STEP, Evaluator, Unfoldable, can_evaluate

GENERATORS = frozenset(f"stablehlo.{op}" for op in ("iota", "broadcast", "broadcast_in_dim", "pad"))
"""The ops that describe a large tensor by a small one, which a literal would only spell out."""
SYMBOLIC = GENERATORS | VIEW_OPS | {"stablehlo.tuple"}
"""Such an op on constants may stay as it is, and still counts as a constant for its users."""
MOST_SYMBOLIC = 200
"""How many such ops one fold looks through."""
REPETITION_SHARE = 16
"""A literal that spells out repetitions may take only this fraction of the growth allowed."""

KNOWN = CONSTANT_OPS | SYMBOLIC
computable = any_of(*KERNELS, *POINTWISE)


@rule(computable(any_of(*KNOWN)()), joins="fold", opaque=True)
def fold_constants(root: Node, *, max_work: int, max_growth: int) -> list[Node] | None:
    """op(constant, ...) -> constant, also through iotas, broadcasts and pads"""
    return _fold(root, max_work, max_growth)


@rule(any_of(multiply, divide)(), joins="fold", needs=DISTRIBUTES)
def fold_scaled_resource(root: Node, *, max_work: int, max_growth: int) -> list[Node] | None:
    """resource * scale -> resource, as when a batch norm has moved into a weight"""
    return fold_weights(root, max_work, max_growth) if _resources(root.operands) else None


def fold_weights(root: Node, max_work: int, max_growth: int) -> list[Node] | None:
    """Also reads large resources. What comes of one is a resource again."""
    folded = _fold(root, max_work, max_growth, reads_resources=True)
    if folded is None or not _resources(root.operands):
        return folded
    return [
        x.rebuild([], value=x.attrs["value"].as_resource()) if x.op in CONSTANT_OPS else x
        for x in folded
    ]


def _resources(values: Iterable[Node]) -> list[Node]:
    return [x for x in values if x.op in CONSTANT_OPS and not x.attrs["value"].is_inline]


@rule(iota(ANY, ANY, ANY), joins="fold")
def fold_iota(root: Node, *, max_work: int, max_growth: int) -> list[Node] | None:
    """iota -> constant, if it is small"""
    return _fold(root, max_work, max_growth)


@rule(get_dimension_size(X, DIMENSION), joins="fold", dynamic=True, quantized=True)
def fold_dimension_size(root: Node, x: Node, dimension: int) -> Node | None:
    """get_dimension_size(x, d) -> constant, if the type tells it"""
    extent = x.shape[dimension]
    return constant(extent, root.dtype) if extent != DYNAMIC and extent < 2**31 else None


def _fold(
    root: Node, max_work: int, max_growth: int, reads_resources: bool = False
) -> list[Node] | None:
    """Decides all that it can from types, so that weights are read only to be folded."""
    sources = _sources(root)
    if sources is None or not root.pure or not can_evaluate(root):
        return None
    if any(not result.type.is_plain for result in root.results):
        return None
    if root.regions and any(inner.annotations for inner in root.subtree()):
        return None
    literals = [x for x in sources if x.op in CONSTANT_OPS and splat_value(x) is None]
    # Reading a resource is slow, and a compiler folds what is done to it as well as we would.
    if not reads_resources and any(_bytes(x) > max_growth for x in _resources(literals)):
        return None
    freed = dies_with(root)
    saved = sum(_bytes(x) for x in literals if x in freed)
    tight = saved + max_growth // REPETITION_SHARE
    room = tight if root.op in GENERATORS else saved + max_growth
    if sum(map(_bytes, root.results)) > room:
        # Only a result that repeats itself can fit. That comes from little data, and quickly.
        if literals and (root.op in SYMBOLIC or sum(map(_bytes, literals)) > max_growth):
            return None
        max_work = min(max_work, 4 * max_growth + 64 * STEP)

    try:
        with np.errstate(all="ignore"):
            evaluator = Evaluator(max_work)
            values = [compact(evaluator.value(result)) for result in root.results]
    except Unfoldable:
        return None
    values = [first(x) if x.size and same(x, first(x)) else x for x in values]
    dense = [(r, x) for r, x in zip(root.results, values, strict=True) if x.ndim]
    repeats = any(x.size < result.size for result, x in dense)
    if sum(_bytes(result) for result, _ in dense) <= (tight if repeats else room):
        return [constant(x, r.dtype, r.shape) for r, x in zip(root.results, values, strict=True)]
    if repeats and len(values) == 1 and root.op not in SYMBOLIC and freed:
        return [_broadcast(values[0], root)] if values[0].nbytes <= room else None
    return None


def _bytes(value: Node) -> int:
    return value.size * -(-value.dtype.bits // 8)


def _sources(root: Node) -> set[Node] | None:
    """The constants and symbolic ops that its inputs come from; None if there is any other."""
    found: set[Node] = set()
    if any(operand.op not in KNOWN for operand in root.operands):
        return None
    pending, symbolic = list(inputs(root)), 0
    while pending:
        node = pending.pop()
        if node.op not in KNOWN or symbolic > MOST_SYMBOLIC:
            return None
        if node not in found:
            found.add(node)
            symbolic += node.op in SYMBOLIC
            pending += node.operands
    return found


def _broadcast(value: Array, like: Node) -> Node:
    dims = [d for d, n in enumerate(value.shape) if n != 1]
    return broadcast_in_dim(constant(value.squeeze(), like.dtype), like.shape, dims)
