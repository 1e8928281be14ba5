"""Ops on dynamic shapes that a compiler built on MLIR takes only from the `tensor` dialect."""

from collections.abc import Iterable

from hlo_opt import DYNAMIC, Node, Syntax, Target, build, expansion, form, opaque
from hlo_opt import ops as o
from hlo_opt.ops import Extent
from hlo_opt.patterns import ANY, SHAPE, STARTS, UPDATE, X

from ..analysis.names import UNKNOWN_INDEX
from ..builders import I64, clamped, entries, scalar
from .bits import AS_SIGNED


def has_dialect(target: Target, op: str) -> bool:
    return all(target.ops[name] for name in (op, "tensor.extract", "arith.index_cast"))


@expansion(o.dynamic_reshape(X, SHAPE, ANY), dynamic=True, late=True)
def reshape_in_tensor_dialect(root: Node, x: Node, shape: Node, *, target: Target) -> Node | None:
    """dynamic_reshape(x, shape) -> tensor.reshape(x, shape)"""
    if not target.ops["tensor.reshape"] or not shape.type.is_static:
        return None
    shape = o.cast(shape, I64) if shape.dtype.is_unsigned else shape
    reshaped = build("tensor.reshape", [AS_SIGNED.enter(x), shape], AS_SIGNED.type(root))
    return AS_SIGNED.leave([reshaped], [root])[0]


@form(o.dynamic_update_slice(X, UPDATE, STARTS), way_out="give the sizes with --input-shape")
def dynamic_update(x: Node, update: Node) -> bool:
    """dynamic_update_slice of a dynamic shape"""
    return DYNAMIC in x.shape + update.shape


@expansion(dynamic_update, dynamic=True, late=True)
def update_in_tensor_dialect(
    root: Node, x: Node, update: Node, starts: list[Node], *, target: Target
) -> Node | None:
    """dynamic_update_slice(x, u, i) -> tensor.insert_slice(u, x, clamp(i))"""
    if not has_dialect(target, "tensor.insert_slice"):
        return None
    sizes = o.extents(update)
    offsets = [
        0 if entries(start) == [0] else scalar(clamped(start, 0, n - size))
        for start, n, size in zip(starts, o.extents(x), sizes, strict=True)
    ]
    operands = [[as_index(n) for n in ns if isinstance(n, Node)] for ns in (offsets, sizes)]
    attrs = {
        "operandSegmentSizes": Syntax(
            f"array<i32: 1, 1, {len(operands[0])}, {len(operands[1])}, 0>"
        ),
        "static_offsets": _static(offsets),
        "static_sizes": _static(sizes),
        "static_strides": _static([1] * x.rank),
    }
    data = list(map(AS_SIGNED.enter, (update, x)))
    updated = build("tensor.insert_slice", [*data, *operands[0], *operands[1]], data[1].type, attrs)
    return AS_SIGNED.leave([updated], [x])[0]


def _static(ns: Iterable[Extent]) -> tuple[int, ...]:
    return tuple(UNKNOWN_INDEX if isinstance(n, Node) else int(n) for n in ns)


def as_index(n: Node) -> Node:
    return build("arith.index_cast", [build("tensor.extract", [n], opaque("i64"))], opaque("index"))
