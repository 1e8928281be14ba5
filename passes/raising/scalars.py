"""What elementwise ops compute, in double precision."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from hlo_opt import CONSTANT_OPS, Node, full_names, splat_value

BROADCASTS = full_names("broadcast_in_dim dynamic_broadcast_in_dim")
RESHAPES = full_names("reshape dynamic_reshape")
VIEWS = {*BROADCASTS, *RESHAPES, "stablehlo.transpose"}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("add", "subtract", "multiply", "divide", "power")},
    **{name: getattr(np, name) for name in ("abs", "maximum", "minimum", "sqrt", "square")},
    **{name: getattr(np, name) for name in ("tanh", "sign", "log")},
    **{name: getattr(np, f"logical_{name}") for name in ("and", "or", "not")},
    "EQ": np.equal, "NE": np.not_equal, "LT": np.less, "LE": np.less_equal, "GT": np.greater,
    "GE": np.greater_equal, "negate": np.negative, "exponential": np.exp, "select": np.where,
    "erf": np.vectorize(math.erf), "erfc": np.vectorize(math.erfc), "convert": lambda x: x,
    "rsqrt": lambda x: 1 / np.sqrt(x), "logistic": lambda x: 1 / (1 + np.exp(-x)),
    "clamp": lambda low, x, high: np.clip(x, low, high), "fma": lambda a, b, c: a * b + c,
}  # fmt: skip
_ON_CONSTANTS = full_names("add subtract multiply divide negate power sqrt rsqrt convert compare")


def kind(node: Node) -> str:
    """An op's name without its dialect, however CHLO is wrapped; a comparison's direction."""
    if node.op == "stablehlo.compare":
        return str(node.attrs["comparison_direction"])
    if node.op in ("stablehlo.composite", "stablehlo.custom_call"):
        name = node.attrs.get("name") or node.attrs["call_target_name"]
        return name[5:] if name in ("chlo.erf", "chlo.erfc", "mhlo.erf") else ""
    dialect, _, name = node.op.partition(".")
    return name if dialect in ("stablehlo", "chlo") else ""


def is_standardized(node: Node) -> bool:
    """Whether it is the first result of `batch_norm_training`."""
    return node.owner is not None and kind(node.owner) == "batch_norm_training" and not node.index


def number(node: Node, depth: int = 4) -> float | None:
    """The real number that every element is, even if it has not been folded."""
    while node.op in VIEWS:
        node = node.operands[0]
    if node.op in CONSTANT_OPS:
        value = splat_value(node)
        return None if value is None or node.dtype.is_complex else float(value)
    if not depth or node.op not in _ON_CONSTANTS:
        return None
    name, dtype, operands = kind(node), node.dtype, []
    for operand in node.operands:
        if (value := number(operand, depth - (name != "convert"))) is None:
            return None
        operands.append(np.float64(value))
    if dtype.is_complex or not node.type.has_array or (dtype.is_integer and name != "convert"):
        return None
    with np.errstate(all="ignore"):
        return float(np.asarray(FUNCTIONS[name](*operands)).astype(dtype.numpy))


def precision(node: Node) -> float:
    """How far a constant of this type may be from the number that it stands for, relatively."""
    return max(float(node.dtype.finfo.eps), 1e-6)
