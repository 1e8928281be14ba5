"""What the expansions of gather and scatter know about indices."""

from hlo_opt import Node, element_type
from hlo_opt.ops import cast, clamp, constant

I32 = element_type("i32")
MAX_DEPTH = 8
_MOVES = {"broadcast_in_dim", "concatenate", "convert", "reshape", "reverse", "slice", "transpose"}


def bounds(x: Node, depth: int = MAX_DEPTH) -> tuple[int, int]:
    """Limits on the elements of an integer tensor, from the few ops that feed it."""
    least, most = x.dtype.limits
    found = _unwrapped_bounds(x, depth) if depth and x.size else None
    return found if found and least <= found[0] and found[1] <= most else (least, most)


def _unwrapped_bounds(x: Node, depth: int) -> tuple[int, int] | None:
    if (value := x.value) is not None:
        value = value[tuple(slice(None if stride else 1) for stride in value.strides)]
        return int(value.min()), int(value.max())
    op = x.op.removeprefix("stablehlo.")
    if op == "iota":
        return 0, x.shape[x.attrs["iota_dimension"]] - 1
    operands = x.operands[1:] if op == "select" else x.operands
    known = op in _MOVES or op in ("select", "add", "multiply", "minimum", "maximum", "clamp")
    if not known or not all(operand.dtype.is_integer for operand in operands):
        return None
    ranges = [bounds(operand, depth - 1) for operand in operands]
    lows, highs = zip(*ranges, strict=True)
    match op:
        case "add":
            return sum(lows), sum(highs)
        case "multiply":
            corners = [a * b for a in ranges[0] for b in ranges[1]]
            return min(corners), max(corners)
        case "minimum":
            return min(lows), min(highs)
        case "maximum":
            return max(lows), max(highs)
        case "clamp":
            return min(max(lows[:2]), lows[2]), min(max(highs[:2]), highs[2])
    return min(lows), max(highs)


def is_within(x: Node, low: int, high: int) -> bool:
    """Whether low <= x <= high is certain."""
    least, most = bounds(x)
    return low <= least and most <= high


def clamped(x: Node, low: int, high: int) -> Node:
    """`x` brought within limits, which its type need not hold."""
    if is_within(x, low, high):
        return x
    least, most = x.dtype.limits
    return clamp(constant(max(low, least), x.dtype), x, constant(min(high, most), x.dtype))


def as_i32(x: Node) -> Node:
    """Saturates, so that an index which is out of bounds stays so."""
    return cast(clamped(x, *I32.limits), I32)
