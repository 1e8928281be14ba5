"""Reshapes, transposes and broadcasts."""

from .. import ops
from ..moves import move
from ..operands import pick, regrouped
from ..tensors import array, inverse


@move(4)
def reshape(b):
    x = pick(b)
    y = ops.reshape(b, x, regrouped(b, x.shape))
    y.undo = lambda v: ops.reshape(b, v, x.shape)
    return y


@move(4)
def transpose(b):
    x = pick(b, rank=b.choice([0, 2, 2]), dynamic=True)
    order = b.shuffled(range(x.rank))
    y = ops.transpose(b, x, order)
    y.undo = lambda v: ops.transpose(b, v, inverse(order))
    return y


@move(4)
def broadcast_in_dim(b):
    x = pick(b)
    shape = list(b.shape(x.rank + (b.choice([0, 1, 1, 2]) if x.rank < 4 else 0)))
    dims = b.sample(range(len(shape)), x.rank)
    if b.chance(0.65):
        dims.sort()
    for d, n in zip(dims, x.shape, strict=True):
        if n != 1 or b.chance(0.4):
            shape[d] = n
    return ops.broadcast(b, x, shape, dims)


@move()
def broadcast(b):
    x = pick(b)
    sizes = b.shape(b.choice([0, 1, 1, 2]) if x.rank < 4 else 0)
    return b.op("broadcast", [x], x.shaped(sizes + x.shape), broadcast_sizes=array(sizes))
