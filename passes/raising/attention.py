"""Attention: a dot, masks, a softmax and another dot, with heads in any arrangement."""

from collections.abc import Sequence
from math import frexp, inf, prod

import numpy as np

from hlo_opt import DYNAMIC, Decline, Node, full_names
from hlo_opt import ops as o

from ..analysis.factors import Factor, Factoring, flat, leaves
from ..folding.evaluator import Evaluator, Unfoldable
from .kernels import Kernel, Operand, matcher
from .scalars import number
from .softmaxes import Mask, is_over, logits_of, masked
from .terms import Term, require

HIDDEN = -9984.0
"""A score that is no greater than this counts as masked. It is -10000 in bf16."""
_DOTS = ("dot_general", "dot")


@matcher([o.dot_general, "stablehlo.dot"], full_names("exponential"), 5)
def attention(root: Term) -> Kernel:
    """softmax(mask(scale * q @ kᵀ)) @ v -> hlo_opt.attention"""
    require(root.core.kind in _DOTS, "it is not a dot", 0)
    reasons = []
    for side in (0, 1):
        operands, keys = root.core.inputs()
        try:
            return _attention(operands[side], operands[1 - side], keys)
        except Decline as reason:
            reasons.append(reason)
    raise max(reasons, key=lambda reason: reason.nearness)


def _attention(weights: Term, v: Term, keys: list[Factor]) -> Kernel:
    guard = masked(weights.core)
    logits, over = logits_of(guard[1] if guard else weights)
    require({*leaves(over)} == {*leaves(keys)}, "the softmax is not over the keys", 3)
    dot, scale, masks = _scores(logits, 1.0)
    (q, k), depth = dot.inputs()
    q, k = (q, k) if k.indices.issuperset(leaves(keys)) else (k, q)
    paired = k.indices
    (q, q_scale), (k, k_scale) = (_scaled(x) if _is_own(x) else (x, 1) for x in (q, k))
    require(q.chain[-1].indices.isdisjoint(leaves(keys)), "the queries vary with the keys", 3)
    require(weights.indices <= dot.indices, "the weights are broadcast", 3)
    batch, heads, group, rows = _roles(dot, k, v, masks, keys, paired)
    width = [index for index in flat(v.axes) if index not in dot.indices]

    fills = {mask.fill for mask in masks if mask.fill is not None}
    require(len(fills) < 2, "its masks fill in different numbers", 4)
    fill = min(fills, default=-inf)
    zeroed = _zeroed(guard[0], logits, masks, keys) if guard else ""
    scores = [batch, heads + group, rows, keys]
    is_causal = len(masks) == 1 and _is_causal(masks[0], leaves(rows), leaves(keys))
    operands = [Operand(q, [*scores[:3], depth]), Operand(k, [batch, heads, keys, depth])]
    operands.append(Operand(v, [batch, heads, keys, width]))
    operands += [] if is_causal else [_mask_operand(mask, scores) for mask in masks]
    attributes = {"scale": scale * q_scale * k_scale, "causal": is_causal, "mask_value": fill}
    attributes |= {f"zero_masked_{what}": what == zeroed for what in ("keys", "rows")}
    return Kernel(operands, [*scores[:3], width], attributes)


def _roles(
    dot: Term, k: Term, v: Term, masks: list[Mask], keys: list[Factor], paired: set[Factor]
) -> Sequence[list[Factor]]:
    """The indices of the batch, the heads of k and v, the heads that share those, and the rows.

    Those that only q has could all be rows. It is the dimension that a mask has, or the longest.
    """
    # Following a view may split indices, so all are followed before any are listed.
    stored, hiding = [k.chain[-1], v.chain[-1]], [mask.term.chain[-1] for mask in masks]
    outer = [index for index in flat(dot.axes) if index not in leaves(keys)]
    shared = [index for index in outer if any(index in x.indices for x in stored)]
    own = {*outer} - {*shared, *leaves(paired)}
    free = [axis for axis in map(leaves, dot.axes) if own.issuperset(axis)] or [[]]
    rows = max(free, key=lambda a: (any(x.indices.intersection(a) for x in hiding), _length(a)))
    dynamic = [n for n, index in enumerate(shared) if index.size == DYNAMIC]
    heads = shared[dynamic[-1] + 1 :] if dynamic else shared[-1:]
    group = [index for index in outer if index not in shared and index not in rows]
    return shared[: len(shared) - len(heads)], heads, group, rows


def _scaled(term: Term) -> tuple[Term, float]:
    """A term without its constant factors, and their product."""
    core = term.core
    if core.kind in ("multiply", "divide"):
        for x, factor in (core.operands, core.operands[::-1])[: 1 + (core.kind == "multiply")]:
            if (value := number(factor.node)) and abs(value) < inf:
                x, scale = _scaled(x)
                return x, scale * value if core.kind == "multiply" else scale / value
    return term, 1.0


