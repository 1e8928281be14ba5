"""Which ops stay in f32 when a program gets a narrower float type.

A reduction takes with it the ops that lead into and out of it, up to the nearest dots and
convolutions. That covers a norm or a softmax in any spelling, with its epsilon or its mask.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from hlo_opt import (
    CONSTANT_OPS,
    ElementType,
    Graph,
    Node,
    Place,
    element_type,
    full_names,
    splat_value,
)
from hlo_opt import ops as o

from ..analysis.monoids import combining_op
from ..expansions.barriers import look_through

FLOATS = frozenset(map(element_type, ("f16", "bf16", "f32", "f64")))
SMALL = 1 << 14
"""A constant of fewer elements takes the type of each user. A larger one is stored narrow."""
PRODUCTS = full_names("convolution dot dot_general dynamic_conv einsum")
CONTROL_FLOW = full_names("case if while")
MOVES = full_names("""broadcast broadcast_in_dim concatenate convert dynamic_broadcast_in_dim
    dynamic_gather dynamic_pad dynamic_reshape dynamic_slice dynamic_update_slice gather
    get_dimension_size optimization_barrier pad real_dynamic_slice reshape reverse scatter slice
    torch_index_select transpose flow.tensor.tie_shape sdy.reshard sdy.sharding_constraint
    shape.shape_of tensor.cast tensor.dim tensor.extract_slice tensor.insert_slice tensor.reshape
    util.optimization_barrier""")
"""These lose nothing in the type of their operands."""
_SUMS = full_names("""batch_norm_grad batch_norm_inference batch_norm_training reduce reduce_window
    scatter select_and_scatter""")
_ON_BITS = full_names("bitcast_convert reduce_precision chlo.next_after")
_GENERIC = MOVES | PRODUCTS | CONTROL_FLOW | _SUMS | (o.ELEMENTWISE_OPS - _ON_BITS)
_GENERIC |= full_names("dynamic_iota iota map sort chlo.top_k")
_WIDE_RANGE = full_names("""bitcast_convert dynamic_iota exponential exponential_minus_one iota
    chlo.cosh chlo.sinh""")
_EXACTING = full_names("cosine fma sine tan")
_STEEP = full_names("log rsqrt sqrt")
_SPLAT_VIEWS = full_names("broadcast_in_dim convert dynamic_broadcast_in_dim reshape")
MAX_OFFSET = 2.0**24
"""A larger constant leaves no digits even in f32, and is a mask's."""
_BOUNDED = full_names("exponential logistic tanh")


def is_generic(op: Node) -> bool:
    """Whether an op means the same in any float type. A call, say, has the types that it has."""
    types = [x.type for x in (*op.operands, *op.results)]
    is_mixed = any(t.dtype.is_complex or t.dtype.is_quantized or t.is_opaque for t in types)
    is_known = op.op in _GENERIC or op.op.startswith("chlo.broadcast_")
    return op.op in CONTROL_FLOW or (is_known and not is_mixed and not op.attrs.get("algorithm"))


def is_product(op: Node) -> bool:
    """An outer product sums nothing, and counts as elementwise. An inner one is a reduction."""
    if op.op == o.dot_general.name:
        summed = op.attrs["dot_dimension_numbers"].lhs_contracting
        return any(op.operands[0].shape[d] != 1 for d in summed) and not _is_sum(op)
    return op.op in PRODUCTS


def is_move(op: Node) -> bool:
    return op.op in MOVES and not _is_sum(op)


def _is_sum(op: Node) -> bool:
    """Scatters that only assign, and pools that only choose, are exact in any type."""
    if op.op in (o.scatter.name, o.reduce_window.name):
        body = op.regions[0]
        return bool(body.ops) and combining_op(body) not in (o.maximum.name, o.minimum.name)
    if op.op == o.dot_general.name:  # A sum of squares or a mean may be written as a dot.
        batch = len(op.attrs["dot_dimension_numbers"].lhs_batching)
        return set(op.shape[batch:]) <= {1} or any(_splat(x) is not None for x in op.operands)
    return op.op in _SUMS


def _splat(x: Node) -> Any:
    return splat_value(look_through(x, _SPLAT_VIEWS))


def _divides(op: Node) -> bool:
    """A norm's statistics may also be given, as those of a batch norm are."""
    if op.op == o.divide.name:
        return _splat(op.operands[1]) is None
    return op.op in _STEEP


def _needs_digits(op: Node, narrow: ElementType) -> bool:
    """An angle or an index does, however large it is. So does `(x + C) - C`, which rounds."""
    if op.op == o.convert.name:
        return op.dtype.is_integer and op.operands[0].dtype in FLOATS
    if op.op in (o.add.name, o.subtract.name) and op.dtype in FLOATS:
        sizes = (abs(float(c)) for c in map(_splat, op.operands) if c is not None)
        return any(1 / (8 * float(narrow.finfo.eps)) <= size < MAX_OFFSET for size in sizes)
    return op.op in _EXACTING


