"""One of each thing that a plug-in can add. Defining it registers it."""

from pathlib import Path
from typing import Annotated

import hlo_opt
from hlo_opt.ops import abs_, add, composite, divide, full_like, logistic, maximum
from hlo_opt.patterns import FLOATS, C, X, Y, once, splat


@hlo_opt.rule(maximum(X, -X), on=FLOATS)
def maximum_with_negation(x):
    """max(x, -x) -> abs(x)"""
    return abs_(x)


@hlo_opt.rule(maximum(once(add(X, Y)), 0), joins=None, on=FLOATS)
def fuse_add_relu(root, x, y):
    """max(x + y, 0) -> example.add_relu(x, y)"""
    return composite("example.add_relu", [x, y], root)


@hlo_opt.register_graph_pass("fuse")
def fuse(graph):
    """Makes a composite of each fusion that the tiny device has a kernel for."""
    graph.apply([fuse_add_relu])


@hlo_opt.custom_call("example.swish", pure=True, consumes=["beta"])
def lower_swish(call):
    """@example.swish(x) -> x * logistic(beta * x)"""
    if len(call.operands) != 1:
        call.fail(f"takes one operand, not {len(call.operands)}")
    (x,) = call.operands
    return x * logistic(call.config.get("beta", 1.0) * x)


@hlo_opt.form(divide(X, splat(C)))
def constant_divisor(x):
    """divide of floats by a constant"""
    return x.dtype.is_float


@hlo_opt.expansion(constant_divisor, warns="a product with a reciprocal may round differently")
def divide_by_multiplying(x, c):
    """x / c -> x * (1 / c)"""
    return x * full_like(x, 1 / c)


hlo_opt.register_target(Path(__file__).with_name("tiny.toml"))


@hlo_opt.register_graph_pass("find-large")
def find_large(graph, above: Annotated[int, "The most elements that pass unremarked."] = 1024):
    """Remarks on each op with a large result."""
    for node in graph.nodes():
        for result in node.results:
            if result.type.is_static and result.size > above:
                hlo_opt.remark(f"{node.op} writes {result.size} elements", node)


@hlo_opt.register_pipeline("ship")
def ship(memory: Annotated[int, "How many elements the device holds."] = 1024):
    """Precompiles for the tiny device, and points out what will not fit."""
    return f"precompile{{target=tiny}},find-large{{above={memory}}}"
