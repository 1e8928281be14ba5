"""Loops, branches, maps and tuples."""

from typing import Any

from hlo_opt import Array, Node

from .evaluator import STEP, Evaluator, kernel

kernel("tuple")(lambda evaluator, node, *values: values)
kernel("get_tuple_element")(lambda evaluator, node, values: values[node.attrs["index"]])
kernel("map")(lambda evaluator, node, *inputs: evaluator.map(node.regions[0], inputs))


@kernel("if")
def _if(evaluator: Evaluator, node: Node, pred: Array) -> list[Any]:
    return evaluator.call(node.regions[0 if pred else 1], [])


@kernel("case")
def _case(evaluator: Evaluator, node: Node, index: Array) -> list[Any]:
    return evaluator.call(node.regions[int(index) if 0 <= index < len(node.regions) else -1], [])


@kernel("while")
def _while(evaluator: Evaluator, node: Node, *operands: Any) -> list[Any]:
    (cond, body), values = node.regions, list(operands)
    while evaluator.call(cond, values)[0]:
        evaluator.spend(STEP)
        values = evaluator.call(body, values)
    return values
