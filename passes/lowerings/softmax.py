"""@softmax and @log_softmax."""

import math

from hlo_opt import CustomCall, Node, custom_call
from hlo_opt.ops import exponential, log, maximum, reduce_with

from ..analysis.statistics import Dims, spread, total
from .formula import Formula


@custom_call("softmax", pure=True)
def lower_softmax(call: CustomCall) -> Node:
    """@softmax -> exp(x - max) / sum(exp(x - max))"""
    formula = Formula(call)
    x, dims = _less_maximum(formula)
    powers = exponential(x)
    return formula.result(powers / spread(total(powers, dims), x, dims))


@custom_call("log_softmax", pure=True)
def lower_log_softmax(call: CustomCall) -> Node:
    """@log_softmax -> x - max - log(sum(exp(x - max)))"""
    formula = Formula(call)
    x, dims = _less_maximum(formula)
    return formula.result(x - spread(log(total(exponential(x), dims)), x, dims))


def _less_maximum(formula: Formula) -> tuple[Node, Dims]:
    dims = formula.settings.get(formula.last_dimension(), axis=formula.axis, dim=formula.axis)
    x = formula.real_x()
    return x - spread(reduce_with(maximum, x, -math.inf, dims), x, dims), dims