def _length(axis: Sequence[Factor]) -> float:
    return prod(inf if index.size == DYNAMIC else index.size for index in axis)


def _is_own(term: Term) -> bool:
    """Whether the op that computes it has no other user, and is not rounded on the way."""
    return term.core is term.chain[-1] and term.core.node.uses == 1


def _scores(term: Term, scale: float, depth: int = 4) -> tuple[Term, float, list[Mask]]:
    """The dot behind the logits, its scale, and the masks in the order in which they apply."""
    term, factor = _scaled(term)
    core, scale, options = term.core, scale * factor, []
    if core.kind in _DOTS:
        return core, scale, []
    if (found := masked(core)) and (fill := (found[0].fill or 0) * scale) <= HIDDEN:
        options = [(found[0]._replace(fill=fill), found[1])]
    elif core.kind in ("add", "subtract"):
        sign, sides = (1, (0, 1)) if core.kind == "add" else (-1, (0,))
        terms = [(core.operands[1 - side], core.operands[side]) for side in sides]
        options = [(Mask(x, None, sign * scale), rest) for x, rest in terms if _scales(x, scale)]
    for mask, rest in options if depth else ():
        try:
            dot, total, masks = _scores(rest, scale, depth - 1)
        except Decline:
            continue
        return dot, total, [*masks, mask]
    raise Decline(f"{core.node} is not a dot, a scale or a mask of the scores", 3)


def _scales(mask: Term, scale: float) -> bool:
    """Whether the decomposition can take the scale out of the mask again, and lose nothing."""
    has_range = mask.chain[-1].node.dtype.name in ("bf16", "f32", "f64")
    return scale == 1 or (has_range and 2**-16 < scale < 1 and frexp(scale)[0] == 0.5)


def _zeroed(guard: Mask, logits: Term, masks: list[Mask], keys: list[Factor]) -> str:
    """Keras masks the weights again, and PyTorch clears the rows in which all logits are -inf."""
    why = "the weights are changed after the softmax"
    require(guard.fill == 0, why, 4)
    booleans = [mask for mask in masks if mask.fill is not None]
    if len(booleans) == 1 and guard.hides_as(booleans[0]):
        return "keys"
    test, clears = _negations(guard.term, guard.factor < 0)
    require(test.reduces("and" if clears else "or"), why, 4)
    (each,), over = test.inputs()
    each, is_equal = _negations(each, clears)
    require(each.kind == ("EQ" if is_equal else "NE"), why, 4)
    x, bound = each.operands
    is_row = is_over(test, x, logits, over) and {*leaves(over)} == {*leaves(keys)}
    require(is_row and number(bound.node) == -inf, why, 4)
    return "rows"


def _negations(term: Term, sense: bool) -> tuple[Term, bool]:
    core = term.core
    return _negations(core.operands[0], not sense) if core.kind == "not" else (core, sense)


def _mask_operand(mask: Mask, scores: Factoring) -> Operand:
    """It keeps only the dimensions that it varies along."""
    for term in reversed(mask.term.chain):
        layout = [axis if term.indices.intersection(leaves(axis)) else () for axis in scores]
        if term.indices == set(flat(layout)):
            break
    return Operand(mask.term, layout, mask.factor)


def _is_causal(mask: Mask, rows: Sequence[Factor], keys: Sequence[Factor]) -> bool:
    """Whether the mask is a constant that shows each query the keys up to its own."""
    source, count = mask.term.chain[-1], prod(index.size for index in rows)
    indices = flat(source.axes)
    is_square = count == prod(index.size for index in keys) and {*rows, *keys} <= {*indices}
    if not is_square or not source.node.type.is_static or not _is_constant(source.node):
        return False
    try:
        values = Evaluator(1 << 28).value(source.node).reshape([index.size for index in indices])
    except Unfoldable:
        return False
    order = [indices.index(index) for index in (*rows, *keys)]
    values = np.moveaxis(values, order, range(-len(order), 0)).reshape(-1, count, count)
    shown = np.tri(count, dtype=bool)
    if mask.fill is None:
        values = values.astype(float) * mask.factor
        return bool(np.where(shown, values == 0, values <= HIDDEN).all())
    return bool((values == (shown ^ (mask.factor < 0))).all())


def _is_constant(node: Node) -> bool:
    found = [node]
    for op in found:
        if len(found) > 64 or op.op == "argument" or op.owner:
            return False
        found += [x for x in op.operands if x not in found]
    return True
