"""64-bit ops in 32 bits, for a target that asks for it. This changes values that need more.

Each op is left between converts, which the next looks through. Only those at a signature stay.
"""

from collections.abc import Callable, Container, Sequence

import numpy as np

from hlo_opt import (
    TAKE_SHAPES,
    Array,
    ElementType,
    Node,
    Target,
    element_type,
    expansion,
    splat_value,
)
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from .retyping import Retyping
from .type_limits import BY_VALUE, ON_BITS, PRODUCTS, waits_for_rank

Users = Callable[[Node], Sequence[Node]]
_NARROWED = {"i64": element_type("i32"), "ui64": element_type("ui32"), "f64": element_type("f32")}
_NARROWABLE = BY_VALUE | PRODUCTS | TAKE_SHAPES | {o.convert.name}
_CONSTANT = "stablehlo.constant"


@expansion(
    any_of(*_NARROWABLE)(),
    limits=["narrow"],
    late=True,
    dynamic=True,
    warns="the target narrows 64-bit types, so integers wrap at 32 bits and floats lose digits",
)
def narrow_to_32_bits(root: Node, *, target: Target, users: Users) -> Sequence[Node] | None:
    """f(x: i64) -> i64(f(i32(x))), and likewise for ui64 and f64"""
    wide = target.limits.narrow

    def narrowed(dtype: ElementType) -> ElementType:
        return _NARROWED[dtype.name] if dtype.name in wide else dtype

    def enter(x: Node, dtype: ElementType) -> Node:
        return o.cast(x.operands[0] if x.op == o.convert.name else x, dtype)

    operands = [x for op in root.subtree() for x in op.operands]
    if waits_for_rank(root, target) or any(x.dtype.is_complex for x in (*operands, *root.results)):
        return None
    if any(_stays_wide(x, wide) for x in operands) or _leads_to_high_bits(root, wide, users):
        return None
    if root.op == _CONSTANT:
        values = _fitted(root)
        if values is None:
            return None
        return [o.convert(o.constant(values, narrowed(root.dtype), root.shape), root.dtype)]
    if root.op == o.convert.name:
        return [o.cast(enter(x := root.operands[0], narrowed(x.dtype)), root.dtype)]
    return Retyping(narrowed, enter, o.convert)(root)


def _stays_wide(x: Node, wide: Container[str]) -> bool:
    """Ops are visited in order, so one that is still wide could not be narrowed."""
    if x.dtype.name not in wide or x.op == "argument":
        return False
    return x.op not in (o.convert.name, o.reshape.name) or _stays_wide(x.operands[0], wide)


def _leads_to_high_bits(root: Node, wide: Container[str], users: Users) -> bool:
    """Whether an op's integers reach a shift or a large constant, as those of a hash do."""
    seen, pending = {root}, [root]
    while pending:
        op = pending.pop()
        sources = (x.operands[0] if x.op == o.broadcast_in_dim.name else x for x in op.operands)
        constants = (x for x in sources if x.op == _CONSTANT and x.dtype.name in wide)
        if op.op in ON_BITS or any(_fitted(x) is None for x in constants):
            return True
        for x in _passed_on(op):
            if x.dtype.is_integer and x.dtype.name in wide:
                pending += (found := [user for user in users(x) if user not in seen])
                seen.update(found)
    return False


def _passed_on(op: Node) -> list[Node]:
    """The values that an op's operands may reach, also into and out of a loop or a branch."""
    holder = op.region.owner if op.op == "stablehlo.return" and op.region else op
    regions = holder.regions if holder else ()
    return [*(holder or op).results, *(x for region in regions for x in region.arguments)]


def _fitted(x: Node) -> Array | None:
    """A constant's values, if they fit. The ends of the range mean no limit, so they saturate."""
    if x.value is None:
        return None
    values = x.value if (splat := splat_value(x)) is None else np.asarray(splat)
    info, dtype = np.finfo if x.dtype.is_float else np.iinfo, _NARROWED[x.dtype.name].numpy
    old, new = info(values.dtype), info(dtype)
    fitted = np.where(np.isinf(values), values, np.clip(values, new.min, new.max))
    is_kept = (fitted == values) | (values == old.min) | (values == old.max) | np.isnan(values)
    return fitted.astype(dtype) if is_kept.all() else None
