"""Recipes for the ops with regions, windows or dimension numbers."""

from collections.abc import Sequence
from typing import Any

from hlo_opt import ops
from hlo_opt.authoring.rule_check.recipes import Index, Maker, recipe, require
from hlo_opt.authoring.rule_check.values import BOOL, I32, INDEX_DTYPES, dtype_of, extent
from hlo_opt.ir.types import ElementType, Type, element_type, tensor
from hlo_opt.ops.reductions import windows
from hlo_opt.rewrite.node import Node, Region, region

_NARROWER = {"f32": "bf16", "f64": "f32", "i32": "i8", "i64": "i32", "ui32": "ui8"}


def _narrower(m: Maker, dtype: ElementType) -> ElementType:
    """The operands' type, which the result's may promote."""
    return element_type(_NARROWER.get(dtype.name, dtype.name)) if m.one_in(8) else dtype


def _body(m: Maker, dtypes: Sequence[ElementType]) -> Region:
    """Only bodies for which the order of combining does not matter, as that is left open."""

    def choose(dtype: ElementType) -> Any:
        if dtype.is_complex:
            return ops.add
        others = () if dtype.is_float else (ops.and_, ops.or_, ops.xor)
        return m.pick(ops.add, ops.add, ops.maximum, ops.minimum, ops.multiply, *others)

    chosen, count = list(map(choose, dtypes)), len(dtypes)
    scalars = [tensor((), dtype) for dtype in dtypes]
    return region(scalars * 2, lambda *xs: [f(xs[i], xs[count + i]) for i, f in enumerate(chosen)])


def _reduction(m: Maker, shape: Sequence[int], dtype: ElementType) -> tuple[Any, Any, Region]:
    dtypes = [dtype, dtype_of(m)] if m.one_in(6) else [dtype]
    narrow = [_narrower(m, dtype) for dtype in dtypes]
    return [tensor(shape, t) for t in narrow], [tensor((), t) for t in narrow], _body(m, dtypes)


@recipe("reduce")
def _reduce(m: Maker, type: Type) -> Sequence[Any]:
    shape, count = list(type.shape), m.pick(1, 1, 2, 1, 2, 0)
    dims = m.places(count, type.rank + count)
    for d in dims:
        shape.insert(d, extent(m))
    inputs, inits, body = _reduction(m, shape, type.dtype)
    return inputs, inits, m.shuffled(dims), body


