"""Dynamic slices and updates, gathers and scatters."""

from math import prod
from typing import NamedTuple

from .. import ops
from ..moves import move
from ..operands import fresh, like, pick, splat
from ..tensors import Tensor, Value, array, kind, struct
from .reductions import accumulator, combiner

INDEX_TYPES = ["i32"] * 5 + ["i64", "i64", "i8", "ui8", "ui32", "ui64"]


def _index(b, extent, dtype):
    if b.chance(0.8):
        return b.randrange(extent or 1)
    return b.choice([extent, extent + 3, b.special(dtype), -1 if kind(dtype) == "i" else 0])


def _starts(b, x):
    dtype, known = b.choice(INDEX_TYPES), b.choice([0, 0.5, 1, 1])
    return [
        b.scalar(_index(b, n, dtype), dtype) if b.chance(known) else fresh(b, Tensor((), dtype))
        for n in x.shape
    ]


def _sizes(b, x):
    return [n if b.chance(0.4) else b.randint(min(n, 1), n) for n in x.shape]


def _dynamic_slice(b, x, starts, sizes):
    return b.op("dynamic_slice", [x, *starts], x.shaped(sizes), slice_sizes=array(sizes))


@move(2)
def dynamic_slice(b):
    x = pick(b, rank=1)
    starts = _starts(b, x)
    y = _dynamic_slice(b, x, starts, _sizes(b, x))
    y.undo = lambda v: b.op("dynamic_update_slice", [x, v, *starts])
    return y


@move(2)
def dynamic_update_slice(b):
    x = pick(b, rank=1)
    if b.chance(0.3):
        update, x = x, like(b, x.shaped(n + b.choice([0, 0, 1, 2]) for n in x.shape))
    else:
        update = like(b, x.shaped(_sizes(b, x)))
    is_repeated = x.op == "dynamic_update_slice" and b.chance(0.6)
    starts = x.operands[2:] if is_repeated else _starts(b, x)
    y = b.op("dynamic_update_slice", [x, update, *starts])
    y.undo = lambda v: _dynamic_slice(b, v, starts, update.shape)
    return y


class Access(NamedTuple):
    """What a gather and a scatter have in common, in a gather's words."""

    indices: Value
    sizes: list[int]
    shape: list[int]
    offset: list[int]
    collapsed: list[int]
    batching: list[int]
    index_batching: list[int]
    index_map: list[int]
    vector_dim: int
    is_unique: bool


def _access(b, x):
    batching = b.subset(range(x.rank), 0.15)[: x.rank - 1]
    rest = [d for d in range(x.rank) if d not in batching]
    index_map = b.sample(rest, min(len(rest), b.choice([1, 1, 1, 2, 3])))
    sizes = [1 if d in batching else n for d, n in enumerate(_sizes(b, x))]
    collapsed = [d for d in rest if b.chance(0.6 if d in index_map else 0.1)]
    sizes = [1 if d in collapsed else n for d, n in enumerate(sizes)]
    window = [sizes[d] for d in rest if d not in collapsed]

    own = [b.extent(3) for _ in range(b.choice([0, 1, 1, 1, 2]))]
    axes = b.shuffled([(x.shape[d], d) for d in batching] + [(n, None) for n in own])
    batch = [n for n, _ in axes]
    vector_dim = b.choice([len(axes), b.randint(0, len(axes))])
    if len(index_map) > 1 or vector_dim < len(axes) or b.chance(0.6):
        axes.insert(vector_dim, (len(index_map), None))
    index_batching = [[source for _, source in axes].index(d) for d in batching]
    type = Tensor(tuple(n for n, _ in axes), b.choice(INDEX_TYPES))
    is_unique, extent = prod(own) <= 1, min(x.shape[d] for d in index_map)
    if len(own) == len(index_map) == 1 and not batching and b.chance(0.4):
        start, step = b.randint(0, 1), b.choice([1, 1, 2])
        if b.chance(0.5):
            indices, step = ops.iota(b, type, type.shape.index(own[0])), 1
        else:
            numbers = [start + step * i for i in range(own[0])]
            indices = b.constant(b.choice([numbers, numbers[::-1]]), type)
        is_unique |= step >= sizes[index_map[0]]
    elif b.chance(0.15):
        indices = splat(b, _index(b, extent, type.dtype), type)
    elif b.chance(0.6):
        indices = b.constant([_index(b, extent, type.dtype) for _ in range(prod(type.shape))], type)
    else:
        indices = b.argument(type)

    rank = len(batch) + len(window)
    offset = sorted(b.sample(range(rank), len(window)))
    if b.chance(0.5):
        offset = list(range(len(batch), rank))
    shape = [(window if d in offset else batch).pop(0) for d in range(rank)]
    layout = offset, collapsed, batching, index_batching, index_map, vector_dim
    return Access(indices, sizes, shape, *layout, is_unique)


@move(3)
def gather(b):
    x = pick(b, rank=1, empty=False)
    access = _access(b, x)
    numbers = struct(
        "gather",
        offset_dims=access.offset,
        collapsed_slice_dims=access.collapsed,
        operand_batching_dims=access.batching,
        start_indices_batching_dims=access.index_batching,
        start_index_map=access.index_map,
        index_vector_dim=access.vector_dim,
    )
    operands, type = [x, access.indices], x.shaped(access.shape)
    return b.op(
        "gather", operands, type, dimension_numbers=numbers, slice_sizes=array(access.sizes)
    )


@move(3)
def scatter(b):
    x = pick(b, rank=1, empty=False)
    access = _access(b, x)
    xs = [x, like(b, x.typed(b.dtype()))] if b.chance(0.15) else [x]
    updates = [like(b, v.shaped(access.shape)) for v in xs]
    dtypes = [accumulator(b, v) for v in xs]
    # Updates that overlap are applied in no particular order.
    overwrites = access.is_unique and b.chance(0.7)
    combiners = [combiner(b, dtype, commutative=True)[0] for dtype in dtypes]

    def body(*scalars):
        old, new = scalars[: len(xs)], scalars[len(xs) :]
        return new if overwrites else [f(p, q) for f, p, q in zip(combiners, old, new, strict=True)]

    numbers = struct(
        "scatter",
        update_window_dims=access.offset,
        inserted_window_dims=access.collapsed,
        input_batching_dims=access.batching,
        scatter_indices_batching_dims=access.index_batching,
        scatter_dims_to_operand_dims=access.index_map,
        index_vector_dim=access.vector_dim,
    )
    return b.emit(
        "scatter",
        [*xs, access.indices, *updates],
        [x.typed(dtype) for dtype in dtypes],
        [b.region([Tensor((), dtype) for dtype in dtypes] * 2, body)],
        scatter_dimension_numbers=numbers,
        unique_indices="true" if access.is_unique and b.chance(0.5) else "false",
    )
