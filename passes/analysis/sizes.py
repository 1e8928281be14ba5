"""The sizes of a dynamic program: where they come from, and what shape refinement can evaluate."""

from hlo_opt import CONSTANT_OPS, DYNAMIC, Node
from hlo_opt.ops import (
    ELEMENTWISE_OPS,
    concatenate,
    convert,
    dynamic_broadcast_in_dim,
    dynamic_iota,
    dynamic_reshape,
    get_dimension_size,
    reshape,
    transpose,
)

Size = int | Node | tuple[Node, int]
"""A number, a scalar that holds it, or the value and the dimension to measure."""

FARTHEST = 64
"""How many ops back to trace a size."""
_SHAPED = {op.name for op in (dynamic_broadcast_in_dim, dynamic_iota, dynamic_reshape)}
_EVALUATED = CONSTANT_OPS | {
    f"stablehlo.{name}"
    for name in """add and broadcast_in_dim clamp compare concatenate convert divide
    get_dimension_size maximum minimum multiply or remainder reshape select sign slice
    subtract""".split()  # noqa: SIM905
}
"""All that `stablehlo-refine-shapes` computes. It stops at a pad, a negate or a not."""


def hides_size(new: Node) -> bool:
    """Whether a new op computes from sizes and constants alone, but refinement cannot follow it."""
    is_copy = new.origin is not None
    if is_copy or new.op in _EVALUATED or new.rank > 1:
        return False
    if not new.type.is_static or not (new.dtype.is_integer or new.dtype.is_bool):
        return False
    seen, pending, has_size = set(), list(new.operands), False
    while pending:
        if (x := pending.pop()) in seen:
            continue
        seen.add(x)
        if _is_size(x):
            has_size = True
        elif x.op in _EVALUATED:
            pending += x.operands
        else:
            return False
    return has_size


def _is_size(x: Node) -> bool:
    """JAX measures a size in the entry function, and passes it on in a marked argument."""
    if x.op != "argument":
        return x.op == "stablehlo.get_dimension_size"
    owner = x.region.owner if x.region else None
    notes = owner.attrs.get("arg_attrs") if owner and owner.op == "func.func" else None
    return notes is not None and "jax.global_constant" in notes[x.index]


def size_of(x: Node, d: int) -> Size:
    """The extent of dimension `d`, traced as far back as it is known to stay the same."""
    for _ in range(FARTHEST):
        if x.shape[d] != DYNAMIC:
            return x.shape[d]
        if x.op in _SHAPED:
            size = entry_of(x.operands[-1], d)
            return (x, d) if size is None else size
        if x.op == transpose.name:
            source, e = x.operands[0], x.attrs["permutation"][d]
        elif x.op in ELEMENTWISE_OPS and x.operands[-1].rank == x.rank:
            source, e = x.operands[-1], d
        else:
            break
        if source.type.is_opaque:
            break
        x, d = source, e
    return x, d


def entry_of(shape: Node, d: int) -> int | Node | None:
    """Element `d` of a shape operand, if it is at hand."""
    if shape.op == concatenate.name and all(piece.type.is_static for piece in shape.operands):
        shape, d = [(piece, k) for piece in shape.operands for k in range(piece.size)][d]
    if (array := shape.value) is not None:
        return int(array[d])
    is_scalar = shape.op == reshape.name and shape.operands[0].type is shape.type.with_shape(())
    return shape.operands[0] if is_scalar and shape.dtype.is_integer else None


def is_same_size(a: Size | None, b: Size) -> bool:
    return _identity(a) == _identity(b)


def _identity(size: Size | None) -> Size | None:
    """Equal for sizes that are known to be equal."""
    while isinstance(size, Node) and size.op == convert.name:
        if not size.dtype.holds(size.operands[0].dtype):
            break
        size = size.operands[0]
    if isinstance(size, Node) and size.op == get_dimension_size.name:
        return size.operands[0], size.attrs["dimension"]
    return size