def _largest(constant: Node) -> float:
    """The largest finite magnitude."""
    values = constant.value if (one := constant.attrs["value"].splat) is None else np.asarray(one)
    if values is None or not values.size:
        return 0.0
    with np.errstate(invalid="ignore"):
        if np.isfinite(most := np.maximum(values.max(), -values.min())):
            return float(most)
        return float(np.abs(values[np.isfinite(values)]).max(initial=0))


class Policy:
    """An op stands for its results. A loop or a branch is decided for each result by itself."""

    def __init__(self, graph: Graph, narrow: ElementType, keep: Sequence[Place]) -> None:
        self._graph, ops = graph, list(graph.nodes())
        self._sources, self._sinks = _carried(graph)
        sizes = {op: _largest(op) for op in graph.nodes(*CONSTANT_OPS) if op.dtype in FLOATS}
        huge = [op for op, size in sizes.items() if size > float(narrow.finfo.max)]
        tiny = [op for op, size in sizes.items() if 0 < size < float(narrow.finfo.tiny)]
        masked = self._after(huge, lambda op: not is_product(op) and op.op not in _BOUNDED)
        uses = (use for op in masked for x in op.results for use in graph.uses(x))
        self.saturated = {use for use in uses if use[0].op not in _BOUNDED}
        """The uses of what may be beyond the narrow type, such as a mask's -1e30."""
        unfit = self._after([*huge, *tiny], is_move)
        kept = [op for op in ops if any(place.matches(op) for place in keep)]
        kept += [op for op in ops if is_product(op) and not unfit.isdisjoint(op.operands)]
        exact = self._before([op for op in ops if _needs_digits(op, narrow)])
        sums = self._before([op for op in ops if _is_sum(op) or _divides(op)])
        seeds = [op for op in sums if not is_move(op) and op.op not in CONSTANT_OPS]
        seeds += [op for op in ops if _has_wide_range(op)]
        # What a loop computes from its own state would drift, or never reach its limit.
        state = self._after((x for x in self._sources if x.op == "argument"), is_move)
        users = (user for x in state for user in graph.users(x) if is_generic(user))
        seeds += [
            op for op in users if not (is_move(op) or is_product(op) or op.op in CONTROL_FLOW)
        ]
        self.wide = self._after([*seeds, *unfit, *exact], lambda op: not is_product(op))
        self.products = {op for op in ops if is_product(op)}.difference(kept)
        """Those that take narrow operands. They sum in f32."""
        self.wide |= self._before(kept, is_move)
        for op in filter(sums.__contains__, ops):  # A view of what is in f32 anyway stays so.
            if is_move(op) and any(map(self._is_given_wide, op.operands)):
                self.wide.add(op)

    def _is_given_wide(self, x: Node) -> bool:
        op = x.owner or x
        is_given = op.op not in CONSTANT_OPS and (is_product(op) or not is_generic(op))
        return x.dtype in FLOATS and (
            x in self.wide or op in self.wide or (is_given and x not in self._sources)
        )

    def _after(self, seeds: Iterable[Node], through: Callable[[Node], bool]) -> set[Node]:
        def users(op: Node) -> Iterator[Node]:
            for x in (x for x in op.results if x.dtype in FLOATS):
                for user, index in self._graph.uses(x):
                    if carried := self._sinks.get((user, index)):
                        yield from carried
                    elif is_generic(user) and user.op not in CONTROL_FLOW and through(user):
                        yield user

        return _reached(seeds, users)

    def _before(
        self,
        seeds: Iterable[Node],
        through: Callable[[Node], bool] = lambda op: not is_product(op),
    ) -> set[Node]:
        def producers(op: Node) -> Iterator[Node]:
            for x in (x.owner or x for x in op.operands if x.dtype in FLOATS):
                is_open = is_generic(x) and x.op not in CONTROL_FLOW and through(x)
                if is_open or x.op in CONSTANT_OPS:
                    yield x

        return _reached(seeds, producers)


def _reached(seeds: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> set[Node]:
    found = set(pending := list(seeds))
    while pending:
        pending += (new := set(step(pending.pop())) - found)
        found |= new
    return found


def _has_wide_range(op: Node) -> bool:
    if is_product(op):  # Before its scale, a product with quantised weights is large.
        return any(x.op == o.convert.name and x.operands[0].dtype.is_integer for x in op.operands)
    if op.op == o.convert.name:
        return op.operands[0].dtype.is_integer and op.operands[0].dtype.bits > 8
    return op.op in _WIDE_RANGE or op.op == "chlo.constant_like"


def _carried(graph: Graph) -> tuple[set[Node], dict[tuple[Node, int], list[Node]]]:
    """The values that loops and branches pass on, and which of them each use flows into."""
    sinks = defaultdict[tuple[Node, int], list[Node]](list)
    for op in graph.nodes(*CONTROL_FLOW):
        is_loop = op.op == o.while_.name
        givers = [op, op.regions[1].nodes[-1]] if is_loop else [r.nodes[-1] for r in op.regions]
        for index, result in enumerate(op.results):
            for giver in givers:
                sinks[giver, index] += [result, *(r.arguments[index] for r in op.regions * is_loop)]
    return {x for values in sinks.values() for x in values}, dict(sinks)
