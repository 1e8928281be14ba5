"""Plausible rules that are all wrong. `victims.mlir` has a function that shows each fault."""

from jaxlib.mlir import ir

from hlo_opt import element_type, register_graph_pass, register_pass, rule, walk
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, BODY, DIMS, INIT, SHAPE, A, B, C, P, Q, X, Y, splat

WRONG = {}


def wrong(pattern):
    def define(function):
        WRONG[function.__name__] = rule(pattern)(function)

    return define


@wrong(-(X - Y))
def swapped_operands(x, y):
    return x - y


@wrong(o.transpose(o.transpose(X, P), Q))
def composed_backwards(x, p, q):
    return o.transpose(x, [q[d] for d in p])


@wrong(o.broadcast_in_dim(X, SHAPE, DIMS))
def inverse_forgotten(x, shape, dims):
    return o.transpose(x, dims) if x.shape == shape else None


@wrong(X + 0.0)
def plus_zero(x):
    return x


@wrong(X * 0.0)
def product_with_zero(x):
    return o.full_like(x, 0)


@wrong(X - X)
def own_difference(x):
    return o.full_like(x, 0)


@wrong(0.0 - X)
def zero_minus(x):
    return -x


@wrong(o.convert(o.convert(X, ANY), ANY))
def dropped_rounding(x):
    return x


@wrong(o.convert(X, element_type("bf16")))
def double_rounding(x):
    return (
        o.convert(o.convert(x, element_type("f16")), element_type("bf16"))
        if x.dtype.bits > 16
        else None
    )


@wrong(o.reduce([X], [splat(float("-inf"))], DIMS, BODY))
def zero_as_lowest(x, dims, body):
    return o.reduce([x], [o.constant(0, x.dtype)], dims, body)


@wrong(o.reduce([X], [INIT], DIMS, BODY))
def init_ignored(root, x):
    return o.reshape(x, root.shape)


@wrong(o.reduce([X], [INIT], [0], BODY))
def other_axis(x, init, body):
    return o.reduce([x], [init], [1], body)


@wrong(X / splat(C))
def reciprocal(x, c):
    return x * (1 / c) if c else None


@wrong((X + splat(A)) + splat(B))
def regrouped(x, a, b):
    return x + (a + b)


@wrong(~o.compare(X, Y, "LT", ANY))
def negated_comparison(x, y):
    return o.compare(x, y, "GE")


@wrong(o.compare(X, X, "EQ", ANY))
def equals_itself(root):
    return o.full_like(root, True)


@wrong(o.select(o.compare(X, Y, "GT", ANY), X, Y))
def select_as_maximum(x, y):
    return o.maximum(x, y)


@wrong(o.compare(o.abs_(X), 0, "GE", ANY))
def never_negative(root):
    return o.full_like(root, True)


@wrong(X / 4)
def divide_by_shifting(x):
    return o.shift_right_arithmetic(x, 2)


@wrong(o.sqrt(X * X))
def root_of_square(x):
    return o.abs_(x)


@wrong(o.round_nearest_afz(X))
def other_ties(x):
    return o.round_nearest_even(x)


@wrong(o.slice_(o.reverse(X, DIMS), A, B, C))
def slice_not_mirrored(x, dims, a, b, c):
    return o.reverse(o.slice_(x, a, b, c), dims)


@wrong(o.dot_general(o.transpose(X, P), Y, ANY, ANY))
def transpose_dropped(root, x, y):
    return root.rebuild([x, y])


@wrong(o.exponential(X) * o.exponential(Y))
def sum_of_exponents(x, y):
    return o.exponential(x + y)


@rule(-(-X))  # noqa: B002
def sound(x):
    return x


@register_graph_pass("wrong")
def apply_wrong(graph, rule: str):
    graph.apply([sound, WRONG[rule]])


@register_pass("swap-subtract")
def swap_subtract(module):
    subtractions = [op for op in walk(module) if op.name == "stablehlo.subtract"]
    op = subtractions[len(subtractions) // 2]
    op.operands[0], op.operands[1] = op.operands[1], op.operands[0]


@register_pass("hide")
def hide(module):
    module.body.operations[0].attributes["sym_name"] = ir.StringAttr.get("other")
