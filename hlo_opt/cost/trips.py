"""How often a loop's body runs, where constants decide it."""

import operator
from collections.abc import Callable, Mapping

from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.pattern import splat_value

_TESTS: dict[str, Callable[..., bool]] = {
    "EQ": operator.eq, "NE": operator.ne, "LT": operator.lt,
    "LE": operator.le, "GT": operator.gt, "GE": operator.ge,
}  # fmt: skip


def trip_count(loop: Node) -> int | None:
    """The number of trips of a `while`, or None if it is not known."""
    if (entered := loop_is_entered(loop)) is not True:
        return None if entered is None else 0
    cond, body = loop.regions
    test = cond.results[0]
    if test.op != "stablehlo.compare":
        return None
    steady = {
        region.arguments[i]: init
        for i, (init, following) in enumerate(zip(loop.operands, body.results, strict=True))
        if following is body.arguments[i] or following is init
        for region in loop.regions
    }
    lhs, rhs = test.operands
    for counter, bound, sign in ((lhs, rhs, 1), (rhs, lhs, -1)):
        if counter in cond.arguments and counter.dtype.is_integer:
            start, limit = _value(loop.operands[counter.index], {}), _value(bound, steady)
            step = _step(body.arguments[counter.index], body.results[counter.index], steady)
            if start is not None and limit is not None and step:
                direction = test.attrs["comparison_direction"]
                trips = _trips(direction, sign * (limit - start), sign * step)
                low, high = counter.dtype.limits
                return trips if trips and low <= start + trips * step <= high else None
    return None


def loop_is_entered(loop: Node) -> bool | None:
    """Whether the condition of a `while` holds at first, or None if that is not known."""
    cond = loop.regions[0]
    holds = _value(cond.results[0], dict(zip(cond.arguments, loop.operands, strict=True)))
    return None if holds is None else bool(holds)


def _trips(direction: str, distance: int, step: int) -> int | None:
    """The first n > 0 for which `n * step <direction> distance` fails, given that n = 0 holds."""
    if direction == "EQ":
        return 1
    if direction == "NE":
        return distance // step if distance % step == 0 and distance // step > 0 else None
    if (step > 0) != (direction in ("LT", "LE")):
        return None
    return distance // step + 1 if direction in ("LE", "GE") else -(-distance // step)


def _step(counter: Node, following: Node, known: Mapping[Node, Node]) -> int | None:
    if following.op not in ("stablehlo.add", "stablehlo.subtract"):
        return None
    lhs, rhs = following.operands
    if following.op == "stablehlo.subtract":
        return -amount if lhs is counter and (amount := _value(rhs, known)) else None
    return _value(rhs, known) if lhs is counter else _value(lhs, known) if rhs is counter else None


def _value(node: Node, known: Mapping[Node, Node], depth: int = 6) -> int | None:
    """The value of an integer or boolean scalar, if a few steps of logic lead to constants."""
    node = known.get(node, node)
    if not depth or node.rank or not (node.dtype.is_integer or node.dtype.is_bool):
        return None
    if (element := splat_value(node)) is not None:
        return int(element)
    name = node.op.removeprefix("stablehlo.")
    if name == "convert" and node.operands[0].type is node.type:
        return _value(node.operands[0], known, depth - 1)
    if name not in ("compare", "and", "or", "not") or not node.dtype.is_bool:
        return None
    values = [_value(operand, known, depth - 1) for operand in node.operands]
    if name in ("and", "or"):
        decisive = int(name == "or")
        return decisive if decisive in values else None if None in values else 1 - decisive
    if None in values:
        return None
    if name == "not":
        return int(not values[0])
    against_type = "UNSIGNED" if node.operands[0].dtype.is_signed else "SIGNED"
    if node.attrs.get("compare_type") == against_type:
        return None
    return int(_TESTS[node.attrs["comparison_direction"]](*values))
