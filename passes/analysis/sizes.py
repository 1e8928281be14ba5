"""The sizes of a dynamic program: where they come from, and what shape refinement can evaluate."""

from collections.abc import Callable
from typing import Any

from hlo_opt import CONSTANT_OPS, DYNAMIC, TAKE_SHAPES, Function, Node, full_names
from hlo_opt import ops as o
from hlo_opt.ops import ELEMENTWISE_OPS

from .names import CUSTOM_CALL

Size = int | Node | tuple[Node, int]
"""A number, a tensor of that one element, or the value and the dimension to measure."""

FARTHEST = 1024
"""How many ops back to trace a size. A residual stream has two for each layer."""
_SHAPED = {op.name for op in (o.dynamic_broadcast_in_dim, o.dynamic_iota, o.dynamic_reshape)}
_FIRST_SIZE = {f"stablehlo.dynamic_{name}": 2 for name in ("conv", "gather", "pad")}
_FIRST_SIZE[o.dynamic_iota.name] = 0
_EVALUATED = CONSTANT_OPS | full_names("""add and broadcast_in_dim clamp compare concatenate convert
    divide get_dimension_size maximum minimum multiply or remainder reshape select sign slice
    subtract""")
"""All that JAX's own refinement computes. It stops at a pad, a negate or a not."""


def hides_size(new: Node) -> bool:
    """Whether a new op computes from sizes and constants alone, but refinement cannot follow it."""
    if new.is_copy or new.op in _EVALUATED or new.rank > 1:
        return False
    if not new.type.is_static or not (new.dtype.is_integer or new.dtype.is_bool):
        return False
    return follows_from_sizes(new, lambda x: x.op in _EVALUATED)


def follows_from_sizes(value: Node, through: Callable[[Node], bool]) -> bool:
    """Whether only such ops lie between a value's operands and sizes, of which there is one."""
    seen, pending, has_size = set(), list(value.operands), False
    while pending:
        if (x := pending.pop()) in seen:
            continue
        seen.add(x)
        if _is_size(x):
            has_size = True
        elif through(x):
            pending += x.operands
        else:
            return False
    return has_size


def may_be_sizes(x: Node) -> bool:
    """Whether it is made of single integers, as the sizes or the start of a slice are.

    A compiler computes those on the host, as long as they are put together by `concatenate`.
    """
    is_short = x.rank == 1 and x.size <= 8 and x.dtype.is_integer
    return is_short and any(y.op == o.reshape.name and not y.operands[0].rank for y in x.operands)


def _is_size(x: Node) -> bool:
    """JAX measures a size in the entry function, and passes it on in a marked argument."""
    if x.op != "argument":
        return x.op == "stablehlo.get_dimension_size"
    owner = x.region.owner if x.region else None
    return isinstance(owner, Function) and "jax.global_constant" in owner.argument_attrs[x.index]


def is_dynamic(op: Node) -> bool:
    types = (x.type for x in (*op.operands, *op.results))
    return any(not type.is_static and type.text.startswith("tensor") for type in types)


def size_operands(op: Node) -> range:
    """The places of the operands that refinement needs as constants."""
    if op.op in (CUSTOM_CALL, "func.call"):
        is_assertion = op.attrs.get("call_target_name") == "shape_assertion"
        return range(len(op.operands) if is_assertion or is_dynamic(op) else 0)
    return range(_FIRST_SIZE.get(op.op, 1), len(op.operands) if op.op in TAKE_SHAPES else 0)


def undecided_dims(broadcast: Node) -> list[int]:
    """The dimensions of a dynamic broadcast's operand that may turn out to expand, or not."""
    hints = (broadcast.attrs[f"known_{kind}_dimensions"] for kind in ("expanding", "nonexpanding"))
    decided = {d for dims in hints for d in dims or ()}
    return [
        d for d, n in enumerate(broadcast.operands[0].shape) if n == DYNAMIC and d not in decided
    ]


def static_form(op: Node, *sizes: Any) -> Node | None:
    """One of `TAKE_SHAPES`, with these lists as attributes. None if they are out of range."""
    (x, *_), name, first = op.operands, op.op.removeprefix("stablehlo."), sizes[0]
    if name == "dynamic_iota":
        return o.iota(first, op.dtype, op.attrs["iota_dimension"])
    if name == "dynamic_reshape":
        return o.reshape(x, first)
    if name == "dynamic_broadcast_in_dim":
        return o.broadcast_in_dim(x, first, op.attrs["broadcast_dimensions"])
    if name == "dynamic_conv":
        return o.convolution(x, op.operands[1], op.dtype, **op.attrs, padding=first)
    if name == "dynamic_pad":
        return o.pad(x, op.operands[1], *sizes) if min(sizes[2], default=0) >= 0 else None
    starts, limits, strides = sizes if sizes[1:] else ([0] * x.rank, first, [1] * x.rank)
    rows = zip(starts, limits, strides, x.shape, strict=True)
    if not all(0 <= a <= b and step > 0 and not DYNAMIC != n < b for a, b, step, n in rows):
        return None
    if name == "dynamic_gather":
        return o.gather(x, op.operands[1], slice_sizes=first, **op.attrs)
    return o.slice_(x, *sizes)


def size_of(x: Node, d: int) -> Size:
    """The extent of dimension `d`, traced as far back as it is known to stay the same."""
    for _ in range(FARTHEST):
        if x.shape[d] != DYNAMIC:
            return x.shape[d]
        if x.op in _SHAPED:
            size = entry_of(x.operands[-1], d)
            return (x, d) if size is None else size
        if x.op == "stablehlo.real_dynamic_slice":
            start, limit, stride = (entry_of(sizes, d) for sizes in x.operands[1:])
            return limit if (start, stride) == (0, 1) and limit is not None else (x, d)
        if (source := _source_dimension(x, d)) is None or source[0].type.is_opaque:
            break
        x, d = source
    return x, d


def _source_dimension(x: Node, d: int) -> tuple[Node, int] | None:
    """A dimension of an operand that has the same extent."""
    op = x.owner or x
    if op.op == o.transpose.name:
        return op.operands[0], op.attrs["permutation"][d]
    if op.op in ELEMENTWISE_OPS:
        return next(((y, d) for y in reversed(op.operands) if y.rank == x.rank), None)
    if op.op == o.concatenate.name and d != op.attrs["dimension"]:
        return op.operands[0], d
    if op.op == "stablehlo.batch_norm_training" and not x.index:
        return op.operands[0], d
    if op.op == "stablehlo.reduce":
        return op.operands[0], o.other_dims(op.operands[0].rank, op.attrs["dimensions"])[d]
    if op.op == o.dot_general.name:
        numbers = op.attrs["dot_dimension_numbers"]
        sources = [(op.operands[0], e) for e in numbers[0]]
        for i, side in enumerate(op.operands):
            sources += [(side, e) for e in o.other_dims(side.rank, numbers[i], numbers[i + 2])]
        return sources[d]
    return None


def entry_of(shape: Node, d: int) -> int | Node | None:
    """Element `d` of a shape operand, if it is at hand."""
    if shape.op == o.concatenate.name and all(piece.type.is_static for piece in shape.operands):
        shape, d = [(piece, k) for piece in shape.operands for k in range(piece.size)][d]
    if (array := shape.value) is not None:
        return int(array[d])
    is_scalar = shape.op == o.reshape.name and shape.operands[0].type is shape.type.with_shape(())
    if not shape.dtype.is_integer or shape.shape != (1,):
        return None
    return shape.operands[0] if is_scalar else shape