def _slides(m: Maker, counts: Sequence[int]) -> list[list[Any]]:
    """Extents, window sizes, strides, both dilations and padding for so many positions."""
    rows = []
    for count in counts:
        size, stride, base, spread, low, high = m.pick(1, 2), 1, 1, 1, 0, 0
        if m.one_in(2):
            stride, base, spread = m.pick(1, 2), m.pick(1, 1, 1, 2), m.pick(1, 1, 2)
            low, high = m.pick(0, 1, 0, -1), m.pick(0, 1)
        span = max(count - 1, 0) * stride + (size - 1) * spread + (count > 0)
        n = max((span - low - high - 1) // base + 1, 1)
        padding = low, span - low - (n - 1) * base - 1
        rows.append((n, size, stride, base, spread, padding))
    return [[row[column] for row in rows] for column in range(6)]


@recipe("reduce_window")
def _reduce_window(m: Maker, type: Type) -> Sequence[Any]:
    require(type.rank and type.size)
    shape, *window = _slides(m, type.shape)
    return *_reduction(m, shape, type.dtype), *window


@recipe("select_and_scatter", "iuf")
def _select_and_scatter(m: Maker, type: Type) -> Sequence[Any]:
    require(type.rank and type.size)
    sizes, strides = ([m.pick(1, 2) for _ in type.shape] for _ in range(2))
    padding = [(m.pick(0, 0, 1), m.pick(0, 0, 1)) for _ in type.shape]
    slides = windows(sizes, strides, padding=padding)
    source = type.with_shape(map(ops.Window.positions, slides, type.shape))
    narrow = _narrower(m, type.dtype)
    choose = ops.combiner(lambda a, b: ops.compare(a, b, m.pick("GE", "LE")), narrow)
    # How often the init value is added is left open.
    zero, body = ops.constant(0, narrow), ops.combiner(ops.add, type.dtype)
    source = source.with_dtype(narrow)
    return type.with_dtype(narrow), source, zero, choose, body, sizes, strides, padding


@recipe("sort", "biuf")
def _sort(m: Maker, type: Type) -> Sequence[Any]:
    require(type.rank)
    inputs = [type, *(type.with_dtype(dtype_of(m, "biuf")) for _ in range(m.below(3)))]
    key, direction = m.below(len(inputs)), m.pick("LT", "GT")
    order = "TOTALORDER" if inputs[key].dtype.is_float else None
    scalars = [x.with_shape(()) for x in inputs for _ in range(2)]
    less = region(scalars, lambda *xs: ops.compare(xs[2 * key], xs[2 * key + 1], direction, order))
    return inputs, less, m.below(2 * type.rank) - type.rank, True


def _arranged(m: Maker, sizes: Sequence[int], fixed: int = 0) -> tuple[list[int], list[int]]:
    """A shape with these extents, and the place of each. The last `fixed` keep their order."""
    places = m.shuffled(range(len(sizes)))
    places[len(sizes) - fixed :] = sorted(places[len(sizes) - fixed :])
    return [sizes[places.index(d)] for d in range(len(sizes))], places


@recipe("dot_general", "iufc")
def _dot_general(m: Maker, type: Type) -> Sequence[Any]:
    batch = min(m.pick(0, 0, 1, 2), type.rank)
    split = batch + m.below(type.rank - batch + 1)
    shared = [*type.shape[:batch], *(extent(m) for _ in range(m.pick(1, 1, 2, 0)))]
    (lhs, left), (rhs, right) = (
        _arranged(m, [*shared, *free], len(free))
        for free in (type.shape[batch:split], type.shape[split:])
    )
    dims = left[:batch], right[:batch], left[batch : len(shared)], right[batch : len(shared)]
    dtype = _narrower(m, type.dtype)
    return tensor(lhs, dtype), tensor(rhs, dtype), type.dtype, dims


@recipe("dot", "iufc")
def _dot(m: Maker, type: Type) -> Sequence[Any]:
    require(type.rank <= 2)
    split, n = type.rank // 2 or m.below(type.rank + 1), extent(m)
    lhs, rhs = [*type.shape[:split], n], [n, *type.shape[split:]]
    return type.with_shape(lhs), type.with_shape(rhs), type.dtype


@recipe("convolution", "if")
def _convolution(m: Maker, type: Type) -> Sequence[Any]:
    require(type.rank >= 2 and type.size)
    result = m.shuffled(range(type.rank))
    batch, features, *counts = (type.shape[d] for d in result)
    extents, sizes, strides, bases, spreads, padding = _slides(m, counts)
    groups = m.pick((1, 1), (1, 1), (1, 1), (features, 1), (1, features))
    depth = m.pick(1, 2)
    lhs, left = _arranged(m, [batch * groups[1], depth * groups[0], *extents])
    rhs, right = _arranged(m, [depth, features, *sizes])
    dims = [part for places in (left, right, result) for part in (*places[:2], places[2:])]
    window = strides, padding, bases, spreads, [m.one_in(4) for _ in counts]
    return type.with_shape(lhs), type.with_shape(rhs), type.dtype, dims, *window, *groups


def _indexing(
    m: Maker, rank: int, batch: Sequence[int], dropped: Sequence[int]
) -> tuple[Index, dict[int, int], Any]:
    """The indices, the extent of each batching dimension, and the last five dimension numbers."""
    paired = dict(zip(m.some(dropped, 4), m.shuffled(range(len(batch))), strict=False))
    mapped = m.shuffled(d for d in range(rank) if d not in paired)
    mapped = mapped[: m.pick(1, 1, 2, 3)]
    shape, vector = list(batch), len(batch) - m.pick(0, m.below(len(batch) + 1))
    if len(mapped) != 1 or vector < len(batch) or m.one_in(2):
        shape.insert(vector, len(mapped))
    require(mapped)
    theirs = [d + (d >= vector) for d in paired.values()]
    dims = [d for d in dropped if d not in paired], list(paired), theirs, mapped, vector
    indices = Index(tensor(shape, m.pick(*INDEX_DTYPES)))
    return indices, {d: batch[place] for d, place in paired.items()}, dims


@recipe("gather")
def _gather(m: Maker, type: Type) -> Sequence[Any]:
    offsets = [d for d in range(type.rank) if not m.one_in(2)]
    sizes = [type.shape[d] for d in offsets]
    count = m.pick(1, 0, 1, 2)
    dropped = m.places(count, len(sizes) + count)
    for d in dropped:
        sizes.insert(d, 1)
    batch = [type.shape[d] for d in ops.other_dims(type.rank, offsets)]
    indices, paired, dims = _indexing(m, len(sizes), batch, dropped)
    shape = [paired.get(d, n + m.below(3)) for d, n in enumerate(sizes)]
    return type.with_shape(shape), indices, (offsets, *dims), sizes


@recipe("scatter")
def _scatter(m: Maker, type: Type) -> Sequence[Any]:
    dropped = m.some(range(type.rank))
    batch = [m.pick(1, extent(m)) for _ in range(m.pick(0, 1, 1, 2))]
    indices, paired, dims = _indexing(m, type.rank, batch, dropped)
    require(all(type.shape[d] == n for d, n in paired.items()))
    kept = [type.shape[d] for d in ops.other_dims(type.rank, dropped)]
    windows = m.places(len(kept), len(kept) + len(batch))
    shape = list(batch)
    for d, n in zip(windows, kept, strict=True):
        shape.insert(d, max(n - m.pick(0, 0, 1), 0))
    # Which of two updates to one place stays is left open, so only a lone one overwrites.
    is_lone = all(n == 1 for n in batch)
    overwrites = is_lone and not m.one_in(2)
    body = ops.combiner(lambda old, new: new, type.dtype) if overwrites else _body(m, [type.dtype])
    unique = is_lone and m.one_in(2)
    narrow = type.with_dtype(_narrower(m, type.dtype))
    return [narrow], indices, [narrow.with_shape(shape)], body, (windows, *dims), False, unique


def _branches(m: Maker, type: Type, count: int) -> list[Region]:
    types = [type] * m.pick(1, 2)
    return [m.region([], types) for _ in range(count)]


@recipe("if")
def _if(m: Maker, type: Type) -> Sequence[Any]:
    return tensor((), BOOL), *_branches(m, type, 2)


@recipe("case")
def _case(m: Maker, type: Type) -> Sequence[Any]:
    return Index(tensor((), I32)), _branches(m, type, m.pick(2, 1, 2, 3))


@recipe("while")
def _while(m: Maker, type: Type) -> Sequence[Any]:
    """The last carried value counts the trips, so that the loop ends."""
    carried, trips = [type] * m.pick(1, 2, 3), m.below(4)
    types = [*carried, tensor((), I32)]
    cond = region(types, lambda *xs: ops.compare(xs[-1], trips, "LT"))

    def body(*xs: Node) -> list[Node]:
        return [*m.results(xs, carried), xs[-1] + 1]

    return [*carried, ops.constant(m.pick(0, 0, 1), I32)], cond, region(types, body)
