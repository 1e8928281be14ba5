"""Eigenvectors and singular vectors are unique only up to signs, order and, where values repeat,
rotation. So LAPACK's are first turned, within those freedoms, towards the ones of the lowering.

The values and the subspaces remain LAPACK's. Whether the vectors of a repeated value are orthogonal
to each other is not judged.
"""

from collections.abc import Collection, Sequence

from hlo_opt import ops as o
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.codecs import DotDimensions
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, building
from hlo_opt.support.registry import registry
from hlo_opt.targets.custom_calls import CUSTOM_CALL, CustomCall, target_of

EQUAL = 256
"""Values that lie within this many roundings of the largest count as repeated."""
_EIGH, _SVD, _TRIDIAGONAL = ("syevd", "heevd"), ("gesdd", "gesvd"), ("gtsv",)


def has_freedom(target: str) -> bool:
    return target.startswith("lapack_") and _routine(target) in _EIGH + _SVD + _TRIDIAGONAL


def _routine(target: str) -> str:
    return target[len("lapack_s") :].removesuffix("_ffi")


def align(graph: Graph, targets: Collection[str]) -> None:
    """For the calls with these targets, in a static program."""
    for op in graph.nodes(CUSTOM_CALL):
        if target_of(op) in targets:
            load_installed()
            with building():
                hints = registry().lowerings[target_of(op)].function(CustomCall(op))
                graph.replace(op, _aligned(op, hints))


def _aligned(op: Node, hints: Sequence[Node]) -> list[Node]:
    """A buffer whose contents are unspecified is taken from the hints."""
    routine, exact = _routine(target_of(op)), op.results
    if routine in _TRIDIAGONAL:
        return [*hints[:3], *exact[3:]]
    if routine in _EIGH:
        return [_product(exact[0], _turn(exact[0], hints[0], exact[1])), *exact[1:]]
    _, values, u, vh, info = exact
    if CustomCall(op).config["mode"] == ord("N"):
        return [hints[0], values, *hints[2:4], info]
    v, k = _adjoint(vh), values.shape[-1]
    left, right = _turn(u, hints[2], values), _turn(v, _adjoint(hints[3]), values)
    # Where a singular value is not zero, its two vectors turn together.
    ends = [0] * (left.rank - 2) + [right.shape[-1] - left.shape[-1]] * 2
    shared = o.pad(left, o.constant(0, left.dtype), [0] * left.rank, ends, [0] * left.rank)
    is_positive = o.compare(
        _padded(values, right.shape[-1]), _margin(values, right.shape[-1]), "GT"
    )
    columns = o.broadcast_in_dim(is_positive, right.shape, [*range(right.rank - 2), right.rank - 1])
    turned = _adjoint(_product(v, o.select(columns, shared, right))) if k else vh
    return [hints[0], values, _product(u, left), turned, info]


def _turn(vectors: Node, hints: Node, values: Node) -> Node:
    """The matrix, with columns of length 1, that mixes only vectors of equal values."""
    overlap = _product(_adjoint(vectors), hints)
    *batch, row, column = range(overlap.rank)
    count, shape = overlap.shape[-1], overlap.shape
    a, b = (o.broadcast_in_dim(_padded(values, count), shape, [*batch, d]) for d in (row, column))
    margin = o.broadcast_in_dim(_margin(values, count), shape, [*batch, row])
    overlap = o.select(o.compare(o.abs_(a - b), margin, "LE"), overlap, 0)
    lengths = o.sqrt(o.reduce_with(o.add, o.abs_(overlap) * o.abs_(overlap), 0, [row]))
    return overlap / o.broadcast_in_dim(o.cast(lengths, overlap.dtype), shape, [*batch, column])


def _padded(values: Node, count: int) -> Node:
    zeros = [0] * values.rank
    ends = [*zeros[1:], count - values.shape[-1]]
    return o.pad(values, o.constant(0, values.dtype), zeros, ends, zeros)


def _margin(values: Node, count: int) -> Node:
    largest = o.reduce_with(o.maximum, o.abs_(values), 0, [values.rank - 1])
    margin = largest * (EQUAL * float(values.dtype.finfo.eps))
    return o.broadcast_in_dim(margin, [*values.shape[:-1], count], range(values.rank - 1))


def _product(a: Node, b: Node) -> Node:
    *batch, row, column = range(a.rank)
    return o.dot_general(a, b, a.dtype, DotDimensions(batch, batch, [column], [row]))


def _adjoint(x: Node) -> Node:
    x = o.transpose(x, [*range(x.rank - 2), x.rank - 1, x.rank - 2])
    return o.complex_(o.real(x), -o.imag(x)) if x.dtype.is_complex else x
