"""Keeps the sizes of a dynamic program in a form that shape refinement can evaluate."""

from hlo_opt import CONSTANT_OPS, Node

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
