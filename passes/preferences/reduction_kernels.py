"""Pooling as elementwise ops, and reductions that fill the lanes of a vector."""

from functools import reduce
from math import prod

from hlo_opt import Node, preference
from hlo_opt import ops as o
from hlo_opt.patterns import INIT, X, any_of

from ..analysis.monoids import combining_op, is_identity
from .convolution_forms import MOST_TAPS, shifts
from .operands import is_real, padded, shaped, sliced

LANES = 16


def _may_regroup(root: Node, init: Node) -> bool:
    """The sum of a narrow type is left to the compiler, which may keep it in a wider one."""
    if len(root.results) > 1 or not is_real(root) or root.dtype is not init.dtype:
        return False
    body = root.regions[0]
    rounds = root.dtype.is_float and combining_op(body) not in (o.maximum.name, o.minimum.name)
    return is_identity(init, body) and not (rounds and root.dtype.bits < 32)


def pooling_terms(root: Node) -> dict[str, float]:
    windows = [*o.windows_of(root).values()]
    reads = root.results[0].size * prod(window.size for window in windows)
    return {
        "reads": reads,
        "last_dimension_reads": reads * any(window.size > 1 for window in windows[-1:]),
        "inputs": root.operands[0].size,
        "padded_inputs": root.operands[0].size * any(w.low or w.high for w in windows),
    }


@preference(any_of(o.reduce_window)(X, INIT), stage="algorithm", terms=pooling_terms)
def pool_as_shifts(root: Node, x: Node, init: Node) -> Node | None:
    """reduce_window(x, identity) -> the shifted slices of x, combined elementwise"""
    windows = o.windows_of(root)
    if not _may_regroup(root, init) or not 1 < prod(w.size for w in windows.values()) <= MOST_TAPS:
        return None
    if any(w.base_dilation > 1 or min(w.low, w.high) < 0 for w in windows.values()):
        return None
    parts = [padded(x, [(w.low, w.high) for w in windows.values()], init)]
    for d, window in windows.items():
        parts = [shift for part in parts for shift in shifts(part, d, window, root.shape[d])]
    return reduce(lambda a, b: _combined(root, a, b), parts)


def _combined(root: Node, a: Node, b: Node) -> Node:
    return root.regions[0].ops[0].rebuild([a, b], a.type)


def reduction_terms(root: Node) -> dict[str, float]:
    x = root.operands[0]
    is_sum = combining_op(root.regions[0]) == o.add.name
    return {
        "summed" if is_sum else "compared": x.size,
        "ragged_inputs": x.size * any(n % LANES for n in x.shape[-1:]),
        "results": root.results[0].size,
    }


@preference(any_of(o.reduce)(X, INIT), terms=reduction_terms)
def reduce_in_lanes(root: Node, x: Node, init: Node) -> Node | None:
    """reduce(x[..., n]) -> reduce(reduce(x[..., n / 16, 16])), the longer dimension first"""
    last = x.rank - 1
    if not _may_regroup(root, init) or tuple(root.attrs["dimensions"]) != (last,):
        return None
    count, rest = divmod(x.shape[last], LANES)
    if count < 2:
        return None
    rows = shaped(sliced(x, last, 0, count * LANES), [*root.shape, count, LANES])
    lanes = root.rebuild([rows, init], root.type.with_shape([*root.shape, LANES]))
    total = root.rebuild([lanes, init])
    if not rest:
        return total
    return _combined(root, total, root.rebuild([sliced(x, last, count * LANES, rest), init]))
