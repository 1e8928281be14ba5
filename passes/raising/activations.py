"""Activations are known by their values, since each front end has its own polynomial for erf."""

from typing import Any

import numpy as np

from hlo_opt import Decline, full_names
from hlo_opt import ops as o

from ..analysis.factors import flat
from .kernels import MOST_OPS, Kernel, Operand, matcher
from .scalars import FUNCTIONS, number, precision
from .terms import Term, require

_FAR = np.geomspace(8, 1e9, 64)
_X = np.concatenate([-_FAR, np.linspace(-8, 8, 513), _FAR])
_GELU = _X * FUNCTIONS["erfc"](-_X / np.sqrt(2)) / 2
_TANH_GELU = _X * (1 + np.tanh(np.sqrt(2 / np.pi) * (_X + 0.044715 * _X**3))) / 2
_SILU = _X * (1 + np.tanh(_X / 2)) / 2
_COARSEST = 2.0**-7
"""The epsilon of bf16. With a larger one, other activations would pass."""
_CURVES = full_names("tanh logistic exponential")
_ERFS = {*full_names("clamp composite custom_call"), "chlo.erf", "chlo.erfc"}
_ROOTS = [o.multiply, o.divide, o.add]


@matcher(_ROOTS, {*_CURVES, *_ERFS}, 16)
def gelu(root: Term) -> Kernel:
    """x * (1 + erf(x / sqrt(2))) / 2, or its approximation by tanh -> hlo_opt.gelu"""
    x, index = _closest(root, [_GELU, _TANH_GELU], _X)  # A polynomial for erf stops short of -1.
    return Kernel([Operand(x, root.axes)], root.axes, {"approximate": bool(index)})


@matcher(_ROOTS, _CURVES, 5)
def silu(root: Term) -> Kernel:
    """x * logistic(x) -> hlo_opt.silu"""
    return Kernel([Operand(_closest(root, [_SILU], _SILU)[0], root.axes)], root.axes, {})


def _closest(root: Term, curves: list[Any], scale: Any) -> tuple[Term, int]:
    """The factor that the root is a function of, and which of the curves that function is."""
    reason = Decline("it is not a function of one of its factors alone")
    for x in list(root.nearby(("multiply", "divide", "add"), 4))[1:]:
        values: dict[Any, Any] = {}
        with np.errstate(all="ignore"):
            found = None if number(x.node) is not None else _evaluate(root, x, values)
            if found is None:
                continue
            errors = [np.max(abs(found - curve) / np.maximum(1, abs(scale))) for curve in curves]
        floats = (precision(key[0]) for key in values if key[0].dtype.is_float)
        if min(errors) <= min(max([20e-6, *floats]), _COARSEST) / 4:
            return x, int(np.argmin(errors))
        reason = Decline(f"its values are off by up to {min(errors):.2g}", 1 + (min(errors) < 0.1))
    raise reason


def _evaluate(term: Term, x: Term, values: dict[Any, Any]) -> Any:
    """The term where x is each of `_X`, or None if it depends on anything else."""
    if term.equals(x):
        return _X
    term = term.core
    if (key := (term.node, *flat(term.axes))) not in values:
        values[key] = value = number(term.node)
        require(len(values) < MOST_OPS, "it has too many ops", 0)
        if value is not None:
            values[key] = np.float64(value)
        elif term.kind in FUNCTIONS and term.kind != "convert":
            operands = []
            for operand in term.operands:
                if (value := _evaluate(operand, x, values)) is None:
                    return None
                operands.append(value)
            values[key] = FUNCTIONS[term.kind](*operands)
    return values[key]
