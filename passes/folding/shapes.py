"""Ops that make tensors, or move their elements about."""

from collections.abc import Sequence
from math import prod

import numpy as np

from hlo_opt import Array, Node, element_type

from .arrays import along, common_splat, compact, cut
from .conversions import convert
from .evaluator import Evaluator, kernel, require


def _has_shape(node: Node, shape: Sequence[Array]) -> None:
    """The shape operand of a dynamic op, if there is one, must agree with the type."""
    require(all(tuple(map(int, extents)) == node.shape for extents in shape))


@kernel("iota", "dynamic_iota")
def _iota(evaluator: Evaluator, node: Node, *shape: Array) -> Array:
    _has_shape(node, shape)
    dimension = int(node.attrs["iota_dimension"])
    extent = node.shape[dimension]
    evaluator.spend(extent)
    require(node.dtype.real.is_float or extent - 1 <= node.dtype.limits[1])
    return along(convert(np.arange(extent), element_type("i64"), node.dtype), dimension, node.rank)


@kernel("reshape", "dynamic_reshape")
def _reshape(evaluator: Evaluator, node: Node, x: Array, *shape: Array) -> Array:
    _has_shape(node, shape)
    require(x.size == node.size)
    if (element := common_splat(x)) is not None:
        return element
    if [n for n in x.shape if n != 1] != [n for n in node.shape if n != 1]:
        evaluator.spend(x.size)
    return x.reshape(node.shape)


@kernel("broadcast_in_dim", "dynamic_broadcast_in_dim")
def _broadcast_in_dim(evaluator: Evaluator, node: Node, x: Array, *shape: Array) -> Array:
    _has_shape(node, shape)
    dims = node.attrs["broadcast_dimensions"]
    new = tuple(d for d in range(node.rank) if d not in dims)
    return np.expand_dims(x.transpose(sorted(range(x.ndim), key=dims.__getitem__)), new)


kernel("broadcast")(lambda evaluator, node, x: x)
kernel("transpose")(lambda evaluator, node, x: x.transpose(node.attrs["permutation"]))
kernel("reverse")(lambda evaluator, node, x: np.flip(x, node.attrs["dimensions"]))
kernel("get_dimension_size")(lambda evaluator, node, x: size_of(x.shape[node.attrs["dimension"]]))


def size_of(extent: int) -> Array:
    require(extent < 2**31)
    return np.array(extent, np.int32)


@kernel("slice")
def _slice(evaluator: Evaluator, node: Node, x: Array) -> Array:
    bounds = (node.attrs[name] for name in ("start_indices", "limit_indices", "strides"))
    return cut(x, map(slice, *bounds))


@kernel("real_dynamic_slice")
def _real_dynamic_slice(evaluator: Evaluator, node: Node, x: Array, *bounds: Array) -> Array:
    starts, limits, strides = (bound.astype(np.int64) for bound in bounds)
    require((starts >= 0) & (starts <= limits) & (limits <= x.shape) & (strides > 0))
    result = cut(x, map(slice, starts, limits, strides))
    require(result.shape == node.shape)
    return result


def _window(starts: Sequence[Array], sizes: Sequence[int], x: Array) -> tuple[slice, ...]:
    rows = zip(starts, sizes, x.shape, strict=True)
    return tuple(slice(at := min(max(int(i), 0), n - size), at + size) for i, size, n in rows)


@kernel("dynamic_slice")
def _dynamic_slice(evaluator: Evaluator, node: Node, x: Array, *starts: Array) -> Array:
    return cut(x, _window(starts, node.shape, x))


@kernel("dynamic_update_slice")
def _update(evaluator: Evaluator, node: Node, x: Array, update: Array, *starts: Array) -> Array:
    if update.shape == x.shape:
        return update
    if (element := common_splat(x, update)) is not None:
        return element
    evaluator.spend(x.size)
    result = x.copy()
    result[_window(starts, update.shape, x)] = update
    return result


@kernel("concatenate")
def _concatenate(evaluator: Evaluator, node: Node, *parts: Array) -> Array:
    if (element := common_splat(*parts)) is not None:
        return element
    axis = node.attrs["dimension"]
    varying = [d for d in range(node.rank) if d == axis or any(x.strides[d] for x in parts)]
    evaluator.spend(prod(node.shape[d] for d in varying))
    return np.concatenate([compact(x, varying) for x in parts if x.size], axis)


def pad(evaluator: Evaluator, x: Array, fill: Array, *padding: Sequence[int]) -> Array:
    """`padding` is the low, the high and the interior one."""
    shape, source, target = [], [], []
    for extent, low, high, gap in zip(x.shape, *padding, strict=True):
        step = gap + 1
        shape.append(max(low + extent + max(extent - 1, 0) * gap + high, 0))
        kept = range(max(-(low // step), 0), min(extent, -((low - shape[-1]) // step)))
        source.append(slice(kept.start, kept.start + len(kept)))
        target.append(slice(at := low + kept.start * step, at + len(kept) * step, step))
    inner = cut(x, source)
    if list(inner.shape) == shape:
        return inner
    if (element := common_splat(inner, fill)) is not None:
        return np.broadcast_to(element, shape)
    evaluator.spend(prod(shape))
    result = np.broadcast_to(fill, shape).copy()
    result[tuple(target)] = inner
    return result


@kernel("pad")
def _pad(evaluator: Evaluator, node: Node, x: Array, fill: Array) -> Array:
    names = ("edge_padding_low", "edge_padding_high", "interior_padding")
    return pad(evaluator, x, fill, *(node.attrs[name] for name in names))


@kernel("dynamic_pad")
def _dynamic_pad(evaluator: Evaluator, node: Node, x: Array, fill: Array, *padding: Array) -> Array:
    low, high, interior = (list(map(int, amounts)) for amounts in padding)
    require(min(interior, default=0) >= 0)
    result = pad(evaluator, x, fill, low, high, interior)
    require(result.shape == node.shape)
    return result
