"""Makes a fragment's tensors small, alike before and after.

Only those dimensions shrink whose elements every op treats alike. One that is sliced, padded,
indexed, counted or slid over keeps its size, and so do all of an op that is not known here.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hlo_opt.check.firings.factors import Factor, fix, unify
from hlo_opt.check.firings.fragment import Fragment
from hlo_opt.ir.constants import CONSTANT_OPS, Literal
from hlo_opt.ops import ELEMENTWISE_OPS, other_dims, windows_of
from hlo_opt.rewrite.node import Node

SMALL = 128
"""A fragment with no tensor of more elements stays as it is."""
_SIZES = {
    "stablehlo.slice": "limit_indices",
    "stablehlo.dynamic_slice": "slice_sizes",
    "stablehlo.gather": "slice_sizes",
}

Dimension = tuple[Node, int]
Group = Sequence[Dimension]
"""Dimensions that may have any size, as long as it is the same."""


def shrink(fragment: Fragment) -> Fragment | None:
    """None if it is small, or none of its dimensions can shrink."""
    if all(value.size <= SMALL for value in fragment.values):
        return None
    try:
        return _shrink(fragment.copy())
    except (LookupError, ValueError):  # A rule has built an invalid op, as the verifier will say.
        return None


def _shrink(small: Fragment) -> Fragment | None:
    factors = {x: [Factor(n) for n in x.shape] for x in small.values}
    before, after = small.before.regions[0], small.after.regions[0]
    signatures = ((*body.arguments, *body.results) for body in (before, after))
    for old, new in zip(*signatures, strict=True):
        for group in _alike(old, new):
            unify(*([factors[x][d]] for x, d in group))
    for op in small.ops:
        _constrain(op, factors)

    for most in (6, 3, 2):
        types = {x: x.type.with_shape(f.shrunk(most) for f in factors[x]) for x in factors}
        if all(type.size <= SMALL for type in types.values()):
            break
    types = {x: type for x, type in types.items() if type.shape != x.shape}
    for value, type in types.items():
        value.type = type
    for op in small.ops:
        op.attrs = {**op.attrs, **_resized_attributes(op)}
    return small if types else None


def _constrain(op: Node, factors: dict[Node, list[Factor]]) -> None:
    if op.op.endswith((".return", ".func")):  # The op that holds it speaks for it.
        return
    values = [*op.operands, *op.results]
    values += [x for region in op.regions for x in (*region.arguments, *region.results)]
    is_known = all(x.type.is_static and not x.dtype.is_per_axis for x in values)
    if op.op == "stablehlo.reshape" and is_known:
        unify(factors[op.operands[0]], factors[op])
        return
    # An operand may be given twice, and be free in only one of its places.
    groups = list(_groups(op)) if is_known else []
    free = Counter(dimension for group in groups for dimension in group)
    for x, places in Counter(values).items():
        fix(factor for d, factor in enumerate(factors[x]) if free[x, d] < places)
    for (x, d), *others in groups:
        for y, e in others:
            unify([factors[x][d]], [factors[y][e]])


def _alike(*values: Node, but: Iterable[int] = ()) -> Iterator[Group]:
    """The dimensions of values of one shape. Scalars among them have none."""
    tensors = [x for x in values if x.rank]
    for d in other_dims(min((x.rank for x in tensors), default=0), tuple(but)):
        yield [(x, d) for x in tensors]


def _groups(op: Node) -> Iterator[Group]:
    name, attrs, operands = op.op.removeprefix("stablehlo."), op.attrs, op.operands
    x = operands[0] if operands else op
    if op.op in CONSTANT_OPS:
        yield from _alike(op) if attrs["value"].splat is not None else ()
    elif op.op in ELEMENTWISE_OPS or name == "reverse":
        yield from _alike(op, *operands)
    elif name == "iota":
        yield from _alike(op, but=[attrs["iota_dimension"]])
    elif name in ("concatenate", "sort"):
        yield from _alike(*op.results, *operands, but=[attrs["dimension"] % x.rank])
    elif name in ("slice", "dynamic_slice", "dynamic_update_slice"):
        part = operands[1] if name == "dynamic_update_slice" else op
        yield from _alike(op, *operands, but=_differing(x, part))
    elif name == "pad":
        padded = [d for d in range(x.rank) if any(sizes[d] for sizes in attrs.values())]
        yield from _alike(op, x, but=padded)
    elif name == "transpose":
        yield from ([(op, d), (x, e)] for d, e in enumerate(attrs["permutation"]))
    elif name == "broadcast_in_dim":
        sources = {d: e for e, d in enumerate(attrs["broadcast_dimensions"]) if x.shape[e] != 1}
        yield from ([(op, d), (x, sources[d])] if d in sources else [(op, d)] for d in _dims(op))
    elif name == "reduce":
        kept, inputs = other_dims(x.rank, attrs["dimensions"]), operands[: len(op.results)]
        for d in _dims(x):
            results = [(result, kept.index(d)) for result in op.results if d in kept]
            yield [*((y, d) for y in inputs), *results]
    elif name in ("reduce_window", "select_and_scatter"):
        slid = [d for d, window in windows_of(op).items() if window != (1, 1, 1, 1, 0, 0)]
        yield from _alike(*op.results, *operands, but=slid)
    elif name == "dot_general":
        yield from _of_dot(op)
    elif name == "convolution":
        yield from _of_convolution(op)
    elif name in ("gather", "scatter"):
        yield from _of_indexing(op)
    elif name == "optimization_barrier":
        yield from _carried(operands, op.results)
    elif name in ("if", "case"):
        yield from _carried(op.results, *(region.results for region in op.regions))
    elif name == "while":
        cond, body = op.regions
        yield from _carried(operands, op.results, cond.arguments, body.arguments, body.results)


def _dims(x: Node) -> range:
    return range(x.rank)


def _differing(x: Node, y: Node) -> list[int]:
    return [d for d in _dims(x) if x.shape[d] != y.shape[d]]


def _carried(*rows: Sequence[Node]) -> Iterator[Group]:
    return (group for column in zip(*rows, strict=True) for group in _alike(*column))


def _of_dot(op: Node) -> Iterator[Group]:
    (a, b), (a_batch, b_batch, a_summed, b_summed) = op.operands, op.attrs["dot_dimension_numbers"]
    yield from ([(a, d), (b, e)] for d, e in zip(a_summed, b_summed, strict=True))
    kept = [[(a, d), (b, e)] for d, e in zip(a_batch, b_batch, strict=True)]
    kept += [[(a, d)] for d in other_dims(a.rank, a_batch, a_summed)]
    kept += [[(b, e)] for e in other_dims(b.rank, b_batch, b_summed)]
    yield from ([(op, d), *group] for d, group in enumerate(kept))


def _of_convolution(op: Node) -> Iterator[Group]:
    (x, kernel), dims = op.operands, op.attrs["dimension_numbers"]
    if op.attrs["batch_group_count"] == 1:
        yield [(x, dims.input_batch), (op, dims.output_batch)]
        if op.attrs["feature_group_count"] == 1:
            yield [(x, dims.input_feature), (kernel, dims.kernel_input_feature)]
            yield [(kernel, dims.kernel_output_feature), (op, dims.output_feature)]


def _of_indexing(op: Node) -> Iterator[Group]:
    """The dimensions of the indices, and those of the operand that a window takes whole."""
    if op.op == "stablehlo.gather":
        wholes, indices, parts = op.operands[:1], op.operands[1], op.results
        numbers = op.attrs["dimension_numbers"]
    else:
        count = len(op.results)
        wholes, indices = op.operands[:count] + op.results, op.operands[count]
        parts, numbers = op.operands[count + 1 :], op.attrs["scatter_dimension_numbers"]
    window, collapsed, batching, index_batching, indexed, vector = numbers
    for d, e in zip(other_dims(wholes[0].rank, collapsed, batching), window, strict=True):
        if d not in indexed and wholes[0].shape[d] == parts[0].shape[e]:
            yield [*((x, d) for x in wholes), *((x, e) for x in parts)]
    batch = other_dims(indices.rank, [vector]), other_dims(parts[0].rank, window)
    for d, e in zip(*batch, strict=True):
        paired = [(x, batching[index_batching.index(d)]) for x in wholes if d in index_batching]
        yield [(indices, d), *((x, e) for x in parts), *paired]


def _resized_attributes(op: Node) -> dict[str, Any]:
    """Those that repeat an extent of the op's types."""
    if op.op in CONSTANT_OPS and (literal := op.attrs["value"]).type is not op.type:
        return {"value": Literal(op.type, literal.array[(slice(1),) * op.rank])}
    if (name := _SIZES.get(op.op)) and op.operands[0].type.is_static:
        return {name: tuple(map(min, op.attrs[name], op.operands[0].shape))}
    return {}
