"""What is known about the body of a reduction and its init value."""

from typing import Any

from hlo_opt import ElementType, Node, Region, splat_value
from hlo_opt.ops import add, and_, maximum, minimum, multiply, or_, xor

_IDEMPOTENT = frozenset(op.name for op in (maximum, minimum, and_, or_))
_COMMUTATIVE = _IDEMPOTENT | {op.name for op in (add, multiply, xor)}


def combining_op(body: Region) -> str | None:
    """The op that is the whole of `body`, if it is commutative and associative."""
    ops = body.ops
    if len(ops) != 1 or body.results != (ops[0],) or ops[0].annotations:
        return None
    is_plain = ops[0].op in _COMMUTATIVE and set(ops[0].operands) == set(body.arguments)
    return ops[0].op if is_plain else None


def is_idempotent(body: Region) -> bool:
    return combining_op(body) in _IDEMPOTENT


def identity_of(op: str | None, dtype: ElementType) -> Any:
    """The number that a combining op leaves every element alone with, if there is one."""
    if op in (add.name, or_.name, xor.name):
        return 0
    if op is None or dtype.is_complex:  # (inf + 0i) * (1 + 0i) has a NaN.
        return None
    low, high = dtype.limits
    ones = -1 if dtype.is_signed else high
    return {multiply.name: 1, maximum.name: low, minimum.name: high, and_.name: ones}[op]


def is_identity(value: Node, body: Region) -> bool:
    """Whether `body` leaves any element of `value`'s type alone; either zero counts for a sum."""
    element, wide = splat_value(value), body.results[0].dtype
    if element is None or not wide.holds(value.dtype):
        return False
    return bool(element.item() == identity_of(combining_op(body), wide))


def is_same_scalar(a: Node, b: Node) -> bool:
    """Whether two scalars or splats are known to repeat the same bits."""
    if a is b and not a.rank:
        return True
    x, y = splat_value(a), splat_value(b)
    return x is not None and y is not None and a.dtype is b.dtype and x.tobytes() == y.tobytes()


def may_repeat(init: Node, body: Region) -> bool:
    """Whether it makes no difference how often `init` is used."""
    return is_idempotent(body) or is_identity(init, body)
