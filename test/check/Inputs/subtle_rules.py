"""Rules that look beyond their pattern, or at the whole graph. Each is right unless `wrong`."""

from hlo_opt import global_rule, lowering, register_graph_pass, rule, trip_count, walk
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, BODY, COND, INITS, C, P, Q, X, Y, splat


@rule(o.maximum(X, 0), joins=None)
def drop_relu(x, *, wrong):
    """max(-(-(...exp(y))), 0) -> its operand"""
    source, negations = x, 0
    while source.op == o.negate.name:
        source, negations = source.operands[0], negations + 1
    return x if source.op == o.exponential.name and (wrong or negations % 2 == 0) else None


@rule(o.minimum(X, splat(C)), joins=None)
def drop_bound_of_counter(x, c, *, wrong):
    """min(i, c) -> i, in a loop that counts i up from 0, to c at most"""
    loop = x.region.owner
    if x.op == "argument" and loop.op == o.while_.name and trip_count(loop) - 1 <= c + wrong:
        return x
    return None


@rule(o.remainder(X, splat(C)), joins=None)
def drop_remainder_of_iota(x, c, *, wrong):
    """iota % c -> iota, for a short one"""
    return x if x.op == o.iota.name and x.shape[0] <= c + wrong else None


@rule(o.reduce([splat(1)], [splat(0)], ANY, ANY), joins=None)
def count_ones(root, *, wrong):
    """sum(ones) -> their number"""
    return o.full_like(root, root.operands[0].size // root.size - wrong)


@rule(o.transpose(o.transpose(X, P), Q), joins=None)
def compose(x, p, q, *, wrong):
    """transpose(transpose(x, p), q) -> transpose(x, p∘q)"""
    return o.transpose(x, [q[d] for d in p] if wrong else [p[d] for d in q])


@rule(o.while_(INITS, COND, BODY), joins=None)
def peel_trip(root, inits, body, *, wrong):
    """while(x) -> while(body(x)), once"""
    if inits[0].value is None:
        return None
    first = body(*inits)
    return root.rebuild([first[0], *(inits if wrong else first)[1:]])


@lowering(o.subtract(X, Y), dynamic=True)
def add_negation_instead(x, y, *, wrong):
    """x - y -> x + -y"""
    return y + -x if wrong else x + -y


@rule(o.abs_(X), joins=None)
def drop_planned_abs(x, *, wrong):
    """abs(x) -> x, where plan-abs says so"""
    return x


@global_rule(joins=None)
def plan_abs(graph, *, wrong):
    """abs(exp(x)) -> exp(x)"""
    sources = (o.exponential.name, o.sine.name if wrong else None)
    chosen = [node for node in graph.nodes(o.abs_.name) if node.operands[0].op in sources]
    return graph.apply([drop_planned_abs], only=chosen, wrong=wrong)


@global_rule(joins=None)
def arguments_in_order(graph, *, wrong):
    """arg1 * arg0 -> arg0 * arg1"""

    def swap(module):
        names = (o.multiply.name, o.divide.name if wrong else None)
        ops = [op for op in walk(module) if op.name in names and op.operands[0].arg_number]
        for op in ops:
            op.operands[0], op.operands[1] = op.operands[1], op.operands[0]
        return bool(ops)

    return graph.edit(swap)


@register_graph_pass("subtle")
def subtle(graph, rule: str, wrong: bool = False):
    graph.apply([globals()[rule]], wrong=wrong)
