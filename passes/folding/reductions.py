"""Ops that combine elements, in the reference interpreter's order wherever that shows."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hlo_opt import Array, ElementType, Node
from hlo_opt.ops import Window, other_dims, windows_of

from ..analysis.monoids import combining_op
from .arrays import compact, cut, same
from .conversions import convert
from .evaluator import Evaluator, kernel, require, require_view
from .shapes import pad

_ROUNDING = {"stablehlo.add": np.add, "stablehlo.multiply": np.multiply}


def promoted(evaluator: Evaluator, x: Array, source: ElementType, target: ElementType) -> Array:
    if source is target:
        return x
    evaluator.spend(compact(x).size)
    return np.broadcast_to(convert(compact(x), source, target), x.shape)


def in_order(evaluator: Evaluator, ufunc: np.ufunc, x: Array, init: Array, count: int) -> Array:
    """Combines the last `count` dimensions one element at a time, rounding at every step."""
    rank = x.ndim - count
    x = compact(x, keep=range(rank, x.ndim))
    evaluator.spend(x.size)
    rows = x.reshape((*x.shape[:rank], prod(x.shape[rank:])))
    terms = np.concatenate([np.broadcast_to(init, (*rows.shape[:-1], 1)), rows], -1)
    return ufunc.accumulate(terms, -1, terms.dtype)[..., -1]


def fits_in_order(evaluator: Evaluator, x: Array, count: int) -> bool:
    return compact(x, keep=range(x.ndim - count, x.ndim)).size <= evaluator.work


def by_halves(combine: Callable[[Array, Array], Array], x: Array, init: Array, count: int) -> Array:
    """Combines the last `count` dimensions as a tree, which takes a splat only log(n) steps."""
    if not x.size:
        return init
    for _ in range(count):
        odd = []
        while (extent := x.shape[-1]) > 1:
            half = extent // 2
            odd += [x[..., -1]] * (extent % 2)
            x = combine(x[..., :half], x[..., half : 2 * half])
        x = x[..., 0]
        for rest in odd:
            x = combine(x, rest)
    return combine(init, x)


def _combine(
    evaluator: Evaluator, node: Node, inputs: Sequence[Array], inits: list[Array], count: int
) -> list[Array]:
    """Reduces the last `count` dimensions."""
    body, x, dtype = node.regions[0], inputs[0], node.results[0].dtype
    op, rank = combining_op(body), x.ndim - count
    rounds = op in _ROUNDING and dtype.real.is_float
    if op in _ROUNDING and dtype.is_float and fits_in_order(evaluator, x, count):
        require(dtype.bits >= 8 and dtype.finfo.nmant)
        return [in_order(evaluator, _ROUNDING[op], x, inits[0], count)]
    if op and (not rounds or compact(x).size < x.size > evaluator.work):
        return [by_halves(lambda a, b: evaluator.map(body, [a, b])[0], x, inits[0], count)]
    for index in indices(evaluator, x.shape[rank:]):
        inits = evaluator.map(
            body, [*inits, *(cut(x, (*[slice(None)] * rank, *index)) for x in inputs)]
        )
    return inits


def indices(evaluator: Evaluator, shape: Sequence[int]) -> list[tuple[int, ...]]:
    """The steps of a loop in Python, which are paid for in advance."""
    evaluator.spend(256 * prod(shape))
    return list(np.ndindex(*shape))


def _operands(evaluator: Evaluator, node: Node, values: Sequence[Array]) -> list[list[Array]]:
    """The inputs and the init values, in the types of the body."""
    rows = zip(values, node.operands, node.results * 2, strict=True)
    values = [promoted(evaluator, x, source.dtype, target.dtype) for x, source, target in rows]
    return [values[: len(node.results)], values[len(node.results) :]]


@kernel("reduce")
def _reduce(evaluator: Evaluator, node: Node, *values: Array) -> list[Array]:
    inputs, inits = _operands(evaluator, node, values)
    dims = sorted(node.attrs["dimensions"])
    order = [*other_dims(inputs[0].ndim, dims), *dims]
    return _combine(evaluator, node, [x.transpose(order) for x in inputs], inits, len(dims))


def slide(evaluator: Evaluator, x: Array, fill: Array, slides: Sequence[Window]) -> Array:
    """A view with the position of each window, and then the place within it."""
    low, high = [w.low for w in slides], [w.high for w in slides]
    padded = pad(evaluator, x, fill, low, high, [w.base_dilation - 1 for w in slides])
    spans = [(w.size - 1) * w.window_dilation + 1 for w in slides]
    require(all(0 < span <= extent for span, extent in zip(spans, padded.shape, strict=True)))
    require_view([*(n - span + 1 for n, span in zip(padded.shape, spans, strict=True)), *spans])
    steps = [w.stride for w in slides] + [w.window_dilation for w in slides]
    # As raw bytes, since NumPy's stride tricks lose some of the types of ml_dtypes.
    view = sliding_window_view(padded.view(f"V{x.itemsize}"), tuple(spans)).view(x.dtype)
    return cut(view, (slice(None, None, step) for step in steps))


@kernel("reduce_window")
def _reduce_window(evaluator: Evaluator, node: Node, *values: Array) -> list[Array]:
    inputs, inits = _operands(evaluator, node, values)
    slides = list(windows_of(node).values())
    if any(w.low > 0 or w.high > 0 or w.base_dilation > 1 for w in slides):
        # XLA skips padding and holes, where the specification reads the init value once more.
        again = evaluator.map(node.regions[0], [*inits, *inits])
        require(all(map(same, again, inits)))
    views = [slide(evaluator, x, init, slides) for x, init in zip(inputs, inits, strict=True)]
    return _combine(evaluator, node, views, inits, len(slides))
