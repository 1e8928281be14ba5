"""`x + 0.0` turns -0.0 into 0.0. It goes where there is no -0.0, or where nothing can tell."""

from hlo_opt import Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import FLOATS, X, any_of

from ..analysis.ranges import Range, is_plain_comparison, range_of
from ..analysis.views import VIEW_OPS

DEPTH = 3
_SUMS = {o.add.name, o.subtract.name}
# Given zeros of the other sign, these ops' results differ at most in the signs of zeros.
_KEEPS_ZEROS = VIEW_OPS | _SUMS | {f"stablehlo.{n}" for n in ("multiply", "negate", "sqrt", "tanh")}


def _is_nonzero(x: Node) -> bool:
    return (element := splat_value(x)) is not None and bool(element != 0)


def _lacks_negative_zero(x: Node, depth: int = DEPTH) -> bool:
    if x.op == o.add.name:  # Only -0.0 + -0.0 is -0.0.
        return bool(depth) and any(
            _is_nonzero(y) or _lacks_negative_zero(y, depth - 1) for y in x.operands
        )
    if x.op == o.convert.name:
        return x.operands[0].dtype.is_integer or x.operands[0].dtype.is_bool
    return range_of(x).is_at_least(Range(0.0, 0.0))


@rule(X + 0.0, dynamic=True, on=FLOATS)
def drop_idle_add_zero(x: Node) -> Node | None:
    """x + 0.0 -> x, where x cannot be -0.0"""
    return x if _lacks_negative_zero(x) else None


def _without_add_zero(x: Node, user: Node, depth: int) -> Node:
    """`x` up to the signs of its zeros."""
    if x.op == o.add.name:
        for kept, other in (x.operands, x.operands[::-1]):
            if splat_value(other) == 0 and kept.type is x.type:
                return kept
    if not depth or x.op not in _KEEPS_ZEROS or not x.is_only_for(user):
        return x
    operands = tuple([_without_add_zero(operand, x, depth - 1) for operand in x.operands])
    return x if operands == x.operands else x.rebuild(operands)


@rule(any_of(*_SUMS, o.abs_, o.compare, "stablehlo.exponential")(), dynamic=True)
def drop_unseen_add_zero(root: Node) -> Node | None:
    """f(x + 0.0) + c -> f(x) + c; also under abs, exp and compare, which treat both zeros alike"""
    if root.op in _SUMS and not any(map(_is_nonzero, root.operands)):
        return None
    if not root.operands[0].dtype.is_float:
        return None
    if root.op == o.compare.name and not is_plain_comparison(root):
        return None
    operands = tuple([_without_add_zero(operand, root, DEPTH) for operand in root.operands])
    return None if operands == root.operands else root.rebuild(operands)
